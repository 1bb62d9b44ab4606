"""From a file to a document of the right format."""

from pathlib import Path

from tulkki.formats.untranslated import why_nothing_is_translated
from tulkki.text.document import Document, ReadOptions
from tulkki_engine import InputError

MAX_FILE_BYTES = 300 * 10**6
SUPPORTED = "plain text, Markdown, HTML, SRT, WebVTT, DOCX, ODT and PDF"
SUFFIXES = (
    ".txt",
    ".md",
    ".markdown",
    ".html",
    ".htm",
    ".xhtml",
    ".srt",
    ".vtt",
    ".docx",
    ".odt",
    ".pdf",
)
# These would read as plain text, and be ruined by it.
_STRUCTURED = (
    ".rtf",
    ".xml",
    ".json",
    ".yaml",
    ".yml",
    ".csv",
    ".tex",
    ".po",
    ".ass",
    ".ssa",
    ".fodt",
    ".svg",
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = b"" if path.stat().st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES or file.read(1):
            raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def is_pdf(data: bytes) -> bool:
    return data.lstrip()[:5] == b"%PDF-"


def open_document(path: Path, data: bytes, options: ReadOptions) -> Document:
    try:
        document = _open(path.suffix.lower(), data, options)
        if not document.segments:
            raise InputError(why_nothing_is_translated(document.skipped))
    except InputError as error:
        raise InputError(f"{path.name} can't be translated: {error}") from None
    return document


def _open(suffix: str, data: bytes, options: ReadOptions) -> Document:
    """Each format's library is imported only when it is needed."""
    if is_pdf(data[:1024]) or suffix == ".pdf":
        from tulkki.formats.pdf import Pdf

        return Pdf(data, options)
    if data.startswith(_COMPOUND_FILE):
        raise InputError("it is locked with a password, or in Word's old format; save it as DOCX")
    if data.startswith(b"PK\3\4") or suffix in (".docx", ".odt"):
        return _open_office(suffix, data, options)
    if suffix in (".md", ".markdown"):
        from tulkki.formats.web.markdown import Markdown

        return Markdown(data, options)
    if suffix in (".html", ".htm", ".xhtml"):
        from tulkki.formats.web.html import Html

        return Html(data, options)
    if suffix in (".srt", ".vtt"):
        from tulkki.formats.subtitles.document import Subtitles

        return Subtitles(data, options)
    if suffix in _STRUCTURED:
        raise InputError(f"the formats are {SUPPORTED}")
    from tulkki.formats.text_file import TextFile

    return TextFile(data, options)


def _open_office(suffix: str, data: bytes, options: ReadOptions) -> Document:
    from tulkki.formats.docx import Docx
    from tulkki.formats.odt import Odt
    from tulkki.formats.package import Package

    package = Package(data)
    if any(name.startswith("word/") for name in package.names):
        return Docx(package, options)
    if suffix == ".odt":
        return Odt(package, options)
    raise InputError(f"the formats are {SUPPORTED}")
