"""The kinds of text in an OpenDocument file that stay as they are."""

import re
from collections.abc import Iterator

from tulkki.formats import untranslated as kinds
from tulkki.formats.opendocument.names import FORM, OFFICE, PARAGRAPHS, STYLE, TEXT
from tulkki.formats.opendocument.runs import CONTAINERS, CONTROL
from tulkki.formats.package import Element
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.spreadsheets.dependencies import NUMBER_FORMATS
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr_later

OBJECTS = tr_later("embedded objects")
_READ = {*PARAGRAPHS, *CONTAINERS, CONTROL, TEXT + "ruby-base"}
_ELEMENTS = {"forms": kinds.FORMS, "object": OBJECTS, "number": kinds.NUMBERING}
_NOT_PROSE = {
    *("creator", "creator-initials", "sender-initials", "date", "date-string", "change-info"),
    *("note-citation", "ruby-text", "binary-data", "scripts", "script", "desc", "deletion"),
    *("page-number", "page-count", "sheet-name", "file-name"),
    *("currency-style", "date-style", "time-style", "boolean-style"),
}
_NUMBER_STYLES = {"number-style", "percentage-style", "text-style"}
_ATTRIBUTES = [
    ((FORM + "*",), [FORM + "label", FORM + "value", FORM + "current-value"], kinds.FORMS),
    ((TEXT + "user-field-decl", TEXT + "variable-set"), [OFFICE + "string-value"], kinds.FIELDS),
    (
        (TEXT + "list-level-style-number", TEXT + "outline-level-style"),
        [STYLE + "num-prefix", STYLE + "num-suffix"],
        kinds.NUMBERING,
    ),
]


def kinds_in_meta(meta: Element, plan: PackagePlan) -> Iterator[str]:
    titles = meta.iter("{*}title", "{*}subject", "{*}description", "{*}keyword")
    if any(each not in plan.handled and has_letters(each.text or "") for each in titles) or any(
        is_prose(each.text or "") for each in meta.iter("{*}user-defined")
    ):
        yield kinds.PROPERTIES


def kinds_in_part(root: Element, plan: PackagePlan) -> Iterator[str]:
    """Any text with words that is neither in a paragraph nor handled is named somehow."""
    if any(each.findall(".//" + PARAGRAPHS[0]) for each in root.iter(TEXT + "deletion")):
        yield kinds.DELETIONS
    for element in root.xpath("//*[text()[normalize-space()]]"):
        if element.tag in _READ or element in plan.handled:
            continue
        own = "".join(filter(None, (element.text, *(each.tail for each in element))))
        if has_letters(own) and (kind := _kind_of(element, own)):
            yield kind
    for tags, names, kind in _ATTRIBUTES:
        for each in root.iter(*tags):
            if any(has_letters(each.get(n, "")) and (each, n) not in plan.handled for n in names):
                yield kind


def _kind_of(element: Element, text: str) -> str | None:
    line = [element, *element.iterancestors()]
    names = [str(each.tag).rpartition("}")[2] for each in line]
    if not _NOT_PROSE.isdisjoint(names):
        return None
    if not _NUMBER_STYLES.isdisjoint(names):
        return NUMBER_FORMATS if re.search(r"[^\W\d]{4}", text) else None
    is_field = any(each.tag in PARAGRAPHS for each in line)
    usual = kinds.FIELDS if is_field else kinds.OTHER
    return next((_ELEMENTS[name] for name in names if name in _ELEMENTS), usual)
