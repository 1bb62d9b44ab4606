"""The one place where a translation is put together. Every door goes through `Session`."""

from tulkki.session.results import FileReport, TranslatedSegment, TranslatedText
from tulkki.session.session import Session

__all__ = ["FileReport", "Session", "TranslatedSegment", "TranslatedText"]
