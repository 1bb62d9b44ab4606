"""Which texts of a workbook something depends on."""

import re
from collections.abc import Iterable

from tulkki.formats.spreadsheets.areas import IN_PLACE, Area, Spread, TextCells, area_of
from tulkki.formats.spreadsheets.formulas import Node, Reference, parse_formula, quoted_texts
from tulkki.formats.spreadsheets.reach import EVERYWHERE, Reach
from tulkki.formats.tables.columns import has_words
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr_later

FORMULAS = tr_later("cells that formulas look up, compare or quote")
ANY_CELL = tr_later("all cells, since a formula with INDIRECT may read any of them")
CHOICES = tr_later("the values of drop-down lists")
RULES = tr_later("cells that filters, conditional formats or validation rules test")
PIVOTS = tr_later("pivot tables and their data")
IN_FORMULAS = tr_later("text inside formulas")
SHEET_NAMES = tr_later("the names of sheets")
NUMBER_FORMATS = tr_later("words in number formats")
_DEFAULT_SHEET_NAME = re.compile(r"[^\W\d]+ ?\d+")


def is_own_sheet_name(name: str) -> bool:
    """Unlike Sheet1 or Tabelle2."""
    return has_letters(name) and not _DEFAULT_SHEET_NAME.fullmatch(name)


class Dependencies:
    """A text that must stay in one cell stays in all, so that cells that were equal still are.

    Add the cells, names and tables first, then what reads them, and `settle` before asking.
    """

    def __init__(self) -> None:
        self.cells, self.reach = TextCells(), Reach()
        self.kinds: dict[str, None] = {}
        """Of the text that was asked about and stays."""
        self._areas: dict[str, set[Area]] = {}
        self._kept: dict[str, str] = {}
        self._translated: set[str] = set()

    def keep_texts(self, texts: Iterable[str], kind: str) -> None:
        for text in texts:
            self._kept.setdefault(text.strip().casefold(), kind)

    def keep_areas(self, areas: Iterable[Area], kind: str) -> None:
        self._areas.setdefault(kind, set()).update(areas)

    def add_formula(
        self, nodes: list[Node], sheet: str | None, spread: Spread = IN_PLACE, kind: str = FORMULAS
    ) -> None:
        self.keep_areas(self.reach.of(nodes, sheet, spread), kind)
        if kind != FORMULAS:
            self.keep_texts(quoted_texts(nodes), kind)
            if kind == CHOICES and any(map(has_letters, quoted_texts(nodes))):
                self.kinds[CHOICES] = None
        elif IN_FORMULAS not in self.kinds and any(map(has_letters, quoted_texts(nodes))):
            self.kinds[IN_FORMULAS] = None

    def repeats(self, nodes: list[Node], sheet: str, shown: str) -> bool:
        """Whether a formula is only the address of the text that it shows, and so can follow it."""
        match nodes:
            case [Reference(own, cells)] if own is not None and ":" not in cells:
                cell = area_of(own or sheet, cells)
                return cell is not None and self.cells.at(cell) == shown
        return False

    def settle(self) -> None:
        if self.reach.has_indirect:
            self._follow_indirect()
        for kind, areas in self._areas.items():
            self.keep_texts(self.cells.within(areas - {EVERYWHERE}), kind)
        self.keep_texts(self.reach.labels, FORMULAS)
        if any(EVERYWHERE in areas for areas in self._areas.values()):
            self.keep_texts(self.cells.within([EVERYWHERE]), ANY_CELL)

    def allows(self, text: str) -> bool:
        """Whether a cell's text is to be translated. A code or a quantity is not."""
        if not has_words(text):
            return False
        if kind := self._kept.get(text.strip().casefold()):
            self.kinds[kind] = None
            return False
        self._translated.add(text)
        return True

    def is_translated(self, text: str) -> bool:
        """For the copies of cells' texts that charts, tables and formulas keep."""
        return text in self._translated

    def _follow_indirect(self) -> None:
        """Any name may be meant, or any address that a cell spells."""
        names = [*self.reach.names, *self.reach.tables]
        spelled = (each for each in self.cells.within([EVERYWHERE]) if re.search(r"[\d:[]", each))
        self.keep_texts((each.replace("_", " ") for each in names), FORMULAS)
        self.keep_texts(names, FORMULAS)
        for text in (*(each for each in names if not each.startswith("_xlnm.")), *spelled):
            nodes = parse_formula(text) if text.count("(") < 9 else []
            if len(nodes) == 1:
                self.keep_areas(self.reach.of(nodes, None), FORMULAS)
