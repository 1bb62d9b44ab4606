"""The live hypotheses of a batch, and the lanes they compete in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints, Scores, ints
from tulkki_engine.options import searches_per_sentence
from tulkki_engine.search.plan import PlannedSentence, SearchPlan, Tail

PADDING = -1
_PER_UNMET_TERM = 1000.0  # more than any two scores differ


class Lanes:
    """A lane is one beam. A sentence has one, or one per alternative or greedy sample.

    Each array has an entry per lane. Steps are counted after any forced prefix.
    """

    def __init__(self, plan: SearchPlan, sentences: Sequence[PlannedSentence]) -> None:
        self.per_sentence = searches_per_sentence(plan.options, plan.beam_size)
        self.count = len(sentences) * self.per_sentence
        self.sentence, self.ordinal = np.divmod(np.arange(self.count), self.per_sentence)
        self.index = ints([each.index for each in sentences])[self.sentence]
        self.forced = ints([len(plan.forced(each)) for each in sentences])[self.sentence]
        self.min_steps = ints([each.min_length for each in sentences])[self.sentence] - self.forced
        self.max_steps = ints([each.max_length for each in sentences])[self.sentence] - self.forced
        self.returned_prefix = (
            self.forced if plan.options.return_prefix else np.zeros_like(self.forced)
        )

    def of_sentence(self, sentence: int) -> range:
        return range(sentence * self.per_sentence, (sentence + 1) * self.per_sentence)


class TokenTrace(NamedTuple):
    """What was recorded for one token, linked to the record of the token before."""

    before: "TokenTrace | None"
    attention: Floats | None
    logits: Floats | None
    shares: Floats | None


class TermProgress(NamedTuple):
    """How far a row has come with its sentence's terms."""

    unmet: frozenset[int]
    owed: Floats
    """The attention that each source token has yet to get."""
    spent: tuple[float, ...]
    """For each term, the attention that has gone into writing other words."""
    tails: tuple[Tail | None, ...] = ()
    """What is left of each form that it may be writing. None is one that has just ended."""
    sequel: Ids = ()
    """How the unaided translation went on from here, if the row has kept to it since a term."""
    fit: float = 0.0
    """The penalties so far for disagreeing with the attention."""

    @property
    def is_inside_term(self) -> bool:
        return bool(self.tails) and all(self.tails)


@dataclass(frozen=True)
class Rows:
    """Rows are grouped by lane, best first. With terms, that holds for each bank of a lane."""

    lane: Ints
    tokens: Ints
    """[rows, longest prefix + steps]; shorter prefixes are padded on the left."""
    token_scores: Scores
    """[rows, steps]"""
    scores: Scores
    traces: Sequence[TokenTrace | None] | None
    """None unless an option needs them."""
    placings: Sequence[TermProgress] | None = None
    """None unless there are terms."""

    @classmethod
    def first(
        cls, lanes: Lanes, prefixes: Sequence[Ids], traces: Sequence[TokenTrace | None] | None
    ) -> Self:
        longest = int(lanes.forced.max())
        padded = [(PADDING,) * (longest - len(prefix)) + prefix for prefix in prefixes]
        return cls(
            np.arange(lanes.count),
            np.array(padded, np.int64)[lanes.sentence],
            np.zeros((lanes.count, 0)),
            np.zeros(lanes.count),
            None if traces is None else [traces[sentence] for sentence in lanes.sentence],
        )

    @property
    def steps(self) -> int:
        return int(self.token_scores.shape[1])

    def extended(
        self, parents: Ints, tokens: Ints, log_probs: Floats, traces: Sequence[TokenTrace] | None
    ) -> "Rows":
        return Rows(
            self.lane[parents],
            np.concatenate([self.tokens[parents], tokens[:, None]], axis=1),
            np.concatenate([self.token_scores[parents], log_probs[:, None]], axis=1),
            self.scores[parents] + log_probs,
            traces,
        )

    def take(self, rows: Ints) -> "Rows":
        traces = None if self.traces is None else [self.traces[row] for row in rows]
        placings = None if self.placings is None else [self.placings[row] for row in rows]
        arrays = self.lane[rows], self.tokens[rows], self.token_scores[rows], self.scores[rows]
        return Rows(*arrays, traces, placings)

    def handicap(self, row: int) -> float:
        """Taken from a hypothesis's final score for the terms that it lacks."""
        if self.placings is None:
            return 0.0
        placing = self.placings[row]
        return _PER_UNMET_TERM * (len(placing.unmet) + placing.is_inside_term)

    def in_lanes(self, lanes: range) -> range:
        return range(*self.lane.searchsorted([lanes.start, lanes.stop]))
