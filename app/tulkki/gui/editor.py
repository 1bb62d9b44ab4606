"""Editing the translation: each change becomes a correction, and can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from tulkki.gui.corrections import Correction, Key, is_intact
from tulkki.gui.live_translation import LiveTranslation
from tulkki.gui.output_pane import OutputPane
from tulkki.gui.parts import Part, Spot
from tulkki.gui.sheet import Sheet
from tulkki_engine.arrays import shared_length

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

    def rewrite(self, index: int, text: str, cursor: int) -> None:
        if sheet := self._live.sheet:
            part = self._pane.parts[index]._replace(text=text)
            self._record(
                sheet,
                {
                    index: sheet.correction_for(
                        index, part, _group_of(sheet, index), _stored(sheet, index)
                    )
                },
            )
            self._pane.move_to(Spot(index, cursor))

    def toggle_confirmed(self) -> None:
        """Keep the sentence at the cursor as it is, or give it back to the model."""
        sheet, spot = self._live.sheet, self._pane.spot
        if sheet and spot and self._pane.parts[spot.sentence].is_final:
            index, text = spot.sentence, sheet.text_of(spot.sentence)
            if group := _group_of(sheet, index):
                self._record(sheet, {sheet.indexes[key]: None for key in group})
            else:
                own = None if sheet.state(index) else Correction(text, text)
                self._record(sheet, {index: own})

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
        fallbacks = {index: _stored(sheet, index) for index in earlier}
        if is_typing and self._deleting and self._deleting[0] in (began, spot):
            fallbacks[spot.sentence] = self._deleting[1]
        groups = {index: _group_of(sheet, index) for index in earlier}
        joined = _span(sheet, rewritten) if len(rewritten) > 1 else range(0)
        group = frozenset(map(sheet.key, joined))
        for index in joined:
            groups[index] = group
            fallbacks.setdefault(index, _stored(sheet, index))
        changes = {n: sheet.correction_for(n, parts[n], groups[n], fallbacks[n]) for n in groups}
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


def _span(sheet: Sheet, rewritten: Sequence[int]) -> range:
    """From the first to the last, with the sentences that they were joined to before."""
    groups = {_group_of(sheet, index) for index in rewritten}
    indexes = {*rewritten, *(sheet.indexes[key] for group in groups for key in group)}
    return range(min(indexes), max(indexes) + 1)
