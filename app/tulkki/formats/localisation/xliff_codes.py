"""The text and inline codes of an XLIFF source, in versions 1 and 2."""

import re
from collections.abc import Iterator

from tulkki.formats.localisation.syntax import Code, Piece
from tulkki.formats.runs import Role
from tulkki.formats.xml_source import Node, XmlSource

_ENCLOSING = ("g", "pc", "mrk")
_OPENING, _CLOSING = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_(.*?)(?:_\d+)?")
_LAYOUT = re.compile(r"(?<![ \t\r\n])[ \t\r]*+\n[ \t\r\n]++(?<=[ \t])")


def pieces_of(node: Node, xml: XmlSource, keeps_spacing: bool) -> Iterator[Piece]:
    content = node.content
    kept_until: str | None = None
    kept_from = 0
    for index, child in enumerate(content):
        if kept_until is not None:
            if isinstance(child, Node) and child.get("startRef") == kept_until:
                kept_until = None
                yield Code(xml.text[kept_from : child.end])
        elif isinstance(child, str):
            yield child if keeps_spacing else _LAYOUT.sub(" ", child)
        elif child.name == "sm" and child.get("translate") == "no":
            kept_until, kept_from = child.get("id"), child.start
        elif child.name in _ENCLOSING and child.content and not _is_protected(child):
            yield Code(xml.start_tag(child), opens=str(child.start))
            yield from pieces_of(child, xml, keeps_spacing)
            yield Code(xml.end_tag(child), closes=str(child.start))
        else:
            before, after = content[index - 1 : index], content[index + 1 : index + 2]
            touches = any(isinstance(each, str) and each[-1:].isalpha() for each in before)
            touches |= any(isinstance(each, str) and each[:1].isalpha() for each in after)
            yield _code(child, xml.markup(child), touches)
    if kept_until is not None:
        yield Code(xml.text[kept_from : node.inner_end])


def _is_protected(node: Node) -> bool:
    return node.get("translate") == "no" or node.get("mtype") == "protected"


def _code(node: Node, markup: str, touches_a_word: bool) -> Code:
    pair = "#" + (node.get("startRef") or node.get("rid") or node.get("id"))
    angular = _ANGULAR_TAG.fullmatch(node.get("id"))
    if node.name in _OPENING or (angular and angular[1] == "START"):
        return Code(markup, Role.MARK, opens=angular[2] if angular else pair)
    if node.name in _CLOSING or angular:
        return Code(markup, Role.MARK, closes=angular[2] if angular else pair)
    if node.get("ctype") == "lb" or node.get("subType") == "xlf:lb":
        return Code(markup, Role.BREAK)
    is_value = _is_protected(node) or any(map(node.get, ("equiv-text", "equiv", "disp")))
    is_formatting = node.name in ("it", "cp", *_ENCLOSING) or touches_a_word
    is_fixed = node.get("canReorder") in ("no", "firstNo")
    return Code(markup, Role.MARK if is_fixed or (is_formatting and not is_value) else Role.WORD)
