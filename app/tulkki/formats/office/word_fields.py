"""Word's fields: a code, and the result that Word last worked out from it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from tulkki.formats.office.names import W
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import XML_SPACE, PackagePlan

_IN_SENTENCE = ("HYPERLINK", "FORMTEXT")
_QUOTING = ("REF", "STYLEREF", "IF", "QUOTE", "FILLIN", "FORMDROPDOWN")
_PROPERTIES = {"TITLE": "title", "SUBJECT": "subject", "COMMENTS": "description"}
_QUOTES_A_NUMBER = re.compile(r"\\[nrw]\b")
_NOT_IN_CODES = str.maketrans({'"': "”", "\\": "∖"})


@dataclass(frozen=True)
class Field:
    """The elements that a field takes, in three stretches."""

    code: str
    before: Sequence[Element]
    result: Sequence[Element]
    after: Sequence[Element]

    @property
    def elements(self) -> list[Element]:
        return [*self.before, *self.result, *self.after]

    @property
    def name(self) -> str:
        words = re.findall(r"\w+", self.code.upper())
        return next((each for each in words if each not in ("DOCPROPERTY", "INFO")), "")

    @property
    def is_in_sentence(self) -> bool:
        return self.name in _IN_SENTENCE


def simple_field(element: Element) -> Field:
    return Field(element.get(W + "instr", ""), (), list(element), ())


def field_at(children: Sequence[Element], start: int) -> Field | None:
    """The field that begins there, if it ends among these children."""
    if _marks(children[start])[:1] != ["begin"]:
        return None
    depth, shown = 0, None
    for index in range(start, len(children)):
        for mark in _marks(children[index]):
            depth += (mark == "begin") - (mark == "end")
            if mark == "separate" and depth == 1:
                shown = index + 1
        if depth <= 0:
            shown = min(shown or index, index)
            before = children[start:shown]
            codes = (each.text or "" for run in before for each in run.iter(W + "instrText"))
            return Field("".join(codes), before, children[shown:index], [children[index]])
    return None


class Fields:
    """Translates the results that quote other text. Word works the rest out, such as dates."""

    def __init__(
        self, plan: PackagePlan, properties: Element, mark_language: Callable[[Element], None]
    ):
        self._plan, self._properties, self._mark_language = plan, properties, mark_language

    def add(self, field: Field) -> None:
        if field.name in _PROPERTIES:  # Word takes it from there again
            for each in self._properties.iter("{*}" + _PROPERTIES[field.name]):
                self._plan.text(each)
        elif field.name not in _QUOTING or _QUOTES_A_NUMBER.search(field.code):
            return
        self._add_result(field)
        for index in range(1, len(field.before)):
            inner = field_at(field.before, index)
            if inner and inner.name == "FORMTEXT":  # its text is part of the outer one's code
                texts = _within(inner.result, "instrText")
                self._plan.text(*texts, escape=lambda text: text.translate(_NOT_IN_CODES))

    def _add_result(self, field: Field) -> None:
        texts = _within(field.result, "t")
        if not _within(field.result, "br", "tab", "p", "fldChar"):
            self._plan.handled.update(texts)
            whole = "".join(each.text or "" for each in texts)
            self._plan.label(whole, partial(self._write, texts))

    def _write(self, texts: Sequence[Element], draft: PackageDraft, translation: str) -> None:
        first, *others = map(draft.copy, texts)
        first.text = translation
        first.set(XML_SPACE, "preserve")
        self._mark_language(next(first.iterancestors()))
        for each in others:
            each.text = None


def _marks(run: Element) -> list[str | None]:
    return [each.get(W + "fldCharType") for each in run.iterchildren(W + "fldChar")]


def _within(elements: Sequence[Element], *names: str) -> list[Element]:
    return [each for top in elements for each in top.iter(*(W + name for name in names))]
