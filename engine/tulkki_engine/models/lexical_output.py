"""The output layer of a batch in which each sentence has a shortlist of its own.

Firefox pools the lists of a batch, which costs more and makes a sentence depend on the others.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tulkki_engine.arrays import Floats, Ints
from tulkki_engine.compute.backend import Table


class LexicalLeaders:
    """Scores just the tokens that a row's sentence is `allowed`, laid out as `Leaders` are."""

    ids = None

    def __init__(self, full: Table, allowed: Sequence[Ints]) -> None:
        self._tables = [full if len(ids) == full.outputs else full.subset(ids) for ids in allowed]
        self._allowed = np.full((len(allowed), 1 + max(map(len, allowed))), -1)
        for row, ids in zip(self._allowed, allowed, strict=True):
            row[1 : 1 + len(ids)] = ids

    def __call__(self, hidden: Floats, sentences: Ints) -> tuple[Ints, Floats]:
        logits = np.full((len(hidden), self._allowed.shape[1]), -np.inf, np.float32)
        owners = sentences.tolist()
        starts = [row for row, owner in enumerate(owners) if row == 0 or owner != owners[row - 1]]
        for first, last in pairwise([*starts, len(owners)]):
            table = self._tables[owners[first]]
            table(hidden[first:last], out=logits[first:last, 1 : 1 + table.outputs])
        return self._allowed[sentences], logits


class LexicalOutput:
    """The same logits in columns that all rows share, for the options that need those."""

    def __init__(self, full: Table, allowed: Sequence[Ints]) -> None:
        self._own = LexicalLeaders(full, allowed)
        listed = np.zeros(full.outputs, bool)
        listed[np.concatenate(allowed)] = True
        self.ids: Ints | None = np.flatnonzero(listed)
        self._width = len(self.ids)
        self._columns = np.append(listed.cumsum() - 1, self._width)  # the id -1 gets a spare one

    def __call__(self, hidden: Floats, sentences: Ints) -> Floats:
        ids, own = self._own(hidden, sentences)
        logits = np.full((len(hidden), self._width + 1), -np.inf, np.float32)
        np.put_along_axis(logits, self._columns[ids], own, axis=1)
        return logits[:, :-1]
