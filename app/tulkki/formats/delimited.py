"""CSV and TSV: finding the separator, and keeping cells from becoming formulas."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tulkki.messages import tr
from tulkki_engine import InputError

SEPARATORS = "\t;,|"
DECLARED_SEPARATOR = re.compile(r'\s*"?sep=([\t;,|])"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
FORMULA_SIGNS = ("=", "+", "-", "@")
_GUARDED = (*FORMULA_SIGNS, "'")
_SAMPLED_ROWS, _SAMPLED_CHARS = 200, 200_000
TITLE_ROWS = 20
"""A header is looked for among this many."""
# A spreadsheet may save all of its 1,048,576 rows or 16,384 columns, though they are empty.
MAX_LINES = 1_100_000
MAX_CELLS = 16_384
MAX_ROWS, MAX_COLUMNS = 250_000, 1000
"""Of those that are filled."""


class Row(NamedTuple):
    """A record of the table, and the line that it starts on."""

    line: int
    cells: list[str]
    """Without the empty ones at the end."""
    width: int
    """With them."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def table_rows(text: str, is_header: Callable[[Sequence[str]], bool]) -> list[Row]:
    """The rows that are not empty."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(tr("it is over the limit of {limit:,} lines", limit=MAX_LINES))
    if declared := DECLARED_SEPARATOR.match(text):
        return _limited(_rows(text[declared.end() :], declared[1]))
    beginning = text.lstrip(SEPARATORS + " \r\n")[:_SAMPLED_CHARS]

    def fitness(separator: str) -> tuple[bool, int, bool]:
        sample: list[Row] = []
        with suppress(InputError):
            sample.extend(islice(_rows(beginning, separator), _SAMPLED_ROWS))
        split = sum(len(row.cells) > 1 for row in sample)
        return any(is_header(row.cells) for row in sample[:TITLE_ROWS]), split, separator in text

    fitnesses = {separator: fitness(separator) for separator in SEPARATORS}
    best = max(fitnesses, key=fitnesses.__getitem__)
    if best == ";" and fitnesses[";"] == fitnesses[","] and fitnesses[";"][1]:
        raise InputError(tr("both commas and semicolons could part its columns; add a header row"))
    return _limited(_rows(text, best))


def table_bytes(rows: Iterable[Sequence[str]], separator: str) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    out = io.StringIO()
    guarded = (["'" + cell if cell.startswith(_GUARDED) else cell for cell in row] for row in rows)
    csv.writer(out, delimiter=separator).writerows(guarded)
    return codecs.BOM_UTF8 + out.getvalue().encode("utf-8", "replace")


def _limited(rows: Iterator[Row]) -> list[Row]:
    taken = list(islice(rows, MAX_ROWS))
    if next(rows, None):
        raise InputError(tr("it is over the limit of {limit:,} rows", limit=MAX_ROWS))
    return taken


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Strict, or one stray quote would swallow the rows after it. Spaces around cells are harmless.
    if '" ' in text:
        text = re.sub(rf'(?<![^{separator}\r\n]) *+("(?:[^"]++|"")*+") *', r"\1", text)
    lines = io.StringIO(text, newline="")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for record in reader:
            if "".join(record).strip():
                yield _row(line, record)
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise InputError(
                tr(
                    "on line {line}, a cell is over the limit of {limit:,} characters, or a "
                    "quotation mark is not closed",
                    line=line,
                    limit=csv.field_size_limit(),
                )
            ) from None
        raise InputError(
            tr("on line {line}, a quotation mark is not closed where its cell ends", line=line)
        ) from None


def _row(line: int, record: list[str]) -> Row:
    width = len(record)
    while width <= MAX_CELLS and not record[-1].strip():
        record.pop()
    if len(record) > MAX_COLUMNS:
        raise InputError(
            tr("line {line} is over the limit of {limit:,} columns", line=line, limit=MAX_COLUMNS)
        )
    return Row(line, [_unguarded(cell.strip()) for cell in record], width)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_GUARDED) else cell
