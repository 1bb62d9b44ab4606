"""The pane that shows the translation, and turns the user's edits into changed sentences."""

import html
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QToolTip

from tulkki.editing.parts import Part, Spot, edited
from tulkki.gui.common import qt_text, theme
from tulkki.gui.common.qt_text import characters, selecting, units
from tulkki.gui.panes.inline_suggestion import InlineSuggestion
from tulkki.gui.panes.pane import Pane
from tulkki.messages import tr, tr_later, translated
from tulkki.text.sequences import shared_length

REMEMBERED = tr_later("Your own wording, kept in the memory")


class Suggestion(NamedTuple):
    """Text that is offered at a spot, in the place of `replaced`."""

    spot: Spot
    text: str
    replaced: str


class OutputPane(Pane):
    """Edits only what changed, so the reader's scroll position and selection stay."""

    edited = Signal(object)
    """By the user. It carries the changed parts as they were before, by index."""

    def __init__(self) -> None:
        super().__init__(tr("Translation"), tr("Translation"))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)  # Qt's would also undo the model's writing
        self.setAcceptDrops(False)
        self.parts: list[Part] = []
        self.suggestion: Suggestion | None = None
        self.is_writing = False
        """The text or the cursor is being changed, and not by the user."""
        self._lengths: list[int] = []
        self._inline = InlineSuggestion(self.document())
        self._change: tuple[int, int] | None = None
        self._plain, self._dimmed = QTextCharFormat(), QTextCharFormat()
        self._dimmed.setForeground(QColor(theme.DRAFT))
        self._flagged = _underlined(QTextCharFormat.UnderlineStyle.WaveUnderline, theme.WARNING)
        self._own = _underlined(QTextCharFormat.UnderlineStyle.DotLine, theme.REMEMBERED)
        self.document().contentsChange.connect(self._note_change)
        self.document().contentsChanged.connect(self._take_edit)

    def set_parts(self, parts: Sequence[Part]) -> None:
        self.suggest(None)
        if self.isReadOnly() != (len(parts) < 2):
            self.setReadOnly(len(parts) < 2)
        old = self.parts
        first = shared_length(old, parts)
        tail = shared_length(old[first:][::-1], parts[first:][::-1])
        new = parts[first : len(parts) - tail]
        if len(old) == len(parts) and len(new) <= 50:
            self.update_parts(dict(enumerate(new, first)))
            return
        scrolled = self.verticalScrollBar().value()
        self._write(sum(self._lengths[:first]), sum(self._lengths[: len(old) - tail]), new)
        self.verticalScrollBar().setValue(scrolled)
        self._lengths[first : len(old) - tail] = [units(part.whole) for part in new]
        self.parts = list(parts)

    def update_parts(self, changes: Mapping[int, Part]) -> None:
        position = counted = 0
        with self.writing() as cursor:
            for index, part in sorted(changes.items()):
                if (old := self.parts[index]) == part:
                    continue
                position, counted = position + sum(self._lengths[counted:index]), index
                kept = part.whole[: shared_length(old.whole, part.whole)]
                stale = selecting(cursor, position + units(kept), position + self._lengths[index])
                self._insert(stale, part.whole[len(kept) :])
                self.parts[index], self._lengths[index] = part, units(part.whole)
                selecting(cursor, position, position + units(kept)).setCharFormat(self._plain)
                self._decorate(cursor, position, part)

    def redecorate(self, index: int) -> None:
        """Takes off any other formats that the sentence has been given."""
        start = sum(self._lengths[:index])
        with self.writing() as cursor:
            selecting(cursor, start, start + self._lengths[index]).setCharFormat(self._plain)
            self._decorate(cursor, start, self.parts[index])

    def spot_at(self, position: int) -> Spot | None:
        """The sentence there, or the one that follows."""
        if len(self.parts) < 2:
            return None
        index = min(bisect_left(list(accumulate(self._lengths)), position), len(self.parts) - 2)
        inside = position - self.position_of(Spot(index, 0))
        return Spot(index, characters(self.parts[index].text, inside))

    def position_of(self, spot: Spot) -> int:
        part = self.parts[spot.sentence]
        return sum(self._lengths[: spot.sentence]) + units(part.gap + part.text[: spot.offset])

    @property
    def spot(self) -> Spot | None:
        return self.spot_at(self.textCursor().position())

    def move_to(self, spot: Spot) -> None:
        position = self.position_of(spot)
        self.setTextCursor(selecting(self.textCursor(), position, position))

    def suggest(self, suggestion: Suggestion | None) -> None:
        if suggestion != self.suggestion:
            with self._without_suggestion():
                self.suggestion = suggestion

    def warning_at(self, point: QPoint) -> str:
        position = self.cursorForPosition(point).position()
        index = bisect_right(list(accumulate(self._lengths)), position)
        part = self.parts[index] if index < len(self.parts) else Part()
        return part.warning or (translated(REMEMBERED) if part.is_remembered else "")

    def show_next_warning(self) -> None:
        starts = list(accumulate(self._lengths, initial=0))
        flagged = [index for index, part in enumerate(self.parts) if part.warning]
        here = self.textCursor().selectionEnd() if self.textCursor().hasSelection() else 0
        for index in ([index for index in flagged if starts[index] >= here] or flagged)[:1]:
            start = self.position_of(Spot(index, 0))
            self.setTextCursor(selecting(self.textCursor(), start, starts[index + 1]))
            corner = self.viewport().mapToGlobal(self.cursorRect().bottomLeft())
            self._explain(corner, self.parts[index].warning)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self._explain(event.globalPos(), self.warning_at(event.pos()))
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would take the suggestion for an input method's text."""
        suggestion, before = self.suggestion, (self.textCursor().position(), sum(self._lengths))
        self.suggest(None)
        super().keyPressEvent(event)
        if not event.text() and before == (self.textCursor().position(), sum(self._lengths)):
            self.suggest(suggestion)

    @contextmanager
    def _without_suggestion(self) -> Iterator[None]:
        was_writing, self.is_writing = self.is_writing, True
        try:
            self._inline.erase()
            yield
            if suggestion := self.suggestion:
                self._inline.draw(self.position_of(suggestion.spot), *suggestion[1:])
        finally:
            self.is_writing = was_writing

    @contextmanager
    def writing(self) -> Iterator[QTextCursor]:
        with self._without_suggestion():
            cursor = QTextCursor(self.document())
            cursor.beginEditBlock()
            try:
                yield cursor
            finally:
                cursor.endEditBlock()

    def _write(self, start: int, end: int, parts: Sequence[Part]) -> None:
        with self.writing() as cursor:
            self._insert(selecting(cursor, start, end), "".join(part.whole for part in parts))
            self._decorate_all(cursor, start, parts)

    def _insert(self, cursor: QTextCursor, text: str) -> None:
        """Qt would make one character of CRLF, and so shift every later position."""
        cursor.insertText(text.replace("\r\n", " \n"), self._plain)

    def _note_change(self, position: int, removed: int, _added: int) -> None:
        if not self.is_writing:
            self._change = position, position + removed

    def _take_edit(self) -> None:
        """Qt may report more than has changed, so the parts there are compared with the text."""
        if self._change is None:
            return
        (position, limit), self._change = self._change, None
        starts = list(accumulate(self._lengths, initial=0))
        first = max(0, bisect_left(starts, position) - 1)
        last = min(len(self.parts), bisect_right(starts, limit))
        start, end = starts[first], starts[last] + self.document().characterCount() - 1 - starts[-1]
        text = qt_text.raw_text(selecting(QTextCursor(self.document()), start, end))
        old = self.parts[first:last]
        if text == "".join(part.whole for part in old):
            return
        self.suggest(None)
        cursor = self.textCursor().position()
        new = old and edited(old, text, characters(text, cursor - start), last == len(self.parts))
        if not new:
            self._write(start, end, old)
            self.setTextCursor(selecting(self.textCursor(), position, position))
            return
        self.parts[first:last], self._lengths[first:last] = new, [units(p.whole) for p in new]
        with self.writing() as writer:  # typed text takes on the style of its neighbour
            selecting(writer, start, end).setCharFormat(self._plain)
            self._decorate_all(writer, start, new)
        pairs = enumerate(zip(old, new, strict=True), first)
        self.edited.emit({index: before for index, (before, after) in pairs if before != after})

    def _explain(self, point: QPoint, warning: str) -> None:
        lines = "<br>".join(map(html.escape, warning.splitlines()))
        QToolTip.showText(point, lines and f"<p>{lines}</p>", self)

    def _decorate_all(self, cursor: QTextCursor, position: int, parts: Sequence[Part]) -> None:
        for part in parts:
            self._decorate(cursor, position, part)
            position += units(part.whole)

    def _decorate(self, cursor: QTextCursor, position: int, part: Part) -> None:
        if part.warning or part.is_remembered:
            style, plain = self._flagged if part.warning else self._own, ""
        elif part.stable < len(part.text):
            style, plain = self._dimmed, part.text[: part.stable]
        else:
            return
        start = position + units(part.gap + plain)
        selecting(cursor, start, position + units(part.whole)).setCharFormat(style)


def _underlined(line: QTextCharFormat.UnderlineStyle, colour: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setUnderlineStyle(line)
    style.setUnderlineColor(QColor(colour))
    return style
