"""Tulkki, a private translator. The public interface is `__all__`, as docs/python.md has it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tulkki.session import FileReport, Session, TranslatedSegment, TranslatedText

__all__ = ["FileReport", "Session", "TranslatedSegment", "TranslatedText"]


def __getattr__(name: str) -> object:
    """So that importing the package costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'tulkki' has no attribute {name!r}")
    return getattr(import_module("tulkki.session"), name)
