"""Whether a translation still fits its box on a slide. Lengths are in points.

The fonts are not at hand, so widths are those of a usual sans serif. To make up for that, a text
may always take the room that its original is reckoned to take.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import regex

from tulkki.formats.inline import Block
from tulkki.formats.packaged.passages import unaligned
from tulkki.formats.runs import Role, Run
from tulkki.languages.scripts import UNSPACED
from tulkki.messages import tr, tr_later

PROMPTS = tr_later("the prompts in layouts, which a show never displays")
_LINE_HEIGHT = 1.2
_SCALES = [each / 100 for each in range(95, 24, -5)]
_SLACK = 1.02
_PIECE = regex.compile(rf"[{UNSPACED}]\s*|[^\s{UNSPACED}-]+-?\s*|.")
_WIDTHS = {"iljI.,:;!|'’ ": 0.25, "ftr()[]/-": 0.34, "mwMW@%": 0.84}


@dataclass(frozen=True)
class BoxedParagraph:
    """A paragraph of a text box, with what decides the room that it takes."""

    runs: Sequence[Run]
    block: Block | None
    size: float
    indent: float = 0
    line_spacing: float = 1
    space_around: float = 0

    def text(self, translations: Sequence[str] | None) -> str:
        """Without `translations`, the original."""
        runs = self.runs
        if self.block and translations is not None:
            runs = unaligned(self.block, translations) or runs
        stand_ins = {Role.BREAK: "\n", Role.WORD: "00"}
        return "".join(stand_ins.get(run.role, run.text) for run in runs)


@dataclass(frozen=True)
class TextBox:
    """The room for text in a shape, without its margins."""

    place: str
    """Such as "slide 3"."""
    name: str
    width: float
    height: float
    wraps: bool
    paragraphs: Sequence[BoxedParagraph]
    scale: float = 1
    """To which its text is shrunk already."""

    def needed_scale(self, translations: Sequence[str]) -> float | None:
        """None if the translation fits as it is."""
        old, new = self.texts(None), self.texts(translations)
        if old == new or self.width <= 0:
            return None
        old_width, old_height = self.extent(old, self.scale)
        room = max(self.width, old_width), max(self.height, old_height)

        def excess(scale: float) -> float:
            width, height = self.extent(new, scale * self.scale)
            return max(width / room[0], height / max(1, room[1]))

        if excess(1) <= _SLACK:
            return None
        scale = next((each for each in _SCALES if excess(each) <= 1), 0)
        return max(_SCALES[-1], scale * self.scale)

    def texts(self, translations: Sequence[str] | None) -> list[str]:
        return [each.text(translations) for each in self.paragraphs]

    def extent(self, texts: Sequence[str], scale: float) -> tuple[float, float]:
        """The width of the widest piece that can't be wrapped, and the height."""
        widest, height = 0.0, 0.0
        for paragraph, text in zip(self.paragraphs, texts, strict=True):
            size = paragraph.size * scale
            room = max(1, (self.width - paragraph.indent) / size) if self.wraps else math.inf
            for line in text.split("\n"):
                pieces = _PIECE.findall(line) if self.wraps else [line]
                longest = max((_width(each.rstrip()) for each in pieces), default=0)
                widest = max(widest, paragraph.indent + longest * size)
                height += _line_count(pieces, room) * size * _LINE_HEIGHT * paragraph.line_spacing
            height += paragraph.space_around * scale
        return widest, height


@dataclass(frozen=True)
class TableBox:
    """A table. Its rows grow with their text, so its room is what is left of the slide."""

    place: str
    name: str
    height: float
    rows: Sequence[tuple[float, Sequence[TextBox]]]
    """Each with its least height. A cell's height is that of its margins, as a negative number."""

    def needed_scale(self, translations: Sequence[str]) -> float | None:
        """None if the translation fits as it is."""
        old, new = (
            [[cell.texts(side) for cell in cells] for _, cells in self.rows]
            for side in (None, translations)
        )
        room = max(self.height, self._height(old, 1))
        if self._height(new, 1) <= _SLACK * room:
            return None
        return next((each for each in _SCALES if self._height(new, each) <= room), _SCALES[-1])

    def _height(self, texts: Sequence[Sequence[Sequence[str]]], scale: float) -> float:
        return sum(
            max(
                [
                    least,
                    *(c.extent(t, scale)[1] - c.height for c, t in zip(cells, own, strict=True)),
                ]
            )
            for (least, cells), own in zip(self.rows, texts, strict=True)
        )


def shrinking_notes(
    boxes: Iterable[TextBox | TableBox], translations: Sequence[str]
) -> Iterator[str]:
    names: dict[str, dict[str, None]] = {}
    for box in boxes:
        if box.needed_scale(translations):
            names.setdefault(box.place, {})[box.name or tr("a shape")] = None
    for place, shrunk in names.items():
        yield tr(
            "{place}: text was set to shrink, to fit {names}", place=place, names=", ".join(shrunk)
        )


def _line_count(pieces: Sequence[str], room: float) -> int:
    lines, used = 1, 0.0
    for piece in pieces:
        width = _width(piece.rstrip())
        if used and used + width > room:
            lines, used = lines + 1, 0
        if width > room:  # it is broken wherever the line ends
            lines, used = lines + int(width // room), -(width // room) * room
        used += _width(piece)
    return lines


def _width(text: str) -> float:
    """In units of the font's size."""
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    usual = 0.66 if character.isupper() else 0.54
    return next((width for group, width in _WIDTHS.items() if character in group), usual)
