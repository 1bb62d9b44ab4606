"""The formats of documents. The file dialog, the help and the packages follow from this table."""

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from tulkki.messages import both, tr_later, translated
from tulkki.text.document import Document, ReadOptions


@dataclass(frozen=True)
class FileFormat:
    """A kind of document that is translated."""

    name: str
    endings: tuple[str, ...]
    """In small letters, with the dot."""
    reader: str
    """As module:Class, so that a format's libraries are imported only when it is needed."""
    is_text: bool = True
    """Its translation is a text file, so it may also be saved as .txt."""
    saved_ending: str | None = None
    """If the translation is of another format than the original."""
    other_endings: tuple[str, ...] = ()
    """What else it can be saved as, if `ReadOptions.saved_as` says so."""
    has_columns: bool = False
    """The user may choose among those that its reader's `choices` gives."""

    def reader_class(self) -> Any:
        return resolve_name(f"tulkki.formats.{self.reader}")

    def read(self, data: bytes, options: ReadOptions) -> Document:
        document: Document = self.reader_class()(data, options)
        return document


@dataclass(frozen=True)
class ColumnChoice:
    """A column that has words, to offer the user."""

    name: str
    example: str
    is_chosen: bool


PLAIN_TEXT = FileFormat(tr_later("plain text"), (".txt",), "text_file:TextFile")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff")
PICTURE = FileFormat(
    tr_later("pictures"),
    PICTURE_ENDINGS,
    "pictures.document:Picture",
    False,
    ".txt",
    PICTURE_ENDINGS,
)
_PDF = FileFormat(
    "PDF", (".pdf",), "pdf.document:Pdf", False, ".pdf", (".txt", ".md", ".markdown", ".docx")
)
_BARE_PDF = FileFormat("PDF", (".pdf",), "pdf.bare_text:BarePdf", False, ".txt")
"""For the systems where one of the two libraries has no wheel."""
FORMATS = (
    PLAIN_TEXT,
    FileFormat("Markdown", (".md", ".markdown"), "web.markdown:Markdown"),
    FileFormat("HTML", (".html", ".htm", ".xhtml"), "web.html:Html"),
    FileFormat("EPUB", (".epub",), "web.epub:Epub", is_text=False),
    FileFormat("CSV", (".csv",), "tables.document:Csv", has_columns=True),
    FileFormat("TSV", (".tsv", ".tab"), "tables.document:Tsv", has_columns=True),
    FileFormat("PO", (".po", ".pot"), "localisation.po:Po", saved_ending=".po"),
    FileFormat("XLIFF", (".xlf", ".xliff"), "localisation.xliff:Xliff"),
    FileFormat("ASS", (".ass",), "subtitles.ass:Ass"),
    FileFormat("SSA", (".ssa",), "subtitles.ass:Ass"),
    FileFormat("SRT", (".srt",), "subtitles.document:Subtitles"),
    FileFormat("WebVTT", (".vtt",), "subtitles.document:Subtitles"),
    FileFormat("DOCX", (".docx",), "office.docx:Docx", is_text=False),
    FileFormat("PPTX", (".pptx",), "office.pptx:Pptx", is_text=False),
    FileFormat("XLSX", (".xlsx",), "office.xlsx:Xlsx", is_text=False),
    FileFormat("ODT", (".odt",), "opendocument.document:OpenDocument", is_text=False),
    FileFormat("ODP", (".odp",), "opendocument.document:OpenDocument", is_text=False),
    FileFormat("ODS", (".ods",), "opendocument.document:OpenDocument", is_text=False),
    _PDF if find_spec("pikepdf") and find_spec("uharfbuzz") else _BARE_PDF,
    PICTURE,
)
BY_ENDING = {ending: each for each in FORMATS for ending in each.endings}


def format_names() -> str:
    *first, last = (translated(each.name) for each in FORMATS)
    return both([", ".join(first), last])
