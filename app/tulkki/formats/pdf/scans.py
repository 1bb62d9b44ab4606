"""Pages that have to be read as pictures: scans, and those whose text layer is scrambled."""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np
import pypdfium2
import regex
from PIL import Image

from tulkki.formats.pdf.content import Glyph, Look, PageContent
from tulkki.formats.pdf.figures import looks_printed
from tulkki.formats.pdf.geometry import (
    Box,
    Boxes,
    Frame,
    Matrix,
    all_transformed,
    apply,
    around,
    as_array,
    transformed,
)
from tulkki.formats.pdf.passage import Cover, PageLayout, Passage
from tulkki.formats.pdf.reading import layout_of
from tulkki.formats.pdf.source_fonts import Typeface
from tulkki.formats.pdf.styling import RIGHT_TO_LEFT
from tulkki.formats.pictures.ink import Ink, measured, rule_under
from tulkki.formats.pictures.lines import Line
from tulkki.formats.pictures.painting import colours_at
from tulkki.messages import tr
from tulkki_engine import InputError

_PIXELS_PER_POINT, _LONGEST_SIDE = 200 / 72, 3000
_INK_CELL = 8  # pixels
_RULE_PIECE = 5  # points
PDFIUM = threading.Lock()  # it is not safe in two threads, even for two files


class PagePicture:
    """A page as it looks, without its rotation."""

    def __init__(self, data: bytes, password: str, index: int, box: Box) -> None:
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE / max(box.width, box.height, 1))
        try:
            with PDFIUM, pypdfium2.PdfDocument(data, password or None) as pdf:
                page = pdf[index]
                page.set_rotation(0)
                self.image: Image.Image = (
                    page.render(scale, draw_annots=False).to_pil().convert("RGB")
                )
        except (pypdfium2.PdfiumError, ValueError):
            raise InputError(tr("page {number} is damaged", number=index + 1)) from None
        self._to_page: Matrix = (1 / scale, 0, 0, -1 / scale, box.left, box.bottom)
        self._from_page: Matrix = (scale, 0, 0, -scale, -box.left * scale, box.bottom * scale)
        self._scale = scale

    def keep_printed(self, figures: Sequence[Box]) -> list[Box]:
        """Those that look like printed text. All else on the page is blanked."""
        kept, blank = [], Image.new("RGB", self.image.size, "white")
        for figure in figures:
            left, top, right, bottom = map(round, transformed(self._from_page, figure))
            part = self.image.crop((left, top, right, bottom))
            if looks_printed(np.asarray(part.convert("L")), self._scale):
                kept.append(figure)
                blank.paste(part, (left, top))
        self.image = blank
        return kept

    def lines_in(self, figure: Box, lines: Sequence[Line]) -> list[Line]:
        pixels = transformed(self._from_page, figure)
        return [line for line in lines if pixels.holds(*np.mean(line.corners, axis=0))]

    def layout_with(
        self,
        lines: Sequence[Line],
        content: PageContent,
        annotations: Sequence[Any],
        doubted: Sequence[Glyph],
    ) -> PageLayout:
        """Of the content and those lines together. They replace the `doubted` glyphs."""
        inks = measured(self.image, lines)
        seen = list(self._glyphs_of(inks)) if inks else []
        edges = content.edges + [piece for ink in inks for piece in self._rule_under(ink)]
        layout = layout_of(replace(content, glyphs=content.glyphs + seen, edges=edges), annotations)
        pictured = [each for each in layout.passages if each.is_pictured]
        _give_glyphs(pictured, doubted)
        # What is drawn with glyphs is erased, and needs no cover.
        drawn = {each.number for each in doubted if not each.look.is_hidden}
        covered = [each for each in pictured if drawn.isdisjoint(each.glyphs)]
        self._add_covers(covered, [each.line for each in inks])
        layout.edges = np.vstack([layout.edges, self._ink_beside(layout.passages)])
        return layout

    def _rule_under(self, ink: Ink) -> list[Box]:
        """In short pieces, which stay thin on a skewed page."""
        if not (ends := rule_under(self.image, ink)):
            return []
        start, end = (apply(self._to_page, *each) for each in ends)
        points = np.linspace(start, end, 2 + int(math.dist(start, end) / _RULE_PIECE)).tolist()
        return [around(pair) for pair in pairwise(points)]

    def _glyphs_of(self, inks: Sequence[Ink]) -> Iterator[Glyph]:
        """As if the lines were a hidden text layer."""
        lines = [each.line for each in inks]
        angles = [-math.degrees(line.angle) % 360 for line in lines]
        longest = sorted(range(len(lines)), key=lambda n: -lines[n].length)[: len(lines) // 2 + 1]
        first = angles[longest[0]]
        usual = first + median(_turn(angles[n], first) for n in longest)
        square, model = 90 * round(usual / 90), lines[longest[0]]
        if abs(math.radians(usual - square)) * model.length < 0.2 * model.height:
            usual = square  # no more than a box's own error, so it is read with the real text
        for ink, own in zip(inks, angles, strict=True):
            angle = round(usual if abs(_turn(own, usual)) < 12 else own, 1) % 360
            size = round(ink.size / self._scale, 1)
            colour = tuple(each / 255 for each in colours_at(self.image, ink.line.box)[0])
            look = Look(Typeface(is_bold=ink.is_bold), size, colour, angle, is_hidden=True)
            (left, start), (right, end) = (
                apply(Frame(angle).from_page, *apply(self._to_page, *at)) for at in ink.baseline
            )
            margin = min(0.15 * size, (right - left) / 4)
            yield from _spread(
                ink.line.text, left + margin, right - margin, (start + end) / 2, look
            )

    def without(self, lines: Sequence[Line], glyphs: Sequence[Glyph]) -> list[Line]:
        """The lines that are not the picture of those glyphs."""
        letters = [(apply(self._from_page, *g.middle), g.look.size * self._scale) for g in glyphs]

        def is_theirs(line: Line) -> bool:
            box = Box(*line.box)  # a watermark's letters are far larger than the lines under them
            return any(box.holds(*at) and size < 1.5 * line.height for at, size in letters)

        return [line for line in lines if not is_theirs(line)]

    def _add_covers(self, passages: Sequence[Passage], lines: Sequence[Line]) -> None:
        """Each line is covered as it was found. Without lines, the passage's rows are."""
        outlines = [[apply(self._to_page, *corner) for corner in line.corners] for line in lines]
        for passage in passages:
            frame, covers = passage.frame, []
            for row in passage.rows:
                grown = row.grown(0.2 * passage.size)
                own = [
                    outline
                    for outline in outlines
                    if grown.holds(*apply(frame.from_page, *np.mean(outline, axis=0)))
                ]
                corners = [
                    (grown.left, grown.top),
                    (grown.right, grown.top),
                    (grown.right, grown.bottom),
                    (grown.left, grown.bottom),
                ]
                own = own or [[apply(frame.to_page, *corner) for corner in corners]]
                pixels = transformed(self._from_page, transformed(frame.to_page, grown))
                pixels = pixels.within(Box(0, 0, self.image.width - 1, self.image.height - 1))
                if min(pixels.width, pixels.height) > 0:
                    paper = tuple(each / 255 for each in colours_at(self.image, pixels)[1])
                    covers += [Cover(outline, paper) for outline in own]
            passage.covers = covers

    def _ink_beside(self, passages: Sequence[Passage]) -> Boxes:
        """The drawings and rules within the picture, as boxes in the page's space."""
        grey = np.asarray(self.image.convert("L").reduce(2), np.int16)
        half = _INK_CELL // 2
        rows, columns = grey.shape[0] // half, grey.shape[1] // half
        cells = grey[: rows * half, : columns * half].reshape(rows, half, columns, half)
        ys, xs = (np.ptp(cells, axis=(1, 3)) > 90).nonzero()
        boxes = all_transformed(
            self._to_page, np.stack([xs, ys, xs + 1, ys + 1], 1) * float(_INK_CELL)
        )
        for passage in passages:
            seen = all_transformed(passage.frame.from_page, boxes)
            is_text = [row.grown(0.35 * passage.size).touches(seen) for row in passage.rows]
            is_free = ~np.any(is_text, axis=0)
            boxes, xs, ys = boxes[is_free], xs[is_free], ys[is_free]
        # Cells under each other are one box, or a frame's side would pass for a row of bullets.
        free = np.zeros((columns, rows), bool)
        free[xs, ys] = True
        xs, ys = np.diff(free, prepend=False, append=False).nonzero()
        runs = np.stack([xs[::2], ys[::2], xs[::2] + 1, ys[1::2]], 1)
        return all_transformed(self._to_page, runs * float(_INK_CELL))


def _give_glyphs(passages: Sequence[Passage], glyphs: Sequence[Glyph]) -> None:
    """Those of a scrambled layer are erased with the passage that was read in their place."""
    points = as_array(Box(*glyph.middle, *glyph.middle) for glyph in glyphs)
    numbers = np.array([glyph.number for glyph in glyphs], int)
    for passage in passages:
        seen = all_transformed(passage.frame.from_page, points)
        for row in passage.rows:
            passage.glyphs.extend(numbers[row.grown(0.3 * passage.size).touches(seen)].tolist())


def _turn(angle: float, start: float) -> float:
    return (angle - start + 180) % 360 - 180


def _spread(text: str, left: float, right: float, baseline: float, look: Look) -> Iterator[Glyph]:
    """The letters share the line by rough widths. A space stays narrow, or it would be a gutter."""
    letters = regex.findall(r"\X", text.strip())
    if RIGHT_TO_LEFT.search(text):
        letters.reverse()
    spaces = letters.count(" ")
    space = min(0.3 * look.size, (right - left) / len(letters))
    width = (right - left - spaces * space) / (len(letters) - spaces)
    for letter in letters:
        end = left + (space if letter == " " else width)
        yield Glyph(letter, left, end, baseline, look, -1)
        left = end
