"""Measuring the letters within a line's box, which is itself loose."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from statistics import median, median_low
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from PIL import Image

from tulkki.formats.pictures.lines import Line, Point

_SMALL, _CAPITAL, _SQUARE = 0.52, 0.71, 0.88
"""How high letters are, in ems."""
_SQUARE_LETTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_ACCENTED_CAPITAL = regex.compile(r"\p{Lu}\p{M}")
_MIXED = 0.15
_LEAST_CONTRAST = 30
_SAME_SIZE, _BOLDER = 1.12, 1.3


class Ink(NamedTuple):
    """Its measures are in pixels."""

    line: Line
    """With its box drawn in to the letters, above and below."""
    baseline: tuple[Point, Point]
    size: float
    """Of a plain font with letters as high."""
    other_size: float
    """In mixed case, the body of the letters may be that of the capitals or of the small ones."""
    stroke: float
    is_bold: bool = False


def strip_of(image: Image.Image, line: Line) -> Image.Image:
    """The line, set level."""
    size = max(2, round(line.length)), max(2, round(line.height))
    quad = [value for n in (0, 3, 2, 1) for value in line.corners[n]]
    return image.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)


def measured(image: Image.Image, lines: Sequence[Line]) -> list[Ink]:
    """Sizes that are nearly the same are made so, and weight is judged against the usual text."""
    inks = [_ink_of(image, line) for line in lines]
    usual = median_low([each.size for each in inks for _ in each.line.text] or [1])
    usual_stroke = median([each.stroke for each in inks for _ in each.line.text] or [1])
    inks = [
        each._replace(size=usual)
        if _is_near(each.other_size, usual) and _is_near(each.stroke, usual_stroke)
        else each
        for each in inks
    ]
    sizes: dict[float, float] = {}
    while rest := [each.size for each in inks if each.size not in sizes for _ in each.line.text]:
        middle = median_low(rest)
        sizes |= {size: middle for size in rest if _is_near(size, middle)}
    usual_size = next(iter(sizes.values()), 1)
    return [
        each._replace(
            size=sizes[each.size],
            is_bold=each.stroke > _BOLDER * usual_stroke * max(1, sizes[each.size] / usual_size),
        )
        for each in inks
    ]


def rule_under(image: Image.Image, ink: Ink) -> tuple[Point, Point] | None:
    """The ends of what runs right across below a line, as under a table's row."""
    line = ink.line
    depth = ink.size / max(1, line.height)
    below = replace(line, corners=(*_across(line, 1), *_across(line, 1 + depth)[::-1]))
    paper = np.median(np.asarray(strip_of(image, line).convert("L")))
    is_ink = np.abs(np.asarray(strip_of(image, below).convert("L")) - paper) > 2 * _LEAST_CONTRAST
    rows = np.flatnonzero((is_ink[1:] | is_ink[:-1]).mean(axis=1) > 0.97)
    return _across(below, rows[0] / len(is_ink)) if rows.size else None


def _is_near(measure: float, other: float) -> bool:
    return other / _SAME_SIZE < measure < other * _SAME_SIZE


def _ink_of(image: Image.Image, line: Line) -> Ink:
    grey = np.asarray(strip_of(image, line).convert("L"), np.float32)
    contrast = np.abs(grey - np.median(grey))
    ink = np.minimum(1, contrast / max(_LEAST_CONTRAST, float(np.quantile(contrast, 0.98))))
    is_ink = ink > 0.5
    line = _between_rules(line, ink)
    # The body of the letters is where a row crosses the most strokes.
    crossings = (is_ink[:, 1:] & ~is_ink[:, :-1]).sum(axis=1)
    top, bottom = _longest_run(crossings >= 0.5 * crossings.max())
    stroke = float(ink[top:bottom][is_ink[top:bottom]].sum()) / max(1, crossings[top:bottom].sum())
    first = top - int(crossings[top::-1].argmin())
    last = bottom + int(crossings[bottom - 1 :].argmin())
    size, other_size = _sizes(line.text, bottom - top, last - first)
    # Dots and accents stand apart from their letters, and a descender's tip is faint.
    ascent = 0.95 if _ACCENTED_CAPITAL.search(unicodedata.normalize("NFD", line.text)) else 0.75
    reach = max(0, min(first, bottom - ascent * size)), max(last, bottom + 0.22 * size)
    above, below = (
        _across(line, row / len(grey) + spare)
        for row, spare in zip(reach, (-0.04, 0.06), strict=True)
    )
    return Ink(
        replace(line, corners=(*above, *below[::-1])),
        _across(line, bottom / len(grey)),
        max(1, min(line.height, max(0.35 * line.height, size))),
        other_size,
        stroke,
    )


def _between_rules(line: Line, ink: NDArray[np.float32]) -> Line:
    """A cell's box may take in the rules at its ends. No letter fills the box's whole height."""
    height, width = ink.shape
    rules, reach = np.flatnonzero(ink.min(axis=0) > 0.25), min(height / 2, width / 4)
    start = rules[rules < reach].max(initial=-2) + 2
    end = rules[rules > width - reach].min(initial=width + 1) - 1
    a, b, c, d = np.array(line.corners)
    first, last = start / width, end / width
    corners = a + first * (b - a), a + last * (b - a), d + last * (c - d), d + first * (c - d)
    return replace(line, corners=tuple((float(x), float(y)) for x, y in corners))


def _longest_run(flags: NDArray[np.bool_]) -> tuple[int, int]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    start, end = edges[np.diff(edges).argmax()]
    return int(start), int(end)


def _across(line: Line, share: float) -> tuple[Point, Point]:
    """The line's two ends, that far down its box."""
    upper, lower = np.array(line.corners[:2]), np.array(line.corners[:1:-1])
    (left, start), (right, end) = (upper + share * (lower - upper)).tolist()
    return (left, start), (right, end)


def _sizes(text: str, body: int, whole: int) -> list[float]:
    """The likelier one first."""
    letters = max(1, len(regex.findall(r"\w", text)))
    if 2 * len(_SQUARE_LETTER.findall(text)) > letters:
        return [whole / _SQUARE] * 2
    capitals = len(regex.findall(r"[\p{Lu}\d]", text)) / letters
    sizes = body / _SMALL, body / _CAPITAL
    if _MIXED < capitals < 1 - _MIXED:
        return sorted(sizes, key=lambda size: abs(size - whole))
    return [sizes[0] if capitals < 0.5 else sizes[1]] * 2
