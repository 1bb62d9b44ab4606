"""Sentences along a whole route, with the glossary carried to its last model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tulkki.models.loaded import LoadedLeg
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.translation.events import Partial, Translation
from tulkki.translation.leg import translate_leg
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source
from tulkki.translation.terminology import carried, crowds_out, lacking, matches_in
from tulkki.user.glossary import Glossary, GlossaryEntry, TermMatch
from tulkki_engine import CancelToken, Result

Legs = Sequence[LoadedLeg]


def translate_route(
    sources: Sequence[Source], legs: Legs, plan: Plan, cancel: CancelToken, drafts: bool
) -> Iterator[Partial | Translation]:
    """Exactly one `Translation` for each source."""
    again: dict[int, Source] = {}
    for event in _once(sources, legs, plan, cancel, drafts):
        source = sources[event.index]
        # A name that the model can't spell is hidden from it instead.
        if isinstance(event, Translation) and (names := _lost_names(source, event)):
            again[event.index] = source._replace(keep=source.keep + names)
        else:
            yield event
    if indexes := list(again):
        for event in _once(list(again.values()), legs, plan, cancel, False):
            yield replace(event, index=indexes[event.index])


def translate_raw(
    lines: Sequence[str], legs: Legs, plan: Plan, cancel: CancelToken
) -> Iterator[Translation]:
    """Each line to the model as it is. The only flag is for reaching the length limit."""
    texts, cut_off = list(lines), set()
    for leg in legs:
        for result in leg.translator.stream(
            tuple(texts),
            (plan if leg is legs[-1] else plan.on_the_way()).options,
            target=leg.token,
            batch_size=plan.batch_size,
            cancel=cancel,
            drafts=False,
        ):
            assert isinstance(result, Result)
            texts[result.index] = result.text
            if result.reason == "length":
                cut_off.add(result.index)
            if leg is legs[-1]:
                flags = (Flag.LENGTH,) if result.index in cut_off else ()
                yield Translation(result.index, result.text, flags, result.hypotheses)


def for_last_leg(
    sources: Sequence[Source], legs: Legs, plan: Plan, cancel: CancelToken
) -> list[tuple[Source, tuple[Flag, ...]]]:
    """In English, if the route goes through it, with the flags that were raised on the way."""
    results: list[tuple[Source, tuple[Flag, ...]]] = [(source, ()) for source in sources]
    if len(legs) == 1:
        return results
    matches = list(map(_matches, sources))
    names_only = [
        source._replace(glossary=Glossary(GlossaryEntry(name, ()) for name in _names(found)))
        for source, found in zip(sources, matches, strict=True)
    ]
    for event in translate_leg(names_only, legs[0], plan.on_the_way(), cancel, False):
        assert isinstance(event, Translation)
        source, glossary = sources[event.index], names_only[event.index].glossary
        if terms := [match for match in matches[event.index] if not match.is_kept]:
            cancel.check()
            links = links_along((source.text, event.text), legs[:1])
            entries = [*carried(terms, event.text, links), *glossary.entries]
            # No source language: the English words are to be found as they stand.
            glossary = Glossary(entries, ("", source.glossary.pair[1]))
        results[event.index] = Source(event.text, glossary, source.keep), event.flags
    return results


def _once(
    sources: Sequence[Source], legs: Legs, plan: Plan, cancel: CancelToken, drafts: bool
) -> Iterator[Partial | Translation]:
    inputs, earlier_flags = zip(*for_last_leg(sources, legs, plan, cancel), strict=True)
    for event in translate_leg(inputs, legs[-1], plan, cancel, drafts):
        if isinstance(event, Translation):
            own = _term_flags(sources[event.index], event.text)
            flags = dict.fromkeys(earlier_flags[event.index] + event.flags + own)
            via = (inputs[event.index].text,) if len(legs) > 1 else ()
            event = replace(event, flags=tuple(flags), via=via)
        yield event


def _matches(source: Source) -> list[TermMatch]:
    return matches_in(source.text, source.glossary, source.keep)


def _lost_names(source: Source, translation: Translation) -> tuple[str, ...]:
    if Flag.GLOSSARY not in translation.flags:
        return ()
    return _names(lacking(_matches(source), translation.text))


def _term_flags(source: Source, translation: str) -> tuple[Flag, ...]:
    if lacking(matches := _matches(source), translation):
        return (Flag.GLOSSARY,)
    return (Flag.SHORT,) if crowds_out(source.text, matches, translation) else ()


def _names(matches: Sequence[TermMatch]) -> tuple[str, ...]:
    return tuple(match.term.forms[0] for match in matches if match.is_kept)
