"""Keeping links to headings alive, though a heading's address is made from its words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

import regex
from markdown_it.common.normalize_url import normalizeLinkText

_FRAGMENT = re.compile(
    r"""(?:(?P<local>\]\(\s{0,9}<?|\]:\s{1,9}<?|href=["']?)|\.md)#(?P<name>[^\s()<>"']{1,2000})"""
)
_WIKI_LINK = re.compile(r"(?<=\[\[#)[^\[\]|\n]{1,200}")


class Anchors:
    """The headings that the document itself links to.

    The old address is kept as an anchor, as that works however the reader makes its addresses.
    """

    def __init__(self, text: str, headings: Sequence[str]) -> None:
        self._headings, self._slugs = headings, list(_github_slugs(headings))
        known = {
            slug: number
            for slugs in (_mkdocs_slugs(headings), self._slugs)
            for number, slug in enumerate(slugs)
        }
        names = dict.fromkeys(normalizeLinkText(each["name"]) for each in _FRAGMENT.finditer(text))
        self._linked = {name: known[name.lower()] for name in names if name.lower() in known}

    def tags(self, translated: Sequence[str]) -> dict[int, str]:
        """By the number of the heading, the HTML to put at its start."""
        slugs, tags = list(_github_slugs(translated)), dict[int, str]()
        taken = set(slugs)
        for name, number in self._linked.items():
            has_moved = slugs[number] != self._slugs[number]
            if has_moved and name not in taken:
                tags[number] = tags.get(number, "") + f'<a id="{escape(name)}"></a>'
        return tags

    def followed(self, text: str, translated: Sequence[str]) -> str:
        """Links follow their heading in a wiki, and where another heading took its address."""
        slugs = list(_github_slugs(translated))
        taken = set(slugs)
        titles = dict(zip(self._headings[::-1], translated[::-1], strict=True))

        def link(match: re.Match[str]) -> str:
            name = normalizeLinkText(match["name"])
            if match["local"] and name in taken and name in self._linked:
                return f"{match['local']}#{slugs[self._linked[name]]}"
            return match[0]

        def wiki_link(match: re.Match[str]) -> str:
            return re.sub(r"[\[\]|#]", "", titles[match[0]]) if match[0] in titles else match[0]

        return _WIKI_LINK.sub(wiki_link, _FRAGMENT.sub(link, text))


def _github_slugs(headings: Sequence[str]) -> Iterator[str]:
    words = (regex.sub(r"[^\w -]", "", heading.lower()) for heading in headings)
    return _numbered([each.replace(" ", "-") for each in words], "-")


def _mkdocs_slugs(headings: Sequence[str]) -> Iterator[str]:
    plain = (unicodedata.normalize("NFKD", heading.lower()) for heading in headings)
    words = (re.sub(r"[^a-z0-9_ -]", "", each).strip() for each in plain)
    return _numbered([re.sub(r"[ -]+", "-", each) for each in words], "_")


def _numbered(slugs: Sequence[str], separator: str) -> Iterator[str]:
    repeats, seen = Counter[str](), set[str]()
    for base in slugs:
        slug = base
        while slug in seen:
            repeats[base] += 1
            slug = f"{base}{separator}{repeats[base]}"
        seen.add(slug)
        yield slug
