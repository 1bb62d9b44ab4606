"""The current row in two panes, where the editing tools work on it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor

from tulkki.editing.parts import Part, Spot
from tulkki.editing.review import Changes
from tulkki.editing.rows import Row
from tulkki.gui.common.qt_text import selecting, units
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.shown_translation import SentenceEditor, ShownTranslation
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.gui.review import names
from tulkki.gui.review.looks import RowLooks, text_format
from tulkki.gui.review.work import ReviewWork
from tulkki.messages import tr
from tulkki.text.appearance import Stretch
from tulkki.text.document import Segment
from tulkki.text.sequences import shared_length
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan

_LINE_END = re.compile("[\r\n\u2028\u2029\u2063]")


@dataclass(frozen=True)
class _OneRow:
    """A row as the editing tools see a text."""

    row: Row
    plan: Plan
    starts = (0,)

    @property
    def document(self) -> "_OneRow":
        return self

    @property
    def segments(self) -> list[Segment]:
        return [Segment(self.row.source, 0)]

    @property
    def finished(self) -> Mapping[int, Translation]:
        row = self.row
        return {0: Translation(0, row.text, row.flags, (), row.via, row.stored is not None)}

    @property
    def flagged(self) -> list[int]:
        return [0] if self.row.flags else []

    def origin(self, index: int, offset: int) -> int:
        return offset

    def state(self, index: int) -> bool:
        return self.row.is_own or self.row.stored is not None


class RowPanes(ShownTranslation):
    """Keeps the two panes in step with one row."""

    def __init__(self, work: ReviewWork, looks: RowLooks) -> None:
        super().__init__(work)
        self.context, self.work, self._looks = work.context, work, looks
        self.source, self.output = SourcePane(), OutputPane()
        self.source.setAccessibleName(tr("Source of the row"))
        self.output.setAccessibleName(tr("Translation of the row"))
        self.source.setPlaceholderText("")
        self.source.setAcceptDrops(False)
        flag = Qt.TextInteractionFlag
        self.source.setTextInteractionFlags(
            flag.TextSelectableByMouse | flag.TextSelectableByKeyboard
        )
        self.source.set_language(work.keeper.record.source)
        self.output.set_language(work.keeper.record.target)
        self.index: int | None = None
        self._shown: tuple[object, ...] = ()
        work.changed.connect(self._note_changes)
        looks.arrived.connect(lambda index: self._note_changes([index]))

    @property
    def row(self) -> Row | None:
        return None if self.index is None else self.work.review.rows[self.index]

    @property
    def text(self) -> _OneRow | None:
        return _OneRow(self.row, self.work.plan) if self.row and self.work.plan else None

    def show(self, index: int | None) -> None:
        self.index = index
        row, work = self.row, self.work
        if (shown := (index, row and row.sentences, work.file, work.plan)) == self._shown:
            return
        is_same_row, self._shown = shown[:2] == self._shown[:2], shown
        self.source.setCurrentCharFormat(QTextCharFormat())
        self.source.setPlainText(row.source if row else "")
        if row and index is not None:
            _show_looks(self.source, row.source, self._looks.of_source(index, row))
        if not is_same_row:
            self.output.set_parts([Part(is_final=True)] * 2 if row else [])
        self._note_changes([index])
        if row and not is_same_row:
            self.output.move_to(Spot(0, 0))
        self.started.emit()

    def _note_changes(self, indexes: Iterable[int | None]) -> None:
        if self.index is None or self.index not in indexes or not (row := self.row):
            return
        stable = 0 if row.is_waiting else len(row.text)
        was_empty = not self.output.parts[0].text and not self.output.textCursor().position()
        self.output.update_parts({0: Part("", row.text, stable, names.reasons(row), True)})
        if was_empty:
            self.output.move_to(Spot(0, 0))
        if not row.is_waiting:
            self.output.redecorate(0)
            with self.output.writing():
                _show_looks(self.output, row.text, self._looks.of_translation(self.index, row))


class RowEditor(SentenceEditor):
    """Gives the user's edits and commands to the review."""

    jumped = Signal(int)
    """To the row that an undo has changed."""

    def __init__(self, panes: RowPanes) -> None:
        super().__init__(panes)
        self._panes, self._work = panes, panes.work
        self._word_goes_on: tuple[int, int, int] | None = None
        """After which edit, in which row, and at which offset."""
        panes.output.edited.connect(self._note_edit)

    def rewrite(self, cursor: Spot, wording: str, is_tried: bool) -> None:
        if (index := self._panes.index) is not None:
            self.apply(self._work.review.edit(index, _LINE_END.sub(" ", wording)))
            self._panes.output.move_to(cursor)

    def confirm(self) -> None:
        if (index := self._panes.index) is not None:
            self.apply(self._work.review.confirm([index]))

    def forget(self) -> None:
        if (index := self._panes.index) is not None:
            self.apply(self._work.review.forget(index))

    def dismiss_flags(self) -> None:
        if (index := self._panes.index) is not None:
            self.apply(self._work.review.dismiss_flags(index))

    def undo(self) -> None:
        self._restore(self._work.review.undo())

    def redo(self) -> None:
        self._restore(self._work.review.redo())

    def apply(self, changes: Changes) -> None:
        self._panes.output.suggest(None)
        self._work.apply(changes)
        self.changed.emit()

    def _restore(self, changes: Changes) -> None:
        panes, old = self._panes, self._panes.output.text()
        is_here = panes.index in changes
        self.apply(changes)
        if changes and not is_here:
            self.jumped.emit(next(iter(changes)))
        elif changes and (row := panes.row) and row.text != old:
            panes.output.move_to(Spot(0, len(row.text) - shared_length(old[::-1], row.text[::-1])))

    def _note_edit(self, earlier: Mapping[int, Part]) -> None:
        pane, index, work = self._panes.output, self._panes.index, self._work
        if index is None or not (spot := pane.spot):
            return
        old, new = earlier.get(0, Part()).text, _LINE_END.sub(" ", pane.parts[0].text)
        goes_on = self._word_goes_on == (work.edits, index, spot.offset - len(new) + len(old))
        self.apply(work.review.edit(index, new, goes_on))
        is_in_word = abs(len(new) - len(old)) <= 1 and new[: spot.offset][-1:].isalnum()
        self._word_goes_on = (work.edits, index, spot.offset) if is_in_word else None
        self.typed.emit(spot, old)


def _show_looks(pane: Pane, text: str, looks: list[Stretch]) -> None:
    cursor = QTextCursor(pane.document())
    for start, end, look in looks:
        own = selecting(cursor, units(text[:start]), units(text[:end]))
        own.mergeCharFormat(text_format(look, pane.palette()))
