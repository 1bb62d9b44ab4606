"""HTML as a list of tokens that, joined, are the source exactly.

html.parser takes quadratic time on tags that never end, and what it reads as raw text depends on
Python's version. Here whatever is left open runs to the end, as it does in a browser.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Literal


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPACE = " \t\r\n\f"
_VOID = names("area base br col embed hr img input link meta param source track wbr")
_RAW_TEXT_ENDS = {
    name: re.compile(rf"</{name}[\s/>]|\Z", re.IGNORECASE)
    for name in names("script style textarea title xmp")
}
_VALUE = r""""[^"]*+"?|'[^']*+'?|[^\s>]*+"""
_ATTRIBUTE = re.compile(rf"([^\s/>=]++)(?:\s*+=\s*+({_VALUE}))?", re.ASCII)
_MARKUP = re.compile(
    r"<(?P<slash>/?)(?P<name>[A-Za-z][^\s/>]*+)"
    rf"(?:<\?[^?]{{0,500}}+\?>|[^>=]|=\s*+(?!<\?)(?:{_VALUE})|=)*+(?P<closed>>?)"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|<\?(?:php|=).*?(?:\?>|\Z)"
    r"|<%(?:[^%]|%(?!>))*+(?:%>|\Z)"
    r"|<\?(?:[^?]{0,5000}+\?>)"
    r"|<[!?/][^>]*+>?",
    re.DOTALL | re.ASCII,
)
_OVERLONG_REFERENCE = re.compile(r"&#\d{100,};?")  # int() would refuse it


@dataclass(frozen=True, eq=False)
class Token:
    """A tag, a stretch of text, or something else such as a comment."""

    kind: Literal["start", "end", "empty", "text", "other", "unfinished"]
    markup: str
    name: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return _unescaped(self.markup)


def tokenize(source: str) -> Iterator[Token]:
    position = 0
    while match := _MARKUP.search(source, position):
        if position < match.start():
            yield Token("text", source[position : match.start()])
        token, position = _token(match), match.end()
        yield token
        if token.kind == "start" and token.name in _RAW_TEXT_ENDS:
            end = _RAW_TEXT_ENDS[token.name].search(source, position)
            if end and position < end.start():
                yield Token("text", source[position : end.start()])
                position = end.start()
    if position < len(source):
        yield Token("text", source[position:])


def with_attributes(tag: Token, values: Mapping[str, str | None]) -> str:
    """The tag as it was written, but with these attributes changed, added or, if None, removed."""
    if not values:
        return tag.markup

    def written(name: str) -> str:
        value = values[name]
        return "" if value is None else f'{name}="{escape(value)}"'

    def changed(match: re.Match[str]) -> str:
        return written(match[1].lower()) if match[1].lower() in values else match[0]

    after_name = 1 + len(tag.name)
    added = "".join(" " + written(name) for name in values if name not in tag.attributes)
    return tag.markup[:after_name] + added + _ATTRIBUTE.sub(changed, tag.markup[after_name:])


def _token(match: re.Match[str]) -> Token:
    markup = match[0]
    if not match["name"]:
        return Token("other", markup)
    if not match["closed"]:
        return Token("unfinished", markup)
    name = match["name"].lower()
    if match["slash"]:
        return Token("end", markup, name)
    attributes: dict[str, str] = {}
    for key, value in _ATTRIBUTE.findall(markup, 1 + len(name)):
        is_quoted = value.startswith(('"', "'"))
        attributes.setdefault(key.lower(), _unescaped(value[1:-1] if is_quoted else value))
    is_empty = name in _VOID or (markup.endswith("/>") and not _ends_in_an_address(markup))
    return Token("empty" if is_empty else "start", markup, name, attributes)


def _ends_in_an_address(markup: str) -> bool:
    """As in <a href=/docs/>."""
    last = markup.rsplit(None, 1)[-1]
    return "=" in last and last[-3] not in "\"'"


def _unescaped(text: str) -> str:
    return unescape(_OVERLONG_REFERENCE.sub("\ufffd", text))
