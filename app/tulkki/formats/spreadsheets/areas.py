"""Rectangles of cells, and the texts in them. Rows and columns count from 1."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

from tulkki.text.appearance import Where

LAST = 2**24
"""Beyond any row or column."""
CORNER = r"(?:\$?[A-Za-z]{1,3}\$?[0-9]{1,8}|\$?[A-Za-z]{1,3}|\$?[0-9]{1,8})"
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)([0-9]{1,8}))?")


class Area(NamedTuple):
    """A rectangle of cells, with both of its ends."""

    sheet: str | None
    """Case-folded. None stands for every sheet."""
    top: int = 1
    left: int = 1
    bottom: int = LAST
    right: int = LAST


class Spread(NamedTuple):
    """How far relative references move, when one formula serves many cells."""

    up: int = 0
    left: int = 0
    down: int = 0
    right: int = 0

    @classmethod
    def over(cls, cells: Area, base: Area | None = None) -> "Spread":
        """`base` is the cell for which the formula is written, else the first of the `cells`."""
        row, column = (base or cells).top, (base or cells).left
        return cls(row - cells.top, column - cells.left, cells.bottom - row, cells.right - column)


IN_PLACE, ANYWHERE = Spread(), Spread(LAST, LAST, LAST, LAST)


@lru_cache(maxsize=2**15)
def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)


@lru_cache(maxsize=2**15)
def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def area_of(sheet: str | None, address: str, spread: Spread = IN_PLACE) -> Area | None:
    """From A1, $A$1:B2, A:B or 1:2."""
    rows: list[int] = []
    columns: list[int] = []
    for corner in address.split(":"):
        if not corner or not (match := _CORNER.fullmatch(corner)):
            return None
        is_column_fixed, letters, is_row_fixed, digits = match.groups()
        if letters:
            column = column_number(letters)
            columns += (
                [column] if is_column_fixed else [column - spread.left, column + spread.right]
            )
        if digits:
            row = int(digits)
            rows += [row] if is_row_fixed else [row - spread.up, row + spread.down]
    rows, columns = rows or [1, LAST], columns or [1, LAST]
    return Area(sheet, min(rows), min(columns), max(rows), max(columns))


def bounds(areas: Iterable[Area]) -> Area:
    sheets, tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(sheets[0], min(tops), min(lefts), max(bottoms), max(rights))


class TextCells:
    """Where a workbook's texts stand. A text may fill a rectangle, since ODS repeats cells."""

    def __init__(self) -> None:
        # By sheet and span of columns: the first row, the last row and the text.
        self._strips: dict[tuple[str | None, int, int], list[tuple[int, int, str]]]
        self._strips = defaultdict(list)
        self._first: dict[str, Area] = {}

    def where(self, text: str, names: Mapping[str, str]) -> Where | None:
        """Its first cell. `names` has the sheets' own, by their case-folded ones."""
        if not (cell := self._first.get(text)):
            return None
        sheet = f"{names[cell.sheet]}!" if cell.sheet and len(names) > 1 else ""
        return Where("cell", f"{sheet}{column_letters(cell.left)}{cell.top}")

    def add(self, cells: Area, text: str) -> None:
        self._first.setdefault(text, cells)
        self._strips[cells.sheet, cells.left, cells.right].append((cells.top, cells.bottom, text))

    def sort(self) -> None:
        """Comes between adding and looking up."""
        for strip in self._strips.values():
            strip.sort()

    def at(self, cell: Area) -> str | None:
        strip = self._strips.get((cell.sheet, cell.left, cell.right), [])
        return next(_between(strip, cell.top, cell.top), None)

    def within(self, areas: Iterable[Area]) -> Iterator[str]:
        """Overlapping areas are joined first, so running totals don't take quadratic time."""
        rows = defaultdict(list)
        for area in areas:
            rows[area.sheet, area.left, area.right].append((area.top, area.bottom))
        strips = defaultdict(list)
        for (sheet, left, right), strip in self._strips.items():
            for key in (sheet, None):
                strips[key].append((left, right, strip))
        for (sheet, first, last), spans in rows.items():
            joined = list(_joined(spans))
            for left, right, strip in strips[sheet]:
                if left <= last and first <= right:
                    for top, bottom in joined:
                        yield from _between(strip, top, bottom)


def _between(strip: list[tuple[int, int, str]], top: int, bottom: int) -> Iterator[str]:
    start = bisect_left(strip, top, key=lambda cell: cell[1])
    end = bisect_right(strip, bottom, key=lambda cell: cell[0])
    return (text for _, _, text in strip[start:end])


def _joined(spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    spans.sort()
    start, end = spans[0]
    for top, bottom in spans:
        if top > end + 1:
            yield start, end
            start = top
        end = max(end, bottom)
    yield start, end
