"""What a program reads in its own messages: placeholders, tags and choices."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tulkki.formats.runs import Role, Run, Style, Wrapper, check_depth

_PRINTF = (
    r"%(?:\d{1,2}\$|\([^()\n]{1,64}\))?[-+#0']{0,4}(?:\d{1,3}|\*(?:\d\$)?)?"
    r"(?:\.(?:\d{1,3}|\*(?:\d\$)?))?(?:<PRI\w{1,12}>|(?:hh?|ll?|[Lzjtq])?[diouxX]|[lL]?[A-Za-z@])"
)
PLACEHOLDER = re.compile(
    r"%#@\w{1,64}@|%[A-Z_]{3,64}%?|%L?[1-9]\d?%?(?![\d$.]\w|[sdfiu])"  # Apple, LibreOffice, Qt
    rf"|{_PRINTF}"
    r"|\{\{[^{}\n]{1,100}\}\}"
    r"|[$%#]?\{(?:[\w$.\[\]-]{0,64}(?:[!:,](?:[^{}\n]|\{\w{0,64}\}){1,64})?)\}"
    r"|\$\(\w{1,64}\)|\$[A-Za-z_]\w{0,64}\$?|\$\d(?![\d.,]*\d)"
    r"|&(?:[A-Za-z][\w.-]{1,40}|#\d{1,7}|#x[\dA-Fa-f]{1,6});"
    r"|(?<![\w-])--[a-z][a-z\d-]{0,40}"
)
UNNUMBERED = re.compile(r"%(?![\d]+\$|[({#]|L?\d+%?$|[A-Z_]{3}).+|\{(?:[!:].*)?\}")
"""Such a placeholder is filled by its place among the others."""
_TAG = re.compile(
    r"((?!<PRI)</?[A-Za-z][\w:-]{0,40}(?:\s[^<>=]{0,99}=[^<>]{0,999})? ?/?>|</?\d{1,2}>)"
)
_LINE_BREAK = re.compile(r"(?i)</?(?:br|p|li|ul|ol|div|tr|td|h\d)\b")
_CHOICE = r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?"
_IN_A_BRANCH = re.compile(rf"(?P<choice>{_CHOICE})|\{{[^{{}}]*\}}|(?P<count>#)|(?P<end>\}})")
_AMONG_BRANCHES = re.compile(r"\s*(?:(?P<branch>=?[\w-]+\s*\{)|\})")


@dataclass(frozen=True)
class Code:
    """Markup among a message's words, as it is written in the file."""

    markup: str
    role: Role = Role.WORD
    opens: str | None = None
    closes: str | None = None
    """The name that it shares with the other half of its pair."""


Piece = str | Code


def with_choices(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Each branch of ICU's `{n, plural, one {…} other {…}}` becomes a sentence of its own."""
    depth = 0  # odd among the branches of a choice, even within one
    for piece in pieces:
        if isinstance(piece, Code):
            yield piece
            continue
        start = position = 0
        while match := (
            _AMONG_BRANCHES.match(piece, position)
            if depth % 2
            else _IN_A_BRANCH.search(piece, position)
        ):
            position, kind = match.end(), match.lastgroup
            if kind == "choice" or depth % 2 or (depth and kind):
                yield piece[start : match.start()]
                yield Code(match[0], Role.WORD if kind == "count" else Role.BREAK)
                depth += {"choice": 1, "branch": 1, "count": 0}.get(kind or "", -1)
                start = position
        yield piece[start:]


def tags_in(text: str, escape: Callable[[str], str]) -> Iterator[Piece]:
    """HTML and its like, which to the file are only text."""
    for number, part in enumerate(_TAG.split(text)):
        name = re.split(r"[\s/>]", part.lstrip("</"))[0].lower() if number % 2 else ""
        if not name:
            yield part
        elif _LINE_BREAK.match(part):
            yield Code(escape(part), Role.BREAK)
        elif part.startswith("</"):
            yield Code(escape(part), Role.MARK, closes=f"<{name}")
        else:
            yield Code(escape(part), opens=f"<{name}")


def as_runs(pieces: Sequence[Piece]) -> Iterator[Run]:
    ends = _ends_of_pairs(pieces)
    closings = {index for index, _ in ends.values()}
    style: Style = ()
    for index, piece in enumerate(pieces):
        if isinstance(piece, str):
            yield Run(piece, style)
        elif index in ends:
            closing, markup = ends[index]
            style = check_depth((*style, Wrapper(index, (piece.markup, markup), "anchor")))
            if closing == index + 1:
                yield Run("", style, Role.MARK, "")
        elif index in closings:
            style = style[:-1]
        else:
            yield Run("", style, piece.role, piece.markup)


def _ends_of_pairs(pieces: Sequence[Piece]) -> dict[int, tuple[int, str]]:
    """By where each starts. Of two that cross, the one that ends first is the pair."""
    ends, opened, counts = {}, list[tuple[str, int]](), Counter[str]()
    for index, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece.opens:
            opened.append((piece.opens, index))
            counts[piece.opens] += 1
        elif piece.closes and counts[piece.closes]:
            name = None
            while name != piece.closes:
                name, first = opened.pop()
                counts[name] -= 1
            ends[first] = index, piece.markup
    return ends
