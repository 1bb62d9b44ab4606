"""Reading the lines of a picture."""

import hashlib
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import regex
from PIL import Image, ImageStat

from tulkki.formats.pictures import networks
from tulkki.formats.pictures.finding import line_outlines
from tulkki.formats.pictures.ink import strip_of
from tulkki.formats.pictures.lines import Line, Point
from tulkki.languages.scripts import weight
from tulkki.models.recognisers import recogniser_for
from tulkki_engine import CancelToken, usable_threads

_TALL = 1.5
_SAMPLES = 4
_LEAST_CONFIDENCE, _SURE = 0.5, 0.95
_LEAST_DENSITY = 0.9  # letters for each square of a line's height; text has about 2.5
_GREEK_WORD = regex.compile(r"\p{Greek}{3}|\p{Greek}[A-Z]+\p{Greek}")
_LIKE_CYRILLIC = regex.compile(r"[ABCEHKMOPTXY\P{L}]*[ABCEHKMOPTXY]{4}[ABCEHKMOPTXY\P{L}]*")
_KEPT = 600

# A file is opened once for its language and again to be translated.
_read: OrderedDict[tuple[bytes, Path | None], list[Line]] = OrderedDict()


def read_lines(
    image: Image.Image, language: str, cancel: CancelToken, recognisers: Path | None = None
) -> list[Line]:
    """`language` is "" if it is not known. `recognisers` is where downloaded ones are kept."""
    recogniser = recogniser_for(language, recognisers)
    image = _opaque(image)
    key = hashlib.sha256(f"{image.size}".encode() + image.tobytes()).digest(), recogniser
    if (lines := _read.get(key)) is None:
        cancel.check()
        reader, found = _LineReader(image, recogniser, cancel), _line_corners(image)
        lines = [line for own in found.values() for line in reader.read_upright(own)]
        if any(_is_unread_writing(line) for line in lines):
            lines = [_unread(line) if _is_guessed(line) else line for line in lines]
        _read[key] = lines = [each for each in lines if each.text or _is_unread_writing(each)]
        if len(_read) > _KEPT:
            _read.popitem(last=False)
    return lines


def _opaque(image: Image.Image) -> Image.Image:
    """Light writing on a transparent ground goes on black, and dark on white."""
    if image.mode != "RGBA":
        return image.convert("RGB")
    visible = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    is_light = visible.count[0] > 0 and visible.mean[0] > 128
    ground = Image.new("RGBA", image.size, "black" if is_light else "white")
    return Image.alpha_composite(ground, image).convert("RGB")


def _line_corners(image: Image.Image) -> dict[bool, list[tuple[Point, ...]]]:
    """By whether they stand on end. Each is yet to be read one way or the other along itself."""
    boxes = [box.clip(0, image.size) for box in line_outlines(image)]
    lines = [Line("", tuple((float(x), float(y)) for x, y in box), ()) for box in boxes]
    is_sideways = sum(line.height - line.length for line in lines) > 0
    found: dict[bool, list[tuple[Point, ...]]] = {False: [], True: []}
    for line in lines:  # a lone digit is tall too
        is_tall = line.height > line.length * (1 / _TALL if is_sideways else 2 * _TALL)
        found[is_tall].append(line.corners[1:] + line.corners[:1] if is_tall else line.corners)
    return found


def _flipped(corners: tuple[Point, ...]) -> tuple[Point, ...]:
    return corners[2:] + corners[:2]


def _vetted(line: Line) -> Line:
    """Of a script that it does not know, the recogniser gives the punctuation and a few guesses."""
    squares = line.length / max(1, line.height)
    is_sparse = squares > 3 and weight("".join(line.text.split())) < _LEAST_DENSITY * squares
    is_unread = is_sparse or line.confidence < _LEAST_CONFIDENCE or not line.text.strip()
    return _unread(line) if is_unread else line


def _unread(line: Line) -> Line:
    return replace(line, text="", confidences=())


def _is_unread_writing(line: Line) -> bool:
    """A mark that is too short to be a word is none."""
    return not line.text and line.length > 3 * line.height


def _is_guessed(line: Line) -> bool:
    """Beside writing that can't be read, doubt means letters that only look like known ones."""
    doubtful = sum(end - start for start, end in line.doubtful_words())
    return doubtful > len(line.text) / 2 or _LIKE_CYRILLIC.fullmatch(line.text) is not None


class _LineReader:
    def __init__(self, image: Image.Image, recogniser: Path | None, cancel: CancelToken) -> None:
        self._image, self._recogniser, self._cancel = image, recogniser, cancel
        self._done: dict[tuple[Point, ...], Line] = {}

    def read_upright(self, lines: list[tuple[Point, ...]]) -> list[Line]:
        is_flipped = self._is_upside_down(lines)
        return self._read_all([_flipped(each) for each in lines] if is_flipped else lines)

    def _read(self, corners: tuple[Point, ...]) -> Line:
        if corners not in self._done:
            self._cancel.check()
            strip = strip_of(self._image, Line("", corners, ()))
            text, confidences = networks.recognise(strip, self._recogniser)
            if self._recogniser is None and _GREEK_WORD.search(text):  # it lacks the accented ones
                text, confidences = "", ()
            self._done[corners] = Line(text, corners, confidences)
        return self._done[corners]

    def _read_all(self, lines: list[tuple[Point, ...]]) -> list[Line]:
        with ThreadPoolExecutor(usable_threads()) as threads:
            return [_vetted(line) for line in threads.map(self._read, lines)]

    def _is_upside_down(self, lines: list[tuple[Point, ...]]) -> bool:
        """Going by a few of the longest."""
        longest = sorted(lines, key=lambda each: -Line("", each, ()).length)[:_SAMPLES]
        as_found = [line.confidence for line in self._read_all(longest)]
        if min(as_found, default=1) > _SURE:
            return False
        flipped = self._read_all([_flipped(each) for each in longest])
        # Writing in a script that it does not know gets more guesses upside down.
        is_sure = max(line.confidence for line in flipped) > _SURE
        return is_sure and sum(line.confidence for line in flipped) > sum(as_found)
