"""Draws a review's cells: wrapped, with their looks, what was found, and the reasons of flags."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tulkki.gui.common import theme
from tulkki.gui.common.qt_text import format_range, line_alignment, units

_PADDING = 7
_MOST_LINES, _KEPT_ROWS = 12, 300


class CellText(NamedTuple):
    """What a cell shows. Formats are by characters, and later ones lie on earlier ones."""

    text: str
    formats: Sequence[tuple[int, int, QTextCharFormat]] = ()
    direction: Qt.LayoutDirection = Qt.LayoutDirection.LayoutDirectionAuto


class _LaidOut(NamedTuple):
    layouts: list[QTextLayout]
    width: int
    height: int


@cache
def coloured(foreground: str = "", background: str = "") -> QTextCharFormat:
    style = QTextCharFormat()
    if foreground:
        style.setForeground(QColor(foreground))
    if background:
        style.setBackground(QColor(background))
    return style


class RowPainter(QStyledItemDelegate):
    """`texts` gives a cell's paragraphs, by its row and column."""

    def __init__(self, view: QWidget, texts: Callable[[int, int], list[CellText]]) -> None:
        super().__init__(view)
        self._view, self._texts = view, texts
        self._laid_out: dict[int, dict[int, _LaidOut]] = {}

    def forget(self, rows: Iterable[int] | None = None) -> None:
        """After they have changed. None is all of them."""
        for row in list(self._laid_out) if rows is None else rows:
            self._laid_out.pop(row, None)

    def height(self, row: int, column: int, width: int) -> int:
        return self._cell(row, column, width).height

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        box = option.rect
        painter.save()
        painter.setClipRect(box)
        if option.state & QStyle.StateFlag.State_Selected:
            tint = theme.WORD_TINT if self._view.hasFocus() else theme.ROW_TINT
            painter.fillRect(box, QColor(tint))
        painter.setPen(QColor(theme.RULE))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setPen(option.palette.text().color())
        corner = QPointF(box.left() + _PADDING, box.top() + _PADDING)
        for layout in self._cell(index.row(), index.column(), box.width()).layouts:
            layout.draw(painter, corner)
            corner += QPointF(0, layout.boundingRect().height())
        painter.restore()

    def _cell(self, row: int, column: int, width: int) -> _LaidOut:
        if len(self._laid_out) > _KEPT_ROWS:
            self.forget()
        cells = self._laid_out.setdefault(row, {})
        if column not in cells or cells[column].width != width:
            layouts = [
                self._layout(each, width - 2 * _PADDING) for each in self._texts(row, column)
            ]
            height = round(sum(each.boundingRect().height() for each in layouts))
            cells[column] = _LaidOut(layouts, width, height + 2 * _PADDING)
        return cells[column]

    def _layout(self, cell: CellText, width: int) -> QTextLayout:
        text, direction = cell.text, cell.direction
        if direction == Qt.LayoutDirection.LayoutDirectionAuto:
            direction = self._view.layoutDirection()
        layout, option = QTextLayout(text, self._view.font()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(direction)
        option.setAlignment(line_alignment(direction))
        layout.setCacheEnabled(True)
        layout.setTextOption(option)
        layout.setFormats([format_range(units(text[:a]), text[a:b], f) for a, b, f in cell.formats])
        layout.beginLayout()
        top = 0.0
        while layout.lineCount() < _MOST_LINES and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout
