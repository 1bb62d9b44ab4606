"""Which rows of a review are shown, and what is found in them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tulkki.editing.rows import Row, Rows, RowState
from tulkki.text.document import Range
from tulkki.translation.checks import Flag

RowKind = Literal["all", "open", "flagged"] | RowState | Flag


@dataclass(frozen=True)
class RowFilter:
    """A kind of row, and words that its source or its translation must have."""

    kind: RowKind = "all"
    words: str = ""
    matches_case: bool = False
    whole_words: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        words = re.escape(self.words)
        words = rf"(?<!\w){words}(?!\w)" if self.whole_words else words
        return re.compile(words, re.NOFLAG if self.matches_case else re.IGNORECASE)

    def admits(self, row: Row) -> bool:
        return self._is_of_kind(row) and (
            not self.words or bool(self.pattern.search(row.text) or self.pattern.search(row.source))
        )

    def found_in(self, text: str) -> list[Range]:
        return [match.span() for match in self.pattern.finditer(text)] if self.words else []

    def replaced(self, text: str, new: str) -> str:
        """Unless case must match, what began with a capital still does."""

        def replacement(match: re.Match[str]) -> str:
            is_raised = match[0][0].isupper() and self.words[0].islower()
            return new[:1].upper() + new[1:] if is_raised else new

        return self.pattern.sub(replacement, text) if self.words else text

    def replacements(self, rows: Rows, indexes: Iterable[int], new: str) -> dict[int, Row]:
        ready = ((n, row) for n in indexes if (row := rows[n]) and not row.is_waiting)
        texts = ((n, row, self.replaced(row.text, new)) for n, row in ready)
        return {n: row.edited(text) for n, row, text in texts if text != row.text}

    def _is_of_kind(self, row: Row) -> bool:
        match self.kind:
            case "all":
                return True
            case "open":
                return row.state is not RowState.CONFIRMED
            case "flagged":
                return bool(row.flags)
        return self.kind is row.state or self.kind in row.flags
