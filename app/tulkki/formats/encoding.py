"""From a text file's bytes to its text."""

import codecs
from dataclasses import dataclass
from typing import BinaryIO

from tulkki.errors import UsageError
from tulkki_engine import InputError

MAX_TEXT_BYTES = 50_000_000
_MARK = "\ufeff"
# These are guessed by mistake far more often than they occur: mac-latin2 for "don’t" in English.
_RARE = (
    *("mac-latin2", "mac-iceland", "mac-turkish", "mac-greek", "johab"),
    *("iso8859-3", "iso8859-10", "iso8859-14", "iso8859-16"),
    *(f"cp{page}" for page in (737, 775, 855, 856, 857, 858, 860, 861, 862, 863, 864, 865, 869)),
)


@dataclass(frozen=True)
class Decoded:
    """A file's text, and the means to write its translation the same way."""

    text: str
    encoding: str
    """Python's name for it."""
    data: bytes
    guessed: str | None
    """The encoding again, if it is an old one that nobody named, and so may be wrong."""

    @property
    def mark(self) -> bytes:
        """The byte order mark that the file begins with, if any."""
        mark = _MARK.encode(self._unicode_form)
        return mark if self.data.startswith(mark) else b""

    def encode(self, text: str) -> bytes:
        """New text is written in UTF-8, unless a byte order mark names another Unicode form."""
        if text == self.text:
            return self.data
        return self.mark + text.encode(self._unicode_form if self.mark else "utf-8", "replace")

    @property
    def _unicode_form(self) -> str:
        if not self.encoding.startswith(("utf-16", "utf-32")):
            return "utf-8"
        is_big_endian = self.data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return self.encoding[:6] + ("-be" if is_big_endian else "-le")


def encoding_named(name: str) -> str:
    try:
        b"a".decode(name, "ignore")  # refuses codecs that are not for text, such as hex
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {name!r}; give one such as windows-1252") from None
    return codecs.lookup(name).name


def read_text(file: BinaryIO, name: str, encoding: str | None) -> str:
    try:
        return decode(file.read(MAX_TEXT_BYTES + 1), encoding).text
    except InputError as error:
        raise InputError(f"{name} can't be read: {error}") from None


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """`encoding` overrides the guess."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"it is over the limit of {MAX_TEXT_BYTES // 10**6} MB for text")
    name = encoding or _guess(data)
    if name is None:
        raise InputError("it is not plain text")
    try:
        text = data.decode(name)
    except UnicodeError:
        raise InputError(f"it is not plain text in {name}") from None
    if "\0" in text:
        raise InputError("it is not plain text: it has NUL bytes")
    known = codecs.lookup(name).name
    is_sure = encoding is not None or known.startswith("utf") or text.isascii()
    return Decoded(text.removeprefix(_MARK), known, data, None if is_sure else name)


def _guess(data: bytes) -> str | None:
    from chardet import EncodingEra, detect  # slow to import

    return detect(
        data,
        encoding_era=EncodingEra.ALL & ~EncodingEra.MAINFRAME & ~EncodingEra.LEGACY_REGIONAL,
        exclude_encodings=_RARE,
        max_bytes=len(data) + 1,  # the first letter beyond ASCII may come late
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
