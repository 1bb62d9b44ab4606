"""The kinds of text in an Office file that stay as they are."""

import re
from collections.abc import Iterable, Iterator

from tulkki.formats import untranslated as kinds
from tulkki.formats.office.names import MATH, A, W
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.word_controls import BOUND_DATA
from tulkki.formats.package import Element
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr, tr_later

_FOLDERS = {
    "/embeddings/": tr_later("embedded objects"),
    "/activeX/": kinds.FORMS,
    "/ctrlProps/": kinds.FORMS,
    "/vbaProject": tr_later("text in macros, which may look for the original words"),
}
# These are translated, unless the file fails to say what type they are of.
_UNREAD = {
    r"/charts/chart": tr_later("charts"),
    r"/diagrams/data": "SmartArt",
    r"/glossary/document": tr_later("building blocks"),
    r"/(?:drawings/drawing|slides/slide|notesSlides/notesSlide|comments)": kinds.OTHER,
}
_ELEMENTS = {
    W + "delText": kinds.DELETIONS,
    W + "altChunk": tr_later("text embedded from another file"),
    W + "subDoc": tr_later("subdocuments"),
    "{*}dataBinding": BOUND_DATA,
}
_AROUND_TEXT = {
    W + "del": kinds.DELETIONS,
    W + "moveFrom": kinds.DELETIONS,
    W + "fldSimple": kinds.FIELDS,
}
_CODE_WITH_WORDS = re.compile(r"\b(?:XE|TC|TA|IF|QUOTE|ASK|FILLIN|MACROBUTTON|GOTOBUTTON)\s")
_LINK_WITH_TIP = re.compile(r'\\o\s+"[^"\d]')  # in a table of contents, \o takes numbers
_TITLES = ("title", "subject", "description", "keywords", "category")


def kinds_in_package(parts: Parts, plan: PackagePlan) -> Iterator[str]:
    package = parts.package
    names = [name for name in package.names if name not in parts.translated and name[-1:] != "/"]
    for folder, kind in _FOLDERS.items():
        if any(folder in name for name in names):
            yield kind
    unread = "\n".join(name for name in names if name not in package.parsed)
    for start, kind in _UNREAD.items():
        if re.search(rf"{start}\d*\.xml$", unread, re.MULTILINE):
            yield kind
    core = package.optional_xml("docProps/core.xml").iter(*("{*}" + name for name in _TITLES))
    custom = package.optional_xml("docProps/custom.xml").iter("{*}lpwstr")
    if any(_left(core, plan)) or any(map(is_prose, map(_text, custom))):
        yield kinds.PROPERTIES
    levels = package.optional_xml("word/numbering.xml").iter(W + "lvlText")
    if any(re.search(r"[^\W\d]{2}|[^\W\da-z]", each.get(W + "val", "")) for each in levels):
        yield kinds.NUMBERING  # not the letter o, which serves as a bullet
    for root in list(package.parsed.values()):
        yield from _kinds_in_drawings(root, plan)


def kinds_in_word_part(root: Element, plan: PackagePlan) -> Iterator[str]:
    """Any text with words that the plan has not handled is named somehow."""
    for tag, kind in _ELEMENTS.items():
        if any(each not in plan.handled for each in root.iter(tag)):
            yield kind
    for text in root.iter(W + "t"):
        if any(_left([text], plan)):
            yield _kind_of(text)
    codes = "".join(map(_text, root.iter(W + "instrText")))
    codes += " ".join(each.get(W + "instr", "") for each in root.iter(W + "fldSimple"))
    if _CODE_WITH_WORDS.search(codes):
        yield tr("words in the codes of fields, such as index entries")
    if _LINK_WITH_TIP.search(codes):
        yield kinds.LINK_TIPS


def _kinds_in_drawings(root: Element, plan: PackagePlan) -> Iterator[str]:
    # A field is a slide's number, a date or a chart's value.
    texts = (
        each for each in root.iter(A + "t") if not any(True for _ in each.iterancestors(A + "fld"))
    )
    if any(_left(texts, plan)):
        yield kinds.OTHER
    if any(is_prose(_text(each)) for each in root.iter(MATH + "t")):
        yield tr("words in equations")


def _left(elements: Iterable[Element], plan: PackagePlan) -> Iterator[bool]:
    return (each not in plan.handled and has_letters(_text(each)) for each in elements)


def _kind_of(text: Element) -> str:
    for ancestor in text.iterancestors():
        if ancestor.tag in _AROUND_TEXT:
            return _AROUND_TEXT[str(ancestor.tag)]
        if ancestor.tag == W + "p":
            return kinds.OTHER if ancestor.find(f".//{W}fldChar") is None else kinds.FIELDS
    return kinds.OTHER


def _text(element: Element) -> str:
    return element.text or ""
