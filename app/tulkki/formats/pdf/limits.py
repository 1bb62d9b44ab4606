"""How long a PDF may be."""

from tulkki.formats.encoding import MAX_TEXT_BYTES
from tulkki_engine import InputError

MAX_PAGES = 5000


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"it has more than the limit of {MAX_PAGES:,} pages")


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(f"its text is over the limit of {MAX_TEXT_BYTES // 10**6} MB")
