"""From a text file's bytes to its text."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase

from tulkki.errors import UsageError
from tulkki.messages import tr
from tulkki_engine import InputError

MAX_TEXT_BYTES = 50_000_000
USUAL_ENCODINGS = (
    *(f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258)),
    *(f"ISO-8859-{part}" for part in (2, 5, 7, 9, 15)),
    *("KOI8-R", "KOI8-U", "macintosh", "cp437", "cp850", "cp852", "cp866", "TIS-620"),
    *("GB18030", "Big5", "Shift_JIS", "EUC-JP", "EUC-KR", "UTF-8"),
)
"""To choose among, where the guess is wrong."""
_CHUNK_BYTES = 2**20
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

    @property
    def is_wide(self) -> bool:
        """Whether its translation is written in UTF-16 or UTF-32."""
        return len(self.mark) in (2, 4)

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
        raise UsageError(
            tr("unknown encoding {name!r}; give one such as windows-1252", name=name)
        ) from None
    return codecs.lookup(name).name


def arriving_lines(stream: BufferedIOBase, name: str, encoding: str | None) -> Iterator[Decoded]:
    """As many whole lines at a time as have come. A file comes all at once, and so does UTF-16."""
    waiting, is_whole = bytearray(), stream.seekable()
    while True:
        chunk = stream.read1(_CHUNK_BYTES)
        waiting += chunk
        is_whole = is_whole or b"\0" in chunk
        end = len(waiting)
        if chunk and end <= MAX_TEXT_BYTES:
            end = 0 if is_whole else waiting.rfind(b"\n", end - len(chunk)) + 1
        if end:
            try:
                decoded = decode(bytes(waiting[:end]), encoding)
            except InputError as error:
                raise InputError(
                    tr("{name} can't be read: {cause}", name=name, cause=error)
                ) from None
            encoding = encoding or decoded.guessed
            del waiting[:end]
            yield decoded
        if not chunk:
            return


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """`encoding` overrides the guess."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            tr("it is over the limit of {limit} MB for text", limit=MAX_TEXT_BYTES // 10**6)
        )
    name = encoding or _guess(data)
    if name is None:
        raise InputError(tr("it is not plain text"))
    try:
        text = data.decode(name)
    except UnicodeError:
        raise InputError(tr("it is not plain text in {name}", name=name)) from None
    if "\0" in text:
        raise InputError(tr("it is not plain text: it has NUL bytes"))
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
