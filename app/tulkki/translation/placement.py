"""Putting protected text back into a translation."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import regex

from tulkki.languages.quotes import USUALLY_OPENING
from tulkki.languages.scripts import is_unspaced
from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import Masked
from tulkki.text.protection import Span
from tulkki_engine import Alignment, InputError

_CLOSING_MARKS = regex.compile(r"\W*", regex.REVERSE)
_HAS_WORD = regex.compile(r"\w")
_OPENS = "([{¿¡" + USUALLY_OPENING


def with_protected_text(masked: Masked, text: str, leg: LoadedLeg, skip: int = 0) -> str:
    """`text` is the model's translation of `masked.text`. The result begins at `skip`."""
    alignment = cache(partial(leg.translator.align, masked.text, text, target=leg.token))
    edits = [(start, end, span, None) for start, end, span in masked.marker_places(text, skip)]
    insertions: list[tuple[int, int, str, Span | None]] = []
    earliest = skip
    for position, span in masked.removed:
        # Never backwards: that keeps placeholders in order and brackets in pairs.
        earliest = max(earliest, _place(masked.text, position, text, alignment))
        earliest = next((end for start, end, _, _ in edits if start < earliest < end), earliest)
        insertions.append((earliest, earliest, span.text, span))

    out, position = text[:skip], skip
    for start, end, new, removed in sorted([*insertions, *edits], key=lambda each: each[:2]):
        out += masked.cased(text[position:start], leg.target)
        position = end
        if removed is None:
            out += new
            continue
        before, after = _spacing(masked.original, removed)
        if not after and text[position : position + 1] == " " and new[-1] in _OPENS:
            position += 1
        if before and out[-1:].strip() and not is_unspaced(out[-1]):
            out += " "
        out += new
        if after and text[position : position + 1].isalnum():
            out += " "
    return out[skip:] + masked.cased(text[position:], leg.target)


def _spacing(original: str, span: Span) -> tuple[bool, bool]:
    """Whether a space belongs before it, and after it."""
    before, after = original[max(0, span.start - 1) : span.start], original[span.end : span.end + 1]
    is_tied = span.text.startswith("~\\")  # ~ is TeX's space
    return before.isspace() or (span.is_word and not is_tied), after.isspace() or span.is_word


def _place(source: str, position: int, text: str, alignment: Callable[[], Alignment]) -> int:
    if not _HAS_WORD.search(source, 0, position):
        return 0
    if not source[position:].strip():
        return len(text)
    if not _HAS_WORD.search(source, position):
        closing = _CLOSING_MARKS.match(text)
        return closing.start() if closing else len(text)
    try:
        aligned = alignment()
    except InputError:  # a translation that ran on to the model's limit
        return len(text)

    # Each target token leans to the source before the span or after it. Take the break between
    # words that leaves most of the leaning on the proper side.
    sides = [(start < end) * (1 if start < position else -1) for start, end in aligned.source_spans]
    agreement = np.cumsum(aligned.weights @ np.array(sides)).tolist()
    ends = (end for _, end in aligned.target_spans)
    breaks = [each for each in zip(agreement, ends, strict=True) if _is_break(text, each[1])]
    return max(breaks, key=lambda each: each[0])[1] if breaks else len(text)


def _is_break(text: str, index: int) -> bool:
    following = text[index : index + 1]
    return not following.strip() or following in ".,;:!?" or is_unspaced(following)
