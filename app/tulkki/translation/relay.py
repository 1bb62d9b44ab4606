"""Sentences along a whole route, with the glossary carried to its last model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tulkki.models.routes import Leg
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.translation.events import Partial, Translation
from tulkki.translation.stage import Preferences, Source, Stage
from tulkki.translation.terminology import carried, crowds_out, lacking, matches_in
from tulkki.user.glossaries import GlossaryEntry
from tulkki.user.glossary import Glossary, TermMatch
from tulkki_engine import CancelToken, Translator


class Relay:
    def __init__(
        self, route: Sequence[Leg], translators: Sequence[Translator], preferences: Preferences
    ) -> None:
        self._preferences = preferences
        self._first = Stage(translators[0], route[0], preferences.on_the_way())
        self._pivots = len(route) > 1
        self.last = Stage(translators[-1], route[-1], preferences)

    def run(
        self, texts: Sequence[str], cancel: CancelToken, drafts: bool
    ) -> Iterator[Partial | Translation]:
        """Exactly one `Translation` for each text."""
        sources = [self._source(text) for text in texts]
        again: dict[int, Source] = {}
        for event in self._run(sources, cancel, drafts):
            source = sources[event.index]
            # A name that the model can't spell is hidden from it instead.
            if isinstance(event, Translation) and (names := self._lost_names(source, event)):
                again[event.index] = source._replace(keep=source.keep + names)
            else:
                yield event
        indexes = list(again)
        for event in self._run(list(again.values()), cancel, False) if again else ():
            yield replace(event, index=indexes[event.index])

    def for_last_model(self, text: str, cancel: CancelToken) -> Source:
        return self._to_last([self._source(text)], cancel)[0][0]

    def _source(self, text: str) -> Source:
        return Source(text, self._preferences.glossary, self._preferences.keep)

    def _run(
        self, sources: Sequence[Source], cancel: CancelToken, drafts: bool
    ) -> Iterator[Partial | Translation]:
        """A flag raised on the way through English stays with the sentence."""
        inputs, earlier_flags = zip(*self._to_last(sources, cancel), strict=True)
        for event in self.last.run(inputs, cancel, drafts):
            if isinstance(event, Translation):
                own = _term_flags(sources[event.index], event.text)
                flags = earlier_flags[event.index] + event.flags + own
                via = (inputs[event.index].text,) * self._pivots
                event = replace(event, flags=tuple(dict.fromkeys(flags)), via=via)
            yield event

    def _to_last(
        self, sources: Sequence[Source], cancel: CancelToken
    ) -> list[tuple[Source, tuple[Flag, ...]]]:
        results: list[tuple[Source, tuple[Flag, ...]]] = [(source, ()) for source in sources]
        if not self._pivots:
            return results
        matches, first = list(map(_matches, sources)), self._first
        names_only = [
            source._replace(glossary=Glossary(GlossaryEntry(name, ()) for name in _names(found)))
            for source, found in zip(sources, matches, strict=True)
        ]
        for event in first.run(names_only, cancel, False):
            assert isinstance(event, Translation)
            source, glossary = sources[event.index], names_only[event.index].glossary
            if terms := [match for match in matches[event.index] if not match.is_kept]:
                cancel.check()
                links = links_along((source.text, event.text), [first.leg], [first.translator])
                glossary = Glossary(carried(terms, event.text, links).entries + glossary.entries)
            results[event.index] = Source(event.text, glossary, source.keep), event.flags
        return results

    def _lost_names(self, source: Source, translation: Translation) -> tuple[str, ...]:
        if Flag.GLOSSARY not in translation.flags:
            return ()
        return _names(lacking(_matches(source), translation.text))


def _matches(source: Source) -> list[TermMatch]:
    return matches_in(source.text, source.glossary, source.keep)


def _term_flags(source: Source, translation: str) -> tuple[Flag, ...]:
    if lacking(matches := _matches(source), translation):
        return (Flag.GLOSSARY,)
    return (Flag.SHORT,) * crowds_out(source.text, matches, translation)


def _names(matches: Sequence[TermMatch]) -> tuple[str, ...]:
    return tuple(match.term.forms[0] for match in matches if match.is_kept)
