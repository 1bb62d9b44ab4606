"""A remembered sentence with what differs marked, above its translation."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from tulkki.gui.common import theme
from tulkki.messages import tr

_MOST_LINES = 6


class MarkedText(QTextEdit):
    """As high as its text, up to a few lines. The marks are formats, so text is never markup."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def show_change(self, old: str, new: str, translation: str) -> None:
        """Words that only `old` has are struck through, and those only of `new` are underlined."""
        from tulkki.user.similarity import differences

        plain, gone, come, strong = (QTextCharFormat() for _ in range(4))
        gone.setFontStrikeOut(True)
        gone.setForeground(self.palette().placeholderText())
        come.setFontUnderline(True)
        come.setBackground(QColor(theme.WORD_TINT))
        strong.setFontWeight(QFont.Weight.DemiBold)
        self.clear()
        cursor, shown, spoken = QTextCursor(self.document()), 0, []
        for (start, end), (first, last) in differences(old, new):
            dropped, added = old[start:end], new[first:last]
            cursor.insertText(old[shown:start], plain)
            cursor.insertText(dropped, gone)
            if added and end and (dropped or new[first - 1 : first].isspace()):
                cursor.insertText(" ", plain)
            cursor.insertText(added, come)
            if not end and new[last : last + 1].isspace():
                cursor.insertText(" ", plain)
            shown = end
            spoken.append(_spoken(dropped, added))
        cursor.insertText(old[shown:], plain)
        cursor.insertBlock()
        cursor.insertText(translation, strong)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setAccessibleDescription(" ".join(spoken))

    def _fit(self) -> None:
        most = _MOST_LINES * self.fontMetrics().lineSpacing()
        self.setFixedHeight(min(most, round(self.document().size().height())) + 2)


def _spoken(dropped: str, added: str) -> str:
    if dropped and added:
        return tr("“{old}” is now “{new}”.", old=dropped, new=added)
    return tr("“{old}” is gone.", old=dropped) if dropped else tr("“{new}” is new.", new=added)
