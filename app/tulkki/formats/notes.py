"""What a document has to tell about its translation, besides the text that it skips."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable


@runtime_checkable
class HasNotes(Protocol):
    """A document in which a translation changes more than the text."""

    def notes(self, translations: Sequence[str]) -> Sequence[str]:
        """What else `render` does with these translations. Like it, this changes nothing."""
