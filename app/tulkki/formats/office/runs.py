"""Runs of text, which Word, DrawingML and Excel's cells all write as `r`, `rPr` and `t`."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from tulkki.formats.inline import Block
from tulkki.formats.package import Element, writable
from tulkki.formats.packaged.code import CODE, has_syntax, is_monospaced
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.runs import Role, Run, Style, Wrapper, nested
from tulkki.text.appearance import Look, look_of_tag

_OFF = ("0", "false", "off", "none")
_STYLE_LOOKS = {"Strong": Look.BOLD, "Emphasis": Look.ITALIC}


class Enclosure(NamedTuple):
    """A wrapper that is no element: these go before its text, and after."""

    before: Sequence[Element] = ()
    after: Sequence[Element] = ()


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


class RunText:
    """Reads a paragraph as runs, and rebuilds it from their translation.

    A subclass names its dialect's elements, without their namespace, and adds what only it has.
    """

    namespace = ""
    breaks: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """These stand in a sentence like a word."""
    dropped: frozenset[str] = frozenset()
    """These would be wrong for a translation."""
    not_formatting: frozenset[str] = frozenset()
    """Elements and attributes of `rPr` that don't show, so runs that differ in them are joined."""

    def __init__(self, plan: PackagePlan) -> None:
        self.plan = plan
        self._looks: dict[str, Look] = {}

    def add(self, holder: Element) -> Block | None:
        """Plans to translate the runs that are the holder's children."""
        return self.add_runs(holder, self.read(holder))

    def add_runs(self, holder: Element, runs: Sequence[Run]) -> Block | None:
        block = self.plan.passages.block(runs) if runs else None
        if block:
            self.plan.edits.append(partial(self._write, holder, block))
        return block

    def read(self, holder: Element) -> list[Run]:
        runs = list(self.runs(list(holder), ()))
        self.plan.handled.update(run.source[0] for run in runs if run.role is Role.TEXT)
        return self._without_code(runs)

    def runs(self, children: Sequence[Element], style: Style) -> Iterator[Run]:
        for child in children:
            if child.tag == self.namespace + "r":
                yield from self.run(child, style)
            elif not self._is_rewritten(child):
                yield Run("", style, self._role(child), [child])

    def run(self, run: Element, style: Style) -> Iterator[Run]:
        formatted = (*style, Wrapper(key := self._formatting(run), run, look=self._look(key, run)))
        for child in run:
            if (text := self.text_of(child)) is not None:
                yield Run(text, formatted, source=[child])
            elif not self._is_rewritten(child):  # in a run of its own, as field codes need
                yield Run("", (*style, Wrapper(child, run)), self._role(child), [child])

    def text_of(self, element: Element) -> str | None:
        is_text = element.tag == self.namespace + "t"
        return re.sub(r"[\t\r\n]", " ", element.text or "") if is_text else None

    def font_of(self, run: Element) -> str:
        return ""

    def has_code_style(self, run: Element) -> bool:
        return False

    def rebuild(self, holder: Element, runs: Sequence[Run], draft: PackageDraft) -> None:
        copy = draft.copy(holder)
        ends = [each for each in copy if local_name(each) in ("endParaRPr", "phoneticPr")]
        copy[:] = [each for each in copy if local_name(each) in ("pPr", "fldData")]
        parents = [copy]
        for closed, opened, run in nested(_joined(runs)):
            for wrapper in closed:
                parents.pop()
                if isinstance(wrapper.source, Enclosure):
                    parents[-1].extend(deepcopy(draft.copy(each)) for each in wrapper.source.after)
            for wrapper in opened:
                parents.append(self._open(parents[-1], wrapper.source, draft))
            if run and run.role is Role.TEXT:
                parent = parents[-1]
                if parent.tag != self.namespace + "r":
                    parent = etree.SubElement(parent, self.namespace + "r")
                self.write_text(parent, writable(run.text), run.style)
            elif run:
                parents[-1].extend(map(draft.copy, run.source))
        copy.extend(ends)

    def write_text(self, run: Element, text: str, style: Style) -> None:
        raise NotImplementedError

    def first_child(self, parent: Element, name: str) -> Element:
        """Made if it is missing."""
        child = parent.find(self.namespace + name)
        if child is None:
            child = parent.makeelement(self.namespace + name)
            parent.insert(0, child)
        return child

    def _write(self, holder: Element, block: Block, draft: PackageDraft) -> None:
        if runs := block.translated(draft.translations, draft.links):
            self.rebuild(holder, runs, draft)

    def _open(self, parent: Element, source: Element | Enclosure, draft: PackageDraft) -> Element:
        if isinstance(source, Enclosure):
            parent.extend(deepcopy(draft.copy(each)) for each in source.before)
            return parent
        element = etree.SubElement(parent, source.tag, dict(draft.copy(source).attrib))
        element.extend(deepcopy(draft.copy(e)) for e in source if local_name(e).endswith("Pr"))
        return element

    def _is_rewritten(self, element: Element) -> bool:
        name = local_name(element)
        return name in self.dropped or name.endswith("Pr") or name == "fldData"

    def _role(self, element: Element) -> Role:
        name = local_name(element)
        return Role.BREAK if name in self.breaks else Role.WORD if name in self.words else Role.MARK

    def _formatting(self, run: Element) -> str:
        properties = run.find(self.namespace + "rPr")
        if properties is None:
            return "[][]"
        own = sorted(pair for pair in properties.items() if pair[0] not in self.not_formatting)
        shown = (each for each in properties if local_name(each) not in self.not_formatting)
        return f"{own}{[(each.tag, sorted(each.items())) for top in shown for each in top.iter()]}"

    def _look(self, formatting: str, run: Element) -> Look:
        """DrawingML has attributes where the others have elements."""
        if formatting not in self._looks:
            look = Look.PLAIN
            for properties in run.iterchildren(self.namespace + "rPr"):
                own = ((local_name(e), next(iter(e.values()), "1")) for e in properties)
                for name, value in (*properties.items(), *own):
                    if name == "rStyle":
                        look |= _STYLE_LOOKS.get(value, Look.PLAIN)
                    elif value not in _OFF:
                        look |= look_of_tag(name)
            self._looks[formatting] = look
        return self._looks[formatting]

    def _without_code(self, runs: list[Run]) -> list[Run]:
        """Code within a sentence becomes a word that is kept. A line of code is kept whole."""
        texts = [run for run in runs if run.text.strip() and run.style]
        typed = {id(run) for run in texts if is_monospaced(self.font_of(run.style[-1].source))}
        is_all_typed = len(typed) == len(texts)
        is_line = is_all_typed and has_syntax("".join(run.text for run in runs))
        code = {
            id(run)
            for run in texts
            if is_line
            or self.has_code_style(run.style[-1].source)
            or (id(run) in typed and not is_all_typed and len(run.text.split()) == 1)
        }
        if code:
            self.plan.skip(CODE)
        return [_as_word(run) if id(run) in code else run for run in runs]


def _joined(runs: Sequence[Run]) -> list[Run]:
    """Outside Word, a run may hold only one text."""
    joined: list[Run] = []
    for (role, style), alike in groupby(runs, lambda run: (run.role, run.style)):
        own = list(alike)
        joined += [Run("".join(each.text for each in own), style)] if role is Role.TEXT else own
    return joined


def _as_word(run: Run) -> Run:
    own = Wrapper(run.source[0], run.style[-1].source)
    return Run("", (*run.style[:-1], own), Role.WORD, run.source)
