"""Where each element of a page ends, and what it means for the text in it."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tulkki.formats.web.html_tokens import Token, names

RUBY = names("ruby rb rbc")
READINGS = names("rt rp rtc")
INLINE = names(
    "a abbr acronym b bdi bdo big cite data del dfn em font i ins label mark nobr q s small span"
    " strike strong sub sup time u"
)
CODE = names("code kbd samp var tt")
_KEPT = CODE | READINGS | names("script style pre xmp listing svg math")
_NUMBERS = names("pagebreak doc-pagebreak page-list doc-pagelist z3998:roman")
_ICON_ELEMENT = re.compile(r"[a-z]+-icon")
_ICON_FONT = re.compile(r"(?i)(?:material|google)[ -](?:icons|symbols)")
_ICON_CLASS = re.compile(r"(?i)(?:icons?|symbols?|glyphs?|ligature|^(?:fa[bdlrs]?|mdi?|lsf))$")
_ICON_NAME = re.compile(r"[a-z0-9_-]+")

_ENDS_A_PARAGRAPH = names(
    "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4"
    " h5 h6 header hr li main menu nav ol p pre section table ul"
)
# A start tag ends the open elements of the first set, unless one of the second lies between.
_IMPLIED_ENDS = {
    name: (names(ended), names(limits))
    for starts, ended, limits in (
        ("li", "li", "ul ol menu"),
        ("dt dd", "dt dd", "dl"),
        ("td th", "td th", "table"),
        ("tr", "tr", "table"),
        ("tbody thead tfoot", "tbody thead tfoot", "table"),
        ("option", "option", "select datalist"),
        ("optgroup", "optgroup option", "select"),
        ("rb rt rp rtc", "rb rt rp", "ruby"),
        ("body", "head", "html"),
    )
    for name in names(starts)
}
_PARAGRAPH = (names("p"), names("button object table template"))


@dataclass(eq=False)
class Element:
    """What holds for the tokens directly inside one element."""

    name: str
    end: int = 0
    """The index after its last token."""
    is_refused: bool = False
    """Marked as not to be translated, which also goes for its attributes."""
    kept_as: str = ""
    """If its text is not prose: the name of the element that makes it so, or "icon" for what takes
    no part in the sentence."""
    keeps_spacing: bool = False
    has_translated_part: bool = False

    @property
    def is_translated(self) -> bool:
        return not self.is_refused and not self.kept_as


def element_of(tag: Token, parent: Element, text: str) -> Element:
    """`text` is what follows the start tag."""
    is_refused, kept_as = parent.is_refused, parent.kept_as
    stated = tag.attributes.get("translate", "inherit").strip().lower()
    if (tag.name in _KEPT and kept_as not in ("svg", "math")) or tag.name in ("script", "style"):
        kept_as = tag.name
    elif _is_icon(tag, text):
        kept_as = "icon"
    meanings = f"{tag.attributes.get('epub:type', '')} {tag.attributes.get('role', '')}".split()
    if _NUMBERS.intersection(meanings):
        is_refused = True
        if tag.name in INLINE and "z3998:roman" not in meanings:
            kept_as = "icon"
    if stated in ("yes", ""):
        is_refused = False
        if kept_as not in ("script", "style", "icon"):
            kept_as = ""
    elif stated == "no" or "notranslate" in tag.attributes.get("class", "").split():
        is_refused = True
    keeps_spacing = parent.keeps_spacing or tag.name in ("pre", "textarea")
    return Element(tag.name, 0, is_refused, kept_as, keeps_spacing)


def _is_icon(tag: Token, text: str) -> bool:
    """Whether a font draws its text as a picture."""
    classes = tag.attributes.get("class", "")
    if not _ICON_NAME.fullmatch(text.strip()):
        return False
    if _ICON_ELEMENT.fullmatch(tag.name) or _ICON_FONT.search(tag.markup):
        return True
    return tag.name in ("i", "span") and any(map(_ICON_CLASS.search, classes.split()))


def elements_of(tokens: Sequence[Token], ignored: Collection[str] = ()) -> list[Element]:
    """For each token the element that it starts, or else is in. The `ignored` are refused."""
    opened, found = _OpenElements(), []
    for index, token in enumerate(tokens):
        if token.kind in ("start", "empty"):
            if token.name in _ENDS_A_PARAGRAPH:
                opened.imply_end(*_PARAGRAPH, index)
            if token.name in _IMPLIED_ENDS:
                opened.imply_end(*_IMPLIED_ENDS[token.name], index)
            text = "".join(e.markup for e in tokens[index + 1 : index + 2] if e.kind == "text")
            element = element_of(token, opened.innermost, text)
            element.end = index + 1
            element.is_refused |= token.name in ignored
            found.append(element)
            if token.kind == "start":
                opened.open(element)
        else:
            found.append(opened.innermost)
            if token.kind == "end":
                opened.end(token.name, index)
    opened.close_from(1, len(tokens), len(tokens))
    return found


class _OpenElements:
    """A stack in which the innermost element of a name is found at once."""

    def __init__(self) -> None:
        self._stack = [Element("")]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._blocks = [0]

    @property
    def innermost(self) -> Element:
        return self._stack[-1]

    def open(self, element: Element) -> None:
        self._depths[element.name].append(len(self._stack))
        if element.name not in INLINE | CODE:
            self._blocks.append(len(self._stack))
        self._stack.append(element)

    def end(self, name: str, index: int) -> None:
        depth = self._depth(name)
        if depth and (name not in INLINE or depth > self._blocks[-1]):
            self.close_from(depth, index, index + 1)

    def imply_end(self, ended: frozenset[str], limits: frozenset[str], index: int) -> None:
        limit = max(map(self._depth, limits))
        if depths := [depth for depth in map(self._depth, ended) if depth > limit]:
            self.close_from(min(depths), index, index)

    def close_from(self, depth: int, inner_end: int, end: int) -> None:
        while len(self._stack) > depth:
            element = self._stack.pop()
            element.end = end if len(self._stack) == depth else inner_end
            self._depths[element.name].pop()
            if self._blocks[-1] == len(self._stack):
                self._blocks.pop()
            if element.is_translated or element.has_translated_part:
                self.innermost.has_translated_part = True

    def _depth(self, name: str) -> int:
        depths = self._depths[name]
        return depths[-1] if depths else 0
