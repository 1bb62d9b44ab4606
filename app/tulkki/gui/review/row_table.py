"""The table of a review's rows. Only those in sight are measured and drawn."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable
from itertools import accumulate, pairwise

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tulkki.editing.finding import RowFilter
from tulkki.editing.rows import Row, RowState
from tulkki.gui.common import theme
from tulkki.gui.common.mirroring import starting_side
from tulkki.gui.common.qt_text import direction_of
from tulkki.gui.review import names
from tulkki.gui.review.looks import RowLooks, text_format
from tulkki.gui.review.row_painter import CellText, RowPainter, coloured
from tulkki.gui.review.work import ReviewWork
from tulkki.languages import name as language_name
from tulkki.messages import tr
from tulkki.text.appearance import Stretch
from tulkki.text.document import Segment

_Index = QModelIndex | QPersistentModelIndex
_ROOT, _ROLE = QModelIndex(), Qt.ItemDataRole
_SELECT_ROW = (
    QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
)
PLACE, SOURCE, TRANSLATION, STATE = range(4)
_FEW = 100
_MARKS = {
    RowState.WAITING: ("…", theme.DRAFT),
    RowState.MACHINE: ("○", theme.DRAFT),
    RowState.MEMORY: ("◐", theme.REMEMBERED),
    RowState.EDITED: ("●", theme.WARNING),
    RowState.CONFIRMED: ("✓", theme.REMEMBERED),
}


class _Rows(QAbstractTableModel):
    """Its texts are for screen readers; the painter asks the table itself."""

    def __init__(self, table: "RowTable", titles: list[str]) -> None:
        super().__init__(table)
        self._table, self._titles = table, titles

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._table.shown)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._titles)

    def data(self, index: _Index, role: int = _ROLE.DisplayRole) -> str | None:
        if role not in (_ROLE.DisplayRole, _ROLE.AccessibleTextRole):
            return None
        return " ".join(each.text for each in self._table.texts(index.row(), index.column()))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> str | Qt.AlignmentFlag | None:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _ROLE.TextAlignmentRole:
            return starting_side(self._table.direction(section))
        return self._titles[section] if role == _ROLE.DisplayRole else None


class RowTable(QTableView):
    """A row that no longer fits the filter stays until that is set again."""

    moved = Signal()
    """`current` may be another row."""

    def __init__(self, work: ReviewWork, looks: RowLooks) -> None:
        self.shown: list[int] = []
        super().__init__(showGrid=False)
        self.setObjectName("rows")
        self.setTabKeyNavigation(False)
        self.setAccessibleName(tr("Rows of the document"))
        self._work, self._looks, record = work, looks, work.keeper.record
        self.filter = RowFilter()
        self._paragraphs: list[int] = []
        self._directions = {
            SOURCE: direction_of(record.source),
            TRANSLATION: direction_of(record.target),
        }
        pair = language_name(record.source), language_name(record.target)
        self._model = _Rows(self, [tr("Place"), *pair, tr("State")])
        self._painter = RowPainter(self, self.texts)
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header, metrics = self.horizontalHeader(), self.fontMetrics()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        # With the table's own, it would ask about every row whenever many are selected.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        states = (metrics.horizontalAdvance(f"◐  {names.state_name(each)}") for each in RowState)
        header.resizeSection(STATE, max(states) + 20)
        header.resizeSection(PLACE, metrics.horizontalAdvance(names.place_name(None, 8888)) + 20)
        for column in (SOURCE, TRANSLATION):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self.moved)
        work.loaded.connect(self._reload)
        work.changed.connect(self._note_changes)
        looks.arrived.connect(self._repaint)

    @property
    def current(self) -> int | None:
        position = self.currentIndex().row()
        return self.shown[position] if 0 <= position < len(self.shown) else None

    def selected(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return [n for span in spans for n in self.shown[span.top() : span.bottom() + 1]]

    def set_filter(self, wanted: RowFilter) -> None:
        self.filter, rows = wanted, enumerate(self._work.review.rows)
        self._show([index for index, row in rows if row and wanted.admits(row)])

    def go_to(self, index: int) -> None:
        """Or to the nearest row before it that is shown."""
        if self.shown:
            position = max(0, bisect_right(self.shown, index) - 1)
            self._fit_screenful(range(position, -1, -1))
            self.setCurrentIndex(own := self._model.index(position, TRANSLATION))
            self.selectionModel().select(own, _SELECT_ROW)
            self.scrollTo(own)

    def next_row(self, is_wanted: Callable[[Row], object], backward: bool = False) -> int | None:
        """It goes round at the end, and comes to the current row last."""
        start, review = self.currentIndex().row() + (0 if backward else 1), self._work.review
        order = self.shown[start:] + self.shown[:start]
        return next((n for n in order[:: -1 if backward else 1] if is_wanted(review[n])), None)

    def step(self, rows: int) -> None:
        if 0 <= (position := self.currentIndex().row() + rows) < len(self.shown):
            self.go_to(self.shown[position])

    def texts(self, position: int, column: int) -> list[CellText]:
        review, index = self._work.review, self.shown[position]
        if index >= len(review.rows) or not (row := review.rows[index]):
            return []  # the table is about to be filled again
        if column == SOURCE:
            return [self._formatted(row.source, self._looks.of_source(index, row), column)]
        if column == STATE:
            mark, colour = _MARKS[row.state]
            return [CellText(f"{mark} {names.state_name(row.state)}", [(0, 1, coloured(colour))])]
        if column == PLACE:
            return [_tinted(self.place(index), theme.DRAFT)]
        if row.is_waiting:
            return [_tinted(row.text, theme.DRAFT)._replace(direction=self.direction(column))]
        reasons = [_tinted(f"⚠ {each}", theme.WARNING) for each in names.reasons(row).splitlines()]
        return [self._formatted(row.text, self._looks.of_translation(index, row), column), *reasons]

    def direction(self, column: int) -> Qt.LayoutDirection:
        return self._directions.get(column, self.layoutDirection())

    def place(self, index: int) -> str:
        segments = self._work.review.segments
        return names.place_name(segments[index].where, self._paragraphs[index]) if segments else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        self._fit_screenful(range(max(0, self.rowAt(0)), len(self.shown)))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The current row stays in sight when a preview or a banner takes room."""
        current = self.currentIndex()
        top = self.rowViewportPosition(current.row())
        super().resizeEvent(event)
        if current.isValid() and 0 <= top < event.oldSize().height():
            self._fit_screenful(range(current.row(), -1, -1))
            self.scrollTo(current)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.shown:
            self._painter.forget()
        super().changeEvent(event)

    def _fit_screenful(self, positions: range) -> None:
        room = self.viewport().height()
        for position in positions:
            if (room := room - self._fit(position)) <= 0:
                return

    def _fit(self, position: int) -> int:
        columns = PLACE, SOURCE, TRANSLATION
        height = max(self._painter.height(position, n, self.columnWidth(n)) for n in columns)
        if height != self.rowHeight(position):
            self.setRowHeight(position, height)
        return height

    def _formatted(self, text: str, looks: list[Stretch], column: int) -> CellText:
        formats = [(start, end, text_format(look, self.palette())) for start, end, look in looks]
        formats += [(*each, coloured("", theme.FOUND_TINT)) for each in self.filter.found_in(text)]
        return CellText(text, formats, self.direction(column))

    def _reload(self) -> None:
        self._paragraphs = _paragraph_numbers(self._work.review.segments)
        self.set_filter(self.filter)

    def _note_changes(self, indexes: Collection[int]) -> None:
        rows, shown = self._work.review.rows, self.shown
        if len(indexes) > _FEW:
            own = set(shown).intersection(indexes)
            self._painter.forget()
            self.viewport().update()
        else:
            own = {index for index in indexes if self._repaint(index)}
        gone = {index for index in own if not rows[index]}
        new = {n for n in indexes if n not in own and (row := rows[n]) and self.filter.admits(row)}
        if gone or new:
            self._show(sorted({*shown, *new} - gone))

    def _repaint(self, index: int) -> bool:
        """Whether it is one of the rows that are shown."""
        position, viewport = bisect_left(self.shown, index), self.viewport()
        if is_shown := self.shown[position : position + 1] == [index]:
            self._painter.forget([position])
            top = self.rowViewportPosition(position)
            viewport.update(0, top, viewport.width(), self.rowHeight(position))
        return is_shown

    def _show(self, shown: list[int]) -> None:
        self._painter.forget()
        if shown != self.shown:
            top = self.shown[max(0, self.rowAt(0))] if self.shown else 0
            current = self._work.keeper.current
            self._model.beginResetModel()
            self.shown = shown
            self._model.endResetModel()
            self.updateGeometries()
            self.verticalScrollBar().setValue(bisect_left(shown, top))
            self.go_to(current)
        self.viewport().update()
        self.moved.emit()


def _tinted(text: str, colour: str) -> CellText:
    return CellText(text, [(0, len(text), coloured(colour))])


def _paragraph_numbers(segments: Iterable[Segment]) -> list[int]:
    return list(accumulate((a.paragraph != b.paragraph for a, b in pairwise(segments)), initial=1))
