"""The output layer of one batch, over the whole vocabulary, a shortlist or the leaders."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints, flatten, group_and_place
from tulkki_engine.compute.backend import Leaders, Shortlist, Table


class OutputLayer:
    """With a shortlist, each sentence also gets its `own` tokens, and no other sentence's.

    So a translation does not depend on what else is in the batch.
    """

    def __init__(self, full: Table, shortlist: Shortlist | None, own: Sequence[Ids]) -> None:
        self.ids: Ints | None = None
        self._main = full
        self._extra: Table | None = None
        if shortlist is not None:
            self.ids, self._main = shortlist
            tokens, offsets = flatten(own)
            listed = np.zeros(full.outputs, bool)
            listed[self.ids] = True
            missing = ~listed[tokens]
            if missing.any():
                extra_ids, columns = np.unique(tokens[missing], return_inverse=True)
                self._extra = full.subset(extra_ids)
                self._extra_mask = np.full((len(own), len(extra_ids)), -np.inf, np.float32)
                self._extra_mask[group_and_place(offsets)[0][missing], columns] = 0
                self.ids = np.concatenate([self.ids, extra_ids])
        self._buffer = np.empty(
            (0, full.outputs if self.ids is None else len(self.ids)), np.float32
        )

    def __call__(self, hidden: Floats, sentences: Ints) -> Floats:
        """Logits [rows, columns], valid until the next call."""
        if len(self._buffer) < len(hidden):
            self._buffer = np.empty((len(hidden), self._buffer.shape[1]), np.float32)
        logits = self._buffer[: len(hidden)]
        self._main(hidden, out=logits[:, : self._main.outputs])
        if self._extra is not None:
            logits[:, self._main.outputs :] = self._extra(hidden) + self._extra_mask[sentences]
        return logits


class LeadersLayer:
    """Scores only each row's likeliest tokens, and its sentence's `own`."""

    ids = None

    def __init__(self, leaders: Leaders, own: Sequence[Ids]) -> None:
        self._leaders = leaders
        distinct = [sorted(set(tokens)) for tokens in own]
        longest = max(map(len, distinct))
        self._own = np.array([each + [-1] * (longest - len(each)) for each in distinct], np.int64)

    def __call__(self, hidden: Floats, sentences: Ints) -> tuple[Ints, Floats]:
        return self._leaders(hidden, self._own[sentences])
