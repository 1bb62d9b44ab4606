"""The live hypotheses of a batch, and the lanes they compete in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints, Scores, ints
from tulkki_engine.options import searches_per_sentence
from tulkki_engine.search.plan import Plan, Sentence

PADDING = -1


class Lanes:
    """A lane is one beam. A sentence has one, or one per alternative or greedy sample.

    Each array has an entry per lane. Steps are counted after any forced prefix.
    """

    def __init__(self, plan: Plan, sentences: Sequence[Sentence]) -> None:
        self.per_sentence = searches_per_sentence(plan.options, plan.beam_size)
        self.count = len(sentences) * self.per_sentence
        self.sentence, self.ordinal = np.divmod(np.arange(self.count), self.per_sentence)
        self.index = ints([each.index for each in sentences])[self.sentence]
        self.forced = ints([len(plan.forced(each)) for each in sentences])[self.sentence]
        self.min_steps = ints([each.min_length for each in sentences])[self.sentence] - self.forced
        self.max_steps = ints([each.max_length for each in sentences])[self.sentence] - self.forced
        self.returned_prefix = self.forced * plan.options.return_prefix

    def of_sentence(self, sentence: int) -> range:
        return range(sentence * self.per_sentence, (sentence + 1) * self.per_sentence)


class Trace(NamedTuple):
    """What was recorded for one token, linked to the record of the token before."""

    before: "Trace | None"
    attention: Floats | None
    logits: Floats | None
    shares: Floats | None


@dataclass(frozen=True)
class Rows:
    """Rows are grouped by lane, best first."""

    lane: Ints
    tokens: Ints
    """[rows, longest prefix + steps]; shorter prefixes are padded on the left."""
    token_scores: Scores
    """[rows, steps]"""
    scores: Scores
    traces: Sequence[Trace | None] | None
    """None unless an option needs them."""

    @classmethod
    def first(
        cls, lanes: Lanes, prefixes: Sequence[Ids], traces: Sequence[Trace | None] | None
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
        self, parents: Ints, tokens: Ints, log_probs: Floats, traces: Sequence[Trace] | None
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
        return Rows(
            self.lane[rows], self.tokens[rows], self.token_scores[rows], self.scores[rows], traces
        )

    def in_lanes(self, lanes: range) -> range:
        return range(*self.lane.searchsorted([lanes.start, lanes.stop]))
