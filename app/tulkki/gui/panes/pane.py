"""What the two text panes share."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from tulkki.editing.long_lines import with_soft_breaks
from tulkki.gui.common import clipboard, qt_text, theme
from tulkki.gui.panes.pane_looks import PaneLooks
from tulkki.text.document import Range

_POINT_SIZE = 15
_WHEEL_NOTCH = 120


class Pane(QPlainTextEdit):
    """Plain text with a direction, a zoom and marks."""

    zoomed = Signal(int)
    """By the wheel, in steps."""
    _zoom = 100

    def __init__(self, name: str, prompt: str) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=prompt)
        self.setObjectName("pane")
        self.setAccessibleName(name)
        self.looks = PaneLooks(self.document())
        self._wheeled = 0
        self._marks: list[QTextEdit.ExtraSelection] = []
        self.set_zoom(100)

    @property
    def direction(self) -> Qt.LayoutDirection:
        return self.document().defaultTextOption().textDirection()

    def text(self) -> str:
        return qt_text.text_of(self.document())

    def selected(self) -> str:
        return qt_text.selected_text(self.textCursor())

    def set_zoom(self, per_cent: int) -> None:
        self._zoom, font = per_cent, self.font()
        font.setPointSizeF(_POINT_SIZE * per_cent / 100)
        self.setFont(font)

    def set_language(self, code: str | None) -> None:
        qt_text.set_language(self.document(), code)

    def mark(self, sentence: Range | None, words: Sequence[Range] = ()) -> None:
        tinted = [(sentence, theme.SENTENCE_TINT)] if sentence else []
        selections = []
        for (start, end), colour in tinted + [(word, theme.WORD_TINT) for word in words]:
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor_at(start)
            selection.cursor.setPosition(
                self._cursor_at(end).position(), QTextCursor.MoveMode.KeepAnchor
            )
            selection.format.setBackground(QColor(colour))
            selections.append(selection)
        self._marks = selections
        self._show_marks()

    def _show_marks(self) -> None:
        self.setExtraSelections(self._marks)

    def shows(self, position: int) -> bool:
        corners = QPoint(0, 0), self.viewport().rect().bottomRight()
        first, last = (self.cursorForPosition(corner).blockNumber() for corner in corners)
        cursor = self._cursor_at(position)
        if not first <= cursor.blockNumber() <= last:
            return False
        line = self.cursorRect(cursor)
        return line.top() >= 0 and line.bottom() < self.viewport().height()

    def scroll_to(self, position: int, height: int) -> None:
        """So that the position is about `height` pixels from the top."""
        block, layout = self._cursor_at(position).block(), self.document().documentLayout()
        layout.blockBoundingRect(block)  # a block's lines are not counted until it is laid out
        line = block.layout().lineForTextPosition(position - block.position())
        above = round(height / line.height()) - line.lineNumber() if line.isValid() else 0
        while above > 0 and block.previous().isValid():
            layout.blockBoundingRect(block := block.previous())
            above -= block.lineCount()
        self.verticalScrollBar().setValue(block.firstLineNumber() + max(0, -above))

    def changeEvent(self, event: QEvent) -> None:
        """A style sheet that is applied anew brings back the font that it first saw."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.set_zoom(self._zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheeled += event.angleDelta().y()  # a touchpad sends many small turns
        steps = int(self._wheeled / _WHEEL_NOTCH)
        self._wheeled -= steps * _WHEEL_NOTCH
        self.zoomed.emit(steps)

    def createMimeDataFromSelection(self) -> QMimeData:
        text = self.selected()
        if not (whole := self.looks.read()):
            return clipboard.own_copy(text)
        start = qt_text.Positions(self.document()).character(self.textCursor().selectionStart())
        part = whole.part(start, start + len(text))
        if "\n" not in text and "\t" not in text:
            part = part.within(())  # words of an item or a cell, not a list or a table
        return clipboard.own_copy(text, part.as_html())

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(with_soft_breaks(source.text()))
        self.ensureCursorVisible()

    def _cursor_at(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return cursor
