"""CSV and TSV. Each translated cell is written over its source, and all else stays."""

import re
from collections.abc import Callable, Sequence

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.message import Dialect, Message
from tulkki.formats.packaged.passages import Passages, Phrase
from tulkki.formats.splicing import is_unchanged, spliced
from tulkki.formats.spreadsheets.areas import column_letters
from tulkki.formats.table import ColumnChoice
from tulkki.formats.tables.cells import read_rows, separator_of, written
from tulkki.formats.tables.columns import table_of
from tulkki.messages import tr
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_HTML = re.compile(r"</[a-z]\w{0,10}>|<br ?/?>", re.IGNORECASE)  # as shops export it


class Csv:
    """A table with any of the usual separators. Equal cells are translated once."""

    usual_separator = ","

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source = decode(data, options.encoding)
        self._separator = separator_of(self._source.text, self.usual_separator)
        table = table_of(read_rows(self._source.text, self._separator))
        if options.columns:
            chosen = {each.number: each for each in table.chosen(options.columns)}
            self._cells = [cell for each in chosen.values() for cell in each.words()]
            if not self._cells:
                raise InputError(tr("the chosen columns have no text to translate"))
            self.skipped = []
        else:
            prose = [(each, each.prose()) for each in table.columns]
            self._cells = [*table.labels(), *(cell for _, own in prose for cell in own)]
            self.skipped = [
                tr("what seem to be names or codes in the column {name}", name=each.name)
                for each, own in prose
                if len(own) < len(each.words())
            ]
        self._cells.sort(key=lambda cell: cell.start)
        passages, blocks = Passages(options), Blocks(options)
        self.segments = blocks.segments = passages.segments
        self._texts: dict[str, Message | Phrase | None] = {}
        for row, column, _, _, text, _ in self._cells:
            if text not in self._texts:
                address = f"{column_letters(column + 1)}{row + 1}"
                passages.where = blocks.where = Where("cell", address)
                self._texts[text] = (
                    Message([text], blocks, Dialect())
                    if _HTML.search(text)
                    else passages.phrase(text)
                )
        self.encoding = self._source.guessed

    @classmethod
    def choices(cls, data: bytes, options: ReadOptions) -> list[ColumnChoice]:
        text = decode(data, options.encoding).text
        table = table_of(read_rows(text, separator_of(text, cls.usual_separator)))
        chosen = {each.number for each in table.chosen(options.columns)}
        return [
            ColumnChoice(
                each.name, words[0].text, each.number in chosen if chosen else bool(each.prose())
            )
            for each in table.columns
            if (words := each.words())
        ]

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if is_unchanged(self.segments, translations):
            return self._source.data
        new = {
            text: each.written(translations, links)
            if isinstance(each, Message)
            else each.translated(translations)
            for text, each in self._texts.items()
            if each
        }
        edits = (
            (cell.start, cell.end, written(cell, new[cell.text], self._separator))
            for cell in self._cells
            if new.get(cell.text, cell.text) != cell.text
        )
        return self._source.encode(spliced(self._source.text, edits))


class Tsv(Csv):
    """The same, where a tab is the separator unless the file has none."""

    usual_separator = "\t"
