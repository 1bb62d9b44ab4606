"""Making a translation go on from text that stops inside a word."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import Floats
from tulkki_engine.search.columns import LogitColumns
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.search.rows import Lanes, Rows


class Openings:
    """Works after the softmax: were the rest renormalised, any odd split would be free."""

    def __init__(
        self,
        plan: SearchPlan,
        sentences: Sequence[PlannedSentence],
        lanes: Lanes,
        columns: LogitColumns,
    ) -> None:
        self._lexicon, self._columns = plan.lexicon, columns
        self._openings = [sentences[sentence].opening for sentence in lanes.sentence]

    def unspelled(self, rows: Rows) -> dict[int, str]:
        """By row, the characters that must come next."""
        left = {}
        for row, lane in enumerate(rows.lane.tolist()):
            if rows.steps < len(opening := self._openings[lane]):
                free = rows.tokens[row, rows.tokens.shape[1] - rows.steps :]
                if rest := opening[len(self._lexicon.spell(free.tolist())) :]:
                    left[row] = rest
        return left

    def enforce(self, log_probs: Floats, unspelled: dict[int, str]) -> None:
        for row, rest in unspelled.items():
            allowed = self._columns.covering(self._lexicon.agreeing_with(rest))
            kept = log_probs[row, allowed]
            log_probs[row] = -np.inf
            log_probs[row, allowed] = kept
