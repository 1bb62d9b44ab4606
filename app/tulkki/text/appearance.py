"""What a reviewer is shown of a sentence besides its words: where it is, and how it looks."""

from enum import Flag, auto
from typing import Literal, NamedTuple

PlaceKind = Literal[
    "page",
    "slide",
    "notes",
    "template",
    "cell",
    "time",
    "part",
    "message",
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "comments",
    "graphics",
]


class Where(NamedTuple):
    """A place in a document, such as ("slide", "3")."""

    kind: PlaceKind
    label: str = ""


class Look(Flag):
    """The formatting that is shown. The rest is kept all the same."""

    PLAIN = 0
    BOLD = auto()
    ITALIC = auto()
    UNDERLINED = auto()
    LINK = auto()


class Stretch(NamedTuple):
    """Characters of a sentence that are not plain."""

    start: int
    end: int
    look: Look


_TAGS = {
    "b": Look.BOLD,
    "strong": Look.BOLD,
    "i": Look.ITALIC,
    "em": Look.ITALIC,
    "u": Look.UNDERLINED,
}


def look_of_tag(name: str) -> Look:
    """HTML, subtitles and office files share these names."""
    return _TAGS.get(name, Look.PLAIN)
