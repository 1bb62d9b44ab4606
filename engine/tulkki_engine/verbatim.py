"""Giving a translation's beginning back exactly as it was written, whatever its tokens spell."""

from dataclasses import replace

from tulkki_engine.arrays import Ids
from tulkki_engine.events import Draft, Result
from tulkki_engine.lexicon import readable
from tulkki_engine.search.plan import PlannedSentence, SearchPlan


def with_beginning(
    event: Draft | Result, sentence: PlannedSentence, plan: SearchPlan
) -> Draft | Result:
    start, spell = sentence.beginning, plan.lexicon.spell
    known = len(spell(sentence.prefix)) + len(sentence.opening)

    def text_of(ids: Ids) -> str:
        rest = readable(spell(ids)[known:]).rstrip()
        return start + (rest.lstrip() if start[-1].isspace() else rest)

    if isinstance(event, Draft):
        stable = len(text_of(event.ids[: event.stable_ids]))
        return replace(event, text=text_of(event.ids), stable_chars=stable)
    hypotheses = tuple(replace(each, text=text_of(each.ids)) for each in event.hypotheses)
    return replace(event, hypotheses=hypotheses)
