"""How well and how quickly pictures are read, on rendered news text."""

import io
import textwrap
import time
from difflib import SequenceMatcher

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks import material
from tulkki.formats.fonts import font_for
from tulkki.formats.pictures.document import Picture
from tulkki.text.document import ReadOptions

LINES, LETTERS = 15, 80


def page(lines, size, pixels, ink="#111", paper="white", kind="sans"):
    image, file = Image.new("RGB", size, paper), font_for("a", kind=kind)
    font = ImageFont.truetype(file.path, pixels, file.index)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((size[0] // 8, 100 + number * pixels * 1.45), line, ink, font)
    return image


def photo(lines):
    image = page(lines, (1700, 1100), 30, "#333", "#e4dccb", "serif")
    image = image.rotate(6, Image.Resampling.BICUBIC, True, fillcolor="#e4dccb")
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1.1)), float)
    pixels *= np.linspace(0.6, 1, image.width)[:, None]  # light from one side
    pixels += np.random.default_rng(1).normal(0, 12, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


KINDS = {
    "1080p screen, light, 16 px": lambda lines: page(lines, (1920, 1080), 16),
    "1080p screen, dark, 16 px": lambda lines: page(lines, (1920, 1080), 16, "#ddd", "#1e1e1e"),
    "1080p screen, 12 px": lambda lines: page(lines, (1920, 1080), 12),
    "Clean scan, 300 dpi": lambda lines: page(lines, (2480, 3508), 46, kind="serif").convert("1"),
    "Skewed, noisy photo": photo,
}


def read(image):
    image.save(data := io.BytesIO(), "PNG", compress_level=1)
    started, used = time.perf_counter(), time.process_time()
    text = Picture(data.getvalue(), ReadOptions("en", "de")).as_text()[0]
    times = time.perf_counter() - started, time.process_time() - used
    return " ".join(text.split()), [f"{each:.1f} s" for each in times]


def wrong_characters(wanted, found):
    changes = SequenceMatcher(None, wanted, found, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal")


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("rapidocr", "onnxruntime")
    news = " ".join(each for each, _ in material.sentence_pairs(given.data, "newstest2014.en-de"))
    wrapped = textwrap.wrap(news[:20_000], LETTERS, break_on_hyphens=False)
    _, loading = read(page(["Hello there"], (400, 200), 16))
    rows = [["The first, small picture", "", *loading]]
    for number, (name, make) in enumerate(KINDS.items()):
        lines = wrapped[number * LINES : (number + 1) * LINES]
        (text, times), wanted = read(make(lines)), " ".join(lines)
        rows.append([name, f"{wrong_characters(wanted, text) / len(wanted):.2%}", *times])
    material.print_table(
        [f"{LINES} lines of {LETTERS} letters", "Characters wrong", "Time", "Processor time"], rows
    )
