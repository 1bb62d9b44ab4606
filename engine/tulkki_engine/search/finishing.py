"""The three rules for when a beam ends. All arrays have one entry per lane."""

from abc import ABC, abstractmethod

import numpy as np

from tulkki_engine.arrays import Ints, Mask
from tulkki_engine.options import endings_awaited
from tulkki_engine.search.endings import Endings, normalised
from tulkki_engine.search.plan import SearchPlan
from tulkki_engine.search.rows import Lanes, Rows


class FinishingRule(ABC):
    """Says how many candidates a lane takes, and when it stops."""

    keep: int | None = None
    """How many finished hypotheses a lane keeps; None is all."""

    def __init__(self, plan: SearchPlan, lanes: Lanes) -> None:
        self._plan, self._lanes = plan, lanes

    def wanted(self, endings: Endings) -> Ints:
        """How many candidates to take: spare ones refill the beam when others end."""
        return np.full(self._lanes.count, 2 * self._plan.beam_size)

    @abstractmethod
    def is_over(self, endings: Endings, live: Rows) -> Mask:
        """The lanes that stop although they have live rows."""


class _Transformers(FinishingRule):
    def __init__(self, plan: SearchPlan, lanes: Lanes) -> None:
        super().__init__(plan, lanes)
        self.keep = plan.beam_size

    def wanted(self, endings: Endings) -> Ints:
        return np.full(self._lanes.count, (1 + len(self._plan.end_ids)) * self._plan.beam_size)

    def is_over(self, endings: Endings, live: Rows) -> Mask:
        best = np.full(self._lanes.count, -np.inf)
        np.maximum.at(best, live.lane, live.scores)
        best = normalised(self._plan.options, best, self._lanes.returned_prefix + live.steps)
        return (endings.counts >= self._plan.beam_size) & (best <= endings.worst)


class _CTranslate2(FinishingRule):
    def is_over(self, endings: Endings, live: Rows) -> Mask:
        options = self._plan.options
        if options.length_penalty == options.coverage_penalty == 0:
            needed = options.num_hypotheses // self._lanes.per_sentence
            return endings.top_ended & (endings.counts >= needed)
        return endings.counts >= endings_awaited(options, self._plan.beam_size)


class _Marian(FinishingRule):
    def wanted(self, endings: Endings) -> Ints:
        return self._plan.beam_size - endings.counts

    def is_over(self, endings: Endings, live: Rows) -> Mask:
        return endings.counts >= self._plan.beam_size


def rule_for(plan: SearchPlan, lanes: Lanes) -> FinishingRule:
    if plan.beam_size == 1:  # a beam of one that shrinks is greedy search
        return _Marian(plan, lanes)
    if plan.options.finish == "transformers":
        return _Transformers(plan, lanes)
    return (_CTranslate2 if plan.options.finish == "ctranslate2" else _Marian)(plan, lanes)
