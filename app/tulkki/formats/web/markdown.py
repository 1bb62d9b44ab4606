"""Markdown. Each translated paragraph is written over its source, and all else stays."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import MAX_DEPTH, Role, Run, check_nesting
from tulkki.formats.web.front_matter import front_matter, has_prose
from tulkki.formats.web.markdown_anchors import Anchors
from tulkki.formats.web.markdown_blocks import add_block_rules
from tulkki.formats.web.markdown_runs import MarkdownParagraph, add_inline_rules, has_html_prose
from tulkki.formats.web.markdown_writing import as_markdown
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.text.document import Links, Range, ReadOptions

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_PROSE_FENCE = re.compile(r"\s*(?:ad-|admonish|\{(?!code|math|raw|eval|mermaid|r\b|python)[a-z])")


@dataclass(frozen=True)
class _Place:
    """Where a paragraph, a heading or a cell stands."""

    start: int
    end: int
    block: Block | None
    heading: str | None
    """A heading's words."""


class Markdown:
    """CommonMark, with the additions of GitHub, MkDocs, Obsidian and their like."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source, self._blocks = decode(data, options.encoding), Blocks(options)
        self._parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 5})
        self._parser.enable(["table", "strikethrough"]).disable("inline")
        self._parser.use(add_block_rules).use(add_inline_rules)
        self._definitions: dict[str, Any] = {}
        self._places: list[_Place] = []
        self.skipped = list(dict.fromkeys(self._read(self._source.text)))
        self.segments, self.encoding = self._blocks.segments, self._source.guessed
        headings = [place.heading for place in self._places if place.heading is not None]
        self._anchors = Anchors(self._source.text, headings)

    def _read(self, text: str) -> Iterator[str]:
        """Finds the places, and yields the kinds of prose that are left."""
        settings = front_matter(text)
        if has_prose(settings):
            yield tr("front matter")
        text = re.sub(r"[^\r\n]", " ", settings) + text[len(settings) :]
        lines = list(accumulate(map(len, _LINE.findall(text)), initial=0))
        position, previous = 0, ""
        for token in self._parser.parse(text, self._definitions):
            check_nesting(token.level)
            if token.type == "skipped":
                yield token.content
            elif token.type == "html_block" and has_html_prose(token.content):
                yield tr("HTML blocks")
            elif token.type == "fence" and _PROSE_FENCE.match(token.info):
                yield tr("directives in code fences")
            elif token.type == "inline" and token.map and token.content:
                own = lines[token.map[0] : token.map[1] + 1]
                is_cell = previous in ("th_open", "td_open")
                if spans := _locate(token.content, text, own, position, is_cell):
                    position = spans[-1][1]
                    yield from self._add(text, spans, previous == "heading_open")
                else:
                    yield tr("a paragraph that could not be located")
            previous = token.type
        references = self._definitions.get("references", {}).values()
        if any(has_letters(each["title"]) for each in references):
            yield tr("link titles")

    def _add(self, text: str, spans: Sequence[Range], is_heading: bool) -> list[str]:
        content = "\n".join(text[start:end] for start, end in spans)
        line_ends = [text[a[1] : b[0]] for a, b in pairwise(spans)]
        paragraph = MarkdownParagraph(content, line_ends, self._inline(content))
        heading = _words(paragraph.runs) if is_heading else None
        block = self._blocks.add(paragraph.runs)
        self._places.append(_Place(spans[0][0], spans[-1][1], block, heading))
        return paragraph.skipped

    def _inline(self, content: str) -> list[Token]:
        return self._parser.inline.parse(content, self._parser, self._definitions, [])

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        text, headings = self._source.text, list[str]()
        parts, heading_parts, position = list[str](), [], 0
        for place in self._places:
            runs = place.block and place.block.translated(translations, links)
            old = text[place.start : place.end]
            parts.append(text[position : place.start])
            if place.heading is not None:
                headings.append(_words(runs) if runs else place.heading)
                heading_parts.append(len(parts))
            parts.append(as_markdown(runs, old, self._inline) if runs else old)
            position = place.end
        for number, tags in self._anchors.tags(headings).items():
            parts[heading_parts[number]] = tags + parts[heading_parts[number]]
        translated = "".join(parts) + text[position:]
        if translated != text:
            translated = self._anchors.followed(translated, headings)
        return self._source.encode(translated)


def _words(runs: Sequence[Run]) -> str:
    shown = (run.source.strip("`") if run.role is Role.WORD else run.text for run in runs)
    return "".join(shown).strip()


def _locate(content: str, text: str, lines: list[int], earliest: int, is_cell: bool) -> list[Range]:
    """Where each line of an inline token stands in the source, after its container's marks."""
    spans = []
    for line, start, end in zip(content.split("\n"), lines, lines[1:], strict=False):
        written = line.replace("|", "\\|") if is_cell else line.lstrip(" \t")
        first = (text.find if is_cell else text.rfind)(written, max(start, earliest), end)
        if first < 0:
            return []
        spans.append((first, first + len(written)))
    return spans
