"""The paragraphs of Word."""

from collections.abc import Iterator, Sequence

from lxml import etree

from tulkki import languages
from tulkki.formats.office.names import W
from tulkki.formats.office.runs import Enclosure, RunText
from tulkki.formats.office.word_fields import Field, Fields, field_at, simple_field
from tulkki.formats.office.word_properties import mirror_formatting, set_property
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import RUBY_REMOVED, XML_SPACE, PackagePlan
from tulkki.formats.packaged.writing_systems import (
    WritingSystem,
    changes_direction,
    language_tag,
    writing_system,
)
from tulkki.formats.runs import Kind, Role, Run, Style, Wrapper

CONTAINERS: dict[object, Kind] = {
    W + "hyperlink": "link",
    W + "ins": "insertion",
    W + "moveTo": "insertion",
    **{W + name: "format" for name in ("smartTag", "customXml", "dir", "bdo")},
}
_CHARACTERS: dict[object, str] = {W + "noBreakHyphen": "\u2011", W + "softHyphen": "\xad"}
_LANGUAGE_SLOTS = {
    WritingSystem.WESTERN: "val",
    WritingSystem.ASIAN: "eastAsia",
    WritingSystem.COMPLEX: "bidi",
}


class WordText(RunText):
    """Here runs stand inside links, tracked changes and fields."""

    namespace = W
    breaks = frozenset({"br", "cr", "tab", "ptab", "fldChar", "instrText"})
    words = frozenset({"fldSimple", "sdt", "oMath", "sym"})
    dropped = frozenset({"proofErr", "lastRenderedPageBreak"})
    not_formatting = frozenset({"lang", "noProof", "rtl"})

    def __init__(self, plan: PackagePlan, properties: Element, code_styles: set[str]) -> None:
        super().__init__(plan)
        self._fields, self._code_styles = Fields(plan, properties, self.mark_language), code_styles

    def runs(self, children: Sequence[Element], style: Style) -> Iterator[Run]:
        index = 0
        while index < len(children):
            child = children[index]
            if field := field_at(children, index):
                yield from self._field(field, style)
            elif child.tag in CONTAINERS:
                own = Wrapper(child, child, CONTAINERS[child.tag])
                yield from self.runs(list(child), (*style, own))
            elif child.tag == W + "fldSimple" and simple_field(child).is_in_sentence:
                yield from self.runs(list(child), (*style, Wrapper(child, child, "link")))
            else:
                if child.tag == W + "fldSimple":
                    self._fields.add(simple_field(child))
                yield from super().runs([child], style)
            index += len(field.elements) if field else 1

    def run(self, run: Element, style: Style) -> Iterator[Run]:
        for each in super().run(run, style):
            if each.source[0].tag == W + "ruby":
                self.plan.note(RUBY_REMOVED)
                self.plan.handled.update(each.source[0].iterfind(f"{W}rt//{W}t"))
                yield from self.runs(each.source[0].findall(W + "rubyBase/*"), style)
            else:
                yield each

    def text_of(self, element: Element) -> str | None:
        return _CHARACTERS.get(element.tag) or super().text_of(element)

    def font_of(self, run: Element) -> str:
        fonts = run.find(f"{W}rPr/{W}rFonts")
        return "" if fonts is None else fonts.get(W + "ascii", "")

    def has_code_style(self, element: Element) -> bool:
        """Of a run or a paragraph."""
        styles = (*element.iterfind(f"{W}rPr/{W}rStyle"), *element.iterfind(f"{W}pPr/{W}pStyle"))
        return any(each.get(W + "val") in self._code_styles for each in styles)

    def rebuild(self, holder: Element, runs: Sequence[Run], draft: PackageDraft) -> None:
        super().rebuild(holder, runs, draft)
        if holder.tag == W + "p" and changes_direction(self.plan.options):
            rtl = languages.is_right_to_left(self.plan.options.target)
            set_property(self.first_child(draft.copy(holder), "pPr"), "bidi", val=str(int(rtl)))

    def write_text(self, run: Element, text: str, style: Style) -> None:
        self.mark_language(run)
        etree.SubElement(run, W + "t", {XML_SPACE: "preserve"}).text = text

    def mark_language(self, run: Element) -> None:
        options, properties = self.plan.options, self.first_child(run, "rPr")
        slot = _LANGUAGE_SLOTS[writing_system(options.target)]
        set_property(properties, "lang", **{slot: language_tag(options.target)})
        rtl = languages.is_right_to_left(options.target)
        if rtl or languages.is_right_to_left(options.source):
            set_property(properties, "rtl", val=str(int(rtl)))
        mirror_formatting(properties, options)

    def _field(self, field: Field, style: Style) -> Iterator[Run]:
        """A link's or a form's text is part of the sentence. Any other field is a word in it."""
        if field.is_in_sentence and field.result:
            link = Wrapper(field.before[0], Enclosure(field.before, field.after), "link")
            yield from self.runs(field.result, (*style, link))
        else:
            self._fields.add(field)
            yield Run("", style, Role.WORD, field.elements)
