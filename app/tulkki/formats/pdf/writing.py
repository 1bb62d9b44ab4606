"""Changing a PDF's pages into their translations."""

import io
import zlib
from collections.abc import Sequence
from itertools import compress

import pikepdf
from pikepdf import Name

from tulkki.formats.fonts import FontFile
from tulkki.formats.pdf.drawing import PageDrawing
from tulkki.formats.pdf.embedding import EmbeddedFont
from tulkki.formats.pdf.erasing import Eraser
from tulkki.formats.pdf.fitting import Placed
from tulkki.formats.pdf.geometry import Box, transformed, union
from tulkki.formats.pdf.links import move_link
from tulkki.formats.pdf.objects import annotations_of, get, rotation_of, visible_box, written
from tulkki.formats.pdf.passage import PageLayout
from tulkki.formats.pdf.source_fonts import SourceFonts
from tulkki_engine import CancelToken

_NOTE_SIZE = 14
_LEFTWARDS = {0: (-1, 0), 90: (0, -1), 180: (1, 0), 270: (0, 1)}
"""In a page's space, by its rotation."""


class PdfWriter:
    """Works on one opening of the file."""

    def __init__(self, pdf: pikepdf.Pdf, cancel: CancelToken) -> None:
        self._pdf, self._cancel = pdf, cancel
        self._source_fonts = SourceFonts()
        self._embedded: dict[FontFile, EmbeddedFont] = {}

    def replace_text(
        self, page: pikepdf.Page, layout: PageLayout, placed: Sequence[Placed]
    ) -> None:
        passages = [each.passage for each in placed]
        eraser = Eraser(self._pdf, page, self._source_fonts, self._cancel)
        content = eraser.erase(
            {number for each in passages for number in each.glyphs} | _dots_under(placed, layout),
            {number for each in passages for number in each.paths},
        )
        drawing = PageDrawing(page.obj.Resources, self._font, eraser.erased)
        for passage in passages:
            drawing.cover(passage)
        for each in placed:
            drawing.draw(each)
        page.obj.Contents = self._stream(content + drawing.content())
        annotations = annotations_of(page)
        for first, places in drawing.links.items():
            move_link([annotations[number] for number in layout.links[first]], places)
        if notes := [self._note(each, layout.box) for each in placed if each.overflow]:
            page.obj.Annots = [*annotations, *notes]
        for stale in ("/Thumb", "/PieceInfo"):  # these hold the source too
            if stale in page.obj:
                del page.obj[stale]

    def as_form(self, page: pikepdf.Page) -> pikepdf.Object:
        """The page as it is now."""
        content = pikepdf.unparse_content_stream(pikepdf.parse_content_stream(page))
        form = self._stream(content)
        form.Type, form.Subtype, form.BBox = Name.XObject, Name.Form, list(visible_box(page))
        form.Resources = get(page.obj, "/Resources") or pikepdf.Dictionary()
        return form

    def put_beside(self, page: pikepdf.Page, original: pikepdf.Object) -> None:
        """The page grows to the left, so that its links and fields need not move."""
        box, (x, y) = visible_box(page), _LEFTWARDS[rotation_of(page)]
        shift = (1, 0, 0, 1, x * box.width, y * box.height)
        forms = {"/Original": original, "/Translation": self.as_form(page)}
        page.obj.Resources = pikepdf.Dictionary(XObject=forms)
        page.obj.Contents = self._stream(
            f"q {written(*shift)} cm /Original Do Q /Translation Do".encode()
        )
        page.obj.MediaBox = page.obj.CropBox = list(union([box, transformed(shift, box)]))
        for key in ("/TrimBox", "/BleedBox", "/ArtBox"):
            if key in page.obj:
                del page.obj[key]

    def finish(self) -> bytes:
        """A file that was locked stays locked."""
        for font in self._embedded.values():
            font.finish()
        out, is_locked = io.BytesIO(), self._pdf.is_encrypted
        self._pdf.save(
            out, encryption=is_locked, deterministic_id=not is_locked, fix_metadata_version=False
        )
        return out.getvalue()

    def _font(self, file: FontFile) -> EmbeddedFont:
        if file not in self._embedded:
            self._embedded[file] = EmbeddedFont(self._pdf, file)
        return self._embedded[file]

    def _stream(self, data: bytes) -> pikepdf.Stream:
        return self._pdf.make_stream(zlib.compress(data), Filter=Name.FlateDecode)

    def _note(self, placed: Placed, sheet: Box) -> pikepdf.Object:
        box = transformed(placed.passage.frame.to_page, placed.passage.box)
        left, top = (
            min(box.right, sheet.right - _NOTE_SIZE),
            min(box.top, sheet.bottom - _NOTE_SIZE),
        )
        note = pikepdf.Dictionary(
            Type=Name.Annot,
            Subtype=Name.Text,
            Rect=[left, top, left + _NOTE_SIZE, top + _NOTE_SIZE],
            Contents=placed.overflow,
            T="Tulkki",
            C=[1, 0.8, 0],
        )
        return self._pdf.make_indirect(note)


def _dots_under(placed: Sequence[Placed], layout: PageLayout) -> set[int]:
    numbers: set[int] = set()
    for each in placed if len(layout.dots) else ():
        for row in each.rows:
            spaced = row._replace(left=row.left - 1, right=row.right + 1)
            under = transformed(each.passage.frame.to_page, spaced).touches(layout.dots)
            numbers.update(compress(layout.dot_glyphs, under))
    return numbers
