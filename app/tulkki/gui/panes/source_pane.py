"""The pane that the user types, pastes or drops into."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from tulkki.editing.long_lines import with_soft_breaks
from tulkki.formats.web.formatted_text import FormattedText
from tulkki.gui.common import theme
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.qt_text import Positions, selecting
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.text_counter import TextCounter
from tulkki.messages import tr
from tulkki.text.document import Range

PLAIN_PASTE_KEYS = "Ctrl+Shift+V"


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class SourcePane(Pane):
    """Holds the text to translate."""

    file_dropped = Signal(object)
    image_dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            tr("Text to translate"),
            tr("Type, paste, or drop a document or a picture.\nIt stays on this computer."),
        )
        self.counter = TextCounter(self.document())
        self._doubtful: list[tuple[str, QTextEdit.ExtraSelection]] = []
        self._formatted: list[FormattedText | None] = []
        """Empty until it has been read since the last change."""
        self.textChanged.connect(self._note_change)
        plain = QAction(tr("Paste as plain text"), self)
        plain.setShortcut(QKeySequence(PLAIN_PASTE_KEYS))
        plain.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        plain.triggered.connect(self.paste_plain)
        self.addAction(plain)

    def formatted(self) -> FormattedText | None:
        """None if the text is plain."""
        if not self._formatted:
            self._formatted = [self.looks.read()]
        return self._formatted[0]

    def remove_formatting(self) -> None:
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(with_soft_breaks(self.text()), QTextCharFormat())

    def paste_plain(self) -> None:
        if not self.isReadOnly() and (text := QGuiApplication.clipboard().text()):
            self._paste(text)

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
            self._paste(Copied(source.text(), source.html()).formatted() or source.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """What is typed over the whole text does not take on its formatting."""
        replaces = self.textCursor().hasSelection() and event.text().isprintable() and event.text()
        was_all = replaces and self.formatted() and self.selected() == self.text()
        super().keyPressEvent(event)
        if was_all and self.text() == event.text():
            cursor = self.textCursor()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.joinPreviousEditBlock()
            cursor.setCharFormat(QTextCharFormat())
            cursor.endEditBlock()

    def replace_text(self, text: str | FormattedText) -> None:
        """As one edit, so that undo brings the old text back."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        with self.counter.replacing():
            self._insert(cursor, text, QTextCharFormat())
        self.setFocus()

    def _paste(self, text: str | FormattedText) -> None:
        is_all, cursor = self.selected().strip() == self.text().strip(), self.textCursor()
        with self.counter.replacing() if is_all else nullcontext():
            self._insert(cursor, text, QTextCharFormat() if is_all else cursor.charFormat())
        self.setTextCursor(cursor)
        self.ensureCursorVisible()

    def _insert(
        self, cursor: QTextCursor, text: str | FormattedText, around: QTextCharFormat
    ) -> None:
        if isinstance(text, str):
            cursor.insertText(with_soft_breaks(text), around)
            return
        if text.is_one_paragraph:
            text = text.within(self.looks.look_of(around).blocks)
        cursor.beginEditBlock()
        for run, look in text.runs():
            cursor.insertText(with_soft_breaks(run), self.looks.format_of(look))
        cursor.endEditBlock()

    def _note_change(self) -> None:
        self._formatted = []
        if self.document().isEmpty() and self.currentCharFormat().properties():
            self.setCurrentCharFormat(QTextCharFormat())
