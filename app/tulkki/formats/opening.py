"""From a file to a document of the right format."""

import re
from pathlib import Path

from tulkki.errors import PasswordNeeded
from tulkki.formats.structured import STRUCTURED, check_is_plain
from tulkki.formats.table import BY_ENDING, PICTURE, PLAIN_TEXT, FileFormat, format_names
from tulkki.formats.untranslated import why_nothing_is_translated
from tulkki.messages import tr, translated
from tulkki.models.recognisers import MissingRecogniser
from tulkki.text.document import Document, ReadOptions
from tulkki_engine import InputError

MAX_FILE_BYTES = 300 * 10**6
_BINARY = frozenset(f".{each}" for each in ["doc", "xls", "ppt", "zip", "png", "jpg", "jpeg"])
_XLIFF = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<xliff\s", re.DOTALL)
_OPENDOCUMENT_KINDS = {".odt": b"text", ".odp": b"presentation", ".ods": b"spreadsheet"}
# A workbook comes last, since the others may have one inside.
_MAIN_PARTS = {".docx": b"word/document", ".pptx": b"ppt/presentation", ".xlsx": b"xl/workbook.xml"}
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = b"" if path.stat().st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES or file.read(1):
            raise InputError(
                tr(
                    "{name} is over the limit of {limit} MB",
                    name=path.name,
                    limit=MAX_FILE_BYTES // 10**6,
                )
            )
    return data


def open_document(path: Path, data: bytes, options: ReadOptions) -> Document:
    kind = format_of(path, data, options.plain_text)
    if options.columns and not kind.has_columns:
        raise _refusal(
            path,
            tr("it is read as {name}, which has no columns to choose", name=translated(kind.name)),
        )
    try:
        document = kind.read(data, options)
        if not document.segments:
            raise InputError(why_nothing_is_translated(document.skipped))
    except MissingRecogniser:
        raise
    except ModuleNotFoundError as error:  # some have no wheel for every system
        raise _refusal(
            path, tr("it needs the package {name}, which is not installed", name=error.name)
        ) from None
    except PasswordNeeded as error:
        raise PasswordNeeded(str(_refusal(path, str(error)))) from None
    except InputError as error:
        raise _refusal(path, str(error)) from None
    return document


def format_of(path: Path, data: bytes, plain_text: bool = False) -> FileFormat:
    """By its ending, unless its first bytes or the user say otherwise."""
    ending = path.suffix.lower()
    named = BY_ENDING.get(ending, PLAIN_TEXT)
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return BY_ENDING[".pdf"]
    if data.startswith(_PICTURE_STARTS) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP"):
        return PICTURE
    if data.startswith(_COMPOUND_FILE):
        raise _refusal(
            path, tr("it is locked with a password, or in an old Office format like .doc")
        )
    if not named.is_text:
        return named
    if data.startswith(b"PK\3\4"):
        return _format_of_zip(path, data)
    if plain_text:
        return PLAIN_TEXT
    if named is PLAIN_TEXT:
        beginning = data[:2000].replace(b"\0", b"").decode("ascii", "ignore")  # of UTF-16 too
        if ending != ".txt" and _XLIFF.match(beginning):
            return BY_ENDING[".xlf"]
        check_is_plain(path, beginning)
    return named


def fits_ending(kind: FileFormat, ending: str) -> bool:
    """Whether a translation of that kind may be saved under the ending. An unknown one fits all."""
    saved, ending = BY_ENDING[kind.saved_ending] if kind.saved_ending else kind, ending.lower()
    if ending in saved.endings + kind.other_endings or (saved.is_text and ending == ".txt"):
        return True
    if saved is PLAIN_TEXT and ending in BY_ENDING[".md"].endings:
        return True
    return ending not in BY_ENDING and ending not in STRUCTURED and ending not in _BINARY


def may_hold_text(ending: str) -> bool:
    """Whether a file of that ending can be bare text, of any kind."""
    kind = BY_ENDING.get(ending.lower(), PLAIN_TEXT)
    return kind.is_text and not kind.saved_ending and ending.lower() not in _BINARY


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(tr("{name} can't be translated: {cause}", name=path.name, cause=cause))


def _format_of_zip(path: Path, data: bytes) -> FileFormat:
    if b"application/epub+zip" in data[:100]:
        return BY_ENDING[".epub"]
    for ending, kind in _OPENDOCUMENT_KINDS.items():
        if b"application/vnd.oasis.opendocument." + kind in data[:100]:
            return BY_ENDING[ending]
    for ending, part in _MAIN_PARTS.items():
        if part in data:  # members' names are not compressed
            return BY_ENDING[ending]
    raise _refusal(path, tr("the formats are {formats}", formats=format_names()))
