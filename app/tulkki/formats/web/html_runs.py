"""A page's paragraphs as runs, and translated runs as HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from tulkki.formats.runs import Kind, Role, Run, Style, Wrapper, check_depth, nested
from tulkki.formats.web.html_elements import CODE, INLINE, READINGS, RUBY, Element
from tulkki.formats.web.html_tokens import SPACE, Token, names, with_attributes
from tulkki.text.appearance import look_of_tag

Changes = Mapping[Token, Mapping[str, str]]
"""New values of attributes, by tag."""

_MARKS = names("img wbr svg")
_IN_A_SENTENCE = INLINE | CODE | RUBY | READINGS | _MARKS | {"br", "math"}
_IDENTIFIERS = ("id", "name", "xml:id")
_SPACES = re.compile(f"[{SPACE}]+")
_LAYOUT = re.compile(r"([\t\r\n]+)")


@dataclass(frozen=True, eq=False)
class Item:
    """One token, or an element with all that is in it if none of that is translated."""

    tokens: Sequence[Token]
    element: Element
    is_whole: bool

    @property
    def first(self) -> Token:
        return self.tokens[0]


def paragraphs(tokens: Sequence[Token], elements: Sequence[Element]) -> Iterator[list[Item]]:
    """All items in order: neighbours that belong to running text together, any other alone."""
    index, paragraph = 0, list[Item]()
    while index < len(tokens):
        token, element = tokens[index], elements[index]
        is_kept = not element.is_translated and not element.has_translated_part
        is_whole = token.kind in ("start", "empty") and is_kept
        item = Item(tokens[index : element.end if is_whole else index + 1], element, is_whole)
        is_icon = element.kept_as == "icon" and "-" in token.name
        if token.kind in ("text", "other") or token.name in _IN_A_SENTENCE or is_icon:
            paragraph.append(item)
        else:
            yield from filter(None, (paragraph, [item]))
            paragraph = []
        index += len(item.tokens)
    if paragraph:
        yield paragraph


def runs_of(paragraph: Sequence[Item]) -> Iterator[Run]:
    """Ruby is left out: it spells the source's words, which will be gone."""
    items = [item for item in paragraph if not _is_ruby(item)]
    ends = _end_tags(items)
    style: Style = ()
    for index, item in enumerate(items):
        token = item.first
        if item.is_whole:
            is_mark = token.name in _MARKS or item.element.kept_as == "icon"
            yield Run("", style, Role.MARK if is_mark else Role.WORD, item.tokens)
        elif token.kind == "text":
            yield from _text_runs(token, item.element, style)
        elif token in ends:
            own = Wrapper(token, (token, ends[token]), _kind(token), look_of_tag(token.name))
            style = check_depth((*style, own))
            if items[index + 1].first is ends[token]:  # an anchor or an icon
                yield Run("", style, Role.MARK, ())
        elif style and token is style[-1].source[1]:
            style = style[:-1]
        else:  # a tag whose partner is elsewhere must stay on its side of the text
            is_mark = token.kind in ("other", "empty") and token.name != "br"
            yield Run("", style, Role.MARK if is_mark else Role.BREAK, item.tokens)


def _is_ruby(item: Item) -> bool:
    if item.first.name in READINGS:
        return not item.element.is_refused
    return item.first.name in RUBY and not item.is_whole


def _kind(tag: Token) -> Kind:
    if tag.name == "a":
        return "link"
    return "anchor" if _identifiers(tag) or "translate" in tag.attributes else "format"


def _identifiers(tag: Token) -> list[str]:
    return [name for name in _IDENTIFIERS if name in tag.attributes]


def _end_tags(items: Sequence[Item]) -> dict[Token, Token]:
    ends, opened = {}, list[Token]()
    for token in (item.first for item in items if not item.is_whole):
        if token.kind == "start":
            opened.append(token)
        elif token.kind == "end" and opened and opened[-1].name == token.name:
            ends[opened.pop()] = token
    return ends


def _text_runs(token: Token, element: Element, style: Style) -> Iterator[Run]:
    if not element.is_translated and (kept := token.markup.strip(SPACE)):
        before, _, after = token.markup.partition(kept)
        yield from _text_runs(Token("text", before), element, style)
        yield Run("", style, Role.WORD, [Token("text", kept)])
        yield from _text_runs(Token("text", after), element, style)
    elif element.keeps_spacing:
        for piece in _LAYOUT.split(token.text):
            is_layout = _LAYOUT.match(piece)
            yield (
                Run("", style, Role.BREAK, [Token("text", piece)])
                if is_layout
                else Run(piece, style)
            )
    else:
        yield Run(_SPACES.sub(" ", token.text), style)


def as_written(tokens: Sequence[Token], changes: Changes) -> str:
    return "".join(with_attributes(token, changes.get(token, {})) for token in tokens)


def as_translated(paragraph: Sequence[Item], runs: Sequence[Run], changes: Changes) -> str:
    """Every id and name is written once, even if its element was split or found no words."""
    parts, written = [], set[Token]()
    for closed, opened, run in nested(runs):
        parts += [wrapper.source[1].markup for wrapper in closed]
        for tag in (wrapper.source[0] for wrapper in opened):
            removed = dict.fromkeys(_identifiers(tag)) if tag in written else {}
            parts.append(with_attributes(tag, {**changes.get(tag, {}), **removed}))
            written.add(tag)
        if run and run.role is Role.TEXT:
            parts.append(escape(run.text, False).replace("\xa0", "&#160;"))
        elif run:
            parts.append(as_written(run.source, changes))
            written.update(run.source)
    tokens = [token for item in paragraph for token in item.tokens]
    lost = "".join(
        f"{as_written([tag], changes)}</{tag.name}>"
        for tag in tokens
        if tag.kind == "start" and tag not in written and _identifiers(tag)
    )
    if paragraph[0].element.keeps_spacing:
        return lost + "".join(parts)
    old = "".join(token.markup for token in tokens)
    lead, trail = old[: -len(old.lstrip(SPACE))], old[len(old.rstrip(SPACE)) :]
    return lead + lost + "".join(parts).strip(" ") + trail
