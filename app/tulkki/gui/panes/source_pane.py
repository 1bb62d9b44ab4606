"""The pane that the user types, pastes or drops into."""

from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QTextCursor

from tulkki.editing.long_lines import with_soft_breaks
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.text_counter import TextCounter


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class SourcePane(Pane):
    """Holds the text to translate."""

    file_dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            "Text to translate", "Type, paste, or drop a document.\nIt stays on this computer."
        )
        self.counter = TextCounter(self.document())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := local_files(source):
            for path in files:
                self.file_dropped.emit(path)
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
