"""How well and how quickly pictures are read, on rendered news text."""

import io
import textwrap
import time

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from rapidfuzz.distance import Levenshtein

from benchmarks import material
from tulkki.formats.fonts import font_for
from tulkki.formats.pictures.document import Picture
from tulkki.text.document import ReadOptions

SCREEN = 1920, 1080
FOLDERS = ["Inbox", "Drafts", "Sent items", "Archive", "Travel plans", "Invoices", "Deleted"]


def write(image, lines, left, top, pixels, ink="#111", kind="sans", pitch=1.45):
    file = font_for("a", kind=kind)
    font = ImageFont.truetype(file.path, pixels, file.index)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((left, top + number * pixels * pitch), line, ink, font)
    return lines


def wrapped(text, lines, letters=80):
    return textwrap.wrap(text, letters, break_on_hyphens=False)[:lines]


def page(text, size, pixels, ink="#111", paper="white", kind="sans"):
    image = Image.new("RGB", size, paper)
    return image, write(image, wrapped(text, 15), size[0] // 8, 100, pixels, ink, kind)


def window(text, lines, letters):
    """A side bar, an article and a picture, so that no part of the screen is blank."""
    image = Image.new("RGB", SCREEN, "white")
    image.paste("#e8ebf0", (0, 0, 260, 1080))
    image.paste(Image.effect_mandelbrot((420, 1080), (-1, -1.2, 0, 1.2), 40), (1500, 0))
    labels = write(image, FOLDERS, 30, 30, 14, "#334", pitch=2.6)
    return image, labels + write(image, wrapped(text, lines, letters), 320, 30, 16)


def scan(text):
    image, lines = page(text, (2480, 3508), 46, kind="serif")
    return image.convert("1"), lines


def photo(text):
    image, lines = page(text, (1700, 1100), 30, "#333", "#e4dccb", "serif")
    image = image.rotate(6, Image.Resampling.BICUBIC, True, fillcolor="#e4dccb")
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1.1)), float)
    pixels *= np.linspace(0.6, 1, image.width)[:, None]  # light from one side
    pixels += np.random.default_rng(1).normal(0, 12, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), lines


KINDS = {
    "1080p screen, light, 16 px": lambda text: page(text, SCREEN, 16),
    "1080p screen, dark, 16 px": lambda text: page(text, SCREEN, 16, "#ddd", "#1e1e1e"),
    "1080p screen, 12 px": lambda text: page(text, SCREEN, 12),
    "1080p window with an article": lambda text: window(text, 20, 100),
    "1080p window full of text": lambda text: window(text, 44, 140),
    "Clean scan, 300 dpi": scan,
    "Skewed, noisy photo": photo,
}


def read(image):
    image.save(data := io.BytesIO(), "PNG", compress_level=1)
    started, used = time.perf_counter(), time.process_time()
    text = Picture(data.getvalue(), ReadOptions("en", "de")).as_text()[0]
    times = time.perf_counter() - started, time.process_time() - used
    return " ".join(text.split()), [f"{each:.1f} s" for each in times]


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("rapidocr", "onnxruntime")
    news = " ".join(each for each, _ in material.sentence_pairs(given.data, "newstest2014.en-de"))
    _, loading = read(page("Hello there", (400, 200), 16)[0])
    rows = [["The first, small picture", "", "", *loading]]
    for number, (name, make) in enumerate(KINDS.items()):
        image, lines = make(news[number * 7000 :][:7000].partition(" ")[2])
        (text, times), wanted = read(image), " ".join(lines)
        wrong = Levenshtein.distance(wanted, text) / len(wanted)
        rows.append([name, f"{len(wanted):,}", f"{wrong:.2%}", *times])
    material.print_table(["Picture", "Characters", "Wrong", "Time", "Processor time"], rows)
