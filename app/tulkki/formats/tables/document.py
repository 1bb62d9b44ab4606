"""CSV and TSV. Each translated cell is written over its source, and all else stays."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.message import Dialect, Message
from tulkki.formats.splicing import spliced
from tulkki.formats.table import ColumnChoice
from tulkki.formats.tables.cells import read_rows, separator_of, written
from tulkki.formats.tables.columns import table_of
from tulkki.text.document import Links, ReadOptions, Segment
from tulkki.text.plain import PlainText
from tulkki_engine import InputError

_HTML = re.compile(r"</[a-z]\w{0,10}>|<br ?/?>", re.IGNORECASE)


class Csv:
    """A table with any of the usual separators. Equal cells are translated once."""

    usual_separator = ","

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source, self._blocks = decode(data, options.encoding), Blocks(options)
        self._separator = separator_of(self._source.text, self.usual_separator)
        table = table_of(read_rows(self._source.text, self._separator))
        if options.columns:
            chosen = {each.number: each for each in table.chosen(options.columns)}
            self._cells = [cell for each in chosen.values() for cell in each.words()]
            if not self._cells:
                raise InputError("the chosen columns have no text to translate")
            self.skipped = []
        else:
            prose = [(each, each.prose()) for each in table.columns]
            self._cells = [*table.labels(), *(cell for _, own in prose for cell in own)]
            self.skipped = [
                f"what seem to be names or codes in the column {each.name}"
                for each, own in prose
                if len(own) < len(each.words())
            ]
        self._cells.sort(key=lambda cell: cell.start)
        self._options = replace(options, unwrap=False)
        texts = dict.fromkeys(cell.text for cell in self._cells)
        self._texts = {text: self._read(text) for text in texts}
        self.segments, self.encoding = self._blocks.segments, self._source.guessed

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

    def _read(self, text: str) -> tuple[int, int, PlainText | Message]:
        """With the range of its segments."""
        segments = self._blocks.segments
        first = len(segments)
        reading: PlainText | Message
        if _HTML.search(text):  # as in a shop's descriptions
            reading = Message([text], self._blocks, Dialect())
        else:
            reading = PlainText(text, self._options)
            segments += [Segment(each.text, first) for each in reading.segments]
        return first, len(segments), reading

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        new = {
            text: reading.written(translations, links)
            if isinstance(reading, Message)
            else reading.render(translations[first:end])
            for text, (first, end, reading) in self._texts.items()
            if any(translations[n] != self.segments[n].text for n in range(first, end))
        }
        edits = (
            (cell.start, cell.end, written(cell, new[cell.text], self._separator))
            for cell in self._cells
            if cell.text in new
        )
        return self._source.encode(spliced(self._source.text, edits))


class Tsv(Csv):
    """The same, where a tab is the separator unless the file has none."""

    usual_separator = "\t"
