"""What the memory and the history hold."""

from enum import StrEnum
from typing import NamedTuple


class StoredList(StrEnum):
    """Which of the two lists is meant."""

    MEMORY = "memory"
    HISTORY = "history"


class TextPair(NamedTuple):
    """A text and its translation."""

    source_language: str
    target_language: str
    source: str
    target: str


class OriginKind(StrEnum):
    """How an entry came into the memory."""

    UNKNOWN = ""
    """An earlier release stored it."""
    CORRECTED = "corrected"
    IMPORTED = "imported"
    EDITED = "edited"


class Origin(NamedTuple):
    """Where an entry came from."""

    kind: str = OriginKind.UNKNOWN
    file: str = ""
    """The name of the document that it was corrected in, or imported from."""


class StoredPair(NamedTuple):
    """An entry of the memory or the history."""

    id: int
    unit: TextPair
    changed: int
    """In seconds since 1970."""
    origin: Origin = Origin()


class DatedPair(NamedTuple):
    """An entry of another program's memory."""

    unit: TextPair
    changed: int | None = None


class Remembered(NamedTuple):
    """The user's own translation of a sentence."""

    text: str
    is_accepted: bool = False
    """They have dismissed what the checks say of it."""


class NearMatch(NamedTuple):
    """The remembered sentence that is most like another, with its translation."""

    source: str
    text: str
    similarity: float
    origin: Origin = Origin()
    changed: int = 0


class ImportOutcome(StrEnum):
    """What became of an entry that was to be imported."""

    ADDED = "added"
    REPLACED = "replaced"
    KEPT = "kept"
    """The memory has another translation, which stays."""
    KNOWN = "known"
    """The memory has the same translation."""
