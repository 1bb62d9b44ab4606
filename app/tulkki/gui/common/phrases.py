"""Sizes, speeds and times as people say them."""

import re
from collections.abc import Iterable

from tulkki.errors import EXPECTED, describe
from tulkki.messages import tr, translated


def size(byte_count: float) -> str:
    if byte_count >= 1e9:
        return tr("{size:.1f} GB", size=byte_count / 1e9)
    return tr("{size:.0f} MB", size=byte_count / 1e6)


def time_left(seconds: float) -> str:
    if seconds < 60:
        return tr("{seconds:,} s left", seconds=max(1, round(seconds)))
    minutes = round(seconds / 60)
    if minutes < 90:
        return tr("{minutes:,} min left", minutes=minutes)
    return tr("{hours:.1f} h left", hours=minutes / 60)


def sentence(message: str) -> str:
    """An error's line as a sentence. A host or a path at its start keeps its case."""
    message = translated(message)
    if re.match(r"[^\W\d_]+(?:[ '’]|$)", message):
        message = message[:1].upper() + message[1:]
    return tr("{sentence}.", sentence=message.rstrip(".。"))


def cause_of(error: Exception) -> str:
    """A fault's own message may quote the user's text, and is of no use to them."""
    is_expected = isinstance(error, EXPECTED)
    return sentence(describe(error) if is_expected else tr("Tulkki ran into a fault"))


def file_filter(title: str, endings: Iterable[str]) -> str:
    """For a file dialog. Qt reads the patterns, so they stay out of the translation."""
    patterns, any_file = " ".join(f"*{each}" for each in endings), tr("All files")
    return f"{title} ({patterns});;{any_file} (*)"


def short_name(model_id: str) -> str:
    return model_id.rpartition("/")[2]
