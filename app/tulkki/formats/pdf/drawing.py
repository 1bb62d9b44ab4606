"""The operators that draw fitted text on a page."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from pikepdf import Dictionary, Name

from tulkki.formats.fonts import FontFile
from tulkki.formats.pdf.embedding import EmbeddedFont
from tulkki.formats.pdf.fitting import Placed, SetLine
from tulkki.formats.pdf.geometry import Box, Frame, Matrix, apply, transformed
from tulkki.formats.pdf.objects import written
from tulkki.formats.pdf.operators import Colour
from tulkki.formats.pdf.passage import Passage, Verbatim
from tulkki.formats.pdf.shaping import Shaped, in_visual_order, pieces_of

_FILLS = {1: "g", 3: "rg", 4: "k"}


class PageDrawing:
    """Adds the fonts and states that it uses to `resources`, which are the page's own."""

    def __init__(
        self,
        resources: Any,
        embedded: Callable[[FontFile], EmbeddedFont],
        erased: Mapping[int, tuple[Any, bytes]],
    ) -> None:
        self.links: dict[int, list[Box]] = defaultdict(list)
        """Where the words of each annotation now stand, in the page's space."""
        self._fonts, self._states = resources.Font, resources.ExtGState
        self._embedded, self._erased = embedded, erased
        self._blending = 1.0, False
        self._shapes: list[str] = []
        self._text: list[str] = []
        self._names: dict[int, str] = {}
        self._shown: dict[Shaped, str] = {}
        self._current: dict[str, str] = {}

    def content(self) -> bytes:
        return "\n".join(["q", *self._shapes, "BT", *self._text, "ET Q"]).encode()

    def cover(self, passage: Passage) -> None:
        """Letters that are part of a picture can only be painted over."""
        for (first, *rest), colour in passage.covers:
            path = " ".join([f"{written(*first)} m", *(f"{written(*each)} l" for each in rest)])
            self._shapes.append(f"{_fill_with(colour)} {path} f")

    def draw(self, placed: Placed) -> None:
        passage = placed.passage
        if passage.marker and placed.marker:
            left = _upright(placed.marker, passage.frame).left
            if passage.is_pictured:  # it has no glyphs to draw again
                pieces = list(pieces_of(passage.marker.text, passage.style, None, 0, ""))
                self._draw_line(SetLine(pieces, placed.marker, placed.lines[0].baseline, 0), placed)
            else:
                self._draw_verbatim(passage.marker, placed, left, placed.lines[0].baseline)
        for line in placed.lines:
            self._draw_line(line, placed)

    def _draw_line(self, line: SetLine, placed: Placed) -> None:
        (scale, squeeze, _), frame = placed.setting, placed.passage.frame
        to_page, box = Frame(frame.angle).to_page, _upright(line.box, frame)
        left, y = box.left, line.baseline
        linked: dict[int, Box] = {}
        last = None  # the font and style that the pen can simply go on in
        for piece in in_visual_order(line.pieces):
            size, style = piece.style.size * scale, piece.style
            right = left + piece.width * scale * squeeze
            right += line.word_spacing if piece.text.isspace() else 0
            if isinstance(piece.content, Verbatim):
                self._draw_verbatim(piece.content, placed, left, y)
                last = None
            else:
                font = self._embedded(piece.content.font)
                if piece.content not in self._shown:
                    self._shown[piece.content] = font.operators(piece.content)
                if last == (font, style):
                    self._text.append(self._shown[piece.content])
                else:
                    cos, sin, wide = to_page[0], to_page[1], size * squeeze
                    at = apply(to_page, left, y - style.rise * scale)
                    matrix = (wide * cos, wide * sin, -size * sin, size * cos, *at)
                    self._blend(style.opacity, placed.passage)
                    self._show(font.object, style.colour, matrix, self._shown[piece.content])
                last = None if line.word_spacing and piece.text.isspace() else (font, style)
            if style.highlight:  # a little wider, or seams would show between the words
                behind = Box(left - 0.3, y - 0.88 * size, right + 0.3, y + 0.24 * size)
                self._fill(to_page, behind, style.highlight)
            if style.is_struck:
                self._fill(to_page, Box(left, y - 0.3 * size, right, y - 0.24 * size), style.colour)
            if style.is_underlined:
                self._fill(to_page, Box(left, y + 0.1 * size, right, y + 0.16 * size), style.colour)
            if piece.link is not None:
                start = linked[piece.link].left if piece.link in linked else left
                linked[piece.link] = box._replace(left=start, right=right)
            left = right
        for link, place in linked.items():
            self.links[link].append(transformed(to_page, place.grown(0.5)))

    def _draw_verbatim(self, verbatim: Verbatim, placed: Placed, left: float, y: float) -> None:
        (scale, squeeze, _), to_page = placed.setting, Frame(placed.passage.frame.angle).to_page
        for glyph in verbatim.glyphs:
            if glyph.number in self._erased:
                font, code = self._erased[glyph.number]
                a, b, c, d = (scale * each for each in glyph.look.matrix[:4])
                at = apply(to_page, left + glyph.left * scale * squeeze, y + glyph.baseline * scale)
                matrix = (a * squeeze, b * squeeze, c, d, *at)
                self._blend(glyph.look.opacity, placed.passage)
                self._show(font, glyph.look.colour, matrix, f"<{code.hex()}> Tj")
        for bar in verbatim.bars:
            box = transformed((scale * squeeze, 0, 0, scale, left, y), bar)
            box = box._replace(bottom=max(box.bottom, box.top + 0.4))
            self._fill(to_page, box, verbatim.glyphs[0].look.colour)

    def _blend(self, opacity: float, passage: Passage) -> None:
        """New text is drawn last, so a solid watermark must let what it lay under show through."""
        if (blending := (opacity, passage.is_watermark and opacity == 1)) != self._blending:
            self._blending, name = blending, f"/Tulkki{len(self._states)}"
            mode = Name.Multiply if blending[1] else Name.Normal
            self._states[name] = Dictionary(ca=opacity, BM=mode)
            self._text.append(f"{name} gs")

    def _show(self, font: Any, colour: Colour, matrix: Matrix, operators: str) -> None:
        if font is None:
            return
        if id(font) not in self._names:
            name = f"/Tulkki{len(self._fonts)}"
            self._fonts[name], self._names[id(font)] = font, name
        for key, value in (
            ("font", f"{self._names[id(font)]} 1 Tf"),
            ("colour", _fill_with(colour)),
        ):
            if self._current.get(key) != value:
                self._current[key] = value
                self._text.append(value)
        self._text.append(f"{written(*matrix)} Tm {operators}")

    def _fill(self, to_page: Matrix, box: Box, colour: Colour) -> None:
        rectangle = written(box.left, box.top, box.width, box.height)
        self._shapes.append(f"q {written(*to_page)} cm {_fill_with(colour)} {rectangle} re f Q")


def _upright(box: Box, frame: Frame) -> Box:
    return box._replace(left=-box.right, right=-box.left) if frame.is_mirrored else box


def _fill_with(colour: Colour) -> str:
    return f"{written(*colour)} {_FILLS[len(colour)]}"
