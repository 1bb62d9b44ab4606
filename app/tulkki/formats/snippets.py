"""A text that a program hands over as a string, and wants back as one: plain or HTML."""

from collections.abc import Callable, Sequence
from typing import Protocol

from tulkki.formats.encoding import Decoded
from tulkki.formats.inline import Blocks
from tulkki.formats.splicing import is_unchanged
from tulkki.formats.web.html import Page
from tulkki.text.document import Links, ReadOptions, Segment
from tulkki.text.plain import PlainText


class Snippet(Protocol):
    """Like a document, but it has no encoding, and may have nothing to translate."""

    @property
    def segments(self) -> Sequence[Segment]: ...

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str: ...


SnippetReader = Callable[[str, ReadOptions], Snippet]


class PlainSnippet:
    """Text without markup."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        self._text = PlainText(text, options)
        self.segments = self._text.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        return self._text.render(translations)


class HtmlSnippet:
    """Any part of a page. No tag is added to it."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        self._text, blocks = text, Blocks(options)
        self._page = Page(Decoded(text, "utf-8", text.encode(), None), blocks)
        self._page.is_whole = False
        self.segments = blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        if is_unchanged(self.segments, translations):
            return self._text
        return self._page.written(translations, links).decode()
