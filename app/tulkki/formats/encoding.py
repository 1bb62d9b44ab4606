"""From a text file's bytes to its text."""

import codecs
from pathlib import Path
from typing import BinaryIO

from tulkki.store.languages import base
from tulkki_engine import InputError

MAX_TEXT_BYTES = 50_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = ["cp1252", "mac_roman"]
_CODE_PAGES = {
    "pl cs sk sl hr hu ro sq bs": ["cp1250", "iso8859_2"],
    "ru uk bg be mk sr": ["cp1251", "koi8_r", "cp866", "cp1250"],
    "el": ["cp1253", "iso8859_7"],
    "tr az": ["cp1254"],
    "he yi": ["cp1255"],
    "ar fa ur": ["cp1256"],
    "et lv lt": ["cp1257"],
    "vi": ["cp1258"],
    "th": ["cp874"],
    "ja": ["cp932", "euc_jp"],
    "ko": ["cp949"],
    "zh yue": ["gb18030", "cp950"],
}


def read_file(path: Path, language: str | None) -> str:
    with path.open("rb") as file:
        return read_stream(file, str(path), language)


def read_stream(file: BinaryIO, name: str, language: str | None) -> str:
    data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    text = None if data.startswith(b"%PDF-") else _decode(data, language)
    if text is None or "\0" in text:
        raise InputError(f"{name} is not plain text in an encoding that could be recognised")
    return text


def _decode(data: bytes, language: str | None) -> str | None:
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    try:
        if marked or b"\0" not in data:
            return data.decode(marked or "utf-8-sig")
    except UnicodeDecodeError:
        if marked:
            return None
    from charset_normalizer import from_bytes

    if b"\0" in data:
        pages = ["utf_16_le", "utf_16_be"]
    elif language:
        pages = next((v for k, v in _CODE_PAGES.items() if base(language) in k.split()), _WESTERN)
    else:
        pages = [*_WESTERN, *(page for pages in _CODE_PAGES.values() for page in pages)]
    best = from_bytes(data, cp_isolation=pages, preemptive_behaviour=False).best()
    return None if best is None else str(best)
