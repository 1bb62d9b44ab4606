"""Comparisons with other engines. Run each as `python -m benchmarks.NAME --help`."""
