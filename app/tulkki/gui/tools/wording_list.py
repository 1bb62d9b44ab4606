"""The list inside the alternatives menu: plain text, with the words that matter in bold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tulkki.gui.common import theme
from tulkki.gui.common.qt_text import format_range, line_alignment, units
from tulkki.messages import tr

_PADDING = QSize(12, 5)
_Index = QModelIndex | QPersistentModelIndex


class MenuRow(NamedTuple):
    """Without an action it is a heading."""

    before: str
    bold: str = ""
    after: str = ""
    action: Callable[[], object] | None = None

    @property
    def text(self) -> str:
        return self.before + self.bold + self.after


class WordingList(QListWidget):
    """The rows of the menu of alternatives."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Other wordings"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setItemDelegate(_Painter(self))
        self.rows: list[MenuRow] = []
        self.text_width = 0
        self.itemEntered.connect(self.setCurrentItem)

    def show_rows(self, rows: Sequence[MenuRow], width: int) -> int:
        """Returns the height that they need. The current row stays where it is."""
        self.rows, self.text_width = list(rows), width - 2 * _PADDING.width()
        while self.count() > len(rows):
            self.takeItem(self.count() - 1)
        for number, row in enumerate(rows):
            item = self.item(number) if number < self.count() else QListWidgetItem(self)
            item.setText(row.text)
            usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            item.setFlags(usable if row.action else Qt.ItemFlag.NoItemFlags)
        self.doItemsLayout()
        return sum(map(self.sizeHintForRow, range(len(rows))))


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: WordingList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        height = self._laid_out(index, None).boundingRect().height()
        return QSize(self._owner.text_width, round(height) + 2 * _PADDING.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        palette, is_current = option.palette, bool(option.state & QStyle.StateFlag.State_Selected)
        if is_current:
            painter.fillRect(option.rect, palette.highlight())
        colour = (palette.highlightedText() if is_current else palette.text()).color()
        painter.setPen(colour if is_current else QColor(theme.ICON))
        corner = QPointF(option.rect.topLeft()) + QPointF(_PADDING.width(), _PADDING.height())
        self._laid_out(index, colour).draw(painter, corner)

    def _laid_out(self, index: _Index, colour: QColor | None) -> QTextLayout:
        owner = self._owner
        row = owner.rows[index.row()] if index.row() < len(owner.rows) else MenuRow("")
        font = QFont(owner.font())
        font.setPointSizeF(font.pointSizeF() * (1 if row.action else 0.8))
        layout, strong, option = QTextLayout(row.text, font), QTextCharFormat(), QTextOption()
        strong.setFontWeight(QFont.Weight.DemiBold)
        if colour:
            strong.setForeground(colour)
        layout.setFormats([format_range(units(row.before), row.bold, strong)])
        option.setTextDirection(owner.layoutDirection())
        option.setAlignment(line_alignment(owner.layoutDirection()))
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(owner.text_width)
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout
