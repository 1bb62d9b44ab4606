"""The paragraphs of DrawingML: in slides, charts, SmartArt and a sheet's text boxes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lxml import etree

from tulkki import languages
from tulkki.formats.office.names import A
from tulkki.formats.office.runs import Enclosure, RunText
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.packaged.writing_systems import changes_direction, language_tag
from tulkki.formats.runs import Role, Run, Style, Wrapper

_LINK = f"{A}rPr/{A}hlinkClick"
_MIRRORED = {"l": "r", "r": "l"}


def _own_alignment(paragraph: Element) -> str | None:
    properties = paragraph.find(A + "pPr")
    return None if properties is None else properties.get("algn")


class DrawingText(RunText):
    """Here a link is a property of a run, not an element around it."""

    namespace = A
    breaks = frozenset({"br"})
    words = frozenset({"fld", "m", "AlternateContent"})
    not_formatting = frozenset(
        {"lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "hlinkClick"}
    )

    def __init__(
        self, plan: PackagePlan, alignment: Callable[[Element], str | None] = _own_alignment
    ) -> None:
        super().__init__(plan)
        self._alignment = alignment

    def run(self, run: Element, style: Style) -> Iterator[Run]:
        link = run.find(_LINK)
        if link is not None:
            style = (*style, Wrapper(tuple(link.items()), Enclosure(), "link"))
        return super().run(run, style)

    def text_of(self, element: Element) -> str | None:
        return (element.text or "").replace("\n", " ") if element.tag == A + "t" else None

    def font_of(self, run: Element) -> str:
        font = run.find(f"{A}rPr/{A}latin")
        return "" if font is None else font.get("typeface", "")

    def rebuild(self, holder: Element, runs: Sequence[Run], draft: PackageDraft) -> None:
        # A word between two links has no formatting of its own, and would lose even its size.
        first = next(self.run(holder.findall(A + "r")[0], ()), Run("", ())).style[-1:]
        filled = [
            r if r.style or r.role is not Role.TEXT else replace(r, style=first) for r in runs
        ]
        super().rebuild(holder, filled, draft)
        if changes_direction(self.plan.options):
            properties = self.first_child(draft.copy(holder), "pPr")
            properties.set("rtl", str(int(languages.is_right_to_left(self.plan.options.target))))
            if side := _MIRRORED.get(self._alignment(holder) or ""):  # these don't follow rtl
                properties.set("algn", side)

    def write_text(self, run: Element, text: str, style: Style) -> None:
        properties = self.first_child(run, "rPr")
        properties.set("lang", language_tag(self.plan.options.target))
        properties.attrib.pop("err", "")
        if all(wrapper.kind != "link" for wrapper in style):
            etree.strip_elements(properties, A + "hlinkClick")
        etree.SubElement(run, A + "t").text = text
