"""The kinds of text in a PDF that are not on its pages, and so not in its translation."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from pypdf import PdfReader
from pypdf.generic import NameObject, StreamObject

from tulkki.formats import untranslated as kinds
from tulkki.languages.scripts import has_letters
from tulkki_engine import CancelToken

_Values = Iterator[Any]


def kinds_beside_pages(reader: PdfReader, cancel: CancelToken) -> list[str]:
    found = []
    for kind, values in _PLACES.items():
        cancel.check()
        with suppress(Exception):  # pypdf raises every kind; the pages are of use without these
            if any(map(_has_words, values(reader))):
                found.append(kind)
    return found


def has_pictures(reader: PdfReader) -> bool:
    with suppress(Exception):
        return any(len(page.images) for page in reader.pages)
    return True


def _get(holder: Any, *keys: str) -> Any:
    """None unless the keys lead somewhere."""
    for key in keys:
        holder = holder[key] if isinstance(holder, dict) and key in holder else None
    return holder


def _tree(root: Any, *branches: str) -> _Values:
    """The dictionaries under `root`, each once, though a damaged file may have loops."""
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        node = node.get_object() if hasattr(node, "get_object") else node
        if id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, list):
                waiting += node
            elif isinstance(node, dict):
                yield node
                waiting += [_get(node, branch) for branch in branches]


def _has_words(value: Any) -> bool:
    """A name, such as a checkbox's /Off, is no text. A stream is taken to be some."""
    value = value.get_object() if hasattr(value, "get_object") else value
    if isinstance(value, list):
        return any(map(_has_words, value))
    if isinstance(value, str):
        return not isinstance(value, NameObject) and has_letters(value)
    return isinstance(value, StreamObject) or (isinstance(value, bytes) and bool(value.strip()))


def _annotations(reader: PdfReader) -> _Values:
    for page in reader.pages:
        yield from _tree(_get(page, "/Annots"))


def _comments(reader: PdfReader) -> _Values:
    for each in _annotations(reader):
        if _get(each, "/Subtype") not in ("/Widget", "/Link"):
            yield from (_get(each, "/Contents"), _get(each, "/RC"))


def _link_tips(reader: PdfReader) -> _Values:
    return (_get(e, "/Contents") for e in _annotations(reader) if _get(e, "/Subtype") == "/Link")


def _forms(reader: PdfReader) -> _Values:
    form = _get(reader.root_object, "/AcroForm")
    yield _get(form, "/XFA")
    for each in chain(_tree(_get(form, "/Fields"), "/Kids"), _annotations(reader)):
        yield from (_get(each, key) for key in ("/V", "/Opt", "/TU"))
        if "/AS" not in each:  # a checkbox's caption is a symbol's code
            yield _get(each, "/MK", "/CA")


def _bookmarks(reader: PdfReader) -> _Values:
    outline = _tree(_get(reader.root_object, "/Outlines"), "/First", "/Next")
    return (_get(each, "/Title") for each in outline)


def _descriptions(reader: PdfReader) -> _Values:
    for each in _tree(_get(reader.root_object, "/StructTreeRoot"), "/K"):
        yield from (_get(each, "/Alt"), _get(each, "/A", "/Summary"))


def _attachments(reader: PdfReader) -> _Values:
    files = _tree(_get(reader.root_object, "/Names", "/EmbeddedFiles"), "/Kids", "/Names")
    yield from (_get(each, "/EF", "/F") for each in files)
    yield from (_get(each, "/FS", "/EF", "/F") for each in _annotations(reader))


def _properties(reader: PdfReader) -> _Values:
    yield from (_get(reader.metadata, key) for key in ("/Title", "/Subject", "/Keywords"))
    if xmp := reader.xmp_metadata:
        yield from chain((xmp.dc_title or {}).values(), (xmp.dc_description or {}).values())


_PLACES: dict[str, Callable[[PdfReader], _Values]] = {
    "comments": _comments,
    kinds.FORMS: _forms,
    "bookmarks": _bookmarks,
    kinds.LINK_TIPS: _link_tips,
    kinds.DESCRIPTIONS: _descriptions,
    "attached files": _attachments,
    kinds.PROPERTIES: _properties,
}
