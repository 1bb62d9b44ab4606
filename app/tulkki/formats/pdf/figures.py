"""The pictures on a page that has text of its own. Some are pictures of more text."""

from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from tulkki.formats.pdf.content import PageContent
from tulkki.formats.pdf.geometry import Box, as_array, union

_LEAST_SHARE = 0.02
"""Of the page. What is smaller is a logo or an icon."""
_LABEL = 40
"""A picture with more real letters on it is their background."""
_INK, _MOST_INK = 60, 0.3
_LINE_HEIGHTS = 3, 26  # points
_WORDS = regex.compile(r"(?:[\p{L}\p{M}'’-]+[,.:;]? ){3}\p{L}|\p{Lo}{8}")


def figures_of(content: PageContent) -> list[Box]:
    """Some printers cut a picture into strips, which are put together again."""
    whole: list[Box] = []
    for box in content.pictures:
        if whole and _is_next_strip(whole[-1], box):
            whole[-1] = union([whole[-1], box])
        else:
            whole.append(box)
    least = _LEAST_SHARE * content.box.width * content.box.height
    large = [box for box in whole if box.width > 0 and box.width * box.height > least]
    letters = as_array(Box(*each.middle * 2) for each in (content.glyphs if large else ()))
    return [box for box in large if box.touches(letters).sum() < _LABEL]


def looks_printed(grey: NDArray[np.uint8], scale: float) -> bool:
    """Whether its ink is in lines on plain paper. `scale` is in pixels to the point."""
    if not grey.size:
        return False
    is_ink = np.abs(grey - np.median(grey)) > _INK
    if is_ink.mean() > _MOST_INK:
        return False
    # Strokes are counted, since a frame or a table's rules have ink in every row.
    strokes = (is_ink[:, 1:] & ~is_ink[:, :-1]).sum(axis=1)
    is_written = strokes > max(8, 0.15 * strokes.max())
    ends = np.flatnonzero(np.diff(is_written, prepend=False, append=False)).reshape(-1, 2)
    low, high = (scale * each for each in _LINE_HEIGHTS)
    lines = [strokes[start:end].sum() for start, end in ends if low < end - start < high]
    return len(lines) > 1 and bool(sum(lines) > 0.6 * strokes.sum())


def is_mostly_prose(lines: Sequence[str]) -> bool:
    """A chart's labels, a window or a listing of code are left as they are."""
    return 2 * sum(len(line) for line in lines if _WORDS.search(line)) > sum(map(len, lines))


def _is_next_strip(strip: Box, box: Box) -> bool:
    gap = max(strip.top, box.top) - min(strip.bottom, box.bottom)
    return abs(strip.left - box.left) + abs(strip.right - box.right) + abs(gap) < 1
