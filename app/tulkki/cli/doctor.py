"""Show versions, folders, the kernel in use and missing system libraries."""

import argparse
import platform
from importlib.metadata import PackageNotFoundError, version

from tulkki.models import installed
from tulkki.storage import paths
from tulkki.system_libraries import advice_for, missing_libraries
from tulkki_engine import kernel_name, usable_threads

_PACKAGES = ("tulkki", "numpy", "sentencepiece", "huggingface_hub", "PySide6-Essentials")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(_: argparse.Namespace) -> int:
    kernel, missing = kernel_name(), missing_libraries(real_window=True)
    facts = {package: _version(package) for package in _PACKAGES} | {
        "Python": f"{platform.python_version()} on {platform.platform()}",
        "Kernel": f"int8, {kernel}"
        if kernel
        else "none: NumPy float32, which is slower. It needs AVX2 or 64-bit ARM, and a C compiler "
        "when Tulkki is installed",
        "Threads": str(usable_threads()),
        "Models": f"{paths.models_dir()} ({len(installed.all_models())} installed)",
        "Prepared models": str(paths.prepared_dir()),
        "Settings": str(paths.settings_file()),
        "Glossaries": str(paths.glossaries_file()),
        "Memory": str(paths.memory_file()),
        "System libraries": advice_for(missing) if missing else "all present",
    }
    for name, fact in facts.items():
        print(f"{name + ':':<20}{fact}")
    return 0


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"
