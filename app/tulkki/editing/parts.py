"""The output pane's text, sentence by sentence, and which sentences an edit belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

from tulkki.text.sequences import shared_length


class Part(NamedTuple):
    """One sentence of the output with what precedes it. `text[stable:]` is dimmed."""

    gap: str = ""
    text: str = ""
    stable: int = 0
    warning: str = ""
    is_final: bool = False
    """Only then can it be edited: a draft would lose the words yet to come."""
    is_remembered: bool = False

    @property
    def whole(self) -> str:
        return self.gap + self.text


class Spot(NamedTuple):
    """A place in a sentence, in characters."""

    sentence: int
    offset: int


def edited(parts: Sequence[Part], text: str, cursor: int, ends_pane: bool) -> list[Part] | None:
    """The parts as they make up `text`; None if a draft would change.

    `cursor` is where the edit ends in `text`. The pane's last part has a gap but no sentence.
    """
    old = "".join(part.whole for part in parts)
    tail = min(shared_length(old[::-1], text[::-1]), len(text) - cursor)
    start = shared_length(old[: len(old) - tail], text[: len(text) - tail])
    tail = shared_length(old[start:][::-1], text[start:][::-1])
    end, inserted = len(old) - tail, text[start : len(text) - tail]

    pieces = [piece for part in parts for piece in (part.gap, part.text)]
    ranges, position = [], 0
    for piece in pieces:
        ranges.append((position, position := position + len(piece)))

    def claim(number: int) -> tuple[bool, ...]:
        """New text joins a sentence that it replaces some of, else one that it touches."""
        (first, last), is_sentence = ranges[number], bool(number % 2)
        touches, overlaps = first <= end and start <= last, first < end and start < last
        return touches, parts[number // 2].is_final, is_sentence, overlaps

    receiver = max(range(len(pieces) - ends_pane), key=claim)
    for number, (first, last) in enumerate(ranges):
        before, after = old[first : max(first, min(start, last))], old[max(end, first) : last]
        pieces[number] = before + inserted + after if number == receiver else before + after
    result = []
    for part, gap, sentence in zip(parts, pieces[::2], pieces[1::2], strict=True):
        if (gap, sentence) == (part.gap, part.text):
            result.append(part)
        elif part.is_final:
            result.append(part._replace(gap=gap, text=sentence, stable=len(sentence)))
        else:
            return None
    return result
