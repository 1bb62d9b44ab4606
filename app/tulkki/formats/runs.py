"""A paragraph as runs of text, each inside some formatting."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import reduce
from operator import or_
from typing import Any, Literal

from tulkki.messages import tr
from tulkki.text.appearance import Look
from tulkki.text.sequences import shared_length
from tulkki_engine import InputError

Style = tuple["Wrapper", ...]
Kind = Literal["format", "emphasis", "anchor", "link", "insertion"]
MAX_DEPTH = 64


@dataclass(frozen=True)
class Wrapper:
    """Something that encloses text, such as bold or a link. Equal keys format alike."""

    key: Hashable
    source: Any = field(compare=False)
    """Whatever the format needs to write it again."""
    kind: Kind = "format"
    """Formatting may spread or go. The others mean something, so they never spread."""
    look: Look = field(default=Look.PLAIN, compare=False)


class Role(Enum):
    """What a run is to the sentence around it."""

    TEXT = "text"
    WORD = "word"
    """Stands in the sentence like a word, but is not translated: code, a page number."""
    MARK = "mark"
    """Takes no part in the sentence: an image, a bookmark, a footnote's number."""
    BREAK = "break"
    """Ends the sentence: a line break, a tab."""


@dataclass(frozen=True)
class Run:
    """A stretch of a paragraph that has one style."""

    text: str
    style: Style
    role: Role = Role.TEXT
    source: Any = None
    """For anything but text: whatever the format needs to write it again."""


def look_of(style: Style) -> Look:
    looks = (Look.LINK if wrapper.kind == "link" else wrapper.look for wrapper in style)
    return reduce(or_, looks, Look.PLAIN)


def check_nesting(depth: int, limit: int = MAX_DEPTH) -> None:
    if depth > limit:
        raise InputError(tr("it is nested deeper than the limit of {limit} levels", limit=limit))


def check_depth(style: Style) -> Style:
    check_nesting(len(style))
    return style


def nested(
    runs: Sequence[Run],
) -> Iterator[tuple[Sequence[Wrapper], Sequence[Wrapper], Run | None]]:
    """Before each run, and after the last: the wrappers to close, innermost first, and to open."""
    current: Style = ()
    for run in (*runs, None):
        style = run.style if run else ()
        shared = shared_length(current, style)
        yield current[shared:][::-1], style[shared:], run
        current = style


def as_markup(runs: Sequence[Run], escape: Callable[[str], str]) -> str:
    """For formats where a wrapper's source is its two tags, and another run's is its text."""
    parts = []
    for closed, opened, run in nested(runs):
        parts += [str(each.source[1]) for each in closed] + [str(each.source[0]) for each in opened]
        if run:
            parts.append(escape(run.text) if run.role is Role.TEXT else str(run.source))
    return "".join(parts)
