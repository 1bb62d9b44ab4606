"""Sentences through one model: the four steps, run again with other stand-ins if one is lost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from tulkki import languages
from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import ProtectedSentence
from tulkki.translation.check import check
from tulkki.translation.checks import Flag
from tulkki.translation.events import Partial, Translation
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source, fitted, prepare
from tulkki.translation.restore import restore, restore_draft
from tulkki.translation.search import search
from tulkki.user.glossary import Glossary
from tulkki_engine import CancelToken, Draft


def translate_leg(
    sources: Sequence[Source], leg: LoadedLeg, plan: Plan, cancel: CancelToken, drafts: bool
) -> Iterator[Partial | Translation]:
    """Exactly one `Translation` for each source, also if it had to be cut into parts."""
    parts = [list(fitted(source.text, source.keep, leg)) for source in sources]
    owners = [index for index, own in enumerate(parts) for _ in own]
    sentences = [(part, sources[n].glossary) for n, own in enumerate(parts) for part in own]
    done: list[list[Translation]] = [[] for _ in sources]
    for event in _four_steps(sentences, leg, plan, cancel, drafts):
        index = owners[event.index]
        if len(parts[index]) == 1:
            yield replace(event, index=index)
        elif isinstance(event, Translation):
            done[index].append(event)
            if len(done[index]) == len(parts[index]):
                yield _joined(index, done[index], leg.target)


def _four_steps(
    sentences: Sequence[tuple[ProtectedSentence, Glossary]],
    leg: LoadedLeg,
    plan: Plan,
    cancel: CancelToken,
    drafts: bool,
) -> Iterator[Partial | Translation]:
    waiting = []
    for index, (sentence, _) in enumerate(sentences):
        if sentence.is_readable:
            waiting.append(index)
        else:
            yield Translation(
                index, sentence.text, (Flag.UNREADABLE,) if sentence.has_words else ()
            )
    attempts = count()
    while waiting:  # ends, because the last attempt has no stand-ins to lose
        attempt, lost = next(attempts), []
        inputs = [prepare(*sentences[index], attempt) for index in waiting]
        for event in search(inputs, leg, plan, cancel, drafts):
            index, masked = waiting[event.index], inputs[event.index].masked
            if isinstance(event, Draft):
                yield restore_draft(index, masked, event, leg)
            elif (candidates := restore(masked, event, leg)) or not masked.stand_ins:
                yield check(index, masked, candidates, plan.options.num_hypotheses)
            else:
                lost.append(index)
        waiting = sorted(lost)


def _joined(index: int, parts: list[Translation], target: str) -> Translation:
    parts.sort(key=lambda part: part.index)
    space = " " if languages.uses_spaces(target) else ""
    flags = dict.fromkeys(flag for part in parts for flag in part.flags)
    return Translation(index, space.join(part.text for part in parts), tuple(flags))
