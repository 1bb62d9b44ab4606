"""Which cells of a table hold words, and which hold numbers, names and codes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from tulkki.formats.delimited import TITLE_ROWS
from tulkki.formats.spreadsheets.areas import column_letters
from tulkki.formats.tables.cells import Cell
from tulkki.languages.scripts import UNSPACED, has_letters
from tulkki.messages import tr
from tulkki_engine import InputError

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_UNIT = "[mcdk]?[gml]|t|h|m?s|min|oz|lbs?|ft|in|mi|[kmgt]i?b|k?wh?|[kmg]?hz|[vacf]|px|pt|[ap]m"
_VALUE = regex.compile(
    rf"""=.*|[-+@]\w+\(.*\)|\{{\s*".*\}}|\[\s*["{{\[].*\]  # a formula, JSON
    |(?i:true|false|null|nil|nan|-?inf(?:inity)?|n/?a|\#[a-z/0!?]+)
    |\W*+\d[\W\d]*+(?:(?i:{_UNIT})|[A-Z]{{3}})[\W\d²³]*|[A-Z]{{3}}\W*+\d[\W\d]*+  # 12 kg, USD 5
    |[\W\d]*+(?i:{_MONTH})\W+\d[\W\d]*+(?i:[ap]m)?
    |(?=[^\s{UNSPACED}]++$)(?:/|.*?(?:[\d_@\\=`]|://|\p{{Ll}}\p{{Lu}}|\w\.\w\w)).*  # one token
    |[a-z]{{2,3}}-[A-Z]{{2}}|\p{{Latin}}""",
    regex.VERBOSE | regex.VERSION1 | regex.DOTALL,
)
_ABBREVIATION = re.compile(r"\s*[A-Z]{2,3}\s*")
_HEADING_OF_CODES = re.compile(
    r"(?i)(?:.*[\W_])?(?:id|key|code|sku|slug|handle|uuid|url|path|e-?mail|lang|locale|currency)"
    r"|(?:first|last|middle|given|family|full|user|file|sur|nick)[\W_]?name|author|login"
    r"|street|address|(?:vor|nach)name|straße|prénom"
)
_KEY = re.compile(r"[a-z-]+|[A-Z]{2,3}")
_LONGEST_HEADING = 60


@dataclass
class Column:
    """A column's cells, below its heading if it has one."""

    number: int
    """From 1."""
    heading: Cell | None = None
    cells: list[Cell] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What the user calls it by."""
        return self.heading.text.strip() if self.heading else str(self.number)

    def words(self) -> list[Cell]:
        return [cell for cell in self.cells if has_words(cell.text)]

    def prose(self) -> list[Cell]:
        """Its cells of words, unless the heading or the other cells show them to be codes."""
        words = self.words()
        if self.heading and _HEADING_OF_CODES.fullmatch(self.name):
            return []
        words = [cell for cell in words if not _ABBREVIATION.fullmatch(cell.text)]
        single = [cell for cell in words if _is_one_word(cell.text)]
        is_of_codes = 2 * len(words) < sum(has_letters(cell.text) for cell in self.cells)
        if is_of_codes or (len(single) == len(words) and all(_is_short(c.text) for c in single)):
            return [cell for cell in words if not _is_one_word(cell.text)]
        return words


@dataclass
class ParsedTable:
    """A file's columns, and the cells of any title above them."""

    titles: list[Cell]
    columns: list[Column]

    def labels(self) -> list[Cell]:
        """The titles and headings that are for people. A program looks for `description`."""
        cells = [*self.titles, *(each.heading for each in self.columns if each.heading)]
        return [c for c in cells if has_words(c.text) and not _KEY.fullmatch(c.text.strip())]

    def chosen(self, names: Sequence[str]) -> Iterator[Column]:
        """By heading, else by number or by a spreadsheet's letter."""
        for name in names:
            key = name.strip().casefold()
            found = [each for each in self.columns if each.name.casefold() == key] or [
                each
                for each in self.columns
                if key in (str(each.number), column_letters(each.number).lower())
            ]
            if not found:
                known = ", ".join(each.name[:_LONGEST_HEADING] for each in self.columns[:30])
                raise InputError(
                    tr("it has no column {name!r}; its columns are {known}", name=name, known=known)
                )
            yield from found


def table_of(rows: list[list[Cell]]) -> ParsedTable:
    top = rows[:TITLE_ROWS]
    widest = max(map(len, top), default=0)
    first = next((n for n, row in enumerate(top) if len(row) > 1 and 2 * len(row) >= widest), 0)
    has_header = len(rows) > first + 1 and all(_is_heading(cell.text) for cell in rows[first])
    cells: defaultdict[int, list[Cell]] = defaultdict(list)
    for row in rows[first + 1 :] if has_header else rows:
        for cell in row:
            cells[cell.column].append(cell)
    headings = {cell.column: cell for cell in rows[first]} if has_header else {}
    columns = [Column(n + 1, headings.get(n), cells[n]) for n in sorted({*cells, *headings})]
    return ParsedTable(
        [cell for row in rows[:first] for cell in row] if has_header else [], columns
    )


@lru_cache(maxsize=4096)
def has_words(text: str) -> bool:
    return has_letters(text) and not _VALUE.fullmatch(text.strip())


def _is_heading(text: str) -> bool:
    text = text.strip()
    if re.fullmatch(r"(?:19|20)\d\d", text) or text in ("#", "%"):
        return True
    is_short = len(text) <= _LONGEST_HEADING and not re.search(r"\s\S+\s.*[.!]$", text)
    return is_short and has_letters(text) and not re.search(r"\d{3}|@", text)


def _is_one_word(text: str) -> bool:
    return text.isascii() and len(text.split()) == 1 and text.strip()[-1] not in ".!?"


def _is_short(word: str) -> bool:
    """As en and de are."""
    return len(word.strip()) <= 2 and word.islower()
