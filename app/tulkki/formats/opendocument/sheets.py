"""The cells of a spreadsheet, and what depends on their texts."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tulkki.formats.opendocument.names import CELLS, FORM, OFFICE, STYLE, TABLE, TEXT, count
from tulkki.formats.opendocument.runs import plain_text
from tulkki.formats.package import Element
from tulkki.formats.spreadsheets.areas import ANYWHERE, Area, Spread, area_of, bounds
from tulkki.formats.spreadsheets.dependencies import (
    CHOICES,
    FORMULAS,
    PIVOTS,
    RULES,
    Dependencies,
)
from tulkki.formats.spreadsheets.formulas import Node, open_references, parse_formula
from tulkki.text.appearance import Where
from tulkki_engine import CancelToken

_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_NOTATION = re.compile(r"(?:(\w+):)?=?")
_ONLY_NUMBERS = re.compile(r"""(?:(?!duplicate|unique)[^"[])*""")
_ADDRESSES = {
    TABLE + "data-pilot-table": (TABLE + "target-range-address", PIVOTS),
    TABLE + "source-cell-range": (TABLE + "cell-range-address", PIVOTS),
    TABLE + "label-range": (TABLE + "label-cell-range-address", FORMULAS),
    TABLE + "filter": (TABLE + "condition-source-range-address", RULES),
    FORM + "listbox": (FORM + "source-cell-range", CHOICES),
    FORM + "combobox": (FORM + "source-cell-range", CHOICES),
}


def is_text_cell(cell: Element) -> bool:
    """Any other cell's paragraph only shows its value."""
    return cell.get(OFFICE + "value-type", "string") == "string"


def cell_text(cell: Element) -> str:
    own = cell.get(OFFICE + "string-value")
    return own or "\n".join([plain_text(each) for each in cell if each.tag == TEXT + "p"])


class Sheets:
    """Decides which cells are translated."""

    def __init__(self, root: Element, cancel: CancelToken) -> None:
        self.dependencies, self._root = Dependencies(), root
        self._formulas: list[tuple[str, Element]] = []
        self._repeating: set[Element] = set()
        self._validated: dict[str | None, list[Area]] = defaultdict(list)
        self.names: list[str] = []
        for table in root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
            self.names.append(table.get(TABLE + "name", ""))
            self._read_cells(self.names[-1].casefold(), table, cancel)
        self._own_names = {name.casefold(): name for name in self.names}
        self.dependencies.cells.sort()
        self._read_names()
        for sheet, cell in self._formulas:
            cancel.check()
            nodes = _parsed(cell.get(TABLE + "formula", ""))
            if is_text_cell(cell) and self.dependencies.repeats(nodes, sheet, cell_text(cell)):
                self._repeating.add(cell)
            else:
                self.dependencies.add_formula(nodes, sheet)
        self._read_validations()
        self._read_conditional_formats()
        self._read_filters()
        self.dependencies.settle()

    def where(self, cell: Element) -> Where | None:
        return self.dependencies.cells.where(cell_text(cell), self._own_names)

    def allows(self, cell: Element) -> bool:
        is_constant = cell.get(TABLE + "formula") is None or cell in self._repeating
        return is_constant and self.dependencies.allows(cell_text(cell))

    def _read_cells(self, sheet: str, table: Element, cancel: CancelToken) -> None:
        for area, cell in _cells(sheet, table, cancel):
            if name := cell.get(TABLE + "content-validation-name"):
                self._validated[name].append(area)
            if cell.get(TABLE + "formula"):
                self._formulas.append((sheet, cell))
                if rows := cell.get(TABLE + "number-matrix-rows-spanned"):
                    # Its other cells look like constants.
                    columns = count(cell.get(TABLE + "number-matrix-columns-spanned"))
                    bottom, right = area.top + count(rows) - 1, area.left + columns - 1
                    matrix = area._replace(bottom=bottom, right=right)
                    self.dependencies.keep_areas([matrix], FORMULAS)
            if len(cell) and is_text_cell(cell) and (text := cell_text(cell)):
                self.dependencies.cells.add(area, text)

    def _read_names(self) -> None:
        names = self.dependencies.reach.names
        for each in self._root.iter(TABLE + "named-range", TABLE + "database-range"):
            address = each.get(TABLE + "cell-range-address") or each.get(
                TABLE + "target-range-address"
            )
            names[each.get(TABLE + "name", "").casefold()].append([*open_references(address or "")])
        for each in self._root.iter(TABLE + "named-expression"):
            expression = _parsed(each.get(TABLE + "expression", ""))
            names[each.get(TABLE + "name", "").casefold()].append(expression)

    def _read_validations(self) -> None:
        for each in self._root.iter(TABLE + "content-validation"):
            condition = each.get(TABLE + "condition", "")
            if cells := self._validated[each.get(TABLE + "name")]:
                kind = CHOICES if "is-in-list" in condition else RULES
                self._add_rule(condition, cells, each.get(TABLE + "base-cell-address", ""), kind)
                if "text-length" in condition:
                    self.dependencies.keep_areas(cells, RULES)

    def _read_conditional_formats(self) -> None:
        """LibreOffice writes them twice. Only its own way says which cells they are for."""
        conditions = list(self._root.iter(_CALC + "condition"))
        for each in conditions:
            condition = each.get(_CALC + "value", "")
            holder = next(each.iterancestors())
            if cells := _areas(holder.get(_CALC + "target-range-address", "")):
                self._add_rule(condition, cells, each.get(_CALC + "base-cell-address", ""), RULES)
                if not condition.startswith("formula-is") and not _ONLY_NUMBERS.fullmatch(
                    condition
                ):
                    self.dependencies.keep_areas(cells, RULES)
        for each in () if conditions else self._root.iterfind(f".//{STYLE}style/{STYLE}map"):
            base = _areas(each.get(STYLE + "base-cell-address", ""))
            nodes = _parsed(each.get(STYLE + "condition", ""))
            self.dependencies.add_formula(nodes, base[0].sheet if base else None, ANYWHERE, RULES)

    def _read_filters(self) -> None:
        for tag, (attribute, kind) in _ADDRESSES.items():
            for each in self._root.iter(tag):
                self.dependencies.keep_areas(_areas(each.get(attribute, "")), kind)
        for each in self._root.iter(TABLE + "filter-condition", TABLE + "filter-set-item"):
            self.dependencies.keep_texts([each.get(TABLE + "value", "")], RULES)
            field = each.get(TABLE + "field-number", "")[:9]
            if field.isdecimal() and each.get(TABLE + "operator") not in ("=", "empty", "!empty"):
                ranges = each.iterancestors(TABLE + "database-range")
                for area in (
                    a for r in ranges for a in _areas(r.get(TABLE + "target-range-address", ""))
                ):
                    own = area.left + int(field)
                    column = area._replace(top=area.top + 1, left=own, right=own)
                    self.dependencies.keep_areas([column], RULES)

    def _add_rule(self, condition: str, cells: list[Area], base: str, kind: str) -> None:
        spread = Spread.over(bounds(cells), next(iter(_areas(base)), None))
        for sheet in {each.sheet for each in cells}:
            self.dependencies.add_formula(_parsed(condition), sheet, spread, kind)


def _cells(sheet: str, table: Element, cancel: CancelToken) -> Iterator[tuple[Area, Element]]:
    """A repeated cell is one area, however many rows and columns it fills."""
    bottom = 0
    for row in table.iter(TABLE + "table-row"):
        if next(row.iterancestors(TABLE + "table")) is not table:
            continue
        cancel.check()
        top, right = bottom + 1, 0
        bottom += count(row.get(TABLE + "number-rows-repeated"))
        for cell in row.iterchildren(*CELLS):
            left = right + 1
            right += count(cell.get(TABLE + "number-columns-repeated"))
            yield Area(sheet, top, left, bottom, right), cell


def _parsed(formula: str) -> list[Node]:
    notation = _NOTATION.match(formula)
    assert notation
    return parse_formula(formula[notation.end() :], is_open=notation[1] != "msoxl")


def _areas(addresses: str) -> list[Area]:
    found = (area_of(each.sheet or None, each.cells) for each in open_references(addresses))
    return list(filter(None, found))
