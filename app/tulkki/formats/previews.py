"""A picture of a page, for the formats whose translation is drawn."""

import io

from PIL import Image

from tulkki.messages import tr
from tulkki_engine import InputError

_LONGEST_SIDE = 1400


def picture_preview(data: bytes) -> bytes:
    from tulkki.formats.pictures.loading import open_picture, upright

    image = upright(open_picture(data)).convert("RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return _as_bitmap(image)


def pdf_preview(data: bytes, password: str, index: int) -> bytes:
    import pypdfium2

    from tulkki.formats.pdf.scans import PDFIUM

    try:
        with PDFIUM, pypdfium2.PdfDocument(data, password or None) as pdf:
            page = pdf[index]
            return _as_bitmap(page.render(_LONGEST_SIDE / max(1, *page.get_size())).to_pil())
    except pypdfium2.PdfiumError:
        raise InputError(tr("page {number} is damaged", number=index + 1)) from None


def _as_bitmap(image: Image.Image) -> bytes:
    """Uncompressed, since the window's thread decodes it."""
    image.convert("RGB").save(out := io.BytesIO(), "PPM")
    return out.getvalue()
