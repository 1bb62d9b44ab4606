"""Between Python's strings and Qt's documents."""

from PySide6.QtGui import QTextCursor, QTextDocument

SOFT_BREAK = "\u2063\n"
"""Qt lays out a paragraph as a whole, and a huge one freezes it. So a pane breaks it with this,
which is taken out again when the text is read."""

LONGEST_LINE = 4000


def units(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _plain(raw: str) -> str:
    return raw.replace("\u2029", "\n").replace(SOFT_BREAK, "").replace(SOFT_BREAK[0], "")


def text_of(document: QTextDocument) -> str:
    """Unlike toPlainText, this keeps no-break spaces."""
    return _plain(document.toRawText())


def selected_text(cursor: QTextCursor) -> str:
    return _plain(cursor.selectedText())


def with_soft_breaks(text: str) -> str:
    return "\n".join(
        line if len(line) <= LONGEST_LINE else _broken(line) for line in text.split("\n")
    )


def _broken(line: str) -> str:
    pieces, start = [], 0
    while len(line) - start > LONGEST_LINE:
        end = line.rfind(" ", start + LONGEST_LINE // 2, start + LONGEST_LINE) + 1
        pieces.append(line[start : end or start + LONGEST_LINE])
        start += len(pieces[-1])
    return SOFT_BREAK.join([*pieces, line[start:]])
