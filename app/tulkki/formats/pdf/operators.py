"""Walking through a page's operators. Reading and erasing share it, so they count glyphs alike."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import pikepdf

from tulkki.formats.pdf.geometry import IDENTITY, Box, Matrix
from tulkki.formats.pdf.objects import MALFORMED, get, items_of
from tulkki.formats.pdf.source_fonts import GlyphCode, SourceFont, SourceFonts
from tulkki.messages import tr
from tulkki_engine import CancelToken, InputError, TulkkiError

MAX_OPERATORS = 5_000_000
MAX_GLYPHS = 200_000
_DEEPEST_FORM = 16
PAINTING = frozenset(["S", "s", "f", "F", "f*", "B", "B*", "b", "b*"])
SHOWING = frozenset(["Tj", "TJ", "'", '"'])
Colour = tuple[float, ...]
"""Grey, RGB or CMYK, by its length."""


@dataclass(slots=True)
class GraphicsState:
    """What `q` saves."""

    clip: Box
    matrix: Matrix = IDENTITY
    colour: Colour = (0,)
    colour_space: Any = None
    font: SourceFont | None = None
    size: float = 1
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 1
    leading: float = 0
    rise: float = 0
    mode: int = 0
    opacity: float = 1

    def advance(self, code: GlyphCode) -> float:
        spacing = self.letter_spacing + (self.word_spacing if code.data == b" " else 0)
        return code.width * self.size + spacing


class OperatorWalk:
    """Keeps the state that decides how far a glyph advances. Subclasses handle the rest."""

    def __init__(self, fonts: SourceFonts, clip: Box, cancel: CancelToken) -> None:
        self.state = GraphicsState(clip)
        self.saved: list[GraphicsState] = []
        self.resources: Any = None
        self.glyph_count = self.path_count = 0
        self._fonts, self._cancel = fonts, cancel
        self._forms: list[tuple[int, int]] = []
        self._operator_count = 0

    def handle(self, operator: str, instruction: Any) -> None:
        raise NotImplementedError

    def walk(self, content: Any, resources: Any) -> None:
        self._cancel.check()
        self.resources = resources
        instructions = pikepdf.parse_content_stream(content)
        self._operator_count += len(instructions) + 1
        if self._operator_count > MAX_OPERATORS:
            raise InputError(
                tr("a page has more than the limit of {limit:,} operators", limit=MAX_OPERATORS)
            )
        for instruction in instructions:
            operator = instruction.operator.unparse().decode("latin-1")
            try:
                self._follow(operator, instruction)
                self.handle(operator, instruction)
            except TulkkiError:
                raise
            except MALFORMED:  # a viewer goes on too
                pass

    def form_named(self, name: Any) -> Any:
        """None for a picture, or for a form that would draw itself."""
        form = get(self.resources, "/XObject", str(name))
        if not isinstance(form, pikepdf.Stream) or get(form, "/Subtype") != "/Form":
            return None
        return None if form.objgen in self._forms or len(self._forms) > _DEEPEST_FORM else form

    def inside(self, form: Any, action: Callable[[Any], object]) -> None:
        """Calls `action` with the form's resources. Whatever it does to the state is undone."""
        outer = self.state, self.saved, self.resources
        self.state, self.saved = copy(self.state), []
        self._forms.append(form.objgen)
        try:
            action(form.get("/Resources", self.resources))
        finally:
            self._forms.pop()
            self.state, self.saved, self.resources = outer

    def shown(self, instruction: Any) -> Iterator[tuple[int, list[GlyphCode]] | float]:
        """Each string's glyphs with the number of the first, and the moves between strings."""
        last = instruction.operands[-1]
        for item in items_of(last) or [last]:
            if not isinstance(item, pikepdf.String):
                yield float(item)
            elif self.state.font:
                codes = self.state.font.codes(bytes(item))
                self.glyph_count += len(codes)
                if self.glyph_count > MAX_GLYPHS:
                    raise InputError(
                        tr("a page has more than the limit of {limit:,} letters", limit=MAX_GLYPHS)
                    )
                yield self.glyph_count - len(codes), codes

    def _follow(self, operator: str, instruction: Any) -> None:
        state = self.state
        if operator == "q":
            self.saved.append(copy(state))
        elif operator == "Q" and self.saved:
            self.state = self.saved.pop()
        elif operator == "Tf":
            name, size = instruction.operands
            state.font, state.size = self._fonts.named(self.resources, name), float(size)
        elif operator == "Tc":
            state.letter_spacing = float(instruction.operands[0])
        elif operator == "Tw":
            state.word_spacing = float(instruction.operands[0])
        elif operator == '"':
            state.word_spacing, state.letter_spacing = map(float, list(instruction.operands)[:2])
        elif operator in PAINTING:
            self.path_count += 1
