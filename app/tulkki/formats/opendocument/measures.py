"""Lengths and sizes of fonts, in points."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tulkki.formats.opendocument.names import FO
from tulkki.formats.opendocument.styles import values
from tulkki.formats.package import Element

_LENGTH = re.compile(r"(-?\d{1,9}(?:\.\d*)?|\.\d+)(cm|mm|in|pt|pc|px|%)")
_POINTS = {"cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72, "pt": 1, "pc": 12, "px": 0.75}


def length(candidates: Iterable[str], whole: float = 0) -> float:
    """The first of them in points, or 0. A percentage is one of `whole`."""
    for number, unit in _measures(candidates):
        return number * _POINTS.get(unit, whole / 100)
    return 0


def font_size(line: Sequence[Element]) -> float:
    """By these styles, the strongest first."""
    share = 1.0
    for number, unit in _measures(values(line, FO + "font-size")):
        if unit != "%":
            return share * number * _POINTS[unit]
        share *= min(number / 100, 10)
    return share * 18


def _measures(candidates: Iterable[str]) -> Iterator[tuple[float, str]]:
    return (
        (float(match[1]), match[2]) for each in candidates if (match := _LENGTH.fullmatch(each))
    )
