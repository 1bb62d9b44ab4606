"""Formulas as trees of calls and references, in Excel's notation or OpenDocument's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tulkki.formats.spreadsheets.areas import CORNER
from tulkki.messages import tr
from tulkki_engine import InputError

MAX_DEPTH = 128  # twice what Excel allows

_QUOTED = r"'(?:[^']|'')*+'"
_SHARED = (
    r'(?P<text>"(?:[^"]|"")*+")|(?P<open>(?:[^\W\d][\w.]*+)?\(|\{)|(?P<close>[)}])|(?P<next>[,;])'
)
_REST = r"(?P<name>[^\W\d][\w.\\?]*+)|(?P<other><>|[<>]=|[0-9.]++(?:[Ee][+-]?[0-9]+)?|\S)"
_CELLS = rf"(?:{CORNER}:{CORNER}|\$?[A-Za-z]{{1,3}}\$?[0-9]{{1,8}})(?![\w.(\[])"
_EXCEL = re.compile(
    rf"{_SHARED}|(?P<reference>(?:(?P<sheet>{_QUOTED}|(?:\[\d+\])?[\w.]++(?::[\w.]++)?)!)?"
    rf"(?P<cells>{_CELLS}))|(?:{_QUOTED}|[\w.]++)!"
    rf"|(?P<table>[\w.\\]*+\[(?:'.|\[(?:'.|[^][])*+\]|[^][])*+\])|{_REST}",
    re.DOTALL,
)
_OPEN = re.compile(
    rf"{_SHARED}|\[(?P<address>(?:{_QUOTED}|[^][])*+)\]|(?P<label>{_QUOTED})|{_REST}"
)
_OPEN_CORNER = rf"\$?({_QUOTED}|[^\s.':]*+)\.({CORNER})"
_OPEN_ADDRESS = re.compile(rf"(?<![^\s]){_OPEN_CORNER}(?::(?:{_OPEN_CORNER}|({CORNER})))?(?!\S)")
_COLUMN = re.compile(r"\[@?((?:'.|[^][])*+)\]", re.DOTALL)
_BARE_COLUMN = re.compile(r"\], ?([^][]+)\]$")  # as in [[#This Row],Price]


class Reference(NamedTuple):
    """Cells by their address."""

    sheet: str | None
    """Case-folded. "" stands for the formula's own, and None for several."""
    cells: str


class TableReference(NamedTuple):
    """Cells by the names of a table and its columns."""

    table: str
    columns: list[str]
    has_header: bool


class FormulaToken(NamedTuple):
    """A text in quotes, a name, a cell's label, or any other piece."""

    kind: str
    text: str


class Call(NamedTuple):
    """A function with its arguments. Brackets are a call without a name."""

    name: str
    arguments: list[list["Node"]]


Node = Reference | TableReference | FormulaToken | Call


def parse_formula(formula: str, is_open: bool = False) -> list[Node]:
    """Operators are left as tokens in a row. A broken formula gives whatever can be made of it."""
    calls = [Call("", [[]])]
    for match in (_OPEN if is_open else _EXCEL).finditer(formula):
        kind, nodes = match.lastgroup, calls[-1].arguments[-1]
        if kind == "open":
            calls.append(Call(match[0][:-1].upper().removeprefix("_XLFN."), [[]]))
            nodes.append(calls[-1])
            check_depth(len(calls))
        elif kind in ("close", "next"):
            if len(calls) > 1 and kind == "close":
                calls.pop()
            elif len(calls) > 1:
                calls[-1].arguments.append([])
        elif kind == "reference":
            sheet = _unquoted(match["sheet"] or "").casefold()
            nodes.append(Reference(None if ":" in sheet else sheet, match["cells"]))
        elif kind == "address":
            nodes += open_references(match["address"])
        elif kind == "table":
            nodes.append(_table_reference(match[0]))
        elif kind:
            nodes.append(FormulaToken(kind, _unquoted(match[0]) if kind != "other" else match[0]))
    return calls[0].arguments[0]


def open_references(addresses: str) -> Iterator[Reference]:
    """From OpenDocument's `Sheet1.A1:.B2`, or several of those with spaces between."""
    for match in _OPEN_ADDRESS.finditer(addresses):
        sheet, first, last_sheet, last, bare_last = match.groups()
        own = _unquoted(sheet).casefold() if last_sheet in (None, "", sheet) else None
        yield Reference(own, f"{first}:{last or bare_last}" if last or bare_last else first)


def quoted_texts(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Call):
            for argument in node.arguments:
                yield from quoted_texts(argument)
        elif isinstance(node, FormulaToken) and node.kind == "text":
            yield node.text


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(
            tr("a formula is nested deeper than the limit of {limit} levels", limit=MAX_DEPTH)
        )


def _table_reference(text: str) -> TableReference:
    table, bracket, inside = text.partition("[")
    items = _COLUMN.findall(bracket + inside) + _BARE_COLUMN.findall(inside)
    columns = [re.sub(r"'(.)", r"\1", each) for each in items if each and each[0] != "#"]
    has_header = any(each.lower() in ("#all", "#headers") for each in items)
    return TableReference(table.casefold(), columns, has_header)


def _unquoted(text: str) -> str:
    quote = text[:1]
    return text[1:-1].replace(quote + quote, quote) if quote in ("'", '"') else text
