"""The cells whose wording can change what a formula gives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tulkki.formats.spreadsheets.areas import ANYWHERE, IN_PLACE, LAST, Area, Spread, area_of
from tulkki.formats.spreadsheets.formulas import (
    Call,
    FormulaToken,
    Node,
    Reference,
    TableReference,
    check_depth,
    parse_formula,
)

EVERYWHERE = Area(None)
_ALL = range(256)
# The arguments in which any text counts the same as any other.
_BLIND: dict[str, range] = {
    **dict.fromkeys(("SUM", "SUMSQ", "SUMPRODUCT", "PRODUCT", "SUBTOTAL", "AGGREGATE"), _ALL),
    **dict.fromkeys(("AVERAGE", "AVERAGEA", "MEDIAN", "MODE", "MIN", "MAX", "MINA", "MAXA"), _ALL),
    **dict.fromkeys(("STDEV", "STDEV.S", "STDEV.P", "STDEVP", "VAR", "VAR.S", "VAR.P"), _ALL),
    **dict.fromkeys(("COUNT", "COUNTA", "COUNTBLANK", "ROW", "ROWS", "COLUMN", "COLUMNS"), _ALL),
    **dict.fromkeys(("ISBLANK", "ISTEXT", "ISNONTEXT", "ISNUMBER", "ISFORMULA", "TYPE", "N"), _ALL),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"), range(1)),
    **dict.fromkeys(("LARGE", "SMALL", "PERCENTILE", "QUARTILE"), range(1)),
    **dict.fromkeys(("RANK", "RANK.EQ"), range(1, 2)),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), range(2, 3)),
}
# The arguments that a function hands on without looking at them.
_HANDED_ON = {"": _ALL, "IF": range(1, 3), "CHOOSE": range(1, 256), "INDEX": range(1)}
_BLANK_TESTS = [[FormulaToken("other", sign), FormulaToken("text", "")] for sign in ("=", "<>")]
_UNKNOWN = "\0"
_BUILT_ADDRESS = re.compile(
    r"(?:.*[!.])?\$?([A-Za-z]{1,3})\$?[\d\0]+(?::\$?([A-Za-z]{1,3})\$?[\d\0]+)?"
    r"|.*[!.]\$?([A-Za-z]{1,3}):\$?([A-Za-z]{1,3})"
)


@dataclass(frozen=True)
class SheetTable:
    """A range with a name, whose columns have names too."""

    cells: Area
    columns: list[str]
    has_header: bool


@dataclass(frozen=True)
class _Context:
    sheet: str | None
    spread: Spread
    depth: int = 0


@dataclass
class Reach:
    """Knows a workbook's names and tables, and follows formulas through them."""

    names: dict[str, list[list[Node]]] = field(default_factory=lambda: defaultdict(list))
    tables: dict[str, SheetTable] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    """The texts by which formulas have named columns."""
    has_indirect: bool = False
    """Whether a formula takes a cell's text for an address or a name."""
    _named: dict[tuple[str, bool], list[Area]] = field(default_factory=dict)

    def of(self, nodes: list[Node], sheet: str | None, spread: Spread = IN_PLACE) -> list[Area]:
        return list(self._row(nodes, _Context(sheet, spread), is_blind=False))

    def _row(self, nodes: list[Node], place: _Context, is_blind: bool) -> Iterator[Area]:
        is_blind = (is_blind and len(nodes) == 1) or nodes[1:] in _BLANK_TESTS
        for node in nodes:
            if isinstance(node, Reference):
                sheet = place.sheet if node.sheet == "" else node.sheet
                if not is_blind and (area := area_of(sheet, node.cells, place.spread)):
                    yield area
            elif isinstance(node, Call):
                check_depth(place.depth)
                yield from self._call(node, replace(place, depth=place.depth + 1), is_blind)
            elif isinstance(node, TableReference):
                self.labels.update(node.columns)
                yield from () if is_blind else self._table(node)
            elif node.kind == "name":
                yield from self._name(node.text.casefold(), place.depth + 1, is_blind)
            elif node.kind == "label":
                self.labels.add(node.text)

    def _call(self, call: Call, place: _Context, is_blind: bool) -> Iterator[Area]:
        if call.name == "INDIRECT" and not is_blind:
            yield from self._indirect(call, place)
        for index, argument in enumerate(call.arguments):
            if call.name == "OFFSET" and index == 0:
                starts = self._row(argument, place, is_blind)
                yield from (_offset(each, call.arguments) for each in starts)
                continue
            is_handed_on = is_blind and index in _HANDED_ON.get(call.name, ())
            areas = self._row(argument, place, is_handed_on or index in _BLIND.get(call.name, ()))
            if call.name == "VLOOKUP" and index == 1 and _is_range(argument):
                areas = _looked_up(areas, _number(call.arguments, 2))
            yield from areas

    def _name(self, name: str, depth: int, is_blind: bool) -> list[Area]:
        if name in self.tables:
            return [] if is_blind else list(self._table(TableReference(name, [], False)))
        if name in self.names and (name, is_blind) not in self._named:
            check_depth(depth)
            self._named[name, is_blind] = []  # it may be defined by itself
            place = _Context(None, ANYWHERE, depth)
            areas = (area for each in self.names[name] for area in self._row(each, place, is_blind))
            self._named[name, is_blind] = list(set(areas))
        return self._named.get((name, is_blind), [])

    def _table(self, reference: TableReference) -> Iterator[Area]:
        named = self.tables.get(reference.table)
        wanted = set(map(str.casefold, reference.columns))
        for table in [named] if named else self.tables.values():
            cells = table.cells
            if table.has_header and not reference.has_header:
                cells = cells._replace(top=cells.top + 1)
            found = [n for n, each in enumerate(table.columns) if each.casefold() in wanted]
            if found:
                yield cells._replace(left=cells.left + found[0], right=cells.left + found[-1])
            elif named:
                yield cells

    def _indirect(self, call: Call, place: _Context) -> Iterator[Area]:
        """Its address is put together while it runs, so this goes by the pieces in quotes."""
        pieces = [each for each in call.arguments[0] if each != FormulaToken("other", "&")]
        address = "".join(
            each.text if isinstance(each, FormulaToken) and each.kind == "text" else _UNKNOWN
            for each in pieces
        )
        is_usual_notation = len(call.arguments) == 1
        if is_usual_notation and (match := _BUILT_ADDRESS.fullmatch(address)):
            columns = ":".join(filter(None, match.groups()))
            is_own = not re.search("[!.]", address)
            yield area_of(place.sheet if is_own else None, columns) or EVERYWHERE
        elif is_usual_notation and _UNKNOWN not in address:
            yield from self._row(parse_formula(address), place, is_blind=False)
        elif is_usual_notation and len(pieces) == 1 and not _builds_address(pieces[0]):
            self.has_indirect = True
        else:
            yield EVERYWHERE


def _is_range(argument: list[Node]) -> bool:
    return len(argument) == 1 and not isinstance(argument[0], Call)


def _builds_address(node: Node) -> bool:
    return isinstance(node, Call) and node.name not in ("SUBSTITUTE", "TRIM", "VLOOKUP")


def _number(arguments: list[list[Node]], index: int) -> int | None:
    """The argument's value, if it is a whole number written out."""
    match arguments[index : index + 1]:
        case [[FormulaToken("other", digits)]] if digits.isdecimal():
            return int(digits[:9])
    return None


def _looked_up(areas: Iterator[Area], column: int | None) -> Iterator[Area]:
    for area in areas:
        if column and area.right - area.left < LAST // 2:
            yield from (
                area._replace(left=area.left + n, right=area.left + n) for n in (0, column - 1)
            )
        else:
            yield area


def _offset(start: Area, arguments: list[list[Node]]) -> Area:
    """Any row, and any column unless the columns are written out."""
    shift = _number(arguments, 2)
    width = _number(arguments, 4) if len(arguments) > 4 else 1
    if shift is None or width is None:
        return Area(start.sheet)
    return Area(start.sheet, left=start.left + shift, right=start.right + shift + width - 1)
