"""Drawing a translation in the place of a picture's own words."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

import numpy as np
import regex
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features

from tulkki import languages
from tulkki.formats.fonts import FontFile, font_for, font_runs
from tulkki.formats.pictures.ink import Ink, strip_of
from tulkki.formats.pictures.layout import TextBlock
from tulkki.formats.pictures.lines import Box, Line, turned
from tulkki.languages.scripts import UNSPACED
from tulkki.messages import tr
from tulkki_engine import InputError

Colour = tuple[int, ...]
SMALLEST_SHARE = 0.6
"""Of its own size. Text that must shrink further is listed."""
_BREAKABLE = regex.compile(rf"(?:[{UNSPACED}]\p{{M}}*\p{{P}}*|[^\s{UNSPACED}]+)\s*")
_NEEDS_SHAPING = regex.compile(
    r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\P{L}]"
)
_PITCH, _LEAST_PITCH = 1.2, 1.1
_BASELINE = 0.34  # below the middle of a line, in sizes
_INK = 40  # how far a pixel's colour is from the paper's before it counts as something drawn


def colours_at(image: Image.Image, box: Box) -> tuple[Colour, Colour]:
    """The ink and the paper. Most of a line's box is paper."""
    left, top, right, bottom = map(round, box)
    inside = max(0, left), max(0, top), min(image.width, right + 1), min(image.height, bottom + 1)
    pixels = np.asarray(image.crop(inside)).reshape(-1, len(image.getbands())).astype(int)
    paper = np.median(pixels, axis=0)
    distances = np.abs(pixels - paper).sum(axis=1)
    ink = np.median(pixels[distances >= np.quantile(distances, 0.98)], axis=0)
    return tuple(map(int, ink)), tuple(map(int, paper))


class Lettering:
    """A block's translation, broken into lines at the largest size that fits its place."""

    def __init__(
        self, image: Image.Image, block: TextBlock, inks: Sequence[Ink], text: str, language: str
    ) -> None:
        """`inks` are those of the block's lines."""
        if _NEEDS_SHAPING.search(text) and not features.check("raqm"):
            raise InputError(
                tr(
                    "drawing {language} needs the library FriBiDi",
                    language=languages.name(language),
                )
            )
        self.block, self._is_rtl = block, languages.is_right_to_left(language)
        self.ink, self.paper = colours_at(image, max(block.lines, key=lambda e: e.length).box)
        self._language, self._inks = language, inks
        self._is_bold = all(each.is_bold for each in inks)
        self._spans = _spans_of(image, block, self.paper)
        left, top, right, bottom = block.frame
        self._margin = 0.12 * (height := median(line.height for line in block.lines))
        self._left, self._top, self._height = left, top, bottom - top
        free = 0 if self._is_rtl else _free_to_the_right(image, block, self.paper)
        self._width = right - left + free
        own_size = size = _size_of(block, height, self._is_bold)
        self._is_lone = len(block.lines) == 1
        self._pitch = (
            _PITCH if self._is_lone else (self._height - height) / (len(block.lines) - 1) / size
        )
        self._pitch = max(_LEAST_PITCH, self._pitch)
        while not self._set(text, size) and size > 2:
            size, self._pitch = size * 0.95, max(min(_PITCH, self._pitch), self._pitch * 0.95)
        self.share = size / own_size

    def erase(self, image: Image.Image) -> None:
        for line in (each.line for each in self._inks):
            paper = colours_at(image, line.box)[1]
            ImageDraw.Draw(image).polygon(line.corners, paper, paper)

    def draw(self, image: Image.Image) -> None:
        size = math.ceil(self._width), math.ceil(self._height)
        letters, step = Image.new("L", size), self._size * self._pitch
        spare = (self._height - step * (len(self._lines) - 1) - self._size * _PITCH) / 2
        middle = self._size * _PITCH / 2 + (spare if self._is_lone else min(spare, self._margin))
        for number, line in enumerate(self._lines):
            runs, baseline = self._runs(line), middle + number * step + _BASELINE * self._size
            left, right = self._span(number)
            x = right - self._length(line) if self._is_rtl else left
            for text, font in runs[::-1] if self._is_rtl else runs:
                direction = "rtl" if self._is_rtl else None
                ImageDraw.Draw(letters).text(
                    (x, baseline), text, 255, font, "ls", direction=direction
                )
                x += font.getlength(text)
        angle = self.block.angle
        centre = turned((self._left + size[0] / 2, self._top + size[1] / 2), angle)
        letters = letters.rotate(-math.degrees(angle), Image.Resampling.BICUBIC, expand=True)
        corner = round(centre[0] - letters.width / 2), round(centre[1] - letters.height / 2)
        image.paste(
            self.ink, (*corner, corner[0] + letters.width, corner[1] + letters.height), letters
        )

    def _runs(self, line: str) -> list[tuple[str, ImageFont.FreeTypeFont]]:
        runs = font_runs(line, bold=self._is_bold, language=self._language)
        return [(text, _font(file, self._size)) for text, file in runs]

    def _length(self, line: str) -> float:
        return sum(font.getlength(text) for text, font in self._runs(line))

    def _span(self, number: int) -> tuple[float, float]:
        """Of a line, within that of each of the source's lines that it lies on."""
        left, right = 0.0, self._width
        if not self._is_lone:
            top = self._margin + number * self._size * self._pitch
            own = [(a, b) for a, y, b, z in self._spans if y < top + self._size and z > top]
            left, right = max([left, *(a for a, _ in own)]), min([right, *(b for _, b in own)])
        return left + self._margin, right - self._margin

    def _room(self, number: int) -> float:
        left, right = self._span(number)
        return right - left

    def _set(self, text: str, size: float) -> bool:
        self._size = size
        used, lines = 0.0, [""]
        for word in _BREAKABLE.findall(text):
            if lines[-1] and used + self._length(word.rstrip()) > self._room(len(lines) - 1):
                lines.append("")
                used = 0
            lines[-1] += word
            used += self._length(word)
        self._lines = [line.rstrip() for line in lines]
        is_narrow = all(self._length(line) <= self._room(n) for n, line in enumerate(self._lines))
        return is_narrow and size * (self._pitch * (len(lines) - 1) + 1) <= self._height


def painted(image: Image.Image, settings: Sequence[Lettering]) -> Image.Image:
    """Everything is erased first, since the boxes of neighbours overlap."""
    copy = image.copy()
    for setting in settings:
        setting.erase(copy)
    for setting in settings:
        setting.draw(copy)
    return copy


@lru_cache(maxsize=64)
def _font(file: FontFile, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file.path, size, file.index)


def _size_of(block: TextBlock, height: float, is_bold: bool) -> float:
    """A line's box is loose, so its letters' widths tell their size better, within reason."""
    line = max(block.lines, key=lambda each: each.length)
    try:
        file = font_for(line.text, bold=is_bold)
    except InputError:
        return 0.7 * height
    length = _font(file, 100).getlength(line.text)
    return min(0.8 * height, max(0.5 * height, 100 * (line.length - 0.3 * height) / max(1, length)))


def _spans_of(image: Image.Image, block: TextBlock, paper: Colour) -> list[Box]:
    """Each line with the bare paper beside it, within the frame: text may flow round a box."""
    left, top, right, _ = block.frame
    spans = []
    for line in block.lines if len(block.lines) > 1 else ():
        start, upper, end, lower = line.box_turned(block.angle)
        upper, lower = upper + 0.3 * line.height, lower - 0.3 * line.height
        drawn = np.flatnonzero(_contrasts(image, block, (left, upper, right, lower), paper) > _INK)
        start, end, gap = start - left, end - left, 0.3 * line.height
        first = min(start, drawn[drawn < start].max(initial=-1000) + gap)
        last = max(end, drawn[drawn > end].min(initial=10**6) - gap)
        spans.append((float(first), upper - top, float(last), lower - top))
    return spans


def _free_to_the_right(image: Image.Image, block: TextBlock, paper: Colour) -> float:
    """How much bare paper a label may grow into. A paragraph keeps its width."""
    left, top, right, bottom = block.frame
    if len(block.lines) > 1:
        return 0
    contrasts = _contrasts(image, block, (right, top, 2 * right - left, bottom), paper)
    steps = np.arange(len(contrasts)) + right
    xs, ys = np.array([turned((x, (top + bottom) / 2), block.angle) for x in steps]).T
    is_outside = (np.minimum(xs, ys) < 0) | (xs >= image.width - 1) | (ys >= image.height - 1)
    free = int(np.append((contrasts > _INK / 4) | is_outside, True).argmax())
    return max(0, free - (bottom - top) / 2)


def _contrasts(
    image: Image.Image, block: TextBlock, box: Box, paper: Colour
) -> NDArray[np.float64]:
    """Of each column of a box in the block's frame. Its mean is taken, so that noise cancels."""
    left, top, right, bottom = box
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    strip = strip_of(image, Line("", tuple(turned(each, block.angle) for each in corners), ()))
    contrasts: NDArray[np.float64] = np.abs(np.asarray(strip).mean(axis=0) - paper).max(axis=1)
    return contrasts
