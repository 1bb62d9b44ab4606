"""The cells of a CSV or TSV file, each with its place in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tulkki.formats.delimited import DECLARED_SEPARATOR, FORMULA_SIGNS, SEPARATORS
from tulkki.messages import tr
from tulkki_engine import InputError

MAX_SEPARATORS = 2_000_000
_SAMPLED_ROWS, _SAMPLED_CHARS = 200, 200_000
_LIST_ITEM = re.compile(r"[-+] [^(|!]*")


class Cell(NamedTuple):
    """A cell that is not empty."""

    row: int
    column: int
    start: int
    end: int
    text: str
    is_quoted: bool


def separator_of(text: str, usual: str) -> str:
    """The one that parts the most rows alike. `usual` is that of the file's ending."""
    if declared := DECLARED_SEPARATOR.match(text):
        return declared[1]
    beginning = text.lstrip(" \r\n")[:_SAMPLED_CHARS]

    def fitness(separator: str) -> int:
        rows: list[tuple[list[Cell], int]] = []
        with suppress(InputError):
            rows.extend(
                islice(filter(lambda row: row[0], _rows(beginning, separator)), _SAMPLED_ROWS)
            )
        widths = Counter(
            width
            for cells, width in rows
            if width > 1 and not any(c.text.count('"') % 2 and not c.is_quoted for c in cells)
        )
        if separator == usual == "\t" and widths:
            return _SAMPLED_ROWS + 1
        if separator != usual and (
            (usual == "\t" and len(widths) > 1) or 2 * widths.total() <= len(rows)
        ):
            return 0
        return max(widths.values(), default=0)

    fitnesses = {separator: fitness(separator) for separator in SEPARATORS}
    best = max(fitnesses, key=fitnesses.__getitem__)
    return best if fitnesses[best] else usual


def read_rows(text: str, separator: str) -> list[list[Cell]]:
    """Those that are not empty."""
    if text.count(separator) + max(text.count("\n"), text.count("\r")) > MAX_SEPARATORS:
        raise InputError(
            tr("it is over the limit of {limit:,} separators and line ends", limit=MAX_SEPARATORS)
        )
    return [cells for cells, _ in _rows(text, separator) if cells]


def written(cell: Cell, text: str, separator: str) -> str:
    """Quoted if it was, or must be. A spreadsheet never takes it for a formula."""
    is_item = _LIST_ITEM.fullmatch(text) and _LIST_ITEM.fullmatch(cell.text)
    if text.lstrip().startswith(FORMULA_SIGNS) and not is_item:
        text = "'" + text
    if separator == "\t" and not cell.is_quoted:  # many of its readers know no quotes
        text = re.sub(r"[\t\r\n]+", " ", text)
        needs_quotes = text.startswith('"') and not cell.text.startswith('"')
    else:
        needs_quotes = cell.is_quoted or any(sign in text for sign in separator + '"\r\n')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _rows(text: str, separator: str) -> Iterator[tuple[list[Cell], int]]:
    """With each row's width, which counts its empty cells."""
    pattern = re.compile(
        rf'(?: *+("(?:[^"]++|"")*+") *+(?=[{separator}\r\n]|\Z)|([^{separator}\r\n]*+))'
        rf"(?:([{separator}]++)|\r\n?|\n|\Z)"
    )
    declared = DECLARED_SEPARATOR.match(text)
    cells, row, column = list[Cell](), 0, 0
    for match in pattern.finditer(text, declared.end() if declared else 0):
        quoted, bare, separators = match.groups()
        if quoted and quoted != '""':
            cells.append(Cell(row, column, *match.span(1), quoted[1:-1].replace('""', '"'), True))
        elif bare and not bare.isspace():
            if bare[0] == '"' and separator != "\t":
                line = len(re.findall(r"\r\n?|\n", text[: match.start()])) + 1
                raise InputError(
                    tr(
                        "on line {line}, a quotation mark is not closed where its cell ends",
                        line=line,
                    )
                )
            cells.append(Cell(row, column, *match.span(2), bare, False))
        if separators:
            column += len(separators)
        else:
            yield cells, column + 1
            cells, row, column = [], row + 1, 0
