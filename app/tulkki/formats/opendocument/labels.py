"""Text outside sentences: fields, descriptions, form controls and index entries."""

import re

from tulkki.formats.opendocument.names import FORM, OFFICE, PRESENTATION, SVG, TABLE, TEXT
from tulkki.formats.package import Element
from tulkki.formats.packaged.plan import PackagePlan

_PROPERTIES = ("title", "subject", "description")
_TEXTS = (
    *(SVG + "title", SVG + "desc", TABLE + "title", TABLE + "desc"),
    *(PRESENTATION + "header-decl", PRESENTATION + "footer-decl"),
    *(TEXT + name for name in (*_PROPERTIES, "text-input", "placeholder", "drop-down")),
    *(TEXT + name for name in ("hidden-text", "conditional-text", "chapter", "sequence-ref")),
    *(TEXT + name for name in ("index-title-template", "index-entry-span")),
    *(TEXT + "note-continuation-notice-" + side for side in ("forward", "backward")),
)
_REFERENCES = (TEXT + "bookmark-ref", TEXT + "reference-ref")
_VALUES = [TEXT + "string-value" + end for end in ("", "-if-true", "-if-false")]
_ATTRIBUTES = {
    "{*}a": [OFFICE + "title"],
    TEXT + "label": [TEXT + "value"],
    TEXT + "hidden-text": _VALUES,
    TEXT + "conditional-text": _VALUES,
    TEXT + "placeholder": [TEXT + "description"],
    TEXT + "alphabetical-index-mark": [TEXT + "string-value", TEXT + "key1", TEXT + "key2"],
    TEXT + "alphabetical-index-mark-start": [TEXT + "key1", TEXT + "key2"],
    TEXT + "toc-mark": [TEXT + "string-value"],
    TEXT + "user-index-mark": [TEXT + "string-value"],
    TABLE + "help-message": [TABLE + "title"],
    TABLE + "error-message": [TABLE + "title"],
}
_VARIABLES = [TEXT + "user-field-" + each for each in ("decl", "get", "input")] + [
    TEXT + "variable-" + each for each in ("set", "get", "input")
]


def add_labels(root: Element, meta: Element, plan: PackagePlan) -> None:
    """A field that quotes a heading gets the heading's own translation, as any equal text does."""
    for element in root.iter(*_TEXTS, *_REFERENCES):
        if len(element) or _is_address(element):
            continue
        if element.tag not in _REFERENCES or _quotes_text(element):
            plan.text(element)
    for name in _PROPERTIES:
        if next(root.iter(TEXT + name), None) is not None:  # it is filled from there again
            for each in meta.iter("{*}" + name):
                plan.text(each)
    for tag, names in _ATTRIBUTES.items():
        for element in root.iter(tag):
            for name in names:
                plan.attribute(element, name)
    _add_controls(root, plan)


def add_variables(roots: list[Element], plan: PackagePlan) -> None:
    """One that a condition or a formula mentions stays, since it may be compared."""
    variables = [each for root in roots for each in root.iter(*_VARIABLES)]
    if not variables:
        return
    codes = (
        value
        for root in roots
        for element in root.iter("*")
        for name, value in element.items()
        if name.endswith(("}condition", "}formula"))
    )
    used = set(re.findall(r"\w+", " ".join(codes).casefold()))
    computed = {each.get(TEXT + "name") for each in variables if _is_computed(each)}
    for each in variables:
        name = each.get(TEXT + "name", "")
        if name not in computed and used.isdisjoint(re.findall(r"\w+", name.casefold())):
            plan.attribute(each, OFFICE + "string-value")
            plan.text(each)


def _add_controls(root: Element, plan: PackagePlan) -> None:
    for control in root.iter(FORM + "*"):
        plan.attribute(control, FORM + "title")
        # A list that writes its choice into a cell writes the label.
        if all(each.get(FORM + "linked-cell") is None for each in control.iterancestors()):
            plan.attribute(control, FORM + "label")
    for item in root.iter("{*}list-item"):
        for name in item.attrib:
            if name.endswith("}display-text"):
                plan.attribute(item, name)


def _is_computed(variable: Element) -> bool:
    return (
        variable.get(OFFICE + "value-type", "string") != "string"
        or TEXT + "formula" in variable.attrib
    )


def _quotes_text(reference: Element) -> bool:
    return reference.get(TEXT + "reference-format", "text") in ("text", "direction")


def _is_address(element: Element) -> bool:
    """A chart keeps the cells from which it copied a value as a description."""
    return element.tag == SVG + "desc" and any(
        each.get(TABLE + "name") == "local-table" for each in element.iterancestors(TABLE + "table")
    )
