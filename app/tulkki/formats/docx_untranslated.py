"""The kinds of text in a Word document that stay as they are."""

import re
from collections.abc import Collection, Iterator

from tulkki.formats import untranslated as kinds
from tulkki.formats.package import Element, Package
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_VML = "{urn:schemas-microsoft-com:vml}"
_WORD_ART = "WordArt and watermarks"
_FOLDERS = {
    "/chart": "charts",
    "/diagram": "SmartArt",
    "/embeddings": "embedded objects",
    "/activeX": kinds.FORMS,
    "_xmlsignatures/sig": kinds.SIGNATURE,
}
_ELEMENTS = {
    W + "delText": kinds.DELETIONS,
    W + "altChunk": "text embedded from another file",
    W + "subDoc": "subdocuments",
    "{*}dataBinding": "the data behind content controls, from which Word may fill them again",
}
_ATTRIBUTES = [
    (("{*}docPr", "{*}cNvPr"), ("descr", "title"), kinds.DESCRIPTIONS),
    ((_VML + "*",), ("alt", "title"), kinds.DESCRIPTIONS),
    ((W + "tblCaption", W + "tblDescription"), (W + "val",), kinds.DESCRIPTIONS),
    ((W + "hyperlink", _DRAWING + "hlinkClick"), (W + "tooltip", "tooltip"), kinds.LINK_TIPS),
    ((_VML + "textpath",), ("string",), _WORD_ART),
    ((W + "listItem",), (W + "displayText", W + "value"), kinds.FORMS),
    (
        tuple(W + name for name in ("listEntry", "helpText", "statusText", "default", "alias")),
        (W + "val",),
        kinds.FORMS,
    ),
]
_AROUND_TEXT = {
    W + "ruby": kinds.RUBY,
    W + "del": kinds.DELETIONS,
    W + "moveFrom": kinds.DELETIONS,
    W + "fldSimple": kinds.FIELDS,
}
_CODE_WITH_WORDS = re.compile(r"\b(?:XE|TC|TA|IF|QUOTE|ASK|FILLIN|MACROBUTTON|GOTOBUTTON)\s")
_LINK_WITH_TIP = re.compile(r'\\o\s+"[^"\d]')  # in a table of contents, \o takes numbers
_TITLES = ("title", "subject", "description", "keywords", "category")


def kinds_in_package(package: Package) -> Iterator[str]:
    """In the parts that are never translated."""
    for folder, kind in _FOLDERS.items():
        if any(folder in name for name in package.names):
            yield kind
    core = package.optional_xml("docProps/core.xml").iter(*("{*}" + name for name in _TITLES))
    custom = package.optional_xml("docProps/custom.xml").iter("{*}lpwstr")
    if any(has_letters(_text(each)) for each in core) or any(map(is_prose, map(_text, custom))):
        yield kinds.PROPERTIES
    levels = package.optional_xml("word/numbering.xml").iter(W + "lvlText")
    if any(re.search(r"[^\W\d]{2}|[^\W\da-z]", each.get(W + "val", "")) for each in levels):
        yield kinds.NUMBERING  # not the letter o, which serves as a bullet
    blocks = package.optional_xml("word/glossary/document.xml").iter(W + "t")
    if any(has_letters(_text(each)) for each in blocks):
        yield "building blocks and placeholders"


def kinds_in_part(root: Element, read: Collection[Element]) -> Iterator[str]:
    """`read` holds the runs whose text is translated. Any other with words is named somehow."""
    for tag, kind in _ELEMENTS.items():
        if next(root.iter(tag), None) is not None:
            yield kind
    for tags, names, kind in _ATTRIBUTES:
        if any(has_letters(each.get(name, "")) for each in root.iter(*tags) for name in names):
            yield kind
    for text in root.iter(W + "t"):
        if text.getparent() not in read and has_letters(_text(text)):
            yield _kind_of(text)
    if any(has_letters(_text(each)) for each in root.iter(_DRAWING + "t")):
        yield _WORD_ART
    if any(is_prose(_text(each)) for each in root.iter(_MATH + "t")):
        yield "words in equations"
    codes = "".join(map(_text, root.iter(W + "instrText")))
    codes += " ".join(each.get(W + "instr", "") for each in root.iter(W + "fldSimple"))
    if _CODE_WITH_WORDS.search(codes):
        yield kinds.FIELDS
    if _LINK_WITH_TIP.search(codes):
        yield kinds.LINK_TIPS


def _kind_of(text: Element) -> str:
    for ancestor in text.iterancestors():
        if ancestor.tag in _AROUND_TEXT:
            return _AROUND_TEXT[str(ancestor.tag)]
        if ancestor.tag == W + "p":
            return kinds.OTHER if ancestor.find(f".//{W}fldChar") is None else kinds.FIELDS
    return kinds.OTHER


def _text(element: Element) -> str:
    return element.text or ""
