"""How long a PDF may be."""

from tulkki.formats.encoding import MAX_TEXT_BYTES
from tulkki.messages import tr
from tulkki_engine import InputError

MAX_PAGES = 5000


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(tr("it has more than the limit of {limit:,} pages", limit=MAX_PAGES))


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(
            tr("its text is over the limit of {limit} MB", limit=MAX_TEXT_BYTES // 10**6)
        )
