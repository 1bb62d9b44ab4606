"""One job's translation as it stands: what to show for each sentence, and what to copy."""

from collections import Counter
from functools import cached_property

from tulkki.editing.corrections import Correction, Corrections, Key
from tulkki.editing.long_lines import (
    LONGEST_LINE,
    SOFT_BREAK,
    with_soft_breaks,
    without_soft_breaks,
)
from tulkki.editing.parts import Part
from tulkki.editing.plausibility import is_plausible
from tulkki.messages import translated
from tulkki.text.plain import PlainText
from tulkki.text.sequences import shared_length
from tulkki.translation.check import check_own
from tulkki.translation.checks import REASONS, Flag
from tulkki.translation.events import Partial, Translation
from tulkki.translation.plan import Plan


class CorrectedText:
    """A text's translation with the user's corrections.

    After the sentences comes one more index, for what follows the last of them.
    """

    def __init__(self, document: PlainText, plan: Plan, corrections: Corrections) -> None:
        self.document, self.plan = document, plan
        self.finished: dict[int, Translation] = {}
        """As the pipeline gave them, without corrections."""
        self.flagged: set[int] = set()
        self.remembered: set[int] = set()
        self.deleted: set[int] = set()
        self.total_chars = sum(len(segment.text) for segment in document.segments)
        self.finished_chars = 0
        self._corrections = corrections
        self._end = len(document.segments)
        self._stand_by: tuple[int, str] | None = None
        self._gaps, line = [], 0
        for gap, original in zip(document.target_gaps, [*document.originals, ""], strict=True):
            line = len(original) + (0 if "\n" in gap else line + len(gap))
            if len(gap) > LONGEST_LINE or line > LONGEST_LINE:
                gap, line = (
                    with_soft_breaks(gap) + ("" if "\n" in gap else SOFT_BREAK),
                    len(original),
                )
            self._gaps.append(gap)

    @property
    def is_complete(self) -> bool:
        return len(self.finished) == self._end

    @cached_property
    def indexes(self) -> dict[Key, int]:
        return {key: index for index, key in enumerate(self._keys)}

    def key(self, index: int) -> Key:
        return self._keys[index]

    def first_parts(
        self,
        events: list[Partial | Translation],
        earlier: "CorrectedText | None",
        shown: list[Part],
    ) -> list[Part]:
        """A part per index. `shown` is what `earlier` has in the pane."""
        parts = [Part()] * len(self._gaps)
        for event in events:
            parts[event.index] = self.part_for(event)
        segments = self.document.segments
        index = next((n for n in range(self._end) if n not in self.finished), None)
        if earlier and index is not None and index < len(earlier.document.segments):
            old, new = earlier.document.segments[index].text, segments[index].text
            # While a sentence is being edited, its last translation stays, dimmed, until overtaken.
            if is_alike(old, new) and len(shown[index].text) > len(parts[index].text):
                self._stand_by = index, shown[index].text
                parts[index] = Part(self._gaps[index], shown[index].text)
        parts[-1] = self.refresh(self._end)
        return parts

    def part_for(self, event: Partial | Translation) -> Part:
        index, gap = event.index, self._gaps[event.index]
        if isinstance(event, Translation):
            self.finished[index] = event
            self.finished_chars += len(self.document.segments[index].text)
        elif not self._correction(index):
            is_behind = self._stand_by and len(event.text) < len(self._stand_by[1])
            if self._stand_by and self._stand_by[0] == index and is_behind:
                return Part(gap, self._stand_by[1])
            return Part(gap, event.text, event.stable)
        return self.refresh(index)

    def refresh(self, index: int) -> Part:
        """Its part, which is empty until it is finished or corrected. Updates the three sets."""
        correction, translation = self._correction(index), self.finished.get(index)
        gap = self._edited_gap(index)
        gap = self._gaps[index] if gap is None else gap
        if index == self._end:
            is_due = not self._end or self._end - 1 in self.finished
            return Part(gap, is_final=bool(self._end)) if is_due else Part()
        if not correction and not translation:
            return Part()
        is_same = bool(translation and self.text_of(index).strip() == translation.text)
        is_remembered = (is_same and self.is_from_memory(index)) or bool(
            correction and self._corrections.is_remembered(self.key(index))
        )
        flags = translation.flags if translation and is_same else self._own_flags(index)
        if correction and correction.is_accepted:
            flags = ()
        for marked, applies in (
            (self.flagged, flags),
            (self.remembered, is_remembered),
            (self.deleted, not self.text_of(index).strip()),
        ):
            (marked.add if applies else marked.discard)(index)
        text = with_soft_breaks(self.document.written(index, self.text_of(index)))
        warning = "\n".join(translated(REASONS[flag]) for flag in flags)
        return Part(gap, text, len(text), warning, True, is_remembered)

    def text_of(self, index: int) -> str:
        """A sentence that is not finished stays in the source language, so that none is lost."""
        return (
            self._correction(index) or self.finished.get(index) or self.document.segments[index]
        ).text

    def text(self) -> str:
        gaps = {n: self._edited_gap(n) for n in range(self._end + 1) if self._correction(n)}
        edited = {n: without_soft_breaks(gap) for n, gap in gaps.items() if gap is not None}
        return self.document.render(list(map(self.text_of, range(self._end))), edited)

    def is_from_memory(self, index: int) -> bool:
        return index in self.finished and self.finished[index].is_remembered

    def state(self, index: int) -> Correction | None:
        """What would bring the sentence back as it is now."""
        if self.is_from_memory(index) and not self._correction(index):
            text, flags = self.finished[index].text, self.finished[index].flags
            return Correction(text, text, is_accepted=not flags and bool(self._own_flags(index)))
        return self._correction(index)

    def correction_for(
        self,
        index: int,
        part: Part,
        group: frozenset[Key],
        fallback: str | None,
        is_vetted: bool | None = None,
    ) -> Correction | None:
        """To make a sentence read as `part`. If that is no translation, `fallback` is stored.

        `is_vetted` overrules the guess at whether it is one.
        """
        text = without_soft_breaks(part.text)
        gap = None if part.gap == self._gaps[index] else (self._gaps[index], part.gap)
        if index == self._end:
            return Correction("", None, gap) if gap else None
        models = None
        if index in self.finished and not self.is_from_memory(index):
            models = self.document.written(index, self.finished[index].text)
        if text.strip() == models and not group:
            return Correction(text, None, gap) if gap or text != models else None
        if is_vetted is None:
            sound = fallback or (self.finished.get(index) or self.document.segments[index]).text
            is_vetted = is_plausible(text.strip(), sound)
        return Correction(text, text.strip() if is_vetted and not group else fallback, gap, group)

    def is_run_on(self, index: int, part: Part) -> bool:
        """Whether the user has taken out what parted it from the sentence before."""
        return 0 < index < self._end and not part.gap and bool(self._gaps[index])

    def _own_flags(self, index: int) -> tuple[Flag, ...]:
        """Sentences that were rewritten together are checked together."""
        if not self.text_of(index).strip():
            return ()
        group = correction.group if (correction := self._correction(index)) else ()
        indexes = sorted(self.indexes[key] for key in group) or [index]
        source = " ".join(self.key(n).sentence for n in indexes)
        return check_own(source, " ".join(map(self.text_of, indexes)), self.plan.pair)

    def _correction(self, index: int) -> Correction | None:
        return self._corrections.get(self.key(index)) if self._corrections else None

    def _edited_gap(self, index: int) -> str | None:
        gap = correction.gap if (correction := self._correction(index)) else None
        if gap and gap[0] != self._gaps[index]:
            # Spacing follows the source again, but words that were typed there stay.
            has_words = gap[1].strip() != gap[0].strip() == self._gaps[index].strip()
            return gap[1] if has_words else None
        return gap and gap[1]

    @cached_property
    def _keys(self) -> list[Key]:
        pair, seen, keys = self.plan.pair, Counter[str](), []
        for text in (segment.text for segment in self.document.segments):
            keys.append(Key(*pair, text, seen[text]))
            seen[text] += 1
        return [*keys, Key(*pair, "", bool(keys))]


def is_alike(old: str, new: str) -> bool:
    """Whether one is an edit of the other."""
    shared = shared_length(old, new) + shared_length(old[::-1], new[::-1])
    return 2 * shared >= max(len(old), len(new))
