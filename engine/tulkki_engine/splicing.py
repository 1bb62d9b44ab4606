"""Searching again only around a sentence's terms, and keeping the rest of its translation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tulkki_engine.arrays import Floats, Ids
from tulkki_engine.events import Hypothesis
from tulkki_engine.lexicon import Lexicon
from tulkki_engine.options import Options
from tulkki_engine.search.plan import REJOINING_TOKENS, TermSlot

_WORDS_BEFORE = 3  # an article and two adjectives, which must agree with the term
_ON_TERM = 0.5  # of the peak attention
_TOLERANCE = 0.7  # what a kept token may lose in log-probability: half of its probability


@dataclass(frozen=True)
class Splice:
    """The stretch of an unaided translation that its terms may change."""

    unaided: Hypothesis
    start: int
    rejoins: dict[Ids, int]
    """Runs of tokens after the terms that occur once, each with the place where it ends."""


def splice_for(
    unaided: Hypothesis, slots: Sequence[TermSlot], attention: Floats, lexicon: Lexicon
) -> Splice:
    ids = unaided.ids
    focus = np.max(
        [attention[:, list(slot.columns)].sum(axis=1) / slot.peak for slot in slots], axis=0
    )
    on_terms = np.flatnonzero(focus >= _ON_TERM).tolist() or [0, len(ids)]
    words = [n for n in range(1, on_terms[0]) if lexicon.texts[ids[n]].startswith(" ")]
    start = words[-_WORDS_BEFORE] if len(words) >= _WORDS_BEFORE else 0
    runs = [(ids[end - REJOINING_TOKENS : end], end) for end in range(REJOINING_TOKENS, len(ids))]
    counts = Counter(run for run, _ in runs)
    # A splice costs a pass to check, which the last few tokens would not repay.
    ends = range(on_terms[-1] + 1 + REJOINING_TOKENS, len(ids) - 1)
    rejoins = {run: end for run, end in runs if counts[run] == 1 and end in ends}
    return Splice(unaided, start, rejoins if unaided.reason == "end" else {})


def still_fitting(unaided: Hypothesis, spliced: Hypothesis, kept: int) -> int:
    """How many of the `kept` last tokens, and then the end, are about as likely as they were."""
    before, after = (_scores_with_end(each)[-kept - 1 :] for each in (unaided, spliced))
    fallen = (n for n in range(kept + 1) if after[n] < before[n] - _TOLERANCE)
    return next(fallen, kept + 1)


def with_prefix_scores(found: Hypothesis, scores: Sequence[float], options: Options) -> Hypothesis:
    """As if the forced prefix, whose tokens score 0, had been searched for with these scores."""
    length = max(1, len(found.ids) + (found.reason == "end"))
    return replace(
        found,
        token_scores=(*scores, *found.token_scores[len(scores) :]),
        score=found.score + sum(scores) / length**options.length_penalty,
        member_scores=(found.member_scores[0] + sum(scores),),
    )


def _scores_with_end(hypothesis: Hypothesis) -> tuple[float, ...]:
    return (*hypothesis.token_scores, hypothesis.member_scores[0] - sum(hypothesis.token_scores))
