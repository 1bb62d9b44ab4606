"""The cells of an Excel workbook, which may be a file of its own or the data of a chart."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tulkki.formats.office.cell_text import CellText, escaped, is_formatted, plain_text, unescaped
from tulkki.formats.office.names import S
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.sheet_rules import add_pivots, add_rules
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.spreadsheets.areas import IN_PLACE, Area, Spread, area_of, column_number
from tulkki.formats.spreadsheets.dependencies import FORMULAS, Dependencies
from tulkki.formats.spreadsheets.formulas import parse_formula
from tulkki.formats.spreadsheets.reach import SheetTable
from tulkki.messages import tr, tr_later
from tulkki_engine import InputError

_FIXED_HEADERS = tr_later(
    "the headers of tables that queries or slicers use, or that have mixed formatting"
)
_LONGEST_COLUMN_NAME = 255
_FORMULA, _VALUE = S + "f", S + "v"


class _Formula(NamedTuple):
    sheet: str
    element: Element
    shown: Element | None
    """Its last result, if that was a text."""


class Workbook:
    """Finds what depends on the cells' texts. It plans no translation until `add_cells`."""

    def __init__(self, parts: Parts, plan: PackagePlan) -> None:
        self._parts, self._plan, self.dependencies = parts, plan, Dependencies()
        main = parts.main("xl/workbook.xml", S)
        self.sheets = {
            each.get("name", ""): name
            for each in parts.xml(main).iter(S + "sheet")
            if (name := parts.target(main, each))
        }
        """From each sheet's name to that of its part."""
        tables = map(parts.xml, parts.related(main, "sharedStrings"))
        self._shared = [each for table in tables for each in table.iterchildren(S + "si")]
        self._strings: dict[Element, str] = {}
        self._formulas: list[_Formula] = []
        self._repeated: list[Element] = []
        self._tables: list[Element] = []
        for sheet, name in self.sheets.items():
            self._read_cells(sheet.casefold(), parts.xml(name))
        self.dependencies.cells.sort()
        for each in parts.xml(main).iter(S + "definedName"):
            formulas = self.dependencies.reach.names[each.get("name", "").casefold()]
            formulas.append(parse_formula(each.text or ""))
        self._read_tables()
        self._read_formulas()
        for name in self.sheets.values():
            plan.strip(parts.package, name, S + "row", S + "c")
        for sheet, name in self.sheets.items():
            for part in (name, *parts.related(name, "table")):
                add_rules(parts.xml(part), sheet.casefold(), self.dependencies)
        add_pivots(parts, self.sheets, self.dependencies)
        self.dependencies.settle()

    def add_cells(self) -> None:
        plan, cell_text = self._plan, CellText(self._plan)
        names = {name.casefold(): name for name in self.sheets}
        for string, text in self._strings.items():
            if not self.dependencies.allows(text):
                continue
            plan.passages.where = self.dependencies.cells.where(text, names)
            if string.tag == _VALUE:
                plan.label(text, partial(_set_value, string))
            else:
                cell_text.add_string(string, text)
        plan.passages.where = None
        for value in self._repeated:
            if self.dependencies.is_translated(text := unescaped(value.text)):
                plan.label(text, partial(_set_value, value))
        for table in self._tables:
            self._add_table(table)
        plan.skip(*self.dependencies.kinds)

    def _read_cells(self, sheet: str, root: Element) -> None:
        for row, column, cell in _cells(root, self._plan):
            kind, string = cell.get("t"), None
            if cell[0].tag == _FORMULA:
                shown = cell.find(_VALUE) if kind == "str" else None
                self._formulas.append(_Formula(sheet, cell[0], shown))
                text = "" if shown is None else unescaped(shown.text)
            elif kind == "s":
                index = (cell[0].text or "").strip()[:12]
                if not index.isdecimal() or int(index) >= len(self._shared):
                    raise InputError(tr("it is damaged: a cell refers to a text that is missing"))
                string = self._shared[int(index)]
                text = self._strings.get(string) or plain_text(string)
            elif kind == "inlineStr" and (string := cell.find(S + "is")) is not None:
                text = plain_text(string)
            elif kind == "str":
                string, text = cell[0], unescaped(cell[0].text)
            else:
                continue
            if text:
                self.dependencies.cells.add(Area(sheet, row, column, row, column), text)
            if string is not None:
                self._strings[string] = text

    def _read_formulas(self) -> None:
        repeats = self.dependencies.repeats
        for sheet, element, shown in self._formulas:
            self._plan.options.cancel.check()
            nodes, cells = parse_formula(element.text or ""), area_of(sheet, element.get("ref", ""))
            if cells and element.get("t") == "array":  # its other cells look like constants
                self.dependencies.keep_areas([cells], FORMULAS)
            if shown is not None and not cells and repeats(nodes, sheet, unescaped(shown.text)):
                self._repeated.append(shown)
                continue
            is_shared = cells and element.get("t") == "shared"
            spread = Spread.over(cells, _place_of(element)) if cells and is_shared else IN_PLACE
            self.dependencies.add_formula(nodes, sheet, spread)

    def _read_tables(self) -> None:
        """Excel refuses a table unless its columns are named exactly as their header cells."""
        parts, dependencies = self._parts, self.dependencies
        formatted = {text for string, text in self._strings.items() if is_formatted(string)}
        for sheet, name in self.sheets.items():
            for table in map(parts.xml, parts.related(name, "table")):
                self._tables.append(table)
                columns = _column_names(table)
                if cells := area_of(sheet.casefold(), table.get("ref", "")):
                    key = table.get("displayName", table.get("name", "")).casefold()
                    has_header = table.get("headerRowCount") != "0"
                    dependencies.reach.tables[key] = SheetTable(cells, columns, has_header)
                is_filled = table.get("tableType", "worksheet") != "worksheet"
                fixed = columns if is_filled else formatted.intersection(columns)
                dependencies.keep_texts(fixed, _FIXED_HEADERS)
                for each in table.iter(S + "calculatedColumnFormula", S + "totalsRowFormula"):
                    dependencies.reach.of(parse_formula(each.text or ""), None)  # names columns
        slicers = map(parts.xml, parts.of_type("slicerCache"))
        dependencies.keep_texts((each.get("sourceName", "") for each in slicers), _FIXED_HEADERS)

    def _add_table(self, table: Element) -> None:
        for column in table.iter(S + "tableColumn"):
            for attribute in ("name", "totalsRowLabel"):
                if self.dependencies.is_translated(text := unescaped(column.get(attribute))):
                    write = partial(_set_column, column, attribute)
                    self._plan.label(text, write, _LONGEST_COLUMN_NAME)
        names = _column_names(table)
        self._plan.passages.keep_distinct(
            filter(self.dependencies.is_translated, names),
            beside=[each for each in names if not self.dependencies.is_translated(each)],
        )
        for each in table.iter("{*}table"):
            self._plan.attribute(each, "altText")
            self._plan.attribute(each, "altTextSummary")


def _cells(sheet: Element, plan: PackagePlan) -> Iterator[tuple[int, int, Element]]:
    """Those that are not empty. A row or a cell without an address follows the one before it."""
    number = 0
    for row in sheet.iterfind(f"{S}sheetData/{S}row"):
        plan.options.cancel.check()
        own, column = row.get("r", "")[:9], 0
        number = int(own) if own.isdecimal() else number + 1
        for cell in row.iterchildren(S + "c"):
            letters = cell.get("r", "").rstrip("0123456789")[:3]
            column = column_number(letters) if letters else column + 1
            if len(cell):
                yield number, column, cell


def _place_of(formula: Element) -> Area | None:
    return next((area_of(None, cell.get("r", "")) for cell in formula.iterancestors()), None)


def _column_names(table: Element) -> list[str]:
    return [unescaped(each.get("name")) for each in table.iter(S + "tableColumn")]


def _set_value(value: Element, draft: PackageDraft, text: str) -> None:
    draft.copy(value).text = escaped(text)


def _set_column(column: Element, attribute: str, draft: PackageDraft, text: str) -> None:
    draft.copy(column).set(attribute, escaped(text).replace("\n", "_x000a_"))
