"""OpenDocument text."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from lxml import etree

from tulkki import languages
from tulkki.formats.inline import Block, Blocks
from tulkki.formats.odt_untranslated import (
    CONTAINERS,
    PARAGRAPHS,
    TEXT,
    kinds_in_package,
    kinds_in_part,
)
from tulkki.formats.package import Element, Package, writable
from tulkki.formats.runs import Role, Run, Style, Wrapper, nested
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
STYLE, FO = _ODF % "style", _ODF % "xsl-fo-compatible"
_PARTS = ("content.xml", "styles.xml")  # headers and footers are in the second
_BREAKS = {TEXT + "tab", TEXT + "line-break"}
_MOST_SPACES = 1000


class Odt:
    """An OpenDocument text, whose paragraphs are rebuilt span by span."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        package = Package(data)
        if any(name.endswith("manifest.xml") for name in package.names) and _is_locked(package):
            raise InputError("it is locked with a password; save an unlocked copy first")
        self._package, self._options, blocks = package, options, Blocks(options)
        self._paragraphs: dict[str, list[tuple[Element, Block]]] = {
            name: [] for name in _PARTS if name == _PARTS[0] or name in package.names
        }
        skipped = list(kinds_in_package(package))
        for name, paragraphs in self._paragraphs.items():
            skipped += kinds_in_part(package.xml(name))
            for paragraph in package.xml(name).iter(*PARAGRAPHS):
                is_deleted = next(paragraph.iterancestors(TEXT + "deletion"), None) is not None
                if not is_deleted and (block := blocks.add(list(_runs(paragraph, ())))):
                    paragraphs.append((paragraph, block))
        self.segments, self.skipped = blocks.segments, list(dict.fromkeys(skipped))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        changed = {}
        if list(translations) != [segment.text for segment in self.segments]:
            changed = {name: self._part(name, translations, links) for name in self._paragraphs}
        return self._package.written(changed)

    def _part(
        self, name: str, translations: Sequence[str], links: Callable[[int], Links]
    ) -> Element:
        new = {
            paragraph: runs
            for paragraph, block in self._paragraphs[name]
            if (runs := block.translated(translations, links))
        }
        moved = (run.source for runs in new.values() for run in runs if run.role is not Role.TEXT)
        root, copies = self._package.copy(name, {*new, *moved})
        for paragraph, runs in new.items():
            _rebuild(copies[paragraph], runs, copies)
        self._set_language(root)
        return root

    def _set_language(self, root: Element) -> None:
        target = self._options.target
        rtl, code = languages.is_right_to_left(target), languages.base(target)
        kind = "-complex" if rtl else "-asian" if code in ("zh", "ja", "ko") else ""
        language, country = (
            (STYLE if kind else FO) + name + kind for name in ("language", "country")
        )
        region = {"zh-Hans": "CN", "zh-Hant": "TW", "pt-BR": "BR"}.get(target, "none")
        for properties in root.iter(STYLE + "text-properties"):
            is_default = any(True for _ in properties.iterancestors(STYLE + "default-style"))
            if is_default or properties.get(language) not in (None, "zxx", "none"):
                properties.set(language, code)
                properties.set(country, region)
        if rtl != languages.is_right_to_left(self._options.source):
            for layout in root.iter(
                STYLE + "paragraph-properties", STYLE + "page-layout-properties"
            ):
                is_page = layout.tag == STYLE + "page-layout-properties"
                if is_page or layout.get(STYLE + "writing-mode", "")[:2] in ("lr", "rl"):
                    layout.set(STYLE + "writing-mode", "rl-tb" if rtl else "lr-tb")


def _is_locked(package: Package) -> bool:
    return package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None


def _runs(element: Element, style: Style) -> Iterator[Run]:
    def text(value: str | None) -> Iterator[Run]:
        if value:
            yield Run(re.sub(r"[ \t\r\n]+", " ", value), style)

    yield from text(element.text)
    for child in element:
        if child.tag in CONTAINERS:
            key = tuple(child.items()) if child.tag == TEXT + "span" else child
            yield from _runs(
                child,
                (*style, Wrapper(key, child, "link" if child.tag == TEXT + "a" else "format")),
            )
        elif child.tag == TEXT + "s":
            count = child.get(TEXT + "c", "1")
            yield Run(" " * min(int(count[:9]) if count.isdecimal() else 1, _MOST_SPACES), style)
        elif child.tag in _BREAKS:
            yield Run("", style, Role.BREAK, child)
        else:  # a field has text of its own; a note or a frame has paragraphs
            is_field = bool(child.text and child.text.strip()) and isinstance(child.tag, str)
            yield Run("", style, Role.WORD if is_field else Role.MARK, child)
        yield from text(child.tail)


def _rebuild(paragraph: Element, runs: list[Run], copies: Mapping[Element, Element]) -> None:
    paragraph.text, paragraph[:] = None, []
    parents, after_space = [paragraph], True
    for closed, opened, run in nested(runs):
        del parents[len(parents) - len(closed) :]
        for source in (wrapper.source for wrapper in opened):
            parents.append(etree.SubElement(parents[-1], source.tag, dict(source.attrib)))
        if run and run.role is Role.TEXT:
            _append_text(parents[-1], writable(run.text), after_space)
            after_space = run.text.endswith(" ")
        elif run:
            copies[run.source].tail, after_space = None, False
            parents[-1].append(copies[run.source])


def _append_text(parent: Element, text: str, after_space: bool) -> None:
    """A space after a space counts only as an element."""
    for number, piece in enumerate(
        re.split(r"((?:^|(?<= )) +)" if after_space else r"((?<= ) +)", text)
    ):
        if number % 2:
            etree.SubElement(parent, TEXT + "s", {TEXT + "c": str(len(piece))})
        elif len(parent):
            parent[-1].tail = (parent[-1].tail or "") + piece
        else:
            parent.text = (parent.text or "") + piece
