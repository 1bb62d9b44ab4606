"""Step 4: choosing among a sentence's candidates, and flagging what is wrong with the choice."""

from collections.abc import Sequence
from functools import cache

from tulkki.text.masking import Masked
from tulkki.text.protection import blanked, protected_spans
from tulkki.translation.checks import Flag, problems
from tulkki.translation.events import Translation
from tulkki.translation.lost_letters import has_lost_letter
from tulkki.translation.restore import Candidate


def check(index: int, masked: Masked, candidates: Sequence[Candidate], wanted: int) -> Translation:
    """The first that passes the checks, else the best. It has `wanted` hypotheses at most."""
    flags_of = cache(_flags)
    # Passing the checks is no reason to give up a term.
    fewest = min((len(each.written.unmet_terms) for each in candidates), default=0)
    usable = [each for each in candidates if len(each.written.unmet_terms) == fewest]
    best = next((each for each in usable if not flags_of(each)), None)
    best = best or next((each for each in usable if Flag.EMPTY not in flags_of(each)), None)
    if best is None:
        return Translation(index, masked.original, (Flag.EMPTY,))
    flags = flags_of(best)
    if any(span.is_word for _, span in masked.removed):
        flags += (Flag.PROTECTED,)
    if has_lost_letter(best):
        flags += (Flag.LETTER,)
    shown = [best, *(each for each in usable if each is not best)][:wanted]
    hypotheses = tuple(each.restored() for each in shown)
    return Translation(index, hypotheses[0].text, flags, hypotheses)


def check_own(source: str, own: str, pair: tuple[str, str]) -> tuple[Flag, ...]:
    """The same checks, for a translation that the user wrote or the memory holds."""
    spans = [span for span in protected_spans(source) if span.text in own]
    for span in spans:  # as a model would see them: without what both have to the letter
        own = own.replace(span.text, " ", 1)
    return tuple(problems(blanked(source, spans, " "), own, *pair))


def _flags(candidate: Candidate) -> tuple[Flag, ...]:
    written, leg = candidate.written, candidate.leg
    flags = tuple(problems(candidate.masked.text, written.text, leg.source, leg.target))
    return flags if written.reason == "end" else (*flags, Flag.LENGTH)
