"""A book's package document and its older table of contents, the NCX."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from tulkki import languages
from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.message import Dialect, Message
from tulkki.formats.splicing import Edit
from tulkki.formats.untranslated import is_prose
from tulkki.formats.xml_source import Node, XmlSource, escaped
from tulkki.messages import tr
from tulkki.text.document import Links

_NOT_PROSE = ("creator", "contributor", "publisher", "identifier", "source", "language")
_PROSE_PROPERTIES = ("description", "summary", "collection", "series", "alternative")


class _Record:
    """An XML part in which some elements hold text."""

    def __init__(self, xml: XmlSource, blocks: Blocks, nodes: Sequence[Node]) -> None:
        self._xml, self._options = xml, blocks.options
        self._texts = [
            (node, Message([" ".join(node.text.split())], blocks, Dialect(escaped)))
            for node in nodes
        ]

    def _edits(self, translations: Sequence[str], links: Callable[[int], Links]) -> Iterator[Edit]:
        for node, message in self._texts:
            if message.has_words:
                yield self._xml.filling(
                    node, message.written(translations, links), self._language(node)
                )

    def _language(self, node: Node) -> dict[str, str]:
        target = self._options.target
        return {"xml:lang": target} if target and node.get("xml:lang") else {}


class Contents(_Record):
    """The labels of its page list are numbers, even if Roman ones."""

    def __init__(self, xml: XmlSource, blocks: Blocks) -> None:
        parts = xml.root.children("docTitle", "navMap", "navList")
        super().__init__(xml, blocks, [text for part in parts for text in part.descendants("text")])

    def written(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        labelled = (self._xml.root, *self._xml.root.descendants("navLabel", "navInfo", "docTitle"))
        edits = [self._xml.setting(each, self._language(each)) for each in labelled]
        return self._xml.written([*edits, *self._edits(translations, links)])


class Publication(_Record):
    """The title, the description, the language, the guide and the list of parts."""

    def __init__(self, xml: XmlSource, blocks: Blocks) -> None:
        self._metadata = [n for each in xml.root.children("metadata") for n in each.descendants()]
        translated = self._named("title", "description")
        super().__init__(xml, blocks, translated)
        self._guide = [
            (each, Message([each.get("title")], blocks, Dialect()))
            for each in xml.root.descendants("reference")
        ]
        is_left = any(is_prose(_prose_of(n)) for n in self._metadata if n not in translated)
        self.skipped = [tr("the book's subjects, rights and other metadata")] if is_left else []

    def _named(self, *names: str) -> list[Node]:
        return [each for each in self._metadata if each.name.lower() in names]

    def items(self, path: str) -> Iterator[tuple[str, str]]:
        """The name and media type of each part, those of the spine first. `path` is its own."""
        items = {each.get("id"): each for each in self._xml.root.descendants("item")}
        spine = (each.get("idref") for each in self._xml.root.descendants("itemref"))
        for item in filter(None, map(items.get, (*spine, *items))):
            for address in (item.get("href"), unquote(item.get("href"))):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(path), address))
                yield name.lstrip("/"), item.get("media-type")

    def written(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        edits = [*self._edits(translations, links), *self._languages()]
        for node, message in self._guide:
            if message.has_words:
                edits.append(
                    self._xml.setting(node, {"title": message.written(translations, links)})
                )
        return self._xml.written(edits)

    def _languages(self) -> Iterator[Edit]:
        xml, source, target = self._xml, self._options.source, self._options.target
        if not target:
            return
        yield from (xml.filling(each, escaped(target)) for each in self._named("language")[:1])
        own = self._language(xml.root)
        was, now = map(languages.is_right_to_left, (source, target))
        direction = "rtl" if now else "ltr"
        yield xml.setting(xml.root, own | {"dir": direction} if xml.root.get("dir") else own)
        for spine in xml.root.children("spine"):
            is_third = xml.root.get("version").startswith("3")
            if (
                is_third
                and (was != now or spine.get("page-progression-direction") == "rtl")
                and not _is_fixed(self._metadata)
            ):
                yield xml.setting(spine, {"page-progression-direction": direction})


def _is_fixed(metadata: Sequence[Node]) -> bool:
    """The pictures of a comic still run the way they did."""
    return any(each.text.strip() == "pre-paginated" for each in metadata)


def _prose_of(node: Node) -> str:
    if node.name == "meta":
        key = (node.get("property") + node.get("name")).lower()
        return node.text + node.get("content") if any(w in key for w in _PROSE_PROPERTIES) else ""
    return "" if node.children() or node.name.lower() in _NOT_PROSE else node.text
