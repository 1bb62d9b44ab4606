"""Alternatives, completion and matching words.

It may import `panes` and `common`.
"""
