"""Between Python's strings and Qt's documents."""

import re
from bisect import bisect_right

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextDocument, QTextLayout

from tulkki import languages
from tulkki.editing.long_lines import without_soft_breaks

_UNEVEN = re.compile("\u2063\u2029?|[\U00010000-\U0010ffff]")


def units(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def characters(text: str, unit_count: int) -> int:
    """How many characters of the text that many units hold."""
    data = text.encode("utf-16-le", "surrogatepass")[: 2 * max(0, unit_count)]
    return len(data.decode("utf-16-le", "surrogatepass"))


class Positions:
    """Between a document's positions and the characters of its `text_of`."""

    def __init__(self, document: QTextDocument) -> None:
        # Both counts, at the start and after each thing that makes them differ further.
        self._characters, self._positions, end = [0], [0], 0
        for match in _UNEVEN.finditer(document.toRawText()):
            between, end = match.start() - end, match.end()
            self._characters.append(self._characters[-1] + between + len(_plain(match[0])))
            self._positions.append(self._positions[-1] + between + units(match[0]))

    def position(self, character: int) -> int:
        return _converted(character, self._characters, self._positions)

    def character(self, position: int) -> int:
        return _converted(position, self._positions, self._characters)


def _converted(count: int, ours: list[int], theirs: list[int]) -> int:
    last = bisect_right(ours, count) - 1
    converted = theirs[last] + count - ours[last]
    return min(converted, theirs[last + 1]) if last + 1 < len(theirs) else converted


def selecting(cursor: QTextCursor, start: int, end: int) -> QTextCursor:
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def format_range(start: int, text: str, style: QTextCharFormat) -> QTextLayout.FormatRange:
    result = QTextLayout.FormatRange()
    result.start, result.length, result.format = start, units(text), style
    return result


def direction_of(language: str) -> Qt.LayoutDirection:
    is_rtl = languages.is_right_to_left(language)
    return Qt.LayoutDirection.RightToLeft if is_rtl else Qt.LayoutDirection.LeftToRight


def line_alignment(direction: Qt.LayoutDirection) -> Qt.AlignmentFlag:
    """A plain text layout leaves even right-to-left lines at the left, unless told."""
    is_rtl = direction == Qt.LayoutDirection.RightToLeft
    return Qt.AlignmentFlag.AlignRight if is_rtl else Qt.AlignmentFlag.AlignLeft


def set_language(document: QTextDocument, code: str | None) -> None:
    """The language sets the direction, since a sentence's first word may be foreign."""
    direction = direction_of(code) if code else Qt.LayoutDirection.LayoutDirectionAuto
    option = document.defaultTextOption()
    if option.textDirection() != direction:
        option.setTextDirection(direction)
        option.setAlignment(line_alignment(direction))
        document.setDefaultTextOption(option)


def raw_text(cursor: QTextCursor) -> str:
    """The selection, with its soft breaks."""
    return cursor.selectedText().replace("\u2029", "\n")


def _plain(raw: str) -> str:
    return without_soft_breaks(raw.replace("\u2029", "\n"))


def text_of(document: QTextDocument) -> str:
    """Unlike toPlainText, this keeps no-break spaces."""
    return _plain(document.toRawText())


def selected_text(cursor: QTextCursor) -> str:
    return _plain(cursor.selectedText())
