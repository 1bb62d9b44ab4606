"""Putting protected text back into a translation."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import regex

from tulkki.text.masking import Masked
from tulkki.text.protection import Span
from tulkki.text.scripts import is_unspaced
from tulkki_engine import Hypothesis

_WORD_START = "▁"
_CLOSING_MARKS = regex.compile(r"[^\w]*$")
_HAS_WORD = regex.compile(r"\w")
_OPENS = "([{¿¡„“«"


def needs_attention(masked: Masked) -> bool:
    """Whether something was taken out from between the sentence's words."""
    return any(_is_inside(masked.text, position) for position, _ in masked.removed)


def restore(
    masked: Masked, hypothesis: Hypothesis, source_spans: Sequence[tuple[int, int]], target: str
) -> str:
    """`source_spans` are the characters behind each column of the hypothesis' attention."""
    text = hypothesis.text
    edits = [(start, end, span, None) for start, end, span in masked.marker_places(text)]
    insertions: list[tuple[int, int, str, Span | None]] = []
    earliest = 0
    for position, span in masked.removed:
        # Never backwards: that keeps placeholders in order and brackets in pairs.
        earliest = max(earliest, _place(masked.text, position, hypothesis, source_spans))
        earliest = next((end for start, end, _, _ in edits if start < earliest < end), earliest)
        insertions.append((earliest, earliest, span.text, span))

    out, position = "", 0
    for start, end, new, removed in sorted([*insertions, *edits], key=lambda each: each[:2]):
        out += masked.cased(text[position:start], target)
        position = end
        if removed is None:
            out += new
            continue
        before, after = _spacing(masked.original, removed)
        if not after and text[position : position + 1] == " " and new[-1] in _OPENS:
            position += 1
        out += " " * bool(before and out[-1:].strip() and not is_unspaced(out[-1])) + new
        out += " " * (after and text[position : position + 1].isalnum())
    return out + masked.cased(text[position:], target)


def _spacing(original: str, span: Span) -> tuple[bool, bool]:
    """Whether a space belongs before it, and after it."""
    before, after = original[max(0, span.start - 1) : span.start], original[span.end : span.end + 1]
    return before.isspace() or span.is_word, after.isspace() or span.is_word


def _is_inside(text: str, position: int) -> bool:
    return bool(_HAS_WORD.search(text, 0, position) and _HAS_WORD.search(text, position))


def _place(
    source: str, position: int, hypothesis: Hypothesis, source_spans: Sequence[tuple[int, int]]
) -> int:
    text = hypothesis.text
    closing = _CLOSING_MARKS.search(text)
    if not _HAS_WORD.search(source, 0, position):
        return 0
    if not source[position:].strip():
        return len(text)
    if not _is_inside(source, position) or hypothesis.attention is None:
        return closing.start() if closing else len(text)

    # Each target token leans to the source before the span or after it. Take the break between
    # words that leaves most of the leaning on the proper side.
    sides = np.array(
        [(start < end) * (1 if start < position else -1) for start, end in source_spans]
    )
    agreement = np.cumsum(hypothesis.attention @ sides)
    pieces = [piece if piece not in ("<unk>", "</s>") else "" for piece in hypothesis.tokens]
    joined = "".join(pieces)
    ends = accumulate(map(len, pieces), initial=len(joined.lstrip(_WORD_START)) - len(joined))
    breaks = [
        (score, end)
        for score, end in zip(agreement.tolist(), list(ends)[1:], strict=True)
        if 0 < end <= len(text) and _is_break(text, end)
    ]
    return max(breaks, key=lambda each: each[0])[1] if breaks else len(text)


def _is_break(text: str, index: int) -> bool:
    following = text[index : index + 1]
    return not following.strip() or following in ".,;:!?" or is_unspaced(following)
