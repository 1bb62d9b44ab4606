"""Word keeps a drop cap in a paragraph of its own, before the rest of its word."""

from dataclasses import replace
from functools import partial

import regex

from tulkki.formats.inline import Block
from tulkki.formats.office.names import W
from tulkki.formats.office.word_text import WordText
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.writing_systems import WritingSystem, writing_system
from tulkki.formats.runs import Role, Run

_INITIAL = regex.compile(r"\P{L}{0,3}\X")


def paragraph_after_drop_cap(paragraph: Element) -> Element | None:
    frame, following = paragraph.find(f"{W}pPr/{W}framePr"), paragraph.getnext()
    if frame is None or frame.get(W + "dropCap", "none") == "none":
        return None
    while following is not None and str(following.tag).startswith(W + "bookmark"):
        following = following.getnext()
    return following if following is not None and following.tag == W + "p" else None


def add_with_drop_cap(text: WordText, cap: Element, paragraph: Element) -> None:
    cap_runs, runs = text.read(cap), text.read(paragraph)
    style = next((run.style for run in runs if run.text), ())
    initial = Run("".join(run.text for run in cap_runs), style)
    # Before any bookmark, which would otherwise be inside the word.
    first = next((n for n, run in enumerate(runs) if run.role is not Role.MARK), 0)
    if block := text.plan.passages.block([*runs[:first], initial, *runs[first:]]):
        text.plan.edits.append(partial(_write, text, cap, cap_runs, paragraph, block))


def _write(
    text: WordText,
    cap: Element,
    cap_runs: list[Run],
    paragraph: Element,
    block: Block,
    draft: PackageDraft,
) -> None:
    runs = block.translated(draft.translations, draft.links)
    if not runs:
        return
    first = next((n for n, run in enumerate(runs) if run.role is not Role.MARK), 0)
    initial = _INITIAL.match(runs[first].text)
    large = next((run for run in cap_runs if run.text), None)
    others = [run for run in cap_runs if run.role is not Role.TEXT]
    # The letters of a complex script are joined, and can't be set apart.
    if large and initial and writing_system(text.plan.options.target) is not WritingSystem.COMPLEX:
        runs[first] = replace(runs[first], text=runs[first].text[initial.end() :])
        text.rebuild(cap, [*others, replace(large, text=initial[0])], draft)
        text.rebuild(paragraph, runs, draft)
    else:
        text.rebuild(paragraph, [*others, *runs], draft)
        draft.remove(cap)
