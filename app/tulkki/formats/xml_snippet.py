"""XML of any vocabulary, whose structure is told from where its text stands."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape, unescape

from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import MAX_DEPTH, Role, Run, Style, Wrapper, as_markup
from tulkki.messages import tr
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_MARKUP = re.compile(
    r"""<(?P<slash>/?)(?P<name>[^\W\d][\w.:-]*+)(?:[^<>"']|"[^<"]*+"|'[^<']*+')*+>"""
    r"|<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<[?!][^<>]*+>"
    r"|(?P<entity>&(?!(?:amp|lt|gt|quot|apos);)[^\W\d][\w.-]*+;)",
    re.DOTALL,
)
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(frozen=True)
class TagRules:
    """What the caller says of its elements, by name."""

    ignored: frozenset[str] = frozenset()
    splitting: frozenset[str] = frozenset()
    non_splitting: frozenset[str] = frozenset()
    detects_outline: bool = True
    """An element with no text beside it is a paragraph of its own."""


@dataclass(eq=False)
class _Node:
    """An element; or, without a name, a comment, an entity or the like."""

    name: str
    start: str
    children: list["_Node | str"] = field(default_factory=list)
    end: str = ""

    def __str__(self) -> str:
        return self.start + "".join(map(str, self.children)) + self.end


@dataclass(frozen=True)
class _Paragraph:
    original: str
    runs: list[Run]
    block: Block

    def written(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        """An element that found no words of its own comes last, empty."""
        if not (runs := self.block.translated(translations, links)):
            return self.original
        if all(run.style for run in self.runs if run.text.strip()):
            runs = list(_enclosed(runs))
        present = {wrapper for run in runs for wrapper in run.style}
        lost = {w: "".join(w.source) for run in self.runs for w in run.style if w not in present}
        return as_markup(runs, lambda text: escape(text, False)) + "".join(lost.values())


def _enclosed(runs: list[Run]) -> Iterator[Run]:
    """No text comes to stand between elements that had none between them."""
    style = next((run.style[:1] for run in runs if run.style), ())
    for index, run in enumerate(runs):
        style = run.style[:1] or style
        is_bare = run.role is Role.TEXT and not run.style
        is_margin = index in (0, len(runs) - 1) and not run.text.strip()
        yield replace(run, style=style) if is_bare and not is_margin else run


class XmlSnippet:
    """It needs no root, and nothing in it is expanded or fetched."""

    def __init__(self, text: str, options: ReadOptions, rules: TagRules) -> None:
        self._rules, self._blocks = rules, Blocks(options)
        self._parts = list(self._parts_of(_parsed(text)))
        self.segments = self._blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        return "".join(
            each if isinstance(each, str) else each.written(translations, links)
            for each in self._parts
        )

    def _parts_of(self, parent: _Node) -> Iterator[str | _Paragraph]:
        has_text = any(isinstance(child, str) and child.strip() for child in parent.children)
        paragraph: list[_Node | str] = []
        for child in parent.children:
            if isinstance(child, str) or not self._splits(child, has_text):
                paragraph.append(child)
                continue
            yield self._paragraph(paragraph)
            paragraph = []
            if child.name in self._rules.ignored:
                yield str(child)
            else:
                yield child.start
                yield from self._parts_of(child)
                yield child.end
        yield self._paragraph(paragraph)

    def _splits(self, node: _Node, is_in_text: bool) -> bool:
        rules = self._rules
        if node.name in rules.splitting:
            return True
        if node.name in rules.ignored or not node.children:
            return False
        if rules.detects_outline and not is_in_text and node.name not in rules.non_splitting:
            return True
        return any(isinstance(each, _Node) and self._splits(each, True) for each in node.children)

    def _paragraph(self, nodes: list[_Node | str]) -> str | _Paragraph:
        original, runs = "".join(map(str, nodes)), list(self._runs(nodes, ()))
        block = self._blocks.add(runs) if original.strip() else None
        return _Paragraph(original, runs, block) if block else original

    def _runs(self, nodes: list[_Node | str], style: Style) -> Iterator[Run]:
        for index, node in enumerate(nodes):
            if isinstance(node, str):
                text = _REFERENCE.sub(lambda match: unescape(match[0]), node)
                yield Run(_on_one_line(text) if self._blocks.options.unwrap else text, style)
            elif node.name in self._rules.ignored or node.start[0] == "&":
                yield Run("", style, Role.WORD, node)
            elif node.children:
                wrapper = Wrapper(node, (node.start, node.end), "anchor")
                yield from self._runs(node.children, (*style, wrapper))
            else:
                is_word = node.name and _stands_apart(nodes, index)
                yield Run("", style, Role.WORD if is_word else Role.MARK, node)


def _on_one_line(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text)


def _stands_apart(nodes: list[_Node | str], index: int) -> bool:
    """As a placeholder for a word does."""
    before = str(nodes[index - 1]) if index else " "
    after = str(nodes[index + 1]) if index + 1 < len(nodes) else ""
    return before[-1].isspace() and not after[:1].isalnum()


def _parsed(text: str) -> _Node:
    opened, position = [_Node("", "")], 0
    for match in _MARKUP.finditer(text):
        if position < match.start():
            opened[-1].children.append(text[position : match.start()])
        position = match.end()
        if match["slash"]:
            if opened[-1].name != match["name"]:
                raise InputError(
                    tr(
                        "the XML has an end tag without its start at {offset:,}",
                        offset=match.start(),
                    )
                )
            opened.pop().end = match[0]
            continue
        opened[-1].children.append(node := _Node(match["name"] or "", match[0]))
        if node.name and not match[0].endswith("/>"):
            opened.append(node)
            if len(opened) > MAX_DEPTH:
                raise InputError(
                    tr("the XML is nested deeper than the limit of {limit} levels", limit=MAX_DEPTH)
                )
    if len(opened) > 1:
        raise InputError(tr("the XML has a start tag without its end"))
    if position < len(text):
        opened[0].children.append(text[position:])
    return opened[0]
