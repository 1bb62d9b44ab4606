"""Web pages. Only text, and the attributes that hold text or name the language, are rewritten."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from tulkki.formats.encoding import decode
from tulkki.formats.html_tokens import Token, tokenize
from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import Role, Run, Style, Wrapper, as_markup, check_depth
from tulkki.store import languages
from tulkki.text.document import Links, Reading
from tulkki_engine import InputError


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INLINE = _names(
    "a abbr b bdi bdo big cite del dfn em font i ins mark q s small span strong sub sup time u"
)
_INLINE |= _names("label nobr strike acronym data")
_WORDS = _names("code kbd samp var tt math")
_UNTOUCHED = _names("script style pre textarea svg xmp") | _WORDS
_MARKS = _names("img wbr svg")
_CLOSED_BY_THE_NEXT = _names("p li dt dd td th tr option")
_ENDS_A_PARAGRAPH = _names("div ul ol dl table h1 h2 h3 h4 h5 h6 section blockquote pre")
_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}?charset\s*=\s*["']?([\w-]{1,30})""", re.IGNORECASE)
_SPACE = " \t\r\n\f"


@dataclass(frozen=True)
class _Whole:
    """An element with all that is in it, which is not translated."""

    tokens: Sequence[Token]

    def __str__(self) -> str:
        return "".join(map(str, self.tokens))


_Item = Token | _Whole


class Html:
    skipped: Sequence[str] = ()

    def __init__(self, data: bytes, reading: Reading) -> None:
        self._source = decode(data, reading.encoding)
        self.encoding = self._source.guessed
        self._reading, blocks = reading, Blocks(reading)
        try:
            self._items = list(_with_wholes(tokenize(self._source.text)))
        except AssertionError:  # html.parser's way to refuse a malformed declaration
            raise InputError("it is damaged: a <![ section is malformed") from None
        self._tags = [each for each in self._items if isinstance(each, Token) and each.attributes]
        self._blocks = [
            (start, end, block)
            for start, end in _stretches(self._items)
            if (block := blocks.add(list(_runs(self._items[start:end]))))
        ]
        self._attributes: list[tuple[Token, str, Block]] = [
            (tag, name, block)
            for tag in self._tags
            for name in _text_attributes(tag)
            if (block := blocks.add([Run(" ".join((tag.attributes[name] or "").split()), ())]))
        ]
        self.segments = blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if any(text != each.text for text, each in zip(translations, self.segments, strict=True)):
            self._describe_as_translated()
        for tag, name, block in self._attributes:
            if runs := block.translated(translations, links):
                tag.set(name, "".join(run.text for run in runs))
        parts = list(map(str, self._items))
        for start, end, block in self._blocks:
            if runs := block.translated(translations, links):
                old = "".join(parts[start:end])
                new = as_markup(runs, lambda text: escape(text, False).replace("\xa0", "&#160;"))
                lead, trail = old[: -len(old.lstrip(_SPACE))], old[len(old.rstrip(_SPACE)) :]
                parts[start:end] = [lead + new.strip(" ") + trail, *[""] * (end - start - 1)]
        return self._source.encode("".join(parts))

    def _describe_as_translated(self) -> None:
        source, target = self._reading.source, self._reading.target
        direction = "rtl" if languages.is_right_to_left(target) else "ltr"
        turns = languages.is_right_to_left(source) != languages.is_right_to_left(target)
        tags = [e for e in self._items if isinstance(e, Token) and e.kind in ("start", "empty")]
        for tag in tags:
            for name in ("lang", "xml:lang"):
                stated = languages.find(tag.attributes.get(name) or "")
                if stated == source or (tag.name, name) == ("html", "lang"):
                    tag.set(name, target)
            if turns and (tag.name == "html" or tag.attributes.get("dir") in ("ltr", "rtl")):
                tag.set("dir", direction)
        for item in self._items[:2] if not self._source.mark else ():
            if isinstance(item, Token) and item.markup.startswith("<?xml"):
                item.markup = re.sub(r"""(?<=encoding=["'])[\w-]+""", "UTF-8", item.markup)
        declarations = [
            tag for tag in tags if _CHARSET.match(tag.markup.encode("ascii", "replace"))
        ]
        for tag in declarations if not self._source.mark else ():
            if "charset" in tag.attributes:
                tag.set("charset", "utf-8")
            else:
                tag.set("content", "text/html; charset=utf-8")
        if not declarations and not self._source.mark:  # or a browser would guess
            for head in [tag for tag in tags if tag.name == "head"][:1]:
                head.markup += '<meta charset="utf-8"/>'


def _is_untouched(token: Token) -> bool:
    attributes = token.attributes
    refuses = (attributes.get("translate") or "").lower() == "no"
    return token.name in _UNTOUCHED or refuses or "notranslate" in (attributes.get("class") or "")


def _with_wholes(tokens: list[Token]) -> Iterator[_Item]:
    index = 0
    while index < len(tokens):
        token, end = tokens[index], index + 1
        if token.kind in ("start", "empty") and _is_untouched(token):
            end = _element_end(tokens, index) if token.kind == "start" else end
            yield _Whole(tokens[index:end])
        else:
            yield token
        index = end


def _element_end(tokens: list[Token], start: int) -> int:
    """Also for elements whose end tag may be left out."""
    name, inside = tokens[start].name, dict[str, int]()
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if token.kind == "start":
            is_sibling = token.name == name in _CLOSED_BY_THE_NEXT and not any(inside.values())
            if is_sibling or (name in _WORDS | {"p"} and token.name in _ENDS_A_PARAGRAPH | {"p"}):
                return index
            inside[token.name] = inside.get(token.name, 0) + 1
        elif token.kind == "end":
            if inside.get(token.name):
                inside[token.name] -= 1
            elif token.name == name or token.name not in _INLINE:
                return index + (token.name == name)
    return len(tokens)


def _is_inline(item: _Item) -> bool:
    token = item.tokens[0] if isinstance(item, _Whole) else item
    return token.kind in ("text", "other") or token.name in _INLINE | _WORDS | _MARKS | {"br"}


def _stretches(items: Sequence[_Item]) -> Iterator[tuple[int, int]]:
    start = 0
    for index, item in enumerate([*items, None]):
        if item is None or not _is_inline(item):
            if start < index:
                yield start, index
            start = index + 1


def _runs(items: Sequence[_Item]) -> Iterator[Run]:
    ends, opened = {}, list[Token]()
    for item in items:
        if isinstance(item, Token) and item.kind == "start":
            opened.append(item)
        elif (
            isinstance(item, Token)
            and item.kind == "end"
            and opened
            and opened[-1].name == item.name
        ):
            ends[opened.pop()] = item
    style: Style = ()
    for item, following in zip(items, [*items[1:], None], strict=True):
        if isinstance(item, _Whole):
            yield Run("", style, Role.MARK if item.tokens[0].name in _MARKS else Role.WORD, item)
        elif item.kind == "text":
            yield Run(re.sub(f"[{_SPACE}]+", " ", item.name), style)
        elif item in ends:
            kind: Literal["link", "format"] = "link" if item.name == "a" else "format"
            style = check_depth((*style, Wrapper(item, (item, ends[item]), kind)))
            if following is ends[item]:  # an anchor or an icon
                yield Run("", style, Role.MARK, "")
        elif style and item is style[-1].source[1]:
            style = style[:-1]
        else:  # a tag whose partner is elsewhere must stay on its side of the text
            is_mark = item.kind == "other" or item.name in _MARKS
            yield Run("", style, Role.MARK if is_mark else Role.BREAK, item)


def _text_attributes(tag: Token) -> list[str]:
    attributes = tag.attributes
    names = [name for name in _TEXT_ATTRIBUTES if name in attributes]
    if tag.name == "meta" and attributes.get("name") == "description" and "content" in attributes:
        names.append("content")
    if attributes.get("type") in ("submit", "button", "reset") and "value" in attributes:
        names += ["value"] * (tag.name == "input")
    return names
