"""EPUB 2 and 3. The chapters, the navigation and the title change; every other part stays."""

from collections.abc import Callable, Iterator, Sequence

from tulkki.formats.encoding import Decoded, decode
from tulkki.formats.inline import Blocks
from tulkki.formats.package import Package
from tulkki.formats.splicing import is_unchanged
from tulkki.formats.web.epub_locks import check_is_unlocked
from tulkki.formats.web.epub_records import Contents, Publication
from tulkki.formats.web.html import Page
from tulkki.formats.xml_source import XmlSource
from tulkki.messages import tr, tr_later
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_CONTAINER = "META-INF/container.xml"
_SIGNATURES = "META-INF/signatures.xml"
_CHAPTERS = ("application/xhtml+xml", "text/html", "text/x-oeb1-document")
_LEFT = {
    "application/smil+xml": tr_later("the recorded narration"),
    "application/x-dtbook+xml": tr_later("chapters in the DTBook format"),
}


class Epub:
    """A book, read in the order of its spine."""

    encoding = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self._package, self._blocks = data, Package(data), Blocks(options)
        self._parts: dict[str, Publication | Contents | Page] = {}
        check_is_unlocked(self._package.names, lambda name: self._xml(name).root)
        paths = [
            each.get("full-path")
            for each in self._xml(_CONTAINER).root.descendants("rootfile")
            if each.get("media-type") in ("", "application/oebps-package+xml")
        ]
        if not paths:
            raise InputError(tr("it is damaged: {name} names no package document", name=_CONTAINER))
        self.skipped = list(dict.fromkeys(kind for path in paths for kind in self._read(path)))
        self.segments = self._blocks.segments
        if _SIGNATURES in self._package.names and self.segments:
            self.skipped.append(
                tr("the digital signature, which would no longer hold and is removed")
            )

    def _read(self, path: str) -> Iterator[str]:
        """Finds the parts, and yields the kinds of prose that are left."""
        self._parts[path] = publication = Publication(self._xml(path), self._blocks)
        yield from publication.skipped
        present = set(self._package.names)
        items = {name: kind for name, kind in publication.items(path) if name in present}
        # All are unpacked first, so that a book over the limit is refused at once.
        chapters = {
            name: self._package.read_text(name)
            for name, kind in items.items()
            if kind in _CHAPTERS and name not in self._parts
        }
        for name, kind in items.items():
            self._blocks.where = Where("part", name.rpartition("/")[2])
            if name in chapters:
                self._parts[name] = page = Page(
                    _decoded(name, chapters[name]), self._blocks, is_in_book=True
                )
                yield from page.skipped
            elif kind == "application/x-dtbncx+xml" and name not in self._parts:
                self._parts[name] = Contents(self._xml(name), self._blocks)
            elif kind == "image/svg+xml" and b"text>" in self._package.read(name):
                yield tr("text in SVG pictures")
            elif kind in _LEFT:
                yield _LEFT[kind]

    def _xml(self, name: str) -> XmlSource:
        source = _decoded(name, self._package.read_text(name))
        try:
            return XmlSource(source)
        except InputError as error:
            raise InputError(f"{error} ({name})") from None

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if is_unchanged(self.segments, translations):
            return self._data
        new = {name: part.written(translations, links) for name, part in self._parts.items()}
        return self._package.written({**new, _SIGNATURES: None})


def _decoded(name: str, data: bytes) -> Decoded:
    try:
        return decode(data)
    except InputError as error:
        raise InputError(tr("{name} can't be read: {cause}", name=name, cause=error)) from None
