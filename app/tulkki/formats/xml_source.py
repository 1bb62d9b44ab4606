"""XML whose elements know where they stand, so that a file can be changed in place.

lxml would write the whole file anew, with other quotes, references and empty tags.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape, unescape
from xml.parsers import expat

from tulkki.formats.encoding import Decoded
from tulkki.formats.runs import check_nesting
from tulkki.formats.splicing import Edit, spliced
from tulkki.messages import tr
from tulkki_engine import InputError

MAX_DEPTH = 256
_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""([^\s=<]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_DECLARED_ENCODING = re.compile(r"""\A(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!(?i:utf-8))[\w-]+""")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(eq=False, slots=True)
class Node:
    """An element. Its four positions are before and after its start tag and its end tag."""

    tag: str
    """Its name as written, with any prefix."""
    attributes: dict[str, str]
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    content: list["Node | str"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def prefix(self) -> str:
        """With its colon."""
        return self.tag.removesuffix(self.name)

    @property
    def text(self) -> str:
        return "".join(each if isinstance(each, str) else each.text for each in self.content)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def children(self, *names: str) -> list["Node"]:
        """Those of these names, or all."""
        nodes = (each for each in self.content if isinstance(each, Node))
        return [each for each in nodes if not names or each.name in names]

    def descendants(self, *names: str) -> Iterator["Node"]:
        for child in self.children():
            if not names or child.name in names:
                yield child
            yield from child.descendants(*names)


class XmlSource:
    """A file's text and its tree. No entity is ever declared or fetched."""

    def __init__(self, source: Decoded) -> None:
        self._source, self.text = source, source.text
        self.root = _Builder(self.text).root

    def markup(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def start_tag(self, node: Node) -> str:
        return self.text[node.start : node.inner_start]

    def end_tag(self, node: Node) -> str:
        return self.text[node.inner_end : node.end]

    def setting(self, node: Node, values: Mapping[str, str]) -> Edit:
        """The edit that gives it these attributes."""
        return node.start, node.inner_start, _with_values(self.start_tag(node), values)

    def filling(self, node: Node, markup: str, values: Mapping[str, str] = {}) -> Edit:
        """The edit that gives it this content, and these attributes."""
        start = _with_values(self.start_tag(node), values)
        if start.endswith("/>"):
            start = start[:-2].rstrip() + ">"
        return node.start, node.end, f"{start}{markup}</{node.tag}>"

    def written(self, edits: list[Edit]) -> bytes:
        if not edits:
            return self._source.data
        text = spliced(self.text, edits)
        return self._source.encode(text if self._source.is_wide else declared_as_utf8(text))


def declared_as_utf8(text: str) -> str:
    return _DECLARED_ENCODING.sub(r"\1UTF-8", text)


def without_controls(text: str) -> str:
    """XML has no way to write them."""
    return _NOT_IN_XML.sub("", text)


def escaped(text: str) -> str:
    return escape(without_controls(text), quote=False).replace("\r", "&#13;")


def attribute(name: str, value: str) -> str:
    return f'{name}="{escape(without_controls(value))}"'


def _with_values(tag: str, values: Mapping[str, str]) -> str:
    left = dict(values)
    tag = _ATTRIBUTE.sub(lambda m: attribute(m[1], left.pop(m[1])) if m[1] in left else m[0], tag)
    end = len(tag[:-1].removesuffix("/").rstrip())
    return tag[:end] + "".join(" " + attribute(*each) for each in left.items()) + tag[end:]


class _Builder:
    def __init__(self, text: str) -> None:
        # Exporters put empty lines before the declaration, which must come first.
        self._text, self._data = text, text.lstrip().encode()
        self._byte, self._character = 0, len(text) - len(text.lstrip())
        self._open = [Node("", {}, 0, 0)]
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._add_text
        parser.SkippedEntityHandler = lambda name, _: self._add_text(unescape(f"&{name};"))
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            line = error.lineno + text.count("\n", 0, len(text) - len(text.lstrip()))
            raise InputError(
                tr("it is damaged: line {line} is not well-formed XML", line=line)
            ) from None
        self.root = self._open[0].children()[0]

    def _position(self) -> int:
        byte = self._parser.CurrentByteIndex
        self._character += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._character

    def _tag_end(self, start: int) -> int:
        match = _TAG.match(self._text, start)
        assert match
        return match.end()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        check_nesting(len(self._open), MAX_DEPTH)
        start = self._position()
        node = Node(tag, attributes, start, self._tag_end(start))
        self._open[-1].content.append(node)
        self._open.append(node)

    def _end(self, _: str) -> None:
        node = self._open.pop()
        if self._text[node.inner_start - 2] == "/":
            node.inner_end = node.end = node.inner_start
        else:
            node.inner_end = self._position()
            node.end = self._tag_end(node.inner_end)

    def _add_text(self, text: str) -> None:
        self._open[-1].content.append(text)

    def _refuse_entity(self, *_: object) -> None:
        raise InputError(tr("its document type declares entities, which are never resolved"))
