"""Reading a file's pages, each from its text layer or else from its picture."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pikepdf
import regex

from tulkki.formats.pdf.content import Glyph, PageContent, content_of
from tulkki.formats.pdf.figures import figures_of, is_mostly_prose
from tulkki.formats.pdf.geometry import Box
from tulkki.formats.pdf.objects import annotations_of
from tulkki.formats.pdf.passage import PageLayout
from tulkki.formats.pdf.reading import layout_of
from tulkki.formats.pdf.source_fonts import SourceFonts
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.text.document import ReadOptions
from tulkki_engine import InputError

if TYPE_CHECKING:
    from tulkki.formats.pdf.scans import PagePicture
    from tulkki.formats.pictures.lines import Line

_STAMP = 120
"""A scan may have this many real letters on it, as a stamp or a page number."""
_OUTLINED = 200
"""A page with no letters and this many shapes may have its text as drawings."""


class PageReader:
    """Keeps account of what it could not read."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self._options, self._fonts = data, options, SourceFonts()
        self.unread: dict[str, list[int]] = defaultdict(list)
        """The numbers of the pages that have each kind of text that is left as it is."""
        self.pictured: list[int] = []
        self.refusal: InputError | None = None
        """Why pictures can't be read, if they can't."""

    def read(self, page: pikepdf.Page, index: int) -> PageLayout:
        content = content_of(page, self._fonts, self._options.cancel)
        shown = [glyph for glyph in content.glyphs if not glyph.look.is_hidden]
        hidden = [glyph for glyph in content.glyphs if glyph.look.is_hidden]
        area = sum(max(0, box.width) * max(0, box.height) for box in content.pictures)
        is_scan = area > 0.5 * content.box.width * content.box.height and len(shown) < _STAMP
        has_layer = has_letters(_text(hidden))
        if has_layer and content.pictures and len(hidden) > len(shown) and not is_scrambled(hidden):
            return self._from_picture(page, index, content, [], reads=False)
        if is_scrambled(shown):
            return self._from_picture(page, index, replace(content, glyphs=[]), content.glyphs)
        content = replace(content, glyphs=shown)
        is_drawn = len(content.edges) + len(content.strokes) > _OUTLINED or bool(content.pictures)
        if is_scan or (is_drawn and not has_letters(_text(shown))):
            return self._from_picture(page, index, content, hidden)
        if has_layer:
            self.unread[tr("invisible text")].append(index + 1)
        if figures := figures_of(content):
            return self._with_figures(page, index, content, figures)
        return layout_of(content, annotations_of(page))

    def _from_picture(
        self,
        page: pikepdf.Page,
        index: int,
        content: PageContent,
        doubted: Sequence[Glyph],
        reads: bool = True,
    ) -> PageLayout:
        """`doubted` is what the picture's text replaces."""
        annotations, picture = annotations_of(page), self._picture(index, content)
        if (found := self._lines_in(picture, index) if reads else []) is None:
            return layout_of(content, annotations)
        lines = [line for line in found if line.text]
        if len(lines) < len(found):
            self.unread[tr("lines in a picture that could not be read")].append(index + 1)
        real = [g for g in content.glyphs if not g.look.is_hidden]
        lines = picture.without(lines, real)
        shown = [glyph for glyph in doubted if not glyph.look.is_hidden]
        if shown and _agree(_text(shown), [line.text for line in lines]):
            return layout_of(replace(content, glyphs=shown), annotations)
        if not lines and reads:
            if shown:
                self.unread[tr("scrambled text")].append(index + 1)
            return layout_of(content, annotations)
        if reads:
            self.pictured.append(index + 1)
        return picture.layout_with(lines, content, annotations, doubted)

    def _with_figures(
        self, page: pikepdf.Page, index: int, content: PageContent, figures: list[Box]
    ) -> PageLayout:
        """A figure that is all prose is read like a scan. The others stay as they are."""
        try:
            picture = self._picture(index, content)
        except InputError:  # PDFium can't draw the page, but its text can still be read
            self._list_figures(index)
            return layout_of(content, annotations_of(page))
        printed = picture.keep_printed(figures)
        found = (self._lines_in(picture, index) if printed else None) or []
        parts = [picture.without(picture.lines_in(box, found), content.glyphs) for box in printed]
        prose = [own for own in parts if is_mostly_prose([line.text for line in own])]
        lines = [line for own in prose for line in own if line.text]
        if len(prose) < len(figures) or len(lines) < sum(map(len, prose)):
            self._list_figures(index)
        if not lines:
            return layout_of(content, annotations_of(page))
        self.pictured.append(index + 1)
        return picture.layout_with(lines, content, annotations_of(page), [])

    def _list_figures(self, index: int) -> None:
        self.unread[tr("any words within pictures")].append(index + 1)

    def _picture(self, index: int, content: PageContent) -> "PagePicture":
        from tulkki.formats.pdf.scans import PagePicture

        return PagePicture(self._data, self._options.password, index, content.box)

    def _lines_in(self, picture: "PagePicture", index: int) -> "list[Line] | None":
        """None if the picture reader, or one for this script, is missing."""
        from tulkki.formats.pictures.recognition import read_lines

        options = self._options
        try:
            return read_lines(picture.image, options.source, options.cancel, options.recognisers)
        except InputError as error:
            self.refusal = error
            self.unread[tr("scanned or scrambled text ({error})", error=error)].append(index + 1)
            return None


def is_scrambled(glyphs: Sequence[Glyph]) -> bool:
    """Whether its codes have no meanings, or meanings that no language would string together."""
    text = regex.sub(r"[\s._]", "", _text([each for each in glyphs if not each.look.face.is_math]))
    if len(text) < 20:
        return False
    if len(regex.findall(r"[\ufffd\p{Co}]", text)) > 0.12 * len(text):
        return True
    latin = regex.sub(r"[^a-z]", "", unicodedata.normalize("NFD", text).lower())
    if len(latin) > max(60, len(text) / 2) and len(regex.findall("[aeiouy]", latin)) < 0.23 * len(
        latin
    ):
        return True
    return len(regex.findall(r"[!\"#$%&'*+;<=>?@\\^`|~\x80-\xbf]", text)) > 0.3 * len(text)


def _text(glyphs: Sequence[Glyph]) -> str:
    return "".join([glyph.text for glyph in glyphs])


def _agree(layer: str, lines: Sequence[str]) -> bool:
    """A page of codes or symbols only looks scrambled."""
    words = regex.findall(r"\w{3,}", " ".join(lines))
    return 2 * sum(word in layer for word in words) > len(words)
