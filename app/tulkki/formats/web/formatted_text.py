"""Pasted text with its formatting beside it, and that text as HTML.

The HTML is written from a few known tags, so nothing else of what was pasted can come out again.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from tulkki.text.sequences import shared_length

BULLET = "•"
_MARKER = re.compile(rf"\s*(?:{BULLET}|\d+\.|[a-z]\.)(?: |$)")


class Tag(NamedTuple):
    """An element around some text."""

    name: str
    attributes: tuple[tuple[str, str], ...] = ()
    number: int = 0
    """Tells a paragraph, item or cell from the next."""

    @property
    def opening(self) -> str:
        values = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes)
        return f"<{self.name}{values}>"


class HtmlLook(NamedTuple):
    """The tags around a character, outermost first."""

    blocks: tuple[Tag, ...] = ()
    inline: tuple[Tag, ...] = ()


class FormattedText(NamedTuple):
    """Plain text, in which items have their markers and cells are parted by tabs."""

    text: str
    looks: Sequence[HtmlLook]
    """One for each character."""

    @classmethod
    def of(cls, runs: Iterable[tuple[str, HtmlLook]]) -> "FormattedText":
        texts, looks = [], []
        for text, look in runs:
            texts.append(text)
            looks += [look] * len(text)
        return cls("".join(texts), looks)

    def runs(self) -> Iterator[tuple[str, HtmlLook]]:
        end = 0
        for look, group in groupby(self.looks):
            start, end = end, end + len(list(group))
            yield self.text[start:end], look

    def part(self, start: int, end: int) -> "FormattedText":
        return FormattedText(self.text[start:end], self.looks[start:end])

    @property
    def is_one_paragraph(self) -> bool:
        paths = {look.blocks for _, look in self.runs()}
        return len(paths) == 1 and all(tag.name in ("p", "div") for tag in paths.pop())

    def within(self, blocks: tuple[Tag, ...]) -> "FormattedText":
        return self.of((text, HtmlLook(blocks, look.inline)) for text, look in self.runs())

    def as_html(self) -> str:
        """A lone paragraph is written bare, to be pasted into another."""
        stretches = [(path, list(runs)) for path, runs in groupby(self.runs(), _blocks_of)]
        is_bare = self.is_one_paragraph
        holders = Counter(tag for path, _ in stretches for tag in path[-2:])
        parts, opened = ['<meta charset="utf-8">'], tuple[Tag, ...]()
        for blocks, runs in stretches:
            content = FormattedText.of(runs)
            if _fills_its_holder(blocks, holders):
                blocks = blocks[:-1]
            if not is_bare:
                starts_item = any(t.name == "li" for t in blocks[shared_length(opened, blocks) :])
                content = content._without_layout(starts_item, _is_preformatted(blocks))
                if not content.text and not any(t.name in ("td", "th", "li") for t in blocks):
                    continue
                parts.append(_between(opened, blocks))
                opened = blocks
            parts.append(content._inline_html(_is_preformatted(blocks)))
        return "".join(parts) + _between(opened, ())

    def _without_layout(self, starts_item: bool, is_preformatted: bool) -> "FormattedText":
        """Without the breaks, tabs and markers that stand for its blocks in the plain text."""
        marker = _MARKER.match(self.text) if starts_item else None
        spaces = "\n" if is_preformatted else " \t\n"
        rest = self.text[marker.end() if marker else 0 :].lstrip(spaces)
        start = len(self.text) - len(rest)
        return self.part(start, start + len(rest.rstrip(spaces)))

    def _inline_html(self, is_preformatted: bool) -> str:
        parts, opened = [], tuple[Tag, ...]()
        for text, look in self.runs():
            parts.append(_between(opened, look.inline))
            opened = look.inline
            # Programs disagree on the clipboard's encoding, but not on references.
            text = escape(text, False).encode("ascii", "xmlcharrefreplace").decode()
            parts.append(text if is_preformatted else text.replace("\n", "<br>"))
        return "".join(parts) + _between(opened, ())


def _blocks_of(run: tuple[str, HtmlLook]) -> tuple[Tag, ...]:
    return run[1].blocks


def _fills_its_holder(blocks: Sequence[Tag], holders: Counter[Tag]) -> bool:
    """The only paragraph of a cell or an item, whose own tag would just add margins."""
    names = [tag.name for tag in blocks[-2:]]
    return names in (["td", "p"], ["th", "p"], ["li", "p"]) and holders[blocks[-2]] == 1


def _is_preformatted(blocks: Sequence[Tag]) -> bool:
    return any(tag.name == "pre" for tag in blocks)


def _between(old: Sequence[Tag], new: Sequence[Tag]) -> str:
    shared = shared_length(old, new)
    closed = (f"</{tag.name}>" for tag in reversed(old[shared:]))
    return "".join([*closed, *(tag.opening for tag in new[shared:])])
