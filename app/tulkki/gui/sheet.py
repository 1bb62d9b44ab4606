"""One job's translation as it stands: what to show for each sentence, and what to copy."""

from tulkki.formats.plain import PlainText
from tulkki.gui.panes import Part
from tulkki.gui.qt_text import LONGEST_LINE, SOFT_BREAK, with_soft_breaks
from tulkki.text.checks import REASONS
from tulkki.text.events import Partial, Translation
from tulkki_engine.arrays import shared_length


class Sheet:
    def __init__(self, document: PlainText) -> None:
        self.document = document
        self.finished: dict[int, Translation] = {}
        self.flagged = 0
        self.total_chars = sum(len(segment.text) for segment in document.segments)
        self.finished_chars = 0
        self._stand_by: tuple[int, str] | None = None
        self._gaps, line = [], 0
        for gap, original in zip(document.target_gaps, [*document.originals, ""], strict=True):
            line = len(original) + (0 if "\n" in gap else line + len(gap))
            if len(gap) > LONGEST_LINE or line > LONGEST_LINE:
                gap, line = with_soft_breaks(gap) + SOFT_BREAK * ("\n" not in gap), len(original)
            self._gaps.append(gap)

    @property
    def is_complete(self) -> bool:
        return len(self.finished) == len(self.document.segments)

    def first_parts(
        self, events: list[Partial | Translation], earlier: "Sheet | None", shown: list[Part]
    ) -> list[Part]:
        """A part per sentence and one for the end. `shown` is what `earlier` has in the pane."""
        parts = [Part()] * len(self._gaps)
        for event in events:
            parts[event.index] = self.part_for(event)
        segments = self.document.segments
        index = next((n for n in range(len(segments)) if n not in self.finished), None)
        if earlier and index is not None and index < len(earlier.document.segments):
            old, new = earlier.document.segments[index].text, segments[index].text
            shared = shared_length(old, new) + shared_length(old[::-1], new[::-1])
            # While a sentence is being edited, its last translation stays, dimmed, until overtaken.
            if 2 * shared >= max(len(old), len(new)) and len(shown[index].text) > len(
                parts[index].text
            ):
                self._stand_by = index, shown[index].text
                parts[index] = Part(self._gaps[index], shown[index].text)
        parts[-1] = self.last_part()
        return parts

    def part_for(self, event: Partial | Translation) -> Part:
        index, gap = event.index, self._gaps[event.index]
        if isinstance(event, Partial):
            if (
                self._stand_by
                and self._stand_by[0] == index
                and len(event.text) < len(self._stand_by[1])
            ):
                return Part(gap, self._stand_by[1])
            return Part(gap, event.text, event.stable)
        self.finished[index] = event
        self.finished_chars += len(self.document.segments[index].text)
        self.flagged += bool(event.flags)
        text = with_soft_breaks(self.document.written(index, event.text))
        return Part(gap, text, len(text), "\n".join(REASONS[flag] for flag in event.flags))

    def last_part(self) -> Part:
        last = len(self.document.segments) - 1
        return Part(self._gaps[-1]) if last < 0 or last in self.finished else Part()

    def text(self) -> str:
        """Sentences that are not finished stay in the source language, so that none is lost."""
        texts = [segment.text for segment in self.document.segments]
        for index, translation in self.finished.items():
            texts[index] = translation.text
        return self.document.render(texts)
