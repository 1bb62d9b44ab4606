"""What makes two sentences the same one for the memory."""

import re
import unicodedata
from functools import reduce

# The file has an index that is made of these, so a change needs a new name for that index.
_MARKS = '"“”„‟«»‘’‚‛‹›ʼ´`「」『』'
_FOLDS = (*((mark, "'") for mark in _MARKS), (" '", "'"), ("' ", "'"))
_MARK = re.compile(f"['{_MARKS}]")
_UNIT = re.compile(f"(?<=\\d)['{_MARKS}](?!\\S*[^\\W\\d])")

QUOTED_SQL = f"source GLOB '*[''{_MARKS}]*'"
FOLDED_SQL = reduce(
    lambda inner, fold: "replace({}, '{}', '{}')".format(
        inner, *(each.replace("'", "''") for each in fold)
    ),
    _FOLDS,
    "source",
)
"""What `folded` gives, in functions that every SQLite has: any release keeps the index right."""


def storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def key_of(sentence: str) -> str:
    """Spacing and the way accents are encoded don't make another sentence."""
    return " ".join(unicodedata.normalize("NFC", storable(sentence)).split())


def has_quotes(key: str) -> bool:
    return _MARK.search(key) is not None


def without_quote_kinds(text: str) -> str:
    """Of the same length."""
    return _MARK.sub("'", text)


def folded(key: str) -> str:
    """Also without the spaces that French sets inside its quotes."""
    return without_quote_kinds(key).replace(" '", "'").replace("' ", "'")


def identity_of(key: str) -> tuple[str, tuple[bool, ...]]:
    """Equal for keys of the same sentence. 5' is not 5", though '5' is "5"."""
    return (folded(key), _units(key)) if has_quotes(key) else (key, ())


def _units(key: str) -> tuple[bool, ...]:
    if any(not key[: mark.start()][-1:].isalnum() for mark in _MARK.finditer(key)):
        return ()  # a quotation is opened, so they may close it
    return tuple(mark in '"“”' for mark in _UNIT.findall(key))
