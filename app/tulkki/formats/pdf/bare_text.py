"""A PDF's bare text, for the systems that lack a library which keeping its layout needs."""

import io
import logging
from collections.abc import Callable, Sequence

import pypdf

from tulkki.errors import PasswordNeeded
from tulkki.formats.pdf.limits import check_page_count, check_text_size
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.text.document import Links, ReadOptions
from tulkki.text.plain import PlainText
from tulkki_engine import InputError, TulkkiError

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file


class BarePdf:
    """The text of a PDF in the order of its drawing. Its translation is plain text."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        pages = _page_texts(data, options)
        self.skipped = []
        if empty := [str(n) for n, page in enumerate(pages, 1) if not has_letters(page)]:
            self.skipped.append(
                tr("pages without text, which may be scans: {pages}", pages=", ".join(empty))
            )
        # A sentence may run on to the next page.
        text = "".join(page + ("\n" if page[-1].islower() else "\n\n") for page in pages if page)
        self._text = PlainText(text.rstrip() + "\n", options)
        self.segments = self._text.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        return self._text.render(translations).encode("utf-8", "replace")


def _page_texts(data: bytes, options: ReadOptions) -> list[str]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not (reader.decrypt("") or reader.decrypt(options.password)):
            raise PasswordNeeded(
                tr("that password does not open it")
                if options.password
                else tr("it is locked with a password")
            )
        check_page_count(len(reader.pages))
        pages, size = [], 0
        for page in reader.pages:
            options.cancel.check()
            pages.append(page.extract_text().replace("\0", "").strip())
            check_text_size(size := size + len(pages[-1]))
    except TulkkiError:
        raise
    except Exception:  # pypdf raises every kind of error on a damaged file
        raise InputError(tr("it is a damaged PDF")) from None
    return pages
