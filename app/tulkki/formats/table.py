"""CSV and TSV: finding the separator, and keeping cells from becoming formulas."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tulkki_engine import InputError

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'\s*"?sep=([\t;,|])"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_GUARDED = ("=", "+", "-", "@", "'")
_SAMPLED_ROWS = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at the end."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def table_rows(text: str, is_header: Callable[[Sequence[str]], bool]) -> list[Row]:
    """The rows that are not empty."""
    if declared := _DECLARED.match(text):
        return list(_rows(text[declared.end() :], declared[1]))

    def fitness(separator: str) -> tuple[bool, int, bool]:
        sample: list[Row] = []
        with suppress(InputError):
            sample.extend(islice(_rows(text, separator), _SAMPLED_ROWS))
        split = sum(len(row.cells) > 1 for row in sample)
        return any(is_header(row.cells) for row in sample), split, separator in text

    fitnesses = {separator: fitness(separator) for separator in _SEPARATORS}
    best = max(fitnesses, key=fitnesses.__getitem__)
    if best == ";" and fitnesses[";"] == fitnesses[","] and fitnesses[";"][1]:
        raise InputError("both commas and semicolons could part its columns; add a header row")
    return list(_rows(text, best))


def table_bytes(rows: Iterable[Sequence[str]], separator: str) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    out = io.StringIO()
    guarded = (["'" * cell.startswith(_GUARDED) + cell for cell in row] for row in rows)
    csv.writer(out, delimiter=separator).writerows(guarded)
    return codecs.BOM_UTF8 + out.getvalue().encode("utf-8", "replace")


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Strict, or one stray quote would swallow the rows after it. Spaces around cells are harmless.
    text = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', text)
    lines = io.StringIO(text, newline="")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for record in reader:
            cells = [_unguarded(cell.strip()) for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"on line {line}, a quotation mark is not closed where its cell ends"
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_GUARDED) else cell
