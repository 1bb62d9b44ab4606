"""Editing a translation: each change becomes a correction, and can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tulkki.editing.corrected_text import CorrectedText, is_alike
from tulkki.editing.corrections import Correction, Corrections, Key, is_intact
from tulkki.editing.parts import Part, Spot
from tulkki.editing.reopening import parts_reading_as
from tulkki.text.plain import PlainText
from tulkki.text.sequences import shared_length
from tulkki.translation.plan import Plan
from tulkki.user.settings import Settings

_UNDO_STEPS = 500


class Change(NamedTuple):
    """What a view must do after a command."""

    parts: dict[int, Part]
    cursor: Spot | None = None
    needs_model: bool = False
    """A sentence has left the memory, and the model's own wording is not at hand."""
    typed_over: str | None = None
    """If the user typed within one sentence, that sentence before."""


@dataclass
class _Step:
    before: dict[Key, Correction | None]
    after: dict[Key, Correction | None]


class Editor:
    """The user's commands on a `CorrectedText`. Each returns None if it changes nothing."""

    def __init__(self, settings: Settings) -> None:
        self.corrections = Corrections(settings)
        self.text: CorrectedText | None = None
        self._undone: list[_Step] = []
        self._done: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._word_goes_on_at: Spot | None = None
        self._deleting: tuple[Spot, str | None] | None = None
        """Where a run of deletions has got to, and what the memory held before it."""

    def take_up(self, corrections: Corrections) -> None:
        """Those of another profile. Nothing that was done before can be undone into them."""
        self.corrections, self.text = corrections, None
        self._word_goes_on_at = self._deleting = None
        self._done.clear()
        self._undone.clear()

    def open(self, document: PlainText, plan: Plan, number: int) -> CorrectedText:
        """`number` is the same for texts that are edits of each other."""
        text = self.text = CorrectedText(document, plan, self.corrections)
        if not self.corrections.move_to((plan.pair, number), document.source, lambda: text.indexes):
            self._done.clear()
            self._undone.clear()
        return text

    def rewrite(self, cursor: Spot, wording: str, is_vetted: bool | None = None) -> Change | None:
        """`is_vetted` overrules the guess at whether the wording is fit for the memory."""
        if not (text := self.text):
            return None
        index = cursor.sentence
        part, group = text.refresh(index)._replace(text=wording), _group_of(text, index)
        correction = text.correction_for(index, part, group, _stored(text, index), is_vetted)
        return self._record(text, {index: correction})._replace(cursor=cursor)

    def confirm(self, index: int) -> Change | None:
        """Remembers the sentence as it is, if it stands for its source alone."""
        if not (text := self.text) or not text.refresh(index).is_final:
            return None
        state = text.state(index) or Correction(text.text_of(index), None)
        if state.group or state.text.strip() in ("", state.stored):
            return None
        return self._record(text, {index: state._replace(stored=state.text.strip())})

    def forget(self, index: int) -> Change | None:
        """Gives the sentence back to the model, and takes it out of the memory."""
        if not (text := self.text) or not text.state(index):
            return None
        keys = _group_of(text, index) or [text.key(index)]
        return self._record(text, {text.indexes[key]: None for key in keys})

    def dismiss_flags(self, index: int) -> Change | None:
        """Until the sentence changes."""
        if not (text := self.text) or index not in text.flagged:
            return None
        state = text.state(index) or Correction(text.text_of(index), None)
        return self._record(text, {index: state._replace(is_accepted=True)})

    def reopen(self, saved: str) -> Change | None:
        """Makes a finished translation read as one that was kept. Nothing is remembered."""
        if not (text := self.text) or not text.is_complete or text.text() == saved:
            return None
        shown = [text.refresh(index) for index in range(len(text.document.segments) + 1)]
        changes = {}
        for run, parts in parts_reading_as(shown, saved, text.plan.pair[1]):
            group = frozenset(map(text.key, run if len(run) > 1 else ()))
            for index, part in zip(run, parts, strict=True):
                if group or part[:2] != shown[index][:2]:
                    stored = _stored(text, index)
                    changes[index] = text.correction_for(index, part, group, stored, False)
        return self._record(text, changes)

    def note_edit(
        self, earlier: Mapping[int, Part], parts: Sequence[Part], spot: Spot
    ) -> Change | None:
        """The user has made `parts` of what they were, by index, and left the cursor at `spot`."""
        if not (text := self.text):
            return None
        rewritten = [index for index, part in earlier.items() if part.text != parts[index].text]
        is_typing = rewritten == [spot.sentence] == list(earlier)
        old, new = earlier.get(spot.sentence, Part()).text, parts[spot.sentence].text
        began = Spot(spot.sentence, spot.offset - len(new) + len(old))
        groups = {index: _group_of(text, index) for index in earlier}
        groups |= _newly_joined(text, parts, rewritten)
        fallbacks = {index: _stored(text, index) for index in groups}
        if is_typing and self._deleting and self._deleting[0] in (began, spot):
            fallbacks[spot.sentence] = self._deleting[1]
        is_vetted = False if len(new) == spot.offset and _is_pasted_over(old, new) else None
        changes = {
            n: text.correction_for(n, parts[n], groups[n], fallbacks[n], is_vetted) for n in groups
        }
        change = self._record(text, changes, joins=is_typing and began == self._word_goes_on_at)
        if not is_typing:
            return change
        is_in_word = abs(len(new) - len(old)) <= 1 and new[: spot.offset][-1:].isalnum()
        self._word_goes_on_at = spot if is_in_word else None
        self._deleting = (spot, fallbacks[spot.sentence]) if len(new) < len(old) else None
        return change._replace(typed_over=old)

    def undo(self) -> Change | None:
        while self._done:
            self._undone.append(step := self._done.pop())
            if change := self._restore(step.before):
                return change
        return None

    def redo(self) -> Change | None:
        while self._undone:
            self._done.append(step := self._undone.pop())
            if change := self._restore(step.after):
                return change
        return None

    def _record(
        self, text: CorrectedText, changes: Mapping[int, Correction | None], joins: bool = False
    ) -> Change:
        before = {text.key(index): text.state(index) for index in changes}
        step = _Step(before, {text.key(index): each for index, each in changes.items()})
        if joins and self._done and self._done[-1].before.keys() == before.keys():
            step.before = self._done.pop().before
        self._done.append(step)
        self._undone.clear()
        return self._apply(text, changes)

    def _restore(self, state: Mapping[Key, Correction | None]) -> Change | None:
        """None if those sentences are no longer in the text."""
        if not (text := self.text) or not state or not state.keys() <= text.indexes.keys():
            return None
        if not all(is_intact(each.group, text.indexes) for each in state.values() if each):
            return None
        changes = {text.indexes[key]: each for key, each in state.items()}
        index = min(*changes, len(text.document.segments) - 1)
        old = text.refresh(index).text
        change = self._apply(text, changes)
        new = text.refresh(index).text
        return change._replace(cursor=Spot(index, len(new) - shared_length(old[::-1], new[::-1])))

    def _apply(self, text: CorrectedText, changes: Mapping[int, Correction | None]) -> Change:
        self._word_goes_on_at = self._deleting = None
        self.corrections.apply({text.key(index): each for index, each in changes.items()})
        flagged_along = {n for n in text.flagged if _group_of(text, n)}
        return Change(
            {index: text.refresh(index) for index in {*changes, *flagged_along}},
            needs_model=any(c is None and text.is_from_memory(n) for n, c in changes.items()),
        )


def _stored(text: CorrectedText, index: int) -> str | None:
    return state.stored if (state := text.state(index)) else None


def _group_of(text: CorrectedText, index: int) -> frozenset[Key]:
    return state.group if (state := text.state(index)) else frozenset()


def _newly_joined(
    text: CorrectedText, parts: Sequence[Part], rewritten: Sequence[int]
) -> dict[int, frozenset[Key]]:
    """The sentences that an edit ties together, with those that they were joined to before."""
    tied = {*rewritten, *(n - 1 for n in rewritten if text.is_run_on(n, parts[n]))}
    tied |= {n + 1 for n in rewritten if text.is_run_on(n + 1, parts[n + 1])}
    units = {_group_of(text, index) or frozenset([text.key(index)]) for index in tied}
    if len(units) < 2:
        return {}
    indexes = [text.indexes[key] for unit in units for key in unit]
    span = range(min(indexes), max(indexes) + 1)
    return dict.fromkeys(span, frozenset(map(text.key, span)))


def _is_pasted_over(old: str, new: str) -> bool:
    """All new at one stroke: as likely as not, a paste into the wrong pane."""
    return len(new) > 1 and shared_length(old, new) < 2 and not is_alike(old, new)
