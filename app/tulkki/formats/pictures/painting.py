"""Drawing a translation in the place of a picture's own words."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont, features

from tulkki import languages
from tulkki.formats.fonts import font_for
from tulkki.formats.pictures.layout import TextBlock
from tulkki.formats.pictures.lines import Box, turned
from tulkki.languages.scripts import UNSPACED
from tulkki_engine import InputError

Colour = tuple[int, ...]
SMALLEST_SHARE = 0.6
"""Of its own size. Text that must shrink further is listed."""
_BREAKABLE = regex.compile(rf"(?:[{UNSPACED}]\p{{M}}*\p{{P}}*|[^\s{UNSPACED}]+)\s*")
_NEEDS_SHAPING = regex.compile(
    r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\P{L}]"
)
_PITCH, _LEAST_PITCH = 1.2, 1.1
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


class Setting:
    """A block's translation, broken into lines at the largest size that fits its place."""

    def __init__(self, image: Image.Image, block: TextBlock, text: str, language: str) -> None:
        if _NEEDS_SHAPING.search(text) and not features.check("raqm"):
            raise InputError(f"drawing {languages.name(language)} needs the library FriBiDi")
        self.block, self._is_rtl = block, languages.is_right_to_left(language)
        self.ink, self.paper = colours_at(image, max(block.lines, key=lambda e: e.length).box)
        self._file = font_for(text, language=language)
        left, top, right, bottom = block.frame
        self._margin = 0.12 * (height := median(line.height for line in block.lines))
        self._left, self._top, self._height = left, top, bottom - top
        self._width = right - left + _free_to_the_right(image, block, self.paper)
        own_size = size = _size_of(block, height)
        self._is_lone = len(block.lines) == 1
        self._pitch = (
            _PITCH if self._is_lone else (self._height - height) / (len(block.lines) - 1) / size
        )
        self._pitch = max(_LEAST_PITCH, self._pitch)
        while not self._set(text, size) and size > 2:
            size, self._pitch = size * 0.95, max(min(_PITCH, self._pitch), self._pitch * 0.95)
        self.share = size / own_size

    def erase(self, image: Image.Image) -> None:
        for line in self.block.lines:
            paper = colours_at(image, line.box)[1]
            ImageDraw.Draw(image).polygon(line.corners, paper, paper, 2)

    def draw(self, image: Image.Image) -> None:
        size = math.ceil(self._width), math.ceil(self._height)
        letters, step = Image.new("L", size), self._font.size * self._pitch
        spare = (self._height - step * (len(self._lines) - 1) - self._font.size * _PITCH) / 2
        middle = self._font.size * _PITCH / 2 + (
            spare if self._is_lone else min(spare, self._margin)
        )
        x, anchor = (size[0] - self._margin, "rm") if self._is_rtl else (self._margin, "lm")
        direction = "rtl" if self._is_rtl else None
        for number, line in enumerate(self._lines):
            place = x, middle + number * step
            ImageDraw.Draw(letters).text(place, line, 255, self._font, anchor, direction=direction)
        angle = self.block.angle
        centre = turned((self._left + size[0] / 2, self._top + size[1] / 2), angle)
        letters = letters.rotate(-math.degrees(angle), Image.Resampling.BICUBIC, expand=True)
        corner = round(centre[0] - letters.width / 2), round(centre[1] - letters.height / 2)
        image.paste(
            self.ink, (*corner, corner[0] + letters.width, corner[1] + letters.height), letters
        )

    def _set(self, text: str, size: float) -> bool:
        self._font = ImageFont.truetype(self._file.path, size, self._file.index)
        room, lines = self._width - 2 * self._margin, [""]
        for word in _BREAKABLE.findall(text):
            if lines[-1] and self._font.getlength((lines[-1] + word).rstrip()) > room:
                lines.append("")
            lines[-1] += word
        self._lines = [line.rstrip() for line in lines]
        is_narrow = all(self._font.getlength(line) <= room for line in self._lines)
        return is_narrow and size * (self._pitch * (len(lines) - 1) + 1) <= self._height


def painted(image: Image.Image, settings: Sequence[Setting]) -> Image.Image:
    """Everything is erased first, since the boxes of neighbours overlap."""
    copy = image.copy()
    for setting in settings:
        setting.erase(copy)
    for setting in settings:
        setting.draw(copy)
    return copy


def _size_of(block: TextBlock, height: float) -> float:
    """A line's box is loose, so its letters' widths tell their size better, within reason."""
    line = max(block.lines, key=lambda each: each.length)
    try:
        file = font_for(line.text)
    except InputError:
        return 0.7 * height
    length = ImageFont.truetype(file.path, 100, file.index).getlength(line.text)
    return min(0.8 * height, max(0.5 * height, 100 * (line.length - 0.3 * height) / max(1, length)))


def _free_to_the_right(image: Image.Image, block: TextBlock, paper: Colour) -> float:
    """How much bare paper a label may grow into. A paragraph keeps its width."""
    left, top, right, bottom = map(round, block.box)
    if block.angle or len(block.lines) > 1 or right >= image.width - 1:
        return 0
    beside = image.crop(
        (right, max(0, top), min(image.width, 2 * right - left), min(image.height, bottom))
    )
    is_drawn = (np.abs(np.asarray(beside).astype(int) - paper).max(axis=2) > _INK / 4).any(axis=0)
    free = int(is_drawn.argmax()) if is_drawn.any() else beside.width
    return max(0, free - (bottom - top) / 2)
