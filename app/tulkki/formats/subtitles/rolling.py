"""Rolling captions, in which a cue repeats lines of the one before, or adds words to its last."""

from collections.abc import Sequence
from itertools import pairwise

from tulkki.formats.subtitles.cues import Cue, Turn

_LONGEST_GAP_SECONDS = 1
_MOST_LINES = 4


def link_repeats(cues: Sequence[Cue]) -> None:
    """Gives every showing of a line an `original`, but for the first one that is whole."""
    pairs = [(a, b) for a, b in pairwise(cues) if b.start - a.end <= _LONGEST_GAP_SECONDS]
    # Now and then, people repeat themselves or start again. That alone is no sign of rolling.
    growing = sum(_overlap(a, b, True) > _overlap(a, b, False) for a, b in pairs)
    may_grow = growing >= max(2, len(cues) / 4)
    overlaps = [(a, b, count) for a, b in pairs if (count := _overlap(a, b, may_grow))]
    if all(_lines(a) == _lines(b) for a, b, _ in overlaps):
        return
    showings: dict[Turn, list[Turn]] = {}
    for before, after, count in overlaps:
        before.is_rolling = after.is_rolling = True
        for old, new in zip(before.turns[-count:], after.turns, strict=False):
            showings[new] = showings.pop(old, [old])
            showings[new].append(new)
    for turns in showings.values():
        whole = max(turns, key=lambda turn: len(_line(turn)))
        for turn in turns:
            turn.original = None if turn is whole else whole


def _overlap(before: Cue, after: Cue, may_grow: bool) -> int:
    """How many of the last lines of `before` are the first of `after`."""
    old, new = _lines(before), _lines(after)
    for count in range(min(len(old), len(new), _MOST_LINES), 0, -1):
        last = new[count - 1]
        is_same = last == old[-1] or (may_grow and last.startswith(old[-1]))
        if old[-1] and is_same and old[-count:-1] == new[: count - 1]:
            return count
    return 0


def _lines(cue: Cue) -> list[str]:
    return list(map(_line, cue.turns))


def _line(turn: Turn) -> str:
    return " ".join(turn.text.split())
