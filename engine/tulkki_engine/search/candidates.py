"""From a step's logits to each row's few candidate tokens."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tulkki_engine.arrays import Floats, Ints, Scores
from tulkki_engine.search.columns import LogitColumns, log_softmax, weighted_sum
from tulkki_engine.search.constraints import LeaderBans, constraints_for
from tulkki_engine.search.decoder import Decoder, DecoderOutput
from tulkki_engine.search.guide import TermGuide
from tulkki_engine.search.opening import Openings
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.search.rows import Lanes, Rows
from tulkki_engine.search.sampling import Sampler


@dataclass(frozen=True)
class Candidates:
    """Arrays of [rows, candidates]."""

    ids: Ints
    log_probs: Floats
    keys: Scores
    """What they are ranked by: the accumulated score, or a noisy one when sampling."""
    shares: Floats | None = None
    """[rows, candidates, members] in an ensemble."""


class CandidateProposer:
    """Applies the constraints to a step's logits and picks each row's candidates."""

    def __init__(
        self,
        decoder: Decoder,
        plan: SearchPlan,
        sentences: Sequence[PlannedSentence],
        lanes: Lanes,
        columns: LogitColumns,
        guide: TermGuide | None,
    ) -> None:
        self._decoder, self._options, self._sentences = decoder, plan.options, sentences
        self._lanes, self._columns = lanes, columns
        self._constraints = constraints_for(plan, lanes, columns)
        self._leader_bans = LeaderBans(plan, lanes)
        self._sampler = Sampler(plan.options, lanes) if plan.options.sampling_topk != 1 else guide
        self._openings = None
        if any(sentence.opening for sentence in sentences):
            self._openings = Openings(plan, sentences, lanes, columns)

    def propose(self, output: DecoderOutput, rows: Rows, count: int) -> Candidates:
        logits = output.logits
        if output.leaders is not None:
            return self._among_leaders(logits[0], output.leaders, rows, count)
        for member in logits:
            for constrain in self._constraints:
                constrain(member, rows)
        if self._options.return_alternatives and rows.steps == 0:
            return self._one_alternative_per_lane(logits, rows)
        return self._rank(logits, rows, count, self._sampler)

    def _among_leaders(self, logits: Floats, leaders: Ints, rows: Rows, count: int) -> Candidates:
        """Column 0 counts in the softmax, but is no token to choose."""
        self._leader_bans(logits, leaders, rows)
        every_row = np.arange(len(logits))[:, None]
        if self._sampler:
            log_probs = log_softmax(logits)
            log_probs[:, 0] = -np.inf
            columns, keys = self._sampler.draw(log_probs, rows, count)
            return Candidates(leaders[every_row, columns], log_probs[every_row, columns], keys)
        columns, best = self._decoder.likeliest(logits, count + 1)
        best[columns == 0] = -np.inf
        return Candidates(leaders[every_row, columns], best, rows.scores[:, None] + best)

    def _rank(
        self, logits: Sequence[Floats], rows: Rows, count: int, sampler: Sampler | TermGuide | None
    ) -> Candidates:
        weights = self._decoder.weights
        unspelled = self._openings.unspelled(rows) if self._openings else {}
        if weights == (1,) and not (sampler or unspelled or self._options.prefix_bias_beta):
            # The usual case never needs the whole distribution.
            columns, best = self._decoder.likeliest(logits[0], count)
            return Candidates(self._columns.ids_of(columns), best, rows.scores[:, None] + best)

        members = [log_softmax(member) for member in logits]
        log_probs = weighted_sum(weights, members)
        if self._options.prefix_bias_beta:
            self._prefer_prefix(log_probs, rows)
        if self._openings:
            self._openings.enforce(log_probs, unspelled)
        if sampler is None:
            columns, best = self._decoder.likeliest(log_probs.copy(), count)
            best = np.where(best > -np.inf, np.take_along_axis(log_probs, columns, 1), best)
            keys = rows.scores[:, None] + best
        else:
            columns, keys = sampler.draw(log_probs, rows, count)
            best = np.take_along_axis(log_probs, columns, 1)
        shares = None
        if len(members) > 1:
            shares = np.stack([np.take_along_axis(each, columns, 1) for each in members], axis=2)
            shares *= weights
        return Candidates(self._columns.ids_of(columns), best, keys, shares)

    def _one_alternative_per_lane(self, logits: Sequence[Floats], rows: Rows) -> Candidates:
        """A sentence's lanes are still alike, and the nth may take only the nth likeliest token."""
        count = self._lanes.per_sentence
        candidates = self._rank(logits, rows, count, sampler=None)
        others = np.arange(count) != self._lanes.ordinal[rows.lane, None]
        unlikely = np.exp(candidates.log_probs) < self._options.min_alternative_expansion_prob
        candidates.keys[others | unlikely] = -np.inf
        return candidates

    def _prefer_prefix(self, log_probs: Floats, rows: Rows) -> None:
        beta, step = self._options.prefix_bias_beta, rows.steps
        for row, sentence in enumerate(self._lanes.sentence[rows.lane]):
            prefix = self._sentences[sentence].prefix
            if step < len(prefix) and tuple(rows.tokens[row].tolist()) == prefix[:step]:
                column = self._columns.of([prefix[step]])[0]
                if log_probs[row, column] > -np.inf:  # a ban outranks a preference
                    log_probs[row] += math.log1p(-beta)
                    log_probs[row, column] = np.logaddexp(log_probs[row, column], math.log(beta))
