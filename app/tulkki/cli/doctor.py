"""Show versions, folders, the kernel in use and missing system libraries."""

import argparse
import platform
from importlib.metadata import PackageNotFoundError, version

from tulkki.session import Session
from tulkki.system_libraries import advice_for, missing_libraries
from tulkki_engine import kernel_name, usable_threads

_PACKAGES = ("tulkki", "numpy", "sentencepiece", "huggingface_hub", "PySide6-Essentials")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(session: Session, _: argparse.Namespace) -> int:
    home = session.home
    kernel, missing = kernel_name(), missing_libraries(real_window=True)
    facts = {package: _version(package) for package in _PACKAGES} | {
        "Python": f"{platform.python_version()} on {platform.platform()}",
        "Kernel": f"int8, {kernel}"
        if kernel
        else "none: NumPy float32, which is slower. It needs AVX2 or 64-bit ARM, and a C compiler "
        "when Tulkki is installed",
        "Threads": str(usable_threads()),
        "Window languages": _window_languages(),
        "Models": f"{home.models} ({len(session.models.installed)} installed)",
        "Prepared models": str(home.prepared),
        "Settings": str(home.settings_file),
        "Glossaries": str(home.glossaries_file),
        "Memory": str(home.memory_file),
        "Other profiles": str(home.profiles),
        "Fault log": str(home.fault_log),
        "System libraries": advice_for(missing) if missing else "all present",
    }
    for name, fact in facts.items():
        print(f"{name + ':':<20}{fact}")
    return 0


def _window_languages() -> str:
    try:
        from tulkki.gui.common.interface_language import SHIPPED, SPOKEN, is_whole
    except ImportError:
        return "none: Qt can't be loaded"
    lacking = ", ".join(code for code in SHIPPED if not is_whole(code))
    return ", ".join(SPOKEN) + (f"; files are missing for {lacking}" if lacking else "")


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"
