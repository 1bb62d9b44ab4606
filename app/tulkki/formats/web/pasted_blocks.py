"""The paragraphs, lists and tables of pasted HTML."""

import re
from itertools import count

from tulkki.formats.web.formatted_text import BULLET, Tag
from tulkki.formats.web.html_tokens import Token, names

Blocks = tuple[Tag, ...]
CELLS, LISTS, HEADINGS = names("td th"), names("ul ol"), names("h1 h2 h3 h4 h5 h6")
_KEPT = CELLS | LISTS | HEADINGS | names("p li table tr caption blockquote pre dl dt dd")
_DIVISIONS = names(
    "div address article aside center details fieldset figcaption figure footer form header legend"
    " main nav section summary"
)
_NUMBERED = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",)}
_GRID = (("border", "1"), ("cellpadding", "4"), ("style", "border-collapse:collapse"))
_WORD_LEVEL = re.compile(r"(l\d+) +level([1-9])")
_WORD_NUMBER = re.compile(r"\(?(?:(\d{1,4})(?:\.\d+)*[.)]?|[a-zA-Z]{1,4}[.)])")
_MAX_DEPTH = 40
_numbers = count(1)  # for all pastes, since several may end up in one text


def _new(name: str, attributes: tuple[tuple[str, str], ...] = ()) -> Tag:
    return Tag(name, _GRID if name == "table" else attributes, next(_numbers))


class Structure:
    """Gives each tag its blocks, with those that the copying program left out."""

    def __init__(self) -> None:
        self._implied: dict[tuple[str, Blocks], Tag] = {}
        self._items: dict[Tag, int] = {}
        self._marked: set[Tag] = set()
        self._word_lists: list[tuple[str, Tag, Tag]] = []
        """For each level that is open: Word's name for the list, the list, and its last item."""

    def within(self, tag: Token, outer: Blocks) -> Blocks:
        name = "div" if tag.name in _DIVISIONS else tag.name
        if (name not in _KEPT and name != "div") or len(outer) > _MAX_DEPTH:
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
        numbers = tuple((key, n) for key, n in given if re.fullmatch("[0-9]{1,4}", n))
        return (*outer, _new(name, numbers))

    def word_item(self, style: str, marker: str, outer: Blocks) -> Blocks | None:
        """Word writes a list as paragraphs, each with its level and its marker."""
        if not (found := _WORD_LEVEL.search(style)):
            return None
        level = min(int(found[2]), len(self._word_lists) + 1)
        last = self._word_lists[level - 1 : level]
        if last and last[0][0] == found[1]:
            own = last[0][1]
        elif number := _WORD_NUMBER.fullmatch(marker):
            own = _new("ol", (("start", number[1]),) if number[1] not in (None, "1") else ())
        else:
            own = _new("ul")
        self._word_lists[level - 1 :] = [(found[1], own, _new("li"))]
        return (*outer, *(tag for each in self._word_lists for tag in each[1:]))

    def marker(self, blocks: Blocks) -> str:
        """What stands before an item's first text, and is "" for any other."""
        place = max((n for n, tag in enumerate(blocks) if tag.name == "li"), default=0)
        if not place or blocks[place] in self._marked:
            return ""
        self._marked.add(blocks[place])
        own, depth = blocks[place - 1], sum(tag.name in LISTS for tag in blocks)
        number = self._items.get(own, int(dict(own.attributes).get("start", 1)))
        self._items[own] = number + 1
        return "\xa0\xa0\xa0" * (depth - 1) + (f"{number}. " if own.name == "ol" else f"{BULLET} ")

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
