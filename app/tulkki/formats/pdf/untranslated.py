"""The kinds of text in a PDF that stay as they are."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import pikepdf

from tulkki.formats import untranslated as kinds
from tulkki.formats.pdf.objects import annotations_of, get, items_of, tree
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr_later

_Values = Iterator[Any]


def kinds_beside_pages(pdf: pikepdf.Pdf) -> list[str]:
    return [kind for kind, values in _PLACES.items() if any(map(_has_words, values(pdf)))]


def _has_words(value: Any, depth: int = 0) -> bool:
    """A name, such as a checkbox's /Off, is no text. A stream is taken to be some."""
    if isinstance(value, pikepdf.String):
        return has_letters(str(value))
    is_inside = depth < 2 and any(_has_words(each, depth + 1) for each in items_of(value))
    return is_inside or isinstance(value, pikepdf.Stream)


def _annotations(pdf: pikepdf.Pdf) -> _Values:
    return (each for page in pdf.pages for each in annotations_of(page))


def _fields(pdf: pikepdf.Pdf) -> _Values:
    return chain(tree(get(pdf.Root, "/AcroForm", "/Fields"), "/Kids"), _annotations(pdf))


def _comments(pdf: pikepdf.Pdf) -> _Values:
    for each in _annotations(pdf):
        if get(each, "/Subtype") == "/FreeText" or not _has_words(get(each, "/Contents")):
            yield from (get(each, "/Contents"), get(each, "/RC"))


def _link_tips(pdf: pikepdf.Pdf) -> _Values:
    return (get(e, "/Contents") for e in _annotations(pdf) if get(e, "/Subtype") == "/Link")


def _forms(pdf: pikepdf.Pdf) -> _Values:
    yield get(pdf.Root, "/AcroForm", "/XFA")
    for each in _fields(pdf):
        yield from (get(each, key) for key in ("/V", "/Opt", "/TU"))
        if get(each, "/AS") is None:  # a checkbox's caption is a symbol's code
            yield get(each, "/MK", "/CA")


def _descriptions(pdf: pikepdf.Pdf) -> _Values:
    for each in tree(get(pdf.Root, "/StructTreeRoot"), "/K"):
        yield from (get(each, "/Alt"), get(each, "/ActualText"), get(each, "/A", "/Summary"))


def _attachments(pdf: pikepdf.Pdf) -> _Values:
    files = tree(get(pdf.Root, "/Names", "/EmbeddedFiles"), "/Kids", "/Names")
    yield from (get(each, "/EF", "/F") for each in files)
    yield from (get(each, "/FS", "/EF", "/F") for each in _annotations(pdf))


def _properties(pdf: pikepdf.Pdf) -> _Values:
    yield from (get(pdf.trailer, "/Info", key) for key in ("/Title", "/Subject", "/Keywords"))
    metadata = get(pdf.Root, "/Metadata")
    if isinstance(metadata, pikepdf.Stream):
        entries = pdf.open_metadata()
        yield from (
            pikepdf.String(str(entries.get(key) or "")) for key in ("dc:title", "dc:description")
        )


def _signatures(pdf: pikepdf.Pdf) -> _Values:
    if any(get(each, "/V", "/ByteRange") is not None for each in _fields(pdf)):
        yield pikepdf.String("signed")


_PLACES: dict[str, Callable[[pikepdf.Pdf], _Values]] = {
    tr_later("comments that are written on the page or have only formatted text"): _comments,
    kinds.FORMS: _forms,
    kinds.LINK_TIPS: _link_tips,
    kinds.DESCRIPTIONS: _descriptions,
    tr_later("attached files"): _attachments,
    kinds.PROPERTIES: _properties,
    kinds.SIGNATURE: _signatures,
}
