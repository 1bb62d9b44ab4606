"""A row of a review: a sentence, or several that were joined, and its translation."""

from collections.abc import Iterable
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from tulkki.languages.scripts import is_unspaced
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.user.memory import Remembered


class RowState(StrEnum):
    """Where a row's translation comes from. The values are stored."""

    WAITING = "waiting"
    MACHINE = "machine"
    MEMORY = "memory"
    EDITED = "edited"
    CONFIRMED = "confirmed"


class Row(NamedTuple):
    """A waiting row that has a text is to be redone by the model, whatever the memory holds."""

    sentences: tuple[str, ...]
    text: str = ""
    state: RowState = RowState.WAITING
    flags: tuple[Flag, ...] = ()
    via: tuple[str, ...] = ()
    is_checked: bool = True
    """If not, the flags are those of an earlier wording."""
    is_accepted: bool = False
    """Its flags are dismissed."""
    stored: Remembered | None = None
    """What the memory holds for it."""

    @property
    def source(self) -> str:
        return self.sentences[0] if len(self.sentences) == 1 else run_together(self.sentences)

    @property
    def is_own(self) -> bool:
        return self.state in (RowState.EDITED, RowState.CONFIRMED)

    @property
    def is_waiting(self) -> bool:
        return self.state is RowState.WAITING

    def translated(self, translation: Translation) -> "Row":
        text, state, stored = translation.text, RowState.MACHINE, self.stored
        if translation.is_remembered:
            state, stored = RowState.MEMORY, Remembered(text, False)
        return Row(self.sentences, text, state, translation.flags, translation.via, stored=stored)

    def edited(self, text: str) -> "Row":
        return Row(
            self.sentences, text, RowState.EDITED, self.flags, self.via, False, False, self.stored
        )

    def to_redo(self) -> "Row":
        return Row(self.sentences, self.text or self.source, stored=self.stored)


Rows = list[Row | None]
"""One for each of a document's segments. None where it is joined to the one before."""


def run_together(sentences: Iterable[str]) -> str:
    def pair(first: str, second: str) -> str:
        is_tight = is_unspaced(first.rstrip("。！？")[-1:]) and is_unspaced(second[:1])
        return first + second if is_tight else f"{first} {second}"

    return reduce(pair, filter(None, map(str.strip, sentences)), "").lstrip()
