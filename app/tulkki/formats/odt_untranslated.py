"""The kinds of text in an OpenDocument file that stay as they are."""

from collections.abc import Iterator

from tulkki.formats import untranslated as kinds
from tulkki.formats.package import Element, Package
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
TEXT, _OFFICE, _FORM, _STYLE = (_ODF % name for name in ("text", "office", "form", "style"))
PARAGRAPHS = (TEXT + "p", TEXT + "h")
CONTAINERS = {TEXT + name for name in ("span", "a", "meta")}
"""Within a paragraph, the text of these is translated."""

_OBJECTS = "charts and embedded objects"
_INDEXES = "the entries and titles from which indexes are made"
_ELEMENTS = {
    "title": kinds.DESCRIPTIONS,
    "desc": kinds.DESCRIPTIONS,
    "ruby": kinds.RUBY,
    "forms": kinds.FORMS,
    "drop-down": kinds.FORMS,
    "content-control": kinds.FORMS,
    "object": _OBJECTS,
    "index-title-template": _INDEXES,
    "number": kinds.NUMBERING,
}
_NOT_PROSE = {
    *("creator", "creator-initials", "date", "date-string", "change-info", "note-citation"),
    *("binary-data", "scripts", "script", "number-style", "currency-style", "date-style"),
    *("time-style", "percentage-style", "boolean-style", "text-style"),
}
_ATTRIBUTES = [
    (
        (_FORM + "*",),
        [_FORM + name for name in ("label", "title", "value", "current-value")],
        kinds.FORMS,
    ),
    ((TEXT + "label",), [TEXT + "value"], kinds.FORMS),
    ((TEXT + "a", "{*}a"), [_OFFICE + "title"], kinds.LINK_TIPS),
    (
        tuple(TEXT + name + "-mark" for name in ("alphabetical-index", "toc", "user-index")),
        [TEXT + "string-value", TEXT + "key1", TEXT + "key2"],
        _INDEXES,
    ),
    (
        tuple(TEXT + name for name in ("hidden-text", "conditional-text", "user-field-decl")),
        [TEXT + "string-value" + end for end in ("", "-if-true", "-if-false")]
        + [_OFFICE + "string-value"],
        kinds.FIELDS,
    ),
    (
        (TEXT + "list-level-style-number", TEXT + "outline-level-style"),
        [_STYLE + "num-prefix", _STYLE + "num-suffix"],
        kinds.NUMBERING,
    ),
]


def kinds_in_package(package: Package) -> Iterator[str]:
    if any(name.startswith("Object") for name in package.names):
        yield _OBJECTS
    if "META-INF/documentsignatures.xml" in package.names:
        yield kinds.SIGNATURE
    meta = package.optional_xml("meta.xml")
    titles = meta.iter("{*}title", "{*}subject", "{*}description", "{*}keyword")
    if any(has_letters(each.text or "") for each in titles) or any(
        is_prose(each.text or "") for each in meta.iter("{*}user-defined")
    ):
        yield kinds.PROPERTIES


def kinds_in_part(root: Element) -> Iterator[str]:
    yield from _kinds_within(root, kinds.OTHER)
    for tags, names, kind in _ATTRIBUTES:
        if any(has_letters(each.get(name, "")) for each in root.iter(*tags) for name in names):
            yield kind


def _kinds_within(element: Element, kind: str | None) -> Iterator[str]:
    """`kind` is that of the element's own text, or None if that is translated."""
    if kind and any(has_letters(text or "") for text in (element.text, *(e.tail for e in element))):
        yield kind
    for child in element.iterchildren("*"):
        name = str(child.tag).rpartition("}")[2]
        if child.tag == TEXT + "deletion":
            if next(child.iter(*PARAGRAPHS), None) is not None:
                yield kinds.DELETIONS
        elif child.tag in PARAGRAPHS:
            yield from _kinds_within(child, None)
        elif child.tag in CONTAINERS:
            yield from _kinds_within(child, kind)
        elif name not in _NOT_PROSE:
            yield from _kinds_within(child, _ELEMENTS.get(name, kind or kinds.FIELDS))
