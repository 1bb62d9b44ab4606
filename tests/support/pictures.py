import io
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw, ImageFont

from tulkki.formats.fonts import font_for

needs_reading = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the pictures extra")


def picture_of(*texts, size=(520, 120), ink="black", paper="white", pixels=18, mode="RGB"):
    """Each text is a column."""
    image = Image.new(mode, size, paper)
    for number, text in enumerate(texts):
        file = font_for(text)
        font = ImageFont.truetype(file.path, pixels, file.index)
        ImageDraw.Draw(image).text((20 + number * size[0] // len(texts), 20), text, ink, font)
    return image


def encoded(image, kind="PNG", **options):
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()
