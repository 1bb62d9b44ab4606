"""HTML as a list of tokens that, joined, are the source exactly."""

import re
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from typing import Literal

Kind = Literal["start", "end", "empty", "text", "other"]
_VOID = {
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "track",
    "wbr",
}
_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")


@dataclass(eq=False)
class Token:
    kind: Kind
    name: str
    """The tag's name, or for text the text with its entities resolved."""
    attributes: dict[str, str | None] = field(default_factory=dict)
    markup: str = ""

    def __str__(self) -> str:
        return self.markup

    def set(self, attribute: str, value: str) -> None:
        """Changes or adds one attribute, and leaves the rest of the tag as it was written."""
        written, after_name = f'{attribute}="{escape(value)}"', 1 + len(self.name)
        for match in _ATTRIBUTE.finditer(self.markup, after_name):
            if match[1].lower() == attribute:
                self.markup = self.markup[: match.start()] + written + self.markup[match.end() :]
                return
        self.markup = f"{self.markup[:after_name]} {written}{self.markup[after_name:]}"


class _Parser(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._lines = [0, *(match.end() for match in re.finditer("\n", source))]
        self.found: list[tuple[int, Token]] = [(0, Token("other", ""))]

    def _add(self, token: Token) -> None:
        line, column = self.getpos()
        self.found.append((self._lines[line - 1] + column, token))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(Token("empty" if tag in _VOID else "start", tag, dict(attrs[::-1])))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(Token("empty", tag, dict(attrs[::-1])))

    def handle_endtag(self, tag: str) -> None:
        self._add(Token("end", tag))

    def handle_data(self, data: str) -> None:
        self._add(Token("text", data))

    def handle_comment(self, data: str) -> None:
        self._add(Token("other", ""))

    def handle_decl(self, decl: str) -> None:
        self._add(Token("other", ""))

    handle_pi = unknown_decl = handle_comment


def tokenize(source: str) -> list[Token]:
    # html.parser would end PHP at its first ">". Blanking those keeps every position.
    hidden = re.sub(
        r"(?<=<\?)(?:[^?]|\?(?!>)){1,5000}(?=\?>)", lambda m: m[0].replace(">", " "), source
    )
    parser = _Parser(hidden)
    parser.feed(hidden)
    parser.close()
    ends = [start for start, _ in parser.found[1:]]
    for (start, token), end in zip(parser.found, [*ends, len(source)], strict=True):
        token.markup = source[start:end]
    return [token for _, token in parser.found]
