"""The bold, italics and links of the rows that are on show."""

from collections import OrderedDict

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QFont, QPalette, QTextCharFormat

from tulkki.editing.rows import Row
from tulkki.gui.review.work import ReviewWork
from tulkki.text.appearance import Look, Stretch
from tulkki.text.sequences import shared_length

_KEPT, _MOST_WANTED = 2000, 40


class RowLooks(QObject):
    """A translation's looks take a pass through the model. Until then the last ones are moved."""

    arrived = Signal(int)

    def __init__(self, work: ReviewWork) -> None:
        super().__init__(work)
        self._work = work
        self._known: OrderedDict[int, tuple[Row, list[Stretch]]] = OrderedDict()
        self._wanted: OrderedDict[int, Row] = OrderedDict()
        self._is_asking = False
        work.loaded.connect(self._forget)

    def of_source(self, index: int, row: Row) -> list[Stretch]:
        file = self._work.file
        return file.source_looks(index, row) if file and file.has_looks(index, row) else []

    def of_translation(self, index: int, row: Row) -> list[Stretch]:
        file = self._work.file
        if not file or not row.text.strip() or not file.has_looks(index, row):
            return []
        earlier, looks = self._known.get(index, (Row(()), []))
        if (earlier.sentences, earlier.text) == (row.sentences, row.text):
            return looks
        self._wanted.pop(index, None)
        self._wanted[index] = row
        if len(self._wanted) > _MOST_WANTED:
            self._wanted.popitem(last=False)  # it has been scrolled past
        self._ask()
        return _moved(looks, earlier.text, row.text)

    def _forget(self) -> None:
        self._known.clear()
        self._wanted.clear()

    def _ask(self) -> None:
        if self._is_asking or not self._wanted or not (file := self._work.file):
            return
        (index, row), self._is_asking = self._wanted.popitem(), True

        def note(looks: list[Stretch]) -> None:
            self._is_asking = False
            if file is self._work.file:
                self._known[index] = row, looks
                if self._wanted.get(index) == row:
                    del self._wanted[index]
                if len(self._known) > _KEPT:
                    self._known.popitem(last=False)
                self.arrived.emit(index)
            self._ask()

        self._work.assistant.do(lambda: file.looks(index, row), note, lambda _: note([]))


def text_format(look: Look, palette: QPalette) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFontWeight(QFont.Weight.Bold if Look.BOLD in look else QFont.Weight.Normal)
    style.setFontItalic(Look.ITALIC in look)
    if look & (Look.UNDERLINED | Look.LINK):
        style.setFontUnderline(True)
    if Look.LINK in look:
        style.setForeground(palette.accent())
    return style


def _moved(looks: list[Stretch], old: str, new: str) -> list[Stretch]:
    start = shared_length(old, new)

    def moved(position: int) -> int:
        return position if position < start else max(start, position + len(new) - len(old))

    return [Stretch(moved(each.start), moved(each.end), each.look) for each in looks]
