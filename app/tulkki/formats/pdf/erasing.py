"""Taking glyphs and underlines out of a page, so that all else stays where it was."""

from collections.abc import Set
from contextlib import suppress
from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction, Name, Operator

from tulkki.formats.pdf.objects import get, visible_box
from tulkki.formats.pdf.operators import PAINTING, SHOWING, OperatorWalk
from tulkki.formats.pdf.source_fonts import SourceFonts
from tulkki_engine import CancelToken


def _instruction(operator: str, *operands: Any) -> ContentStreamInstruction:
    return ContentStreamInstruction(list(operands), Operator(operator))


def _own_resources(resources: Any) -> pikepdf.Dictionary:
    """A copy that can be changed, for pages and forms may share theirs."""
    own = _copied(resources)
    own.Font, own.ExtGState = _copied(get(own, "/Font")), _copied(get(own, "/ExtGState"))
    return own


def _copied(entries: Any) -> pikepdf.Dictionary:
    return pikepdf.Dictionary(
        dict(entries.items()) if isinstance(entries, pikepdf.Dictionary) else {}
    )


class Eraser(OperatorWalk):
    """Erases by the numbers that reading gave."""

    def __init__(
        self, pdf: pikepdf.Pdf, page: pikepdf.Page, fonts: SourceFonts, cancel: CancelToken
    ) -> None:
        super().__init__(fonts, visible_box(page), cancel)
        self.erased: dict[int, tuple[Any, bytes]] = {}
        """The font and the code of each glyph, for those that are drawn again elsewhere."""
        self._pdf, self._page = pdf, page
        self._glyphs: Set[int] = set()
        self._paths: Set[int] = set()
        self._kept: list[Any] = []
        self._forms_drawn: dict[str, Any] = {}
        self._marked: list[tuple[int, int]] = []

    def erase(self, glyphs: Set[int], paths: Set[int]) -> bytes:
        """The page's new content, which leaves the state as it found it. Sets its resources."""
        self._glyphs, self._paths = glyphs, paths
        content, self._page.obj.Resources = self._rewritten(
            self._page, get(self._page.obj, "/Resources")
        )
        return b"q\n" + content + b"\nQ" * (len(self.saved) + 1) + b"\n"

    def handle(self, operator: str, instruction: Any) -> None:
        if operator in SHOWING:
            self._kept += self._shown_without(operator, instruction)
        elif operator in PAINTING and self.path_count in self._paths:
            self._kept.append(_instruction("n"))
        elif operator == "Do":
            self._draw(instruction.operands[0])
        else:
            self._kept.append(instruction)
            if operator in ("BMC", "BDC"):
                self._marked.append((len(self._kept) - 1, len(self.erased)))
            elif operator == "EMC":
                self._forget_actual_text(*self._marked.pop())

    def _rewritten(self, content: Any, resources: Any) -> tuple[bytes, pikepdf.Dictionary]:
        outer = self._kept, self._forms_drawn, self._marked
        self._kept, self._forms_drawn, self._marked = [], {}, []
        try:
            self.walk(content, resources)
            own = _own_resources(resources)
            own.XObject = pikepdf.Dictionary(self._forms_drawn)  # the originals hold the source
            return pikepdf.unparse_content_stream(self._kept), own
        finally:
            self._kept, self._forms_drawn, self._marked = outer

    def _draw(self, name: Any) -> None:
        """A form is copied before it is changed, since it may be drawn elsewhere too."""
        drawn, before = get(self.resources, "/XObject", str(name)), len(self.erased)

        def rewrite(resources: Any) -> None:
            nonlocal drawn
            content, own = self._rewritten(form, resources)
            if len(self.erased) > before or "/Resources" not in form:
                dropped = ("/Length", "/Filter", "/DecodeParms")
                entries = {key: value for key, value in form.items() if key not in dropped}
                drawn = self._pdf.make_stream(content, entries | {"/Resources": own})

        if (form := self.form_named(name)) is not None:
            with suppress(pikepdf.PdfError):  # what can't be parsed stays as it is
                self.inside(form, rewrite)
        elif get(drawn, "/Subtype") == "/Form":
            return
        if drawn is not None:
            new_name = f"/X{len(self._forms_drawn)}"
            self._forms_drawn[new_name] = drawn
            self._kept.append(_instruction("Do", Name(new_name)))

    def _shown_without(self, operator: str, instruction: Any) -> list[Any]:
        """A move of the same length takes each erased glyph's place."""
        state, before = self.state, len(self.erased)
        items: list[Any] = []

        def add(item: Any) -> None:
            if items and type(items[-1]) is type(item):
                items[-1] += item
            else:
                items.append(item)

        for item in self.shown(instruction):
            if isinstance(item, float):
                add(item)
                continue
            for number, code in enumerate(item[1], item[0]):
                if number in self._glyphs and state.font:
                    self.erased[number] = state.font.object, code.data
                    add(-1000 * state.advance(code) / state.size)
                else:
                    add(code.data)
        if len(self.erased) == before:
            return [instruction]
        spacing = (
            [_instruction("Tw", state.word_spacing), _instruction("Tc", state.letter_spacing)]
            if operator == '"'
            else []
        )
        new_line = [_instruction("T*")] if operator in "'\"" else []
        return [*spacing, *new_line, _instruction("TJ", pikepdf.Array(items))]

    def _forget_actual_text(self, place: int, erased_before: int) -> None:
        properties = self._kept[place].operands[-1]
        if len(self.erased) > erased_before and get(properties, "/ActualText") is not None:
            del properties["/ActualText"]
