"""Between token ids and the columns of a shortlist's logits."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import Floats, Ints, ints


class LogitColumns:
    """Which token id each column of the logits stands for, and the reverse."""

    def __init__(self, ids: Ints | None, vocabulary_size: int) -> None:
        self._ids = ids
        self._size = vocabulary_size
        # One spare slot, so that the -1 that pads a row's tokens finds no column either.
        self._columns = np.full(vocabulary_size + 1, -1)
        covered = np.arange(vocabulary_size) if ids is None else ids
        self._columns[covered] = np.arange(len(covered))

    def ids_of(self, columns: Ints) -> Ints:
        return columns if self._ids is None else self._ids[columns]

    def of(self, ids: Sequence[int] | Ints) -> Ints:
        """Each id's column, or -1 where it has none."""
        return self._columns[ints(ids)]

    def covering(self, ids: Sequence[int] | Ints) -> Ints:
        """The columns of those ids that have one."""
        columns = self.of(ids)
        return columns[columns >= 0]

    def ban(self, logits: Floats, rows: Ints, ids: Ints) -> None:
        """Ban `ids[i]` in `rows[i]`."""
        columns = self.of(ids)
        logits[rows[columns >= 0], columns[columns >= 0]] = -np.inf

    def widen(self, logits: Floats) -> Floats:
        """A copy with one column per vocabulary id."""
        wide = np.full((len(logits), self._size), -np.inf, np.float32)
        wide[:, slice(None) if self._ids is None else self._ids] = logits
        return wide

    def narrow(self, wide: Floats) -> Floats:
        return wide if self._ids is None else wide[:, self._ids]


def log_softmax(logits: Floats) -> Floats:
    """A row with everything banned stays at -inf."""
    shifted: Floats = logits - logits.max(axis=1, keepdims=True).clip(np.finfo(np.float32).min)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True).clip(1))
    return shifted


def weighted_sum(weights: Sequence[float], members: Sequence[Floats]) -> Floats:
    total: Floats = weights[0] * members[0]
    for weight, member in zip(weights[1:], members[1:], strict=True):
        total += weight * member
    return total
