"""A text that a program hands over as a string, and wants back as one: plain or HTML."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Protocol

from tulkki.formats.encoding import Decoded
from tulkki.formats.inline import Blocks
from tulkki.formats.splicing import is_unchanged
from tulkki.formats.web.html import Page
from tulkki.text.document import Links, ReadOptions, Segment
from tulkki.text.plain import PlainText

_BREAK_IN_A_SENTENCE = re.compile(r"(?<=[^\s.!?…。！？])[ \t]*+\r?\n[ \t]*+(?=\S)")


class Snippet(Protocol):
    """Like a document, but it has no encoding, and may have nothing to translate."""

    @property
    def segments(self) -> Sequence[Segment]: ...

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str: ...


SnippetReader = Callable[[str, ReadOptions], Snippet]


class PlainSnippet:
    """Text without markup. With `unwrap`, the caller says that no line break ends a sentence."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        joined = _BREAK_IN_A_SENTENCE.sub(" ", text) if options.unwrap else text
        self._text = PlainText(joined, replace(options, unwrap=False))
        self.segments = self._text.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        return self._text.render(translations)


class HtmlSnippet:
    """Any part of a page. No tag is added to it. Elements named in `ignored` stay as they are."""

    def __init__(self, text: str, options: ReadOptions, ignored: Collection[str] = ()) -> None:
        self._text, blocks = text, Blocks(options)
        source = Decoded(text.removeprefix("\ufeff"), "utf-8", text.encode(), None)
        self._page = Page(source, blocks, ignored=ignored)
        self._page.is_whole = False
        self.segments = blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        if is_unchanged(self.segments, translations):
            return self._text
        return self._page.written(translations, links).decode()
