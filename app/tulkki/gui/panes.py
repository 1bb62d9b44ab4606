"""The two text panes."""

import html
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QToolTip

from tulkki.gui import qt_text, theme
from tulkki.gui.qt_text import units
from tulkki.store import languages
from tulkki_engine.arrays import shared_length

_POINT_SIZE = 15


class Pane(QPlainTextEdit):
    def __init__(self, name: str, prompt: str) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=prompt)
        self.setObjectName("pane")
        self.setAccessibleName(name)
        font = self.font()
        font.setPointSize(_POINT_SIZE)
        self.setFont(font)

    def text(self) -> str:
        return qt_text.text_of(self.document())

    def set_language(self, code: str | None) -> None:
        """The language sets the direction, since a sentence's first word may be foreign."""
        direction = Qt.LayoutDirection.LayoutDirectionAuto
        if code:
            rtl = languages.is_right_to_left(code)
            direction = Qt.LayoutDirection.RightToLeft if rtl else Qt.LayoutDirection.LeftToRight
        option = self.document().defaultTextOption()
        if option.textDirection() != direction:
            option.setTextDirection(direction)
            self.document().setDefaultTextOption(option)

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(qt_text.selected_text(self.textCursor()))
        return data


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class SourcePane(Pane):
    file_dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            "Text to translate", "Type, paste, or drop a document.\nIt stays on this computer."
        )

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := local_files(source):
            for path in files:
                self.file_dropped.emit(path)
            return
        self.insertPlainText(qt_text.with_soft_breaks(source.text()))
        self.ensureCursorVisible()

    def replace_text(self, text: str) -> None:
        """As one edit, so that undo brings the old text back."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(qt_text.with_soft_breaks(text))
        self.setFocus()


class Part(NamedTuple):
    """One sentence of the output with what precedes it. `text[stable:]` is dimmed."""

    gap: str = ""
    text: str = ""
    stable: int = 0
    warning: str = ""

    @property
    def whole(self) -> str:
        return self.gap + self.text


class OutputPane(Pane):
    """Edits only what changed, so the reader's scroll position and selection stay."""

    def __init__(self) -> None:
        super().__init__("Translation", "Translation")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.parts: list[Part] = []
        self._lengths: list[int] = []
        self._plain, self._dimmed, self._flagged = (QTextCharFormat() for _ in range(3))
        self._dimmed.setForeground(QColor(theme.DRAFT))
        self._flagged.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        self._flagged.setUnderlineColor(QColor(theme.WARNING))

    def set_parts(self, parts: Sequence[Part]) -> None:
        old = self.parts
        first = shared_length(old, parts)
        tail = shared_length(old[first:][::-1], parts[first:][::-1])
        new = parts[first : len(parts) - tail]
        if len(old) == len(parts) and len(new) <= 50:
            self.update_parts(dict(enumerate(new, first)))
            return
        start, stop = sum(self._lengths[:first]), sum(self._lengths[: len(old) - tail])
        scrolled = self.verticalScrollBar().value()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        _selecting(cursor, start, stop).insertText("".join(part.whole for part in new), self._plain)
        lengths = [units(part.whole) for part in new]
        for part, position in zip(new, accumulate(lengths, initial=start), strict=False):
            self._decorate(cursor, position, part)
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)
        self._lengths[first : len(old) - tail] = lengths
        self.parts = list(parts)

    def update_parts(self, changes: Mapping[int, Part]) -> None:
        cursor, position, counted = QTextCursor(self.document()), 0, 0
        cursor.beginEditBlock()
        for index, part in sorted(changes.items()):
            if (old := self.parts[index]) == part:
                continue
            position, counted = position + sum(self._lengths[counted:index]), index
            kept = part.whole[: shared_length(old.whole, part.whole)]
            stale = _selecting(cursor, position + units(kept), position + self._lengths[index])
            stale.insertText(part.whole[len(kept) :], self._plain)
            self.parts[index], self._lengths[index] = part, units(part.whole)
            _selecting(cursor, position, position + units(kept)).setCharFormat(self._plain)
            self._decorate(cursor, position, part)
        cursor.endEditBlock()

    def warning_at(self, point: QPoint) -> str:
        index = bisect_right(
            list(accumulate(self._lengths)), self.cursorForPosition(point).position()
        )
        return self.parts[index].warning if index < len(self.parts) else ""

    def show_next_warning(self) -> None:
        starts = list(accumulate(self._lengths, initial=0))
        flagged = [index for index, part in enumerate(self.parts) if part.warning]
        here = self.textCursor().selectionEnd() if self.textCursor().hasSelection() else 0
        for index in ([index for index in flagged if starts[index] >= here] or flagged)[:1]:
            part = self.parts[index]
            cursor = _selecting(
                self.textCursor(), starts[index] + units(part.gap), starts[index + 1]
            )
            self.setTextCursor(cursor)
            self._explain(self.viewport().mapToGlobal(self.cursorRect().bottomLeft()), part.warning)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self._explain(event.globalPos(), self.warning_at(event.pos()))
            return True
        return super().viewportEvent(event)

    def _explain(self, point: QPoint, warning: str) -> None:
        lines = "<br>".join(map(html.escape, warning.splitlines()))
        QToolTip.showText(point, lines and f"<p>{lines}</p>", self)

    def _decorate(self, cursor: QTextCursor, position: int, part: Part) -> None:
        if part.warning or part.stable < len(part.text):
            start = position + units(part.gap + part.text[: 0 if part.warning else part.stable])
            style = self._flagged if part.warning else self._dimmed
            _selecting(cursor, start, position + units(part.whole)).setCharFormat(style)


def _selecting(cursor: QTextCursor, start: int, end: int) -> QTextCursor:
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    return cursor
