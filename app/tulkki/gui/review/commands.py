"""What the review window's keys do to the rows."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from tulkki.editing.parts import Spot
from tulkki.editing.review import Changes, Review
from tulkki.editing.rows import Row, Rows, RowState
from tulkki.gui.review.find_bar import FindBar
from tulkki.gui.review.row_panes import RowEditor, RowPanes
from tulkki.gui.review.row_table import RowTable
from tulkki.messages import tr, tr_count


class RowCommands(QObject):
    """`said` carries a line on what a command did, or why it did nothing."""

    said = Signal(str)

    def __init__(self, table: RowTable, panes: RowPanes, editor: RowEditor) -> None:
        super().__init__(table)
        self._table, self._panes, self._editor, self._work = table, panes, editor, panes.work
        self.finder = FindBar(self.replace_here, self.replace_all)
        self.finder.changed.connect(table.set_filter)
        editor.jumped.connect(self.reveal)

    def reveal(self, index: int) -> None:
        self._table.go_to(index)
        if self._table.current != index and self._work.review.rows[index]:
            self.finder.show_all()
            self._table.go_to(index)

    def confirm(self) -> None:
        """All the selected rows."""
        if len(selected := self._table.selected()) > 1:
            self._in_background(lambda rows: Review(rows).confirm(selected), self._go_to_open_row)
        else:
            self._editor.apply(self._work.review.confirm(selected))
            self._go_to_open_row()

    def _go_to_open_row(self, _changed: int = 1) -> None:
        if not self._go_on(lambda row: row.state is not RowState.CONFIRMED):
            self.said.emit(tr("All the rows that are shown are confirmed."))

    def next_flag(self, backward: bool = False) -> None:
        if not self._go_on(lambda row: row.flags, backward):
            self.said.emit(tr("None of the rows that are shown has a warning."))

    def next_found(self) -> None:
        self.finder.settle()
        self._go_on(lambda _: True)

    def join(self) -> None:
        if (index := self._panes.index) is not None:
            self._editor.apply(changes := self._work.review.join(index))
            if not changes:
                self.said.emit(tr("Only rows of one paragraph can be joined."))

    def split(self) -> None:
        if (index := self._panes.index) is not None:
            self._editor.apply(changes := self._work.review.split(index))
            if not changes:
                self.said.emit(tr("Only a row that was joined can be split."))

    def copy_source(self) -> None:
        if row := self._panes.row:
            self._editor.rewrite(Spot(0, 0), row.source, False)

    def replace_here(self) -> None:
        self.finder.settle()
        self._replace([] if self._panes.index is None else [self._panes.index])
        self._go_on(lambda row: self._table.filter.found_in(row.text))

    def replace_all(self) -> None:
        self.finder.settle()
        self._replace(self._table.shown)

    def _replace(self, indexes: list[int]) -> None:
        wanted, new = self._table.filter, self.finder.new.text()
        self.finder.has_replaced = True
        self._in_background(
            lambda rows: wanted.replacements(rows, indexes, new),
            lambda n: self.said.emit(tr_count("Replaced in {n} row.", "Replaced in {n} rows.", n)),
        )

    def _in_background(
        self, change: Callable[[Rows], Changes], then: Callable[[int], object]
    ) -> None:
        """For what may be thousands of rows. `then` is told how many changed."""
        review, rows = self._work.review, list(self._work.review.rows)

        def take(changes: Changes) -> None:
            if review is self._work.review:
                self._editor.apply(done := review.take_over(rows, changes))
                then(len(done))

        self._work.assistant.do(lambda: change(list(rows)), take)

    def _go_on(self, is_wanted: Callable[[Row], object], backward: bool = False) -> bool:
        if (index := self._table.next_row(is_wanted, backward)) is not None:
            self._table.go_to(index)
        return index is not None
