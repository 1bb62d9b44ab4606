"""Drawing candidates at random, by Gumbel-max."""

import numpy as np

from tulkki_engine.arrays import Floats, Ints, Scores
from tulkki_engine.options import Options
from tulkki_engine.search.rows import Lanes, Rows


class Sampler:
    """Each lane has its own generator, so that a seed gives the same result in any batch."""

    def __init__(self, options: Options, lanes: Lanes) -> None:
        self._options = options
        self._generators = [
            np.random.default_rng(None if options.seed is None else [options.seed, index, ordinal])
            for index, ordinal in zip(lanes.index.tolist(), lanes.ordinal.tolist(), strict=True)
        ]

    def draw(self, log_probs: Floats, rows: Rows, count: int) -> tuple[Ints, Scores]:
        """Up to `count` columns per row without replacement, and the keys that rank them."""
        columns = np.zeros((len(log_probs), count), np.int64)
        keys = np.full((len(log_probs), count), -np.inf)
        for row, lane in enumerate(rows.lane):
            allowed = self._allowed(log_probs[row])
            scores = rows.scores[row] + log_probs[row, allowed]
            noise = self._generators[lane].gumbel(size=len(allowed))
            noisy = scores / self._options.sampling_temperature + noise
            best = _largest(noisy, count)
            columns[row, : len(best)], keys[row, : len(best)] = allowed[best], noisy[best]
        return columns, keys

    def _allowed(self, log_probs: Floats) -> Ints:
        options = self._options
        allowed = np.flatnonzero(log_probs > -np.inf)
        if options.sampling_topk:
            allowed = allowed[_largest(log_probs[allowed], options.sampling_topk)]
        if options.sampling_topp < 1 and len(allowed):
            allowed = allowed[np.argsort(-log_probs[allowed], kind="stable")]
            tempered = log_probs[allowed].astype(np.float64) / options.sampling_temperature
            mass = np.exp(tempered - tempered[0]).cumsum()
            allowed = allowed[: mass.searchsorted(options.sampling_topp * mass[-1]) + 1]
        return np.sort(allowed)


def _largest(values: Floats | Scores, count: int) -> Ints:
    """The places of the `count` largest values, in no order."""
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
