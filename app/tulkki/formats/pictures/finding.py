"""Finding where a picture's lines of text are."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageStat

from tulkki.formats.pictures import networks

Points = NDArray[np.float64]
Run = tuple[int, int, int]
"""A row, its first column, and the column after its last."""

_SCREEN_SIDE, _PAGE_SIDE = 1280, 1760
"""What the longer side is shrunk to for finding lines. They are read at full size."""
_LARGEST_SCREEN = 2000
_MARGIN = 16
_LONGEST_BLANKS = 48, 128  # rows and columns; more columns, or large labels would join
_SAME_COLOUR = 6
_IN_CORE, _LEAST_CHANCE, _LEAST_CORE = 0.3, 0.5, 3
_GROWTH = 1.6  # the network marks lines shrunk by a share of their area over their perimeter
_MOST_LINES = 5000


def line_outlines(image: Image.Image) -> list[Points]:
    """Four corners each, clockwise from the top left."""
    longer = max(image.size)
    wanted = min(2 * longer, _SCREEN_SIDE if longer <= _LARGEST_SCREEN else _PAGE_SIDE)
    # A long strip, such as a whole web page, keeps its width.
    scale = max(wanted / longer, min(1, 800 / min(image.size), 8000 / longer))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    small = image.resize(size, Image.Resampling.LANCZOS)
    paper = tuple(map(int, ImageStat.Stat(small).median))
    pixels = np.asarray(ImageOps.expand(small, _MARGIN, paper))
    rows, columns = (_worth_a_look(pixels, axis) for axis in (0, 1))
    chances = networks.text_chances(Image.fromarray(pixels[rows][:, columns]))
    outlines = []
    for runs in _patches(_thickened(chances > _IN_CORE))[:_MOST_LINES]:
        ends = [(columns[x], rows[y]) for y, start, end in runs for x in (start, end - 1)]
        centre, axes, sides = _smallest_rectangle(np.array(ends, float))
        total = sum(float(chances[y, start:end].sum()) for y, start, end in runs)
        if sides.min() >= _LEAST_CORE and total > _LEAST_CHANCE * sum(b - a for _, a, b in runs):
            reach = sides / 2 + _GROWTH * sides.prod() / (2 * sides.sum())
            corners = centre + (np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * reach) @ axes
            outlines.append((corners - _MARGIN) / scale)
    return outlines


def _worth_a_look(pixels: NDArray[np.uint8], axis: int) -> NDArray[np.intp]:
    """The rows or columns that are left when long blank stretches are cut short.

    The network's time goes by area. The last is repeated to the length that it needs.
    """
    slices = np.moveaxis(pixels, axis, 0)
    steps = np.maximum(slices[1:], slices[:-1]) - np.minimum(slices[1:], slices[:-1])
    changes = np.flatnonzero(steps.max(axis=(1, 2)) > _SAME_COLOUR)
    is_kept, half = np.zeros(len(slices), bool), _LONGEST_BLANKS[axis] // 2
    for change in changes if changes.size else [0]:
        is_kept[max(0, change - half) : change + half] = True
    kept = np.flatnonzero(is_kept)
    return np.pad(kept, (0, -len(kept) % networks.STRIDE), "edge")


def _thickened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By a pixel, down and to the right."""
    mask[1:] |= mask[:-1].copy()
    mask[:, 1:] |= mask[:, :-1].copy()
    return mask


def _patches(mask: NDArray[np.bool_]) -> list[list[Run]]:
    """The runs of each set of pixels that touch, from the top down."""
    ys, xs = np.diff(mask, prepend=False, append=False).nonzero()
    runs = list(zip(ys[::2].tolist(), xs[::2].tolist(), xs[1::2].tolist(), strict=True))
    leaders = list(range(len(runs)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for upper, lower in _touching(runs):
        leaders[leader(lower)] = leader(upper)
    patches = defaultdict(list)
    for number, run in enumerate(runs):
        patches[leader(number)].append(run)
    return list(patches.values())


def _touching(runs: list[Run]) -> Iterator[tuple[int, int]]:
    first = 0
    for lower, (row, start, end) in enumerate(runs):
        while (runs[first][0], runs[first][2]) < (row - 1, start):
            first += 1
        upper = first
        while runs[upper][:2] <= (row - 1, end):
            yield upper, lower
            upper += 1


def _smallest_rectangle(points: Points) -> tuple[Points, Points, Points]:
    """Its centre, its directions to the right and down, and its sides along those."""
    angle = 0.0
    for step in np.radians([3, 0.2, 0.015]):  # level comes first, and so wins a tie
        angles = angle + step * np.array(sorted(range(-15, 16), key=abs))
        cos, sin = np.cos(angles), np.sin(angles)
        axes = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
        along = axes @ points.T
        low, high = along.min(axis=2), along.max(axis=2)
        best = (high - low).prod(axis=1).argmin()
        angle = angles[best]
    return (low[best] + high[best]) / 2 @ axes[best], axes[best], high[best] - low[best]
