"""XML of any vocabulary, whose structure is told from where its text stands."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape, unescape

from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import MAX_DEPTH, Role, Run, Style, Wrapper, as_markup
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


class XmlSnippet:
    """It needs no root, and nothing in it is expanded or fetched."""

    def __init__(self, text: str, options: ReadOptions, rules: TagRules) -> None:
        self._rules, self._blocks = rules, Blocks(options)
        self._parts = list(self._parts_of(_parsed(text)))
        self.segments = self._blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        written = []
        for original, block, wrappers in self._parts:
            if block and (runs := block.translated(translations, links)):
                present = {wrapper for run in runs for wrapper in run.style}
                lost = "".join("".join(each.source) for each in wrappers if each not in present)
                original = as_markup(runs, lambda text: escape(text, False)) + lost
            written.append(original)
        return "".join(written)

    def _parts_of(self, parent: _Node) -> Iterator[tuple[str, Block | None, list[Wrapper]]]:
        has_text = any(isinstance(child, str) and child.strip() for child in parent.children)
        paragraph: list[_Node | str] = []
        for child in parent.children:
            if isinstance(child, str) or not self._splits(child, has_text):
                paragraph.append(child)
                continue
            yield self._paragraph(paragraph)
            paragraph = []
            if child.name in self._rules.ignored:
                yield str(child), None, []
            else:
                yield child.start, None, []
                yield from self._parts_of(child)
                yield child.end, None, []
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

    def _paragraph(self, nodes: list[_Node | str]) -> tuple[str, Block | None, list[Wrapper]]:
        runs = list(self._runs(nodes, ()))
        wrappers = list(dict.fromkeys(wrapper for run in runs for wrapper in run.style))
        return "".join(map(str, nodes)), self._blocks.add(runs) if runs else None, wrappers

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
                raise InputError(f"the XML has an end tag without its start at {match.start():,}")
            opened.pop().end = match[0]
            continue
        opened[-1].children.append(node := _Node(match["name"] or "", match[0]))
        if node.name and not match[0].endswith("/>"):
            opened.append(node)
            if len(opened) > MAX_DEPTH:
                raise InputError(f"the XML is nested deeper than the limit of {MAX_DEPTH} levels")
    if len(opened) > 1:
        raise InputError("the XML has a start tag without its end")
    if position < len(text):
        opened[0].children.append(text[position:])
    return opened[0]
