"""A document's sentences with the plan for them, ready to be translated."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tulkki import languages
from tulkki.messages import tr
from tulkki.session.results import TranslatedSegment
from tulkki.text.document import Range, Segment
from tulkki.translation.events import Partial, Recalled, Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.plan import Plan
from tulkki.user.memory import Remembered
from tulkki_engine import CancelToken

Event = Recalled | Partial | Translation


@dataclass(frozen=True)
class Job:
    """What a session makes of a request, for a text or for a file."""

    segments: Sequence[Segment]
    plan: Plan
    pipeline: Pipeline
    own: Mapping[str | int, Remembered]
    """By a segment's index, or else by its text."""
    place: Callable[[int], Range] | None = None
    """Where a segment stands in a plain text."""
    goes_on: bool = False
    """It is a later piece of a longer text."""

    def events(
        self, cancel: CancelToken, *, drafts: bool = False, done: Mapping[int, Translation] = {}
    ) -> Iterator[Event]:
        return self.pipeline.translate(
            self.segments,
            self.plan,
            self.own,
            cancel,
            drafts=drafts,
            done=done,
            goes_on=self.goes_on,
        )

    def results(self, events: Iterable[Event]) -> Iterator[TranslatedSegment]:
        """Drafts as they come, and finished sentences in the text's order."""
        early, position = {}, 0
        for event in events:
            if isinstance(event, Partial):
                yield self._result(event)
            elif isinstance(event, Translation):
                early[event.index] = event
                while ready := early.pop(position, None):
                    position += 1
                    yield self._result(ready)

    def other_language(self) -> str | None:
        """The language of the whole text, if that is surely not the source language."""
        return None if self.goes_on else self.pipeline.other_language(self.segments, self.plan)

    def warnings(self) -> list[str]:
        if not (other := self.other_language()):
            return []
        found, chosen = languages.name(other), languages.name(self.plan.pair[0])
        return [
            tr(
                "the text seems to be in {found}, but is translated as if it were {chosen}",
                found=found,
                chosen=chosen,
            )
        ]

    def _result(self, event: Partial | Translation) -> TranslatedSegment:
        index, language = event.index, self.plan.pair[0] or None
        start, end = self.place(index) if self.place else (None, None)
        known = index, self.segments[index].text, event.text, language, start, end
        if isinstance(event, Partial):
            return TranslatedSegment(*known, is_final=False)
        return TranslatedSegment(
            *known, event.flags, event.is_remembered, True, event.hypotheses, event.via
        )
