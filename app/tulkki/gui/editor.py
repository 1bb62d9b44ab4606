"""Editing the translation: each change becomes a correction, and can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from tulkki.gui.corrections import Correction, Key, is_intact
from tulkki.gui.live_translation import LiveTranslation
from tulkki.gui.output_pane import OutputPane
from tulkki.gui.parts import Part, Spot
from tulkki.gui.sheet import Sheet, is_alike
from tulkki.text.sequences import shared_length

_UNDO_STEPS = 500


@dataclass
class _Step:
    before: dict[Key, Correction | None]
    after: dict[Key, Correction | None]


class Editor(QObject):
    typed = Signal(object, str)
    """The cursor's spot after an edit within one sentence, and that sentence before it."""
    changed = Signal()

    def __init__(self, pane: OutputPane, live: LiveTranslation) -> None:
        super().__init__(pane)
        self._pane, self._live = pane, live
        self._undone: list[_Step] = []
        self._done: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._word_goes_on_at: Spot | None = None
        self._deleting: tuple[Spot, str | None] | None = None
        """Where a run of deletions has got to, and what the memory held before it."""
        pane.edited.connect(self._note_edit)
        live.corrections.replaced.connect(self._start_afresh)

    def rewrite(self, index: int, text: str, cursor: int, is_vetted: bool | None = None) -> None:
        if sheet := self._live.sheet:
            part, group = self._pane.parts[index]._replace(text=text), _group_of(sheet, index)
            correction = sheet.correction_for(index, part, group, _stored(sheet, index), is_vetted)
            self._record(sheet, {index: correction})
            self._pane.move_to(Spot(index, cursor))

    def would_restore(self) -> bool:
        """Whether the sentence at the cursor is the user's already, or can't be remembered."""
        sheet, spot = self._live.sheet, self._pane.spot
        state = sheet.state(spot.sentence) if sheet and spot else None
        return bool(state and (state.group or state.text.strip() in ("", state.stored)))

    def toggle_confirmed(self) -> None:
        """Remember the sentence at the cursor as it is, or give it back to the model."""
        sheet, spot = self._live.sheet, self._pane.spot
        if not (sheet and spot and self._pane.parts[index := spot.sentence].is_final):
            return
        if self.would_restore():
            keys = _group_of(sheet, index) or [sheet.key(index)]
            self._record(sheet, {sheet.indexes[key]: None for key in keys})
        else:
            state = sheet.state(index) or Correction(sheet.text_of(index), None)
            self._record(sheet, {index: state._replace(stored=state.text.strip())})

    def undo(self) -> None:
        while self._done:
            self._undone.append(step := self._done.pop())
            if self._restore(step.before):
                return

    def redo(self) -> None:
        while self._undone:
            self._done.append(step := self._undone.pop())
            if self._restore(step.after):
                return

    def _note_edit(self, earlier: Mapping[int, Part]) -> None:
        sheet, parts, spot = self._live.sheet, self._pane.parts, self._pane.spot
        if not sheet or not spot:
            return
        rewritten = [index for index, part in earlier.items() if part.text != parts[index].text]
        is_typing = rewritten == [spot.sentence] == list(earlier)
        old, new = earlier.get(spot.sentence, Part()).text, parts[spot.sentence].text
        began = Spot(spot.sentence, spot.offset - len(new) + len(old))
        groups = {index: _group_of(sheet, index) for index in earlier}
        groups |= _newly_joined(sheet, parts, rewritten)
        fallbacks = {index: _stored(sheet, index) for index in groups}
        if is_typing and self._deleting and self._deleting[0] in (began, spot):
            fallbacks[spot.sentence] = self._deleting[1]
        is_vetted = False if len(new) == spot.offset and _is_pasted_over(old, new) else None
        changes = {
            n: sheet.correction_for(n, parts[n], groups[n], fallbacks[n], is_vetted) for n in groups
        }
        self._record(sheet, changes, joins=is_typing and began == self._word_goes_on_at)
        if is_typing:
            is_in_word = abs(len(new) - len(old)) <= 1 and new[: spot.offset][-1:].isalnum()
            self._word_goes_on_at = spot if is_in_word else None
            self._deleting = (spot, fallbacks[spot.sentence]) if len(new) < len(old) else None
            self.typed.emit(spot, old)

    def _start_afresh(self) -> None:
        self._done.clear()
        self._undone.clear()

    def _record(
        self, sheet: Sheet, changes: Mapping[int, Correction | None], joins: bool = False
    ) -> None:
        before = {sheet.key(index): sheet.state(index) for index in changes}
        step = _Step(before, {sheet.key(index): each for index, each in changes.items()})
        if joins and self._done and self._done[-1].before.keys() == before.keys():
            step.before = self._done.pop().before
        self._done.append(step)
        self._undone.clear()
        self._apply(sheet, changes)

    def _restore(self, state: Mapping[Key, Correction | None]) -> bool:
        """False if those sentences are no longer in the text."""
        sheet, parts = self._live.sheet, self._pane.parts
        places = sheet.indexes if sheet else {}
        groups = {each.group for each in state.values() if each}
        if not (
            sheet and state.keys() <= places.keys() and all(is_intact(g, places) for g in groups)
        ):
            return False
        changes = {places[key]: each for key, each in state.items()}
        index = min(*changes, len(parts) - 2)
        old = parts[index].text
        self._apply(sheet, changes)
        new = parts[index].text
        self._pane.move_to(Spot(index, len(new) - shared_length(old[::-1], new[::-1])))
        return True

    def _apply(self, sheet: Sheet, changes: Mapping[int, Correction | None]) -> None:
        self._word_goes_on_at = self._deleting = None
        self._pane.suggest(None)
        self._live.corrections.apply({sheet.key(index): each for index, each in changes.items()})
        self._pane.update_parts({index: sheet.refresh(index) for index in changes})
        if any(each is None and sheet.is_from_memory(index) for index, each in changes.items()):
            self._live.translate()  # the model's own wording is not at hand
        self.changed.emit()


def _stored(sheet: Sheet, index: int) -> str | None:
    return state.stored if (state := sheet.state(index)) else None


def _group_of(sheet: Sheet, index: int) -> frozenset[Key]:
    return state.group if (state := sheet.state(index)) else frozenset()


def _newly_joined(
    sheet: Sheet, parts: Sequence[Part], rewritten: Sequence[int]
) -> dict[int, frozenset[Key]]:
    """The sentences that an edit ties together, with those that they were joined to before."""
    tied = {*rewritten, *(n - 1 for n in rewritten if sheet.is_run_on(n, parts[n]))}
    tied |= {n + 1 for n in rewritten if sheet.is_run_on(n + 1, parts[n + 1])}
    units = {_group_of(sheet, index) or frozenset([sheet.key(index)]) for index in tied}
    if len(units) < 2:
        return {}
    indexes = [sheet.indexes[key] for unit in units for key in unit]
    span = range(min(indexes), max(indexes) + 1)
    return dict.fromkeys(span, frozenset(map(sheet.key, span)))


def _is_pasted_over(old: str, new: str) -> bool:
    """All new at one stroke: as likely as not, a paste into the wrong pane."""
    return len(new) > 1 and shared_length(old, new) < 2 and not is_alike(old, new)
