"""Word documents."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Literal

from lxml import etree

from tulkki import languages
from tulkki.formats.docx_untranslated import W, kinds_in_package, kinds_in_part
from tulkki.formats.inline import Block, Blocks
from tulkki.formats.package import Element, Package, writable
from tulkki.formats.runs import Role, Run, Style, Wrapper, nested
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_TEXT_PART = re.compile(r"\.(document\.main|header|footer|footnotes|endnotes|comments)\+xml$")
_CONTAINERS = {
    W + name for name in ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo")
}
_KINDS: dict[object, Literal["link", "insertion"]] = {
    W + "hyperlink": "link",
    W + "ins": "insertion",
    W + "moveTo": "insertion",
}
_BREAKS = {W + name for name in ("br", "cr", "tab", "ptab", "fldChar", "instrText")}
_WORDS = {"fldSimple", "sdt", "oMath", "sym"}
_CHARACTERS = {W + "noBreakHyphen": "\u2011", W + "softHyphen": "\xad"}
_DROPPED = {W + name for name in ("pPr", "rPr", "proofErr", "lastRenderedPageBreak")}
_NOT_FORMATTING = {W + name for name in ("lang", "noProof", "rtl")}
# Word insists on the schema's order: these may follow each property that we set.
_AFTER_LANG = ("eastAsianLayout", "specVanish", "oMath", "rPrChange")
_AFTER_RTL = ("cs", "em", "lang", *_AFTER_LANG)
_AFTER_BIDI = (
    *("adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents"),
    *("suppressOverlap", "jc", "textDirection", "textAlignment", "textboxTightWrap", "outlineLvl"),
    *("divId", "cnfStyle", "rPr", "sectPr", "pPrChange"),
)


@dataclass(frozen=True)
class _Field:
    """A link made of field codes: runs that go before its text, and after."""

    before: list[Element]
    after: Element


class Docx:
    """A Word document, whose paragraphs are rebuilt run by run."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        package = Package(data)
        self._package, self._options, blocks = package, options, Blocks(options)
        self._paragraphs: dict[str, list[tuple[Element, Block]]] = {}
        skipped = list(kinds_in_package(package))
        for name in _text_parts(package):
            root = package.xml(name)
            if not str(root.tag).startswith(W):
                raise InputError("it is in Strict Open XML; save it as an ordinary Word document")
            read: set[Element] = set()
            for holder in root.iter(W + "p", W + "sdtContent"):
                is_inline = holder.tag == W + "p" or any(
                    each.tag in (W + "r", *_KINDS) for each in holder
                )
                runs = list(_runs(list(holder), ())) if is_inline else []
                if runs and (block := blocks.add(runs)):
                    self._paragraphs.setdefault(name, []).append((holder, block))
                    read.update(run.style[-1].source for run in runs if run.role is Role.TEXT)
            skipped += kinds_in_part(root, read)
        self.segments, self.skipped = blocks.segments, list(dict.fromkeys(skipped))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        changed = {}
        for name, paragraphs in self._paragraphs.items():
            new = {
                holder: runs
                for holder, block in paragraphs
                if (runs := block.translated(translations, links))
            }
            if new:
                moved = (run.source for runs in new.values() for run in runs if run.source)
                changed[name], copies = self._package.copy(name, set(new).union(*moved))
                for holder, runs in new.items():
                    self._rebuild(copies[holder], runs, copies)
        return self._package.written(changed)

    def _rebuild(self, holder: Element, runs: list[Run], copies: Mapping[Element, Element]) -> None:
        holder[:] = holder.findall(W + "pPr")
        rtl = languages.is_right_to_left(self._options.target)
        if holder.tag == W + "p" and rtl != languages.is_right_to_left(self._options.source):
            _set(_first_child(holder, "pPr"), "bidi", _AFTER_BIDI, {"val": str(int(rtl))})
        parents = [holder]
        for closed, opened, run in nested(runs):
            for wrapper in closed:
                parents.pop()
                if isinstance(wrapper.source, _Field):
                    parents[-1].append(deepcopy(wrapper.source.after))
            for wrapper in opened:
                parents.append(self._open(parents[-1], wrapper.source))
            if run and run.role is Role.TEXT:
                parent = (
                    parents[-1]
                    if parents[-1].tag == W + "r"
                    else etree.SubElement(parents[-1], W + "r")
                )
                self._write_text(parent, run.text)
            elif run:
                parents[-1].extend(copies[each] for each in run.source)

    def _open(self, parent: Element, source: Element | _Field) -> Element:
        if isinstance(source, _Field):
            parent.extend(map(deepcopy, source.before))
            return parent
        element = etree.SubElement(parent, source.tag, dict(source.attrib))
        element.extend(deepcopy(each) for each in source if str(each.tag).endswith("Pr"))
        return element

    def _write_text(self, run: Element, text: str) -> None:
        target, properties = self._options.target, _first_child(run, "rPr")
        rtl = languages.is_right_to_left(target)
        slot = (
            "bidi" if rtl else "eastAsia" if languages.base(target) in ("zh", "ja", "ko") else "val"
        )
        tag = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}.get(target, target)
        _set(properties, "lang", _AFTER_LANG, {slot: tag})
        if rtl or languages.is_right_to_left(self._options.source):
            _set(properties, "rtl", _AFTER_RTL, {"val": str(int(rtl))})
        element = etree.SubElement(run, W + "t")
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        element.text = writable(text)


def _text_parts(package: Package) -> list[str]:
    """The body first."""
    types = package.xml("[Content_Types].xml")
    found = [
        (match[1] != "document.main", each.get("PartName", "").lstrip("/"))
        for each in types
        if (match := _TEXT_PART.search(each.get("ContentType") or ""))
    ]
    names = [name for is_extra, name in sorted(found) if not is_extra or name in package.names]
    has_body = any(not is_extra for is_extra, _ in found)
    return names if has_body else ["word/document.xml", *names]


def _runs(children: list[Element], style: Style) -> Iterator[Run]:
    index = 0
    while index < len(children):
        child, length = children[index], _field_length(children, index)
        if length:
            yield from _field_runs(children[index : index + length], style)
        elif child.tag == W + "r":
            yield from _run_contents(child, style)
        elif child.tag in _CONTAINERS:
            yield from _runs(
                list(child), (*style, Wrapper(child, child, _KINDS.get(child.tag, "format")))
            )
        elif child.tag not in _DROPPED and not str(child.tag).endswith("Pr"):
            yield Run("", style, _role(child), [child])
        index += length or 1


def _role(element: Element) -> Role:
    if element.tag in _BREAKS:
        return Role.BREAK
    return Role.WORD if str(element.tag).rpartition("}")[2] in _WORDS else Role.MARK


def _run_contents(run: Element, style: Style) -> Iterator[Run]:
    properties = (each for rpr in run.findall(W + "rPr") for each in rpr.iterdescendants())
    key = repr([(p.tag, sorted(p.items())) for p in properties if p.tag not in _NOT_FORMATTING])
    for child in run:
        if child.tag == W + "t" or child.tag in _CHARACTERS:
            text = _CHARACTERS.get(str(child.tag)) or child.text or ""
            yield Run(re.sub(r"[\t\r\n]", " ", text), (*style, Wrapper(key, run)))
        elif child.tag not in _DROPPED:  # in a run of its own, as field codes need
            yield Run("", (*style, Wrapper(child, run)), _role(child), [child])


def _field_marks(run: Element) -> list[str | None]:
    return [each.get(W + "fldCharType") for each in run.findall(W + "fldChar")]


def _field_length(children: list[Element], start: int) -> int:
    """How many children a field takes that begins at `start` and ends in this paragraph."""
    depth = 0
    if _field_marks(children[start])[:1] == ["begin"]:
        for index in range(start, len(children)):
            marks = _field_marks(children[index])
            depth += marks.count("begin") - marks.count("end")
            if depth == 0:
                return index - start + 1
    return 0


def _field_runs(runs: list[Element], style: Style) -> Iterator[Run]:
    """A link's or a form's text is translated. Any other field's is Word's to work out."""
    shown = next((n + 1 for n, run in enumerate(runs) if _field_marks(run) == ["separate"]), 0)
    code = "".join(each.text or "" for run in runs[:shown] for each in run.iter(W + "instrText"))
    if code.strip().startswith(("HYPERLINK", "FORMTEXT")) and shown < len(runs) - 1:
        link = Wrapper(runs[0], _Field(runs[:shown], runs[-1]), "link")
        yield from _runs(runs[shown:-1], (*style, link))
    else:
        yield Run("", style, Role.WORD, runs)


def _first_child(parent: Element, name: str) -> Element:
    if parent.find(W + name) is None:
        parent.insert(0, parent.makeelement(W + name))
    return parent.findall(W + name)[0]


def _set(properties: Element, name: str, later: Sequence[str], values: dict[str, str]) -> None:
    element = properties.find(W + name)
    if element is None:
        following = (
            n
            for n, each in enumerate(properties)
            if not str(each.tag).startswith(W) or str(each.tag).removeprefix(W) in later
        )
        element = properties.makeelement(W + name)
        properties.insert(next(following, len(properties)), element)
    for key, value in values.items():
        element.set(W + key, value)
