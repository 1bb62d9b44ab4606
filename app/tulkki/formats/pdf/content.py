"""What a page draws, and where: glyphs, rules and pictures."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pikepdf

from tulkki.formats.pdf.geometry import (
    IDENTITY,
    Box,
    Frame,
    Matrix,
    apply,
    around,
    multiply,
    transformed,
)
from tulkki.formats.pdf.objects import box_of, get, items_of, visible_box
from tulkki.formats.pdf.operators import PAINTING, SHOWING, Colour, OperatorWalk
from tulkki.formats.pdf.source_fonts import SourceFonts, Typeface
from tulkki_engine import CancelToken

THIN = 2.0
_WHITE = ((1,), (1, 1, 1), (0, 0, 0, 0))
_INVISIBLE_MODES, _OUTLINED_MODE = (3, 7), 2
_RECENT_AREAS = 40
_SETTINGS = {"TL": "leading", "Ts": "rise", "Tr": "mode"}


class Look(NamedTuple):
    """What the glyphs of one string share."""

    face: Typeface
    size: float
    colour: Colour
    angle: float
    matrix: Matrix = IDENTITY
    """Draws the glyph again, at a font size of 1."""
    is_hidden: bool = False
    """Like the text that is laid over a scan."""
    opacity: float = 1


class Glyph(NamedTuple):
    """Its place is in the frame of its angle."""

    text: str
    left: float
    right: float
    baseline: float
    look: Look
    number: int

    @property
    def middle(self) -> tuple[float, float]:
        """In the page's space."""
        x, y = (self.left + self.right) / 2, self.baseline - 0.3 * self.look.size
        return apply(Frame(self.look.angle).to_page, x, y)


@dataclass
class PageContent:
    """Its boxes are in the page's space."""

    box: Box
    glyphs: list[Glyph] = field(default_factory=list)
    edges: list[Box] = field(default_factory=list)
    """Of drawings, coloured areas and pictures."""
    strokes: dict[int, Box] = field(default_factory=dict)
    """The paths that are one thin line, by number. They may be underlines."""
    pictures: list[Box] = field(default_factory=list)
    shades: dict[int, tuple[Box, Colour]] = field(default_factory=dict)
    """The paths that are one coloured area, by number. They may be highlights."""


def content_of(page: pikepdf.Page, fonts: SourceFonts, cancel: CancelToken) -> PageContent:
    reader = _ContentReader(fonts, visible_box(page), cancel)
    reader.walk(page, get(page.obj, "/Resources"))
    return reader.content


class _ContentReader(OperatorWalk):
    def __init__(self, fonts: SourceFonts, clip: Box, cancel: CancelToken) -> None:
        super().__init__(fonts, clip, cancel)
        self.content = PageContent(clip)
        self._line = self._text = IDENTITY
        self._path: list[list[tuple[float, float]]] = []
        self._clips = False
        self._areas: list[tuple[Box, Colour | None]] = []
        self._marked: list[tuple[int, Any]] = []

    def handle(self, operator: str, instruction: Any) -> None:
        state, operands = self.state, instruction.operands
        if operator in SHOWING:
            if operator in "'\"":
                self._move(0, -state.leading)
            self._show(instruction)
        elif operator in ("Td", "TD"):
            self._move(float(operands[0]), float(operands[1]))
            if operator == "TD":
                state.leading = -float(operands[1])
        elif operator == "T*":
            self._move(0, -state.leading)
        elif operator in ("BT", "Tm"):
            self._line = self._text = multiply(tuple(map(float, operands)) or IDENTITY, IDENTITY)
        elif operator == "cm":
            state.matrix = multiply(tuple(map(float, operands)), state.matrix)
        elif operator in ("m", "l", "c", "v", "y", "re"):
            self._extend_path(operator, [*map(float, operands)])
        elif operator in PAINTING or operator == "n":
            self._end_path(operator)
        elif operator in ("W", "W*"):
            self._clips = True
        elif operator in ("g", "rg", "k"):
            state.colour, state.colour_space = _colour(None, operands), None
        elif operator == "cs":
            state.colour = (0,)
            state.colour_space = get(self.resources, "/ColorSpace", str(operands[0]))
        elif operator in ("sc", "scn"):
            state.colour = _colour(state.colour_space, operands)
        elif operator in _SETTINGS:
            setattr(state, _SETTINGS[operator], float(operands[0]))
        elif operator == "gs":
            opacity = get(self.resources, "/ExtGState", str(operands[0]), "/ca")
            state.opacity = state.opacity if opacity is None else min(1, max(0, float(opacity)))
        elif operator == "Tz":
            state.stretch = float(operands[0]) / 100
        elif operator in ("BMC", "BDC"):
            self._marked.append((len(self.content.glyphs), get(operands[-1], "/ActualText")))
        elif operator == "EMC":
            self._replace_text(*self._marked.pop())
        elif operator == "Do" and (form := self.form_named(operands[0])) is not None:
            self.inside(form, lambda resources: self._read_form(form, resources))
        elif operator in ("Do", "INLINE IMAGE"):
            picture = transformed(state.matrix, Box(0, 0, 1, 1)).within(state.clip)
            self.content.pictures.append(picture)
            self._add_area(picture, None)

    def _read_form(self, form: Any, resources: Any) -> None:
        state = self.state
        state.matrix = multiply(tuple(map(float, form.get("/Matrix", IDENTITY))), state.matrix)
        if box := box_of(form.get("/BBox")):
            state.clip = state.clip.within(transformed(state.matrix, box))
        self.walk(form, resources)

    def _move(self, x: float, y: float) -> None:
        self._line = self._text = (*self._line[:4], *apply(self._line, x, y))

    def _show(self, instruction: Any) -> None:
        state = self.state
        if not (font := state.font):
            return
        placed = multiply(self._text, state.matrix)
        matrix = multiply((state.size * state.stretch, 0, 0, state.size, 0, state.rise), placed)
        a, b, c, d, x, y = matrix
        # A step is how far the pen goes, in text space, for one unit of advance.
        step = (0, -1) if font.is_vertical else (state.stretch, 0)
        dx, dy = apply((*placed[:4], 0, 0), *step)
        direction = math.atan2(-d, -c) if font.is_vertical else math.atan2(b, a)
        size = abs(a * d - b * c) / (math.hypot(a, b) or 1) * font.em
        face = font.face._replace(is_bold=True) if state.mode == _OUTLINED_MODE else font.face
        angle, is_hidden = round(math.degrees(direction)) % 360, state.mode in _INVISIBLE_MODES
        look = Look(face, round(size, 1), state.colour, angle, matrix[:4], is_hidden, state.opacity)
        from_page = Frame(angle).from_page
        (start, baseline), (scale, _) = apply(from_page, x, y), apply(from_page, dx, dy)
        if font.is_vertical:
            baseline += 0.3 * size
        clip, glyphs, pen = transformed(from_page, state.clip).grown(1), self.content.glyphs, 0.0
        is_seen = 1 <= size < 2000 and clip.top <= baseline - 0.3 * size <= clip.bottom
        sign = -1 if font.is_vertical else 1
        for item in self.shown(instruction):
            if isinstance(item, float):
                pen -= sign * item * state.size / 1000
                continue
            # Spacing within a long string spreads a word. Within a short one it may part two.
            spread = min(state.letter_spacing, state.size / 2) if len(item[1]) > 3 else 0
            for number, code in enumerate(item[1], item[0]):
                left = start + pen * scale
                if is_seen and clip.left <= left <= clip.right:
                    right = left + (sign * code.width * state.size + spread) * scale
                    glyphs.append(Glyph(code.text, left, right, baseline, look, number))
                pen += sign * state.advance(code)
        self._text = (*self._text[:4], *apply(self._text, pen * step[0], pen * step[1]))

    def _replace_text(self, start: int, actual: Any) -> None:
        glyphs = self.content.glyphs
        if isinstance(actual, pikepdf.String) and (marked := glyphs[start:]):
            text = "".join(each for each in str(actual) if each.isprintable() or each == "\xad")
            if all(abs(each.baseline - marked[0].baseline) < each.look.size for each in marked):
                left, right = min(g.left for g in marked), max(g.right for g in marked)
                marked = [each._replace(text="", left=left, right=right) for each in marked]
                glyphs[start:] = [marked[0]._replace(text=text), *marked[1:]]

    def _extend_path(self, operator: str, numbers: list[float]) -> None:
        points = [(numbers[-2], numbers[-1])]
        if operator == "re":
            x, y, width, height = numbers
            points = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
        if operator in ("m", "re"):
            self._path.append([])
        self._path[-1] += [apply(self.state.matrix, x, y) for x, y in points]

    def _end_path(self, operator: str) -> None:
        path, self._path = [each for each in self._path if len(each) > 1], []
        state, is_filled = self.state, operator in ("f", "F", "f*")
        for points in path if operator != "n" else ():
            box = around(points).within(state.clip.grown(1))
            if min(box.width, box.height) < 0:
                continue
            if min(box.width, box.height) > THIN and is_filled:
                if self._add_area(box, state.colour) and len(path) == 1:
                    self.content.shades[self.path_count] = box, state.colour
            elif min(box.width, box.height) > THIN:
                closed = [*points, points[0]] if operator != "S" else points
                self.content.edges += map(around, pairwise(closed))
            elif len(path) == 1:
                self.content.strokes[self.path_count] = box
            else:
                self.content.edges.append(box)
        if self._clips and path:
            state.clip = state.clip.within(around(point for each in path for point in each))
        self._clips = False

    def _add_area(self, box: Box, colour: Colour | None) -> bool:
        """Whether its edges can be seen, and so count: Word shades each line of a shaded cell."""
        areas, inner = self._areas, box.grown(-0.5)
        under = next(
            (
                own
                for area, own in reversed(areas[-_RECENT_AREAS:])
                if area.holds(*inner[:2]) and area.holds(*inner[2:])
            ),
            colour if colour in _WHITE else (),
        )
        if (colour and under == colour) or min(box.width, box.height) < 0:
            return False
        edges = self.content.edges
        if colour and areas and areas[-1][1] == colour and edges[-4:] == areas[-1][0].edges():
            last = areas[-1][0]
            if (
                abs(last.top - box.bottom) + abs(last.left - box.left) + abs(last.right - box.right)
                < 0.5
            ):
                box = areas.pop()[0]._replace(top=box.top)
                del edges[-4:]
        areas.append((box, colour))
        edges += box.edges()
        return True


def _colour(space: Any, operands: Any) -> Colour:
    """A spot colour is taken at its nearest plain one, and a pattern as black."""
    values = tuple(float(each) for each in operands if not isinstance(each, pikepdf.Name))
    parts = items_of(space)
    if parts and parts[0] in ("/Separation", "/DeviceN"):
        ends = [items_of(get(parts[3], key)) for key in ("/C0", "/C1")]
        if not all(ends) or items_of(parts[2])[:1] == ["/Lab"]:
            return (1 - max(values),)
        mixed = zip(map(float, ends[0]), map(float, ends[1]), strict=True)
        values = tuple(none + values[0] * (full - none) for none, full in mixed)
    elif parts and parts[0] in ("/Indexed", "/Lab"):
        return (0,)
    return values if len(values) in (1, 3, 4) else (0,)
