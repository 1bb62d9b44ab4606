"""A read-only table of plain text that stays quick with many rows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QFocusEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTableView

from tulkki.gui.common.mirroring import OwnDirectionCells, own_direction, starting_side

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LONGEST_SHOWN = 300


class _Model(QAbstractTableModel):
    def __init__(self, titles: Sequence[str], parent: QTableView) -> None:
        super().__init__(parent)
        self._titles = titles
        self.rows: Sequence[Sequence[str]] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._titles)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return " ".join(self.rows[index.row()][index.column()][:_LONGEST_SHOWN].split())

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | Qt.AlignmentFlag | None:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:  # above the text of the first row
            return starting_side(own_direction(self.rows[0][section] if self.rows else ""))
        return self._titles[section] if role == Qt.ItemDataRole.DisplayRole else None


class TextTable(QTableView):
    """The first two columns share the room that the others leave."""

    def __init__(self, name: str, titles: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(titles, self)
        self.setModel(self._model)
        self.setItemDelegate(OwnDirectionCells(self))
        self.setShowGrid(self.isRightToLeft())  # there, texts of two directions meet
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultSectionSize(self.fontMetrics().averageCharWidth() * 22)
        for column in (0, 1):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._model.rows

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()

    def selectRow(self, row: int) -> None:
        """Qt's own selects nothing in a mirrored table until its columns are laid out."""
        if (index := self._model.index(row, 0)).isValid():
            flag = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would only point at the first row, which no arrow selects if it is the only one."""
        super().focusInEvent(event)
        by_keys = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        if event.reason() in by_keys and not self.selected_rows():
            self.selectRow(0)

    def on_delete(self, action: Callable[[], object]) -> None:
        shortcut = QShortcut(QKeySequence.StandardKey.Delete, self, action)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
