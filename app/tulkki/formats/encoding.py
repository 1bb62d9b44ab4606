"""From a text file's bytes to its text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from tulkki.store.languages import base
from tulkki_engine import InputError

MAX_TEXT_BYTES = 50_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_WESTERN = ["cp1252", "mac_roman"]
# A few words are too little for the library to tell those two apart.
_MAC_LETTER = re.compile(rb"[A-Za-z][\x80-\x83\x86-\x8a\x8d-\x90\x9a\x9d-\x9f\xa7]+[a-z]")
_WINDOWS_LETTER = re.compile(rb"[\xdf-\xff]")
_CODE_PAGES = {
    "pl cs sk sl hr hu ro sq bs": ["cp1250", "iso8859_2"],
    "ru uk bg be mk": ["cp1251", "koi8_r", "cp866"],
    "sr": ["cp1251", "cp1250"],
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


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """New text is written in UTF-8, unless a byte order mark names another Unicode form."""
        encoding = self.encoding if self.mark or text == self.text else "utf-8"
        return self.mark + text.encode(encoding, "replace")


def language_of_code_page(*pair: str) -> str | None:
    """Of a file's two languages, the one that needs a code page of its own; None if both do."""
    own = [language for language in pair if _pages_of(language) != _WESTERN]
    if not own:
        return pair[0] or pair[1]
    return own[0] if _pages_of(own[0]) == _pages_of(own[-1]) else None


def _pages_of(language: str) -> list[str]:
    return next((v for k, v in _CODE_PAGES.items() if base(language) in k.split()), _WESTERN)


def read_text(file: BinaryIO, name: str, language: str | None) -> str:
    try:
        return decode(file.read(MAX_TEXT_BYTES + 1), language).text
    except InputError as error:
        raise InputError(f"{name} can't be read: {error}") from None


def decode(data: bytes, language: str | None, declared: str | None = None) -> Decoded:
    """By the byte order mark, as UTF-8, as the file declares, or by the language's code pages."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"it is over the limit of {MAX_TEXT_BYTES // 10**6} MB for text")
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    if declared and declared.lower() in ("iso-8859-1", "latin1", "us-ascii"):
        declared = "cp1252"  # as browsers read it
    for encoding in [_MARKS[mark]] if mark else _candidates(data, language, declared):
        with suppress(ValueError, LookupError):
            if "\0" not in (text := data[len(mark) :].decode(encoding)):
                return Decoded(text, encoding, mark)
    cause = "it has NUL bytes" if b"\0" in data and not mark else "its encoding is unknown or mixed"
    raise InputError(f"it is not plain text: {cause}")


def _candidates(data: bytes, language: str | None, declared: str | None) -> Iterator[str]:
    yield from filter(None, ("utf-8", declared))
    from charset_normalizer import from_bytes

    if b"\0" in data:
        pages = ["utf_16_le", "utf_16_be"]
    elif language:
        pages = _pages_of(language)
        if pages == _WESTERN and _MAC_LETTER.search(data) and not _WINDOWS_LETTER.search(data):
            pages = ["mac_roman"]
    else:
        pages = [*_WESTERN, *(page for pages in _CODE_PAGES.values() for page in pages)]
    if best := from_bytes(data, cp_isolation=pages, preemptive_behaviour=False).best():
        yield best.encoding
