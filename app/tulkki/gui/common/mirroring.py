"""What Qt leaves undone in a window that runs from right to left."""

import unicodedata

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QApplication,
    QLayout,
    QSplitter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tulkki.gui.common.qt_text import line_alignment

_DIRECTIONS = {
    "L": Qt.LayoutDirection.LeftToRight,
    "R": Qt.LayoutDirection.RightToLeft,
    "AL": Qt.LayoutDirection.RightToLeft,
}


def set_margins(layout: QLayout, before: int, top: int, after: int, bottom: int) -> None:
    """`before` is where reading begins. Qt mirrors a layout, but not its margins."""
    left, right = (after, before) if QApplication.isRightToLeft() else (before, after)
    layout.setContentsMargins(left, top, right, bottom)


def keep_edge(splitter: QSplitter) -> None:
    """Mirrored, it puts its first widget a pixel too far right, which cuts off the border."""
    if splitter.isRightToLeft():
        splitter.setContentsMargins(0, 0, 1, 0)


def starting_side(direction: Qt.LayoutDirection) -> Qt.AlignmentFlag:
    """Where a line of that direction begins, whichever way the window runs."""
    flag = Qt.AlignmentFlag
    return line_alignment(direction) | flag.AlignAbsolute | flag.AlignVCenter


def own_direction(text: str) -> Qt.LayoutDirection:
    """That of its first letter. Without letters, the window's."""
    kinds = map(unicodedata.bidirectional, text)
    found = (_DIRECTIONS[kind] for kind in kinds if kind in _DIRECTIONS)
    return next(found, QApplication.layoutDirection())


def isolated(text: str) -> str:
    """Keeps its own direction in a mirrored line, where "Ctrl+," would show as ",+Ctrl"."""
    return f"\u2068{text}\u2069" if text and QApplication.isRightToLeft() else text


class OwnDirectionCells(QStyledItemDelegate):
    """A view gives every cell the window's direction, which tears sentences and paths."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        option.direction = own_direction(option.text)
