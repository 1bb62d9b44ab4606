"""PDF: its text is extracted, and translated to plain text."""

import io
import logging
from collections.abc import Callable, Sequence

import pypdf

from tulkki.formats.encoding import MAX_TEXT_BYTES
from tulkki.formats.pdf_untranslated import has_pictures, kinds_beside_pages
from tulkki.formats.untranslated import PROPERTIES, why_nothing_is_translated
from tulkki.languages.scripts import has_letters
from tulkki.text.document import Links, ReadOptions
from tulkki.text.plain import PlainText
from tulkki_engine import InputError, TulkkiError

MAX_PAGES = 5000
logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file


class Pdf:
    """The text on a PDF's pages."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        reader, pages = _read(data, options)
        self.skipped = kinds_beside_pages(reader, options.cancel)
        empty = [str(number) for number, page in enumerate(pages, 1) if not has_letters(page)]
        if len(empty) == len(pages):
            raise InputError(_why_no_text(reader, self.skipped))
        if empty:
            self.skipped.append(f"pages without text, which may be scans: {', '.join(empty)}")
        # A sentence may run on to the next page.
        text = "".join(page + ("\n" if page[-1].islower() else "\n\n") for page in pages if page)
        self._text = PlainText(text.rstrip() + "\n", options)
        self.segments = self._text.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        return self._text.render(translations).encode("utf-8", "replace")


def _why_no_text(reader: pypdf.PdfReader, skipped: Sequence[str]) -> str:
    kinds = [kind for kind in skipped if kind != PROPERTIES]  # even a scan has a title
    if not has_pictures(reader):
        if skipped:
            return why_nothing_is_translated(skipped)
        return "it has no text to translate; if its letters are drawings, run it through OCR first"
    if kinds:
        return f"{why_nothing_is_translated(kinds)}; if its pictures show text, run it through OCR"
    return "it holds no text, only pictures of it; run it through OCR first"


def _read(data: bytes, options: ReadOptions) -> tuple[pypdf.PdfReader, list[str]]:
    """Also the text of each page."""
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError("it is locked with a password; save an unlocked copy first")
        if len(reader.pages) > MAX_PAGES:
            raise InputError(f"it has more than the limit of {MAX_PAGES:,} pages")
        pages, size = [], 0
        for page in reader.pages:
            options.cancel.check()
            pages.append(page.extract_text().replace("\0", "").strip())
            if (size := size + len(pages[-1])) > MAX_TEXT_BYTES:
                raise InputError(f"its text is over the limit of {MAX_TEXT_BYTES // 10**6} MB")
    except TulkkiError:
        raise
    except Exception:  # pypdf raises every kind of error on a damaged file
        raise InputError("it is a damaged PDF") from None
    return reader, pages
