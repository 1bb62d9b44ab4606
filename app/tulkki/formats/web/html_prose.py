"""Prose outside a page's running text: the attributes to translate, and what is left."""

import re
from collections.abc import Iterator, Sequence

from tulkki.formats.web.html_elements import READINGS, Element
from tulkki.formats.web.html_tokens import Token, names
from tulkki.formats.web.phrases import has_phrase
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr, tr_later

_TEXT_ATTRIBUTES = names(
    "alt title placeholder aria-label aria-description aria-placeholder aria-roledescription"
    " aria-valuetext"
)
_OWN_TEXT_ATTRIBUTE = {
    "optgroup": "label",
    "option": "label",
    "table": "summary",
    "th": "abbr",
    "track": "label",
}
_TEXT_META = re.compile(r"(?i)keywords|(?:og:|twitter:|dc\.)?(?:title|description|image:alt)")
_WORD_LISTS = names("class rel style sandbox allow itemprop headers role part d")
_KEPT_TEXT = {
    "svg": tr_later("text in SVG pictures"),
    **dict.fromkeys(("pre", "xmp", "listing"), tr_later("preformatted text")),
    **dict.fromkeys(READINGS, tr_later("ruby readings, which are left out")),
}


def text_attributes(tag: Token) -> list[str]:
    attributes, own = tag.attributes, _OWN_TEXT_ATTRIBUTE.get(tag.name)
    if tag.name == "meta":
        keys = (attributes.get(name, "") for name in ("name", "property", "itemprop"))
        own = "content" if any(map(_TEXT_META.fullmatch, keys)) else None
    if tag.name == "input" and attributes.get("type", "").lower() in ("submit", "button", "reset"):
        own = "value"
    return [name for name in attributes if name in _TEXT_ATTRIBUTES or name == own]


def untranslated(tokens: Sequence[Token], elements: Sequence[Element]) -> Iterator[str]:
    """The kinds of prose that stay as they are, though nothing marks them so."""
    for token, element in zip(tokens, elements, strict=True):
        if element.is_refused:
            continue
        if token.kind == "text" and has_letters(token.text):
            if element.kept_as in _KEPT_TEXT:
                yield _KEPT_TEXT[element.kept_as]
            elif element.kept_as == "math" and element.name == "mtext":
                yield tr("text in formulas")
        elif token.kind == "unfinished":
            yield tr("all that follows a tag that never ends")
        elif token.markup.startswith("<![CDATA[") and has_letters(token.markup[9:]):
            yield tr("CDATA sections")
        elif token.kind == "other" and has_phrase(token.markup):
            if not token.markup.lower().startswith(("<!doctype", "<?php", "<?=", "<%")):
                yield tr("comments")
        elif token.attributes:
            yield from _untranslated_attributes(token)


def _untranslated_attributes(tag: Token) -> Iterator[str]:
    translated = text_attributes(tag)
    is_field = tag.name == "input" and tag.attributes.get("type", "").lower() in ("", "text")
    for name, value in tag.attributes.items():
        if name in translated or name in _WORD_LISTS or name.startswith("on"):
            continue
        if name == "value" and is_field and has_letters(value):
            yield tr("values of form fields")
        elif name == "srcdoc" and has_letters(value):
            yield tr("embedded pages")
        elif has_phrase(value):
            yield tr("text in other attributes")
