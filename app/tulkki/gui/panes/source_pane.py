"""The pane that the user types, pastes or drops into."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QColor, QImage, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from tulkki.editing.long_lines import with_soft_breaks
from tulkki.gui.common import theme
from tulkki.gui.common.qt_text import Positions, selecting
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.text_counter import TextCounter
from tulkki.text.document import Range


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class SourcePane(Pane):
    """Holds the text to translate."""

    file_dropped = Signal(object)
    image_dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            "Text to translate",
            "Type, paste, or drop a document or a picture.\nIt stays on this computer.",
        )
        self.counter = TextCounter(self.document())
        self._doubtful: list[tuple[str, QTextEdit.ExtraSelection]] = []

    @property
    def doubtful_words(self) -> list[str]:
        return [word for word, mark in self._doubtful if mark.cursor.selectedText() == word]

    def mark_doubtful(self, words: Sequence[Range]) -> None:
        """Each stays underlined until it is changed."""
        positions, self._doubtful = Positions(self.document()), []
        for word in words:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = selecting(self.textCursor(), *map(positions.position, word))
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark.format.setUnderlineColor(QColor(theme.WARNING))
            self._doubtful.append((mark.cursor.selectedText(), mark))
        self._show_marks()

    def _show_marks(self) -> None:
        self._doubtful = [(w, m) for w, m in self._doubtful if m.cursor.selectedText() == w]
        self.setExtraSelections([*self._marks, *(mark for _, mark in self._doubtful)])

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := local_files(source):
            for path in files:
                self.file_dropped.emit(path)
        elif source.hasImage() and (source.hasUrls() or not source.text().strip()):
            # A browser adds a picture's address; an office program adds a picture of its text.
            self.image_dropped.emit(QImage(source.imageData()))
        else:
            is_all = self.selected().strip() == self.text().strip()
            with self.counter.replacing() if is_all else nullcontext():
                super().insertFromMimeData(source)

    def replace_text(self, text: str) -> None:
        """As one edit, so that undo brings the old text back."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        with self.counter.replacing():
            cursor.insertText(with_soft_breaks(text))
        self.setFocus()
