"""The text of Excel's cells and comments."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from lxml import etree

from tulkki.formats.office.names import S
from tulkki.formats.office.runs import RunText
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import RUBY_REMOVED, XML_SPACE
from tulkki.formats.runs import Role, Run, Style

_LONGEST_CELL = 32_767
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def unescaped(text: str | None) -> str:
    """Excel writes some characters as _x000D_."""

    def decoded(match: re.Match[str]) -> str:
        return bytes.fromhex(re.sub("[_x]", "", match[0])).decode("utf-16-be", "replace")

    return _ESCAPES.sub(decoded, text) if text and "_x" in text else text or ""


def escaped(text: str) -> str:
    return _LIKE_AN_ESCAPE.sub("_x005F_", text).replace("\r", "_x000D_")


def plain_text(string: Element) -> str:
    """Of an `si`, `is` or `text`, without its phonetic readings."""
    if len(string) == 1 and string[0].tag == S + "t":
        return unescaped(string[0].text)
    return "".join(unescaped(each.text) for each in _pieces(string))


def is_formatted(string: Element) -> bool:
    return len(string) > 1 and len(_pieces(string)) > 1


class CellText(RunText):
    """Here a text with one format needs no run."""

    namespace = S
    dropped = frozenset({"rPh"})

    def add_string(self, string: Element, text: str) -> None:
        if len(string) > 1 and string.find(S + "rPh") is not None:
            self.plan.note(RUBY_REMOVED)
        if is_formatted(string):
            self.add(string)
        else:
            is_long = len(text) > _LONGEST_CELL // 10
            self.plan.label(text, partial(_write_plain, string), _LONGEST_CELL if is_long else None)

    def add_comment(self, string: Element, author: str) -> None:
        """Excel starts a comment with its author's name, which stays."""
        runs = self.read(string)
        if len(runs) > 1 and runs[0].style and runs[0].text.strip() == author + ":":
            runs[0] = Run("", (), Role.BREAK, [runs[0].style[-1].source])
        self.add_runs(string, runs)

    def runs(self, children: Sequence[Element], style: Style) -> Iterator[Run]:
        for child in children:
            if (text := self.text_of(child)) is not None:
                yield Run(text, style, source=[child])
            else:
                yield from super().runs([child], style)

    def text_of(self, element: Element) -> str | None:
        return unescaped(element.text) if element.tag == S + "t" else None

    def write_text(self, run: Element, text: str, style: Style) -> None:
        etree.SubElement(run, S + "t", {XML_SPACE: "preserve"}).text = escaped(text)


def _pieces(string: Element) -> list[Element]:
    return [*string.iterchildren(S + "t"), *string.iterfind(f"{S}r/{S}t")]


def _write_plain(string: Element, draft: PackageDraft, text: str) -> None:
    copy = draft.copy_of_leaf(string)
    if len(copy) > 1:
        etree.strip_elements(copy, S + "rPh")
    element = next(copy.iter(S + "t"))
    element.text = escaped(text)
    if text != text.strip() or "\n" in text:
        element.set(XML_SPACE, "preserve")
