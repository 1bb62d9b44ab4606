"""Formatting in a pane. It is kept in Qt's character formats, so it follows edits and undo."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QBrush, QColor, QFont, QTextCharFormat, QTextDocument, QTextFormat

from tulkki.editing.long_lines import SOFT_BREAK
from tulkki.formats.web.formatted_text import FormattedText, HtmlLook
from tulkki.gui.common import theme

Stretch = tuple[str, HtmlLook]
_LONGEST = 300_000  # characters; reading the formats of more would hold up typing
_NUMBER = QTextFormat.Property.UserProperty + 1
_BOLD = frozenset(["b", "th", "h1", "h2", "h3", "h4", "h5", "h6"])
_ALIGNMENT = QTextCharFormat.VerticalAlignment


class PaneLooks(QObject):
    """Numbers the looks of one document, and reads them back."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._document = document
        self._looks = [HtmlLook()]
        self._numbers = {HtmlLook(): 0}
        self._lines: list[list[Stretch] | None] = []
        """Each as it was last read, or None if it has changed since."""
        document.contentsChange.connect(self._note_change)

    def format_of(self, look: HtmlLook, underlines: bool = True) -> QTextCharFormat:
        """Without `underlines`, those that mark a sentence show through."""
        if look not in self._numbers:
            self._numbers[look] = len(self._looks)
            self._looks.append(look)
        names = frozenset(tag.name for tag in (*look.blocks, *look.inline))
        style = QTextCharFormat(_format_for(names, underlines))
        style.setProperty(_NUMBER, self._numbers[look])
        return style

    def look_of(self, style: QTextCharFormat) -> HtmlLook:
        return self._looks[style.intProperty(_NUMBER)]

    def read(self) -> FormattedText | None:
        """None if nothing is formatted."""
        if len(self._looks) == 1 or self._document.characterCount() > _LONGEST:
            return None
        if len(self._lines) != self._document.blockCount():
            self._lines = [None] * self._document.blockCount()
        runs: list[Stretch] = []
        for number, line in enumerate(self._lines):
            if line is None:
                line = self._lines[number] = list(self._runs_of(number))
            runs += line
        return FormattedText.of(runs) if any(look != HtmlLook() for _, look in runs) else None

    def _note_change(self, position: int, _removed: int, added: int) -> None:
        if self._lines:
            document = self._document
            ends = position, min(position + added, document.characterCount() - 1)
            first, last = (document.findBlock(each).blockNumber() for each in ends)
            last = min(last + 1, document.blockCount() - 1)  # a line's break is read with the next
            growth = document.blockCount() - len(self._lines)
            self._lines[first : last + 1 - growth] = [None] * (last + 1 - first)

    def _runs_of(self, line: int) -> Iterator[Stretch]:
        block = self._document.findBlockByNumber(line)
        if line and not block.previous().text().endswith(SOFT_BREAK[0]):
            yield "\n", self.look_of(block.charFormat())
        for piece in block.begin():  # type: ignore[attr-defined]  # the stub is wrong
            fragment = piece.fragment()
            if text := fragment.text().replace(SOFT_BREAK[0], ""):
                yield text, self.look_of(fragment.charFormat())


@lru_cache(maxsize=256)
def _format_for(names: frozenset[str], underlines: bool) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFontWeight(QFont.Weight.Bold if names & _BOLD else QFont.Weight.Normal)
    style.setFontItalic("i" in names)
    style.setFontStrikeOut("s" in names)
    style.setForeground(QColor(theme.LINK) if "a" in names else QBrush())
    raised = _ALIGNMENT.AlignSuperScript if "sup" in names else _ALIGNMENT.AlignNormal
    style.setVerticalAlignment(_ALIGNMENT.AlignSubScript if "sub" in names else raised)
    if underlines:
        style.setFontUnderline(bool(names & {"a", "u"}))
    return style
