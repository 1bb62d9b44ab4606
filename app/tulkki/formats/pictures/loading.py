"""From a picture's bytes to its pixels, the right way up."""

import io
import warnings

from PIL import Image, ImageOps

from tulkki.messages import tr
from tulkki_engine import InputError

MAX_PIXELS = 80_000_000
_KINDS = ("PNG", "JPEG", "WEBP", "TIFF")


def open_picture(data: bytes) -> Image.Image:
    """Without decoding it yet."""
    too_large = InputError(
        tr("it is over the limit of {limit} million pixels", limit=MAX_PIXELS // 10**6)
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=_KINDS)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise InputError(tr("it is damaged, or not a PNG, JPEG, WebP or TIFF picture")) from None
    if picture.width * picture.height > MAX_PIXELS:
        raise too_large
    return picture


def upright(picture: Image.Image) -> Image.Image:
    """As RGB, or RGBA if it has transparency, and turned as its EXIF data says."""
    try:
        turned = ImageOps.exif_transpose(picture)
        if turned.mode.startswith("I"):  # 16 bits a pixel, which a plain conversion would clip
            turned = turned.convert("I").point(lambda level: level / 256).convert("L")
        return turned.convert("RGBA" if turned.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError):
        raise InputError(tr("it is damaged")) from None
