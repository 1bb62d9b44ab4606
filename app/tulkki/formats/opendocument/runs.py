"""Paragraphs, which are the same in texts, slides, cells and charts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from lxml import etree

from tulkki.formats.inline import Block
from tulkki.formats.opendocument.names import TEXT, count
from tulkki.formats.opendocument.styles import Styles
from tulkki.formats.package import Element, writable
from tulkki.formats.packaged.code import CODE
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import RUBY_REMOVED, PackagePlan
from tulkki.formats.runs import Kind, Role, Run, Style, Wrapper, nested

_EXTENSION = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}"
CONTAINERS: dict[object, Kind] = {
    TEXT + "span": "format",
    TEXT + "meta": "format",
    TEXT + "a": "link",
    TEXT + "meta-field": "link",
}
"""Within a paragraph, the text of these is part of the sentence."""
CONTROL = _EXTENSION + "content-control"
_BREAKS = {TEXT + "tab", TEXT + "line-break"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 1000


class ParagraphText:
    """Reads a paragraph as runs, and rebuilds it from their translation."""

    def __init__(self, plan: PackagePlan, styles: Styles) -> None:
        self._plan, self._code_styles, self._look = plan, styles.for_code(), cache(styles.look)

    def add(self, paragraph: Element) -> None:
        if len(paragraph) or self._is_code(paragraph):
            self.add_runs(paragraph, self.read(paragraph))
        else:  # as most cells are
            self._plan.label(
                _collapsed(paragraph.text).lstrip(" "), partial(_write_plain, paragraph)
            )

    def add_runs(self, paragraph: Element, runs: Sequence[Run]) -> Block | None:
        if block := self._plan.passages.block(runs):
            self._plan.edits.append(partial(_write, paragraph, block))
        return block

    def read(self, paragraph: Element) -> list[Run]:
        """A space after a space counts only if it is an element, even across spans."""
        if self._is_code(paragraph):
            self._plan.skip(CODE)
            return []
        runs, after_space = [], True
        for run in self._runs(paragraph, ()):
            if run.role is Role.TEXT and run.source is None:
                run = replace(run, text=run.text.lstrip(" ") if after_space else run.text)
                after_space = run.text.endswith(" ") or not run.text
            elif run.role is not Role.MARK or len(run.source):
                after_space = False
            runs.append(run)
        return runs

    def _runs(self, element: Element, style: Style) -> Iterator[Run]:
        if element.text:
            yield Run(_collapsed(element.text), style)
        for child in element:
            if child.tag == TEXT + "span" and self._is_code(child):
                self._plan.skip(CODE)
                yield Run("", style, Role.WORD, child)
            elif child.tag in CONTAINERS:
                key = tuple(child.items()) if child.tag == TEXT + "span" else child
                look = self._look(child.get(TEXT + "style-name"))
                own = Wrapper(key, child, CONTAINERS[child.tag], look)
                yield from self._runs(child, (*style, own))
            elif child.tag == TEXT + "ruby":
                self._plan.note(RUBY_REMOVED)
                for base in child.iterchildren(TEXT + "ruby-base"):
                    yield from self._runs(base, style)
            elif child.tag == TEXT + "s":
                yield Run(_spaces(child), style, source=child)
            elif child.tag in _BREAKS:
                yield Run("", style, Role.BREAK, child)
            else:  # a field has text of its own; a note or a frame has paragraphs
                yield Run("", style, Role.WORD if _is_field(child) else Role.MARK, child)
            if child.tail:
                yield Run(_collapsed(child.tail), style)

    def _is_code(self, element: Element) -> bool:
        return element.get(TEXT + "style-name") in self._code_styles


def plain_text(paragraph: Element) -> str:
    """As a formula sees it."""
    if not len(paragraph):
        return _collapsed(paragraph.text).lstrip(" ")
    pieces = [_collapsed(paragraph.text)]
    for child in paragraph:
        if child.tag == TEXT + "s":
            pieces.append(_spaces(child))
        elif child.tag in _BREAKS:
            pieces.append("\t" if child.tag == TEXT + "tab" else "\n")
        elif isinstance(child.tag, str):
            pieces.append(plain_text(child) if len(child) else _collapsed(child.text))
        pieces.append(_collapsed(child.tail))
    return "".join(pieces)


def _is_field(element: Element) -> bool:
    own = [element.text, *(each.tail for each in element)]
    return element.tag == CONTROL or (
        isinstance(element.tag, str) and any(t and t.strip() for t in own)
    )


def _collapsed(text: str | None) -> str:
    if text and text.isprintable() and "  " not in text:
        return text
    return _WHITE_SPACE.sub(" ", text or "")


def _spaces(element: Element) -> str:
    return " " * min(count(element.get(TEXT + "c")), _MOST_SPACES)


def _write_plain(paragraph: Element, draft: PackageDraft, text: str) -> None:
    copy = draft.copy_of_leaf(paragraph)
    if text[0] == " " or "  " in text:
        copy.text = None
        _append_text(copy, text, after_space=True)
    else:
        copy.text = text


def _write(paragraph: Element, block: Block, draft: PackageDraft) -> None:
    runs = block.translated(draft.translations, draft.links)
    if not runs:
        return
    copy = draft.copy(paragraph)
    copy.text, copy[:] = None, []
    parents, after_space = [copy], True
    for closed, opened, run in nested(runs):
        del parents[len(parents) - len(closed) :]
        for source in (draft.copy(wrapper.source) for wrapper in opened):
            parents.append(etree.SubElement(parents[-1], source.tag, dict(source.attrib)))
        if run and run.role is Role.TEXT:
            _append_text(parents[-1], writable(run.text), after_space)
            after_space = run.text.endswith(" ")
        elif run and run.source is not None:
            moved = draft.copy(run.source)
            moved.tail = None
            after_space = after_space and run.role is Role.MARK
            parents[-1].append(moved)


def _append_text(parent: Element, text: str, after_space: bool) -> None:
    """A space after a space counts only as an element."""
    pattern = r"((?:^|(?<= )) +)" if after_space else r"((?<= ) +)"
    for number, piece in enumerate(re.split(pattern, text)):
        if number % 2:
            etree.SubElement(parent, TEXT + "s", {TEXT + "c": str(len(piece))})
        elif len(parent):
            parent[-1].tail = (parent[-1].tail or "") + piece
        else:
            parent.text = (parent.text or "") + piece
