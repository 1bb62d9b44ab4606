"""A paragraph as it is kept from reading to writing."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tulkki.formats.pdf.content import Glyph
from tulkki.formats.pdf.geometry import Box, Boxes, Frame
from tulkki.formats.pdf.operators import Colour
from tulkki.formats.pdf.source_fonts import Typeface
from tulkki.formats.runs import Run

Alignment = Literal["start", "end", "centre", "justified"]


class TextStyle(NamedTuple):
    """The key of a run's outer wrapper. That of an inner one is the number of an annotation."""

    face: Typeface
    size: float
    colour: Colour
    is_underlined: bool = False
    rise: float = 0
    is_struck: bool = False
    highlight: Colour | None = None
    opacity: float = 1


@dataclass(frozen=True)
class Verbatim:
    """A formula, code or a mark. It moves with the text, but is drawn with its own glyphs."""

    text: str
    glyphs: tuple[Glyph, ...]
    """Placed from its left end on the baseline."""
    width: float
    bars: tuple[Box, ...] = ()
    """Those of fractions and roots, placed likewise."""


class Cover(NamedTuple):
    """A patch of paper over a line of a scan, in the page's space."""

    corners: list[tuple[float, float]]
    colour: Colour


@dataclass(eq=False)
class Passage:
    """A paragraph, or the part of one that is in one column. Its places are in its frame."""

    frame: Frame
    rows: list[Box]
    box: Box
    """With the marker."""
    style: TextStyle
    pitch: float
    alignment: Alignment | None
    """None if its lines do not tell."""
    lines: list[list[Run]]
    text: str
    marker: Verbatim | None
    start: float
    """Of its first word, after the marker."""
    is_prose: bool
    glyphs: "array[int]"
    paths: set[int]
    """The numbers of those that underline, strike out or highlight its words."""
    is_pictured: bool
    """What is seen of it is part of a picture."""
    covers: Sequence[Cover] = ()
    is_furniture: bool = False
    """A running head, a page number or a line number."""
    is_watermark: bool = False
    """It lies across other text, and neither keeps clear of the other."""

    @property
    def size(self) -> float:
        return self.style.size


@dataclass
class PageLayout:
    """Its boxes are in the page's space."""

    box: Box
    passages: list[Passage]
    """In reading order."""
    edges: Boxes
    fields: Boxes
    """Form controls and the like, which stay where they are."""
    dots: Boxes
    """Those of leaders, which give way to text."""
    dot_glyphs: "array[int]"
    links: dict[int, list[int]]
    """The numbers of each one's annotations, by the first."""
