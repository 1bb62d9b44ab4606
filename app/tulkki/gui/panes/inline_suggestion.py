"""Grey text shown inside a document without being part of it, the way an input method's is."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextDocument, QTextLayout

from tulkki.gui.common import theme
from tulkki.gui.common.qt_text import format_range, units


class InlineSuggestion:
    """Draws a completion at a place in a document."""

    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self._anchor: QTextCursor | None = None

    def draw(self, position: int, text: str, replaced: str) -> None:
        """`replaced` is the text at `position` that it would take the place of."""
        self.erase()
        if self._document.findBlock(position).layout().preeditAreaText():
            return  # an input method is at work there
        self._anchor = QTextCursor(self._document)
        self._anchor.setPosition(position)
        self._anchor.setKeepPositionOnInsert(True)
        start = self._anchor.positionInBlock()
        suggested, struck = QTextCharFormat(), QTextCharFormat()
        for style in (suggested, struck):
            style.setForeground(QColor(theme.DRAFT))
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.NoUnderline)
        suggested.setBackground(QColor(theme.SENTENCE_TINT))
        struck.setFontStrikeOut(True)
        ranges = [
            format_range(start, text, suggested),
            format_range(start + units(text), replaced, struck),
        ]
        self._set(self._anchor, start if text else -1, text, ranges)

    def erase(self) -> None:
        if anchor := self._anchor:
            self._anchor = None
            self._set(anchor, -1, "", [])

    def _set(
        self, anchor: QTextCursor, start: int, text: str, ranges: list[QTextLayout.FormatRange]
    ) -> None:
        block = anchor.block()
        block.layout().setPreeditArea(start, text)
        block.layout().setFormats(ranges)
        self._document.markContentsDirty(block.position(), block.length())
