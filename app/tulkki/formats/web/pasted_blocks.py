"""The paragraphs, lists and tables of pasted HTML."""

import re
from itertools import count
from string import ascii_lowercase

from tulkki.formats.web.formatted_text import BULLET, Tag
from tulkki.formats.web.html_tokens import Token, names
from tulkki.formats.web.pasted_styles import Style

Blocks = tuple[Tag, ...]
CELLS, LISTS, HEADINGS = names("td th"), names("ul ol"), names("h1 h2 h3 h4 h5 h6")
_KEPT = CELLS | LISTS | HEADINGS | names("p li table tr caption blockquote pre dl dt dd")
_DIVISIONS = names(
    "div address article aside center details fieldset figcaption figure footer form header legend"
    " main nav section summary"
)
_NUMBERED = {
    "td": ("colspan", "rowspan"),
    "th": ("colspan", "rowspan"),
    "ol": ("start",),
    "li": ("value",),
}
_COUNTING = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
_OWN_LINE = names("block flex grid flow-root list-item")
_GRID = (("border", "1"), ("cellpadding", "4"), ("style", "border-collapse:collapse"))
_WORD_LEVEL = re.compile(r"(l\d+) +level([1-9])")
_WORD_NUMBER = re.compile(r"\(?(?:(\d{1,4})(?:\.\d+)*[.)]?|([a-zA-Z]{1,4})[.)])")
_MAX_DEPTH = 40
_numbers = count(1)  # for all pastes, since several may end up in one text


def _new(name: str, attributes: tuple[tuple[str, str], ...] = ()) -> Tag:
    return Tag(name, _GRID if name == "table" else attributes, next(_numbers))


def _shown_as(tag: Token, style: Style, is_box: bool) -> str:
    """A page's styles, which a browser copies along, can turn a span into a line and back."""
    if tag.name in _KEPT:
        return tag.name
    display = style.get("display", "")
    if is_box or display in _OWN_LINE:
        return "div"
    return "div" if tag.name in _DIVISIONS and not display.startswith("inline") else ""


def _word_list(marker: str) -> Tag:
    if not (found := _WORD_NUMBER.fullmatch(marker)):
        return _new("ul")
    if found[1]:
        return _new("ol", (("start", found[1]),) if found[1] != "1" else ())
    letters = found[2]
    if letters in ("i", "I") or len(letters) > 1:
        return _new("ol", (("type", "i" if letters.islower() else "I"),))
    start = ascii_lowercase.index(letters.lower()) + 1
    kind = ("type", "a" if letters.islower() else "A")
    return _new("ol", (("start", str(start)), kind) if start > 1 else (kind,))


class Structure:
    """Gives each tag its blocks, with those that the copying program left out."""

    def __init__(self) -> None:
        self._implied: dict[tuple[str, Blocks], Tag] = {}
        self._items: dict[Tag, int] = {}
        self._marked: set[Tag] = set()
        self._word_lists: list[tuple[str, Tag, Tag]] = []
        """For each level that is open: Word's name for the list, the list, and its last item."""

    def within(self, tag: Token, style: Style, outer: Blocks, is_box: bool) -> Blocks:
        """`is_box`: its parent lays it out by itself, whatever it is."""
        name = _shown_as(tag, style, is_box)
        if not name or len(outer) > _MAX_DEPTH:
            return outer
        if outer and outer[-1].name == "div":  # one that only wraps others says nothing
            outer = outer[:-1]
        if name in ("p", "table", *HEADINGS):
            self._word_lists = []
        if name == "li":
            outer = self._inside("ul", LISTS, outer)
        elif name in CELLS | {"tr"} and not (outer and outer[-1].name == "tr"):
            outer = self._inside("table", names("table"), outer)
            outer = outer if name == "tr" else self._inside("tr", names("tr"), outer)
        given = ((key, tag.attributes.get(key, "")) for key in _NUMBERED.get(name, ()))
        kept = tuple((key, n) for key, n in given if re.fullmatch("[0-9]{1,4}", n))
        if name == "ol":
            kind = _COUNTING.get(style.get("list-style-type", ""), tag.attributes.get("type", ""))
            kept += (("type", kind),) if kind in _COUNTING.values() else ()
        return (*outer, _new(name, kept))

    def word_item(self, style: str, marker: str, outer: Blocks) -> Blocks | None:
        """Word writes a list as paragraphs, each with its level and its marker."""
        if not (found := _WORD_LEVEL.search(style)):
            return None
        level = min(int(found[2]), len(self._word_lists) + 1)
        last = self._word_lists[level - 1 : level]
        own = last[0][1] if last and last[0][0] == found[1] else _word_list(marker)
        self._word_lists[level - 1 :] = [(found[1], own, _new("li"))]
        return (*outer, *(tag for each in self._word_lists for tag in each[1:]))

    def marker(self, blocks: Blocks) -> str:
        """What stands before an item's first text, and is "" for any other."""
        place = max((n for n, tag in enumerate(blocks) if tag.name == "li"), default=0)
        if not place or blocks[place] in self._marked:
            return ""
        self._marked.add(blocks[place])
        own, depth = blocks[place - 1], sum(tag.name in LISTS for tag in blocks)
        given = dict(own.attributes + blocks[place].attributes)
        number = int(given.get("value") or self._items.get(own) or given.get("start", 1))
        self._items[own] = number + 1
        is_letter = given.get("type") in ("a", "A") and 0 < number <= len(ascii_lowercase)
        counted = ascii_lowercase[number - 1] if is_letter else number
        return "\xa0\xa0\xa0" * (depth - 1) + (f"{counted}. " if own.name == "ol" else f"{BULLET} ")

    def _inside(self, name: str, fitting: frozenset[str], outer: Blocks) -> Blocks:
        if outer and outer[-1].name in fitting:
            return outer
        return (*outer, self._implied.setdefault((name, outer), _new(name)))


def separator(old: Blocks, new: Blocks) -> str:
    """What parts two blocks in plain text."""
    shared = [tag for tag, other in zip(old, new, strict=False) if tag == other]
    if shared and shared[-1].name == "tr":
        return "\t"
    if any(tag.name in ("table", "dl", *LISTS) for tag in shared):
        return "\n"
    are_lines = all(tag.name == "div" for tag in (*old[len(shared) :], *new[len(shared) :]))
    return "\n" if are_lines else "\n\n"
