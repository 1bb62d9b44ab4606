"""The decoder's key/value cache."""

import numpy as np

from tulkki_engine.arrays import Floats, Ints, group_and_place
from tulkki_engine.compute.backend import Spans

_UNUSED = -1
_SPARE_POSITIONS = 32
_RESERVED_PER_ROW = 192  # the first step has a row per sentence, not yet per beam


class History:
    """Each token's keys and values are written once, to a pool of entries.

    A row is a list of entry numbers, so reordering and forking rows copies no keys or values.
    Entries that no row names any more are reused.
    """

    def __init__(self, rows: int, layers: int, width: int) -> None:
        self._pools = [np.empty((0, width), np.float32) for _ in range(layers)]
        self._table = np.full((rows, _SPARE_POSITIONS), _UNUSED)
        self._lengths = np.zeros(rows, np.int64)
        self._in_play = 0
        self._free = self._newest = np.zeros(0, np.int64)

    def extend(self, offsets: Ints) -> tuple[Ints, Spans]:
        """Make room for each row's next tokens; return their positions and what they may see."""
        rows, places = group_and_place(offsets)
        positions = self._lengths[rows] + places
        self._lengths = self._lengths + (offsets[1:] - offsets[:-1])
        if (lacking := int(self._lengths.max()) - self._table.shape[1]) > 0:
            padding = ((0, 0), (0, lacking + _SPARE_POSITIONS))
            self._table = np.pad(self._table, padding, constant_values=_UNUSED)
        self._newest = self._allocate(len(rows))
        self._table[rows, positions] = self._newest
        starts = np.arange(0, self._table.size, self._table.shape[1])
        return positions, Spans(offsets, starts, self._lengths, self._table.ravel(), causal=True)

    def store(self, layer: int, keys_values: Floats) -> Floats:
        """Fill the room that `extend` made, and return the layer's whole pool."""
        pool = self._pools[layer]
        pool[self._newest] = keys_values
        return pool

    def select(self, parents: Ints) -> None:
        self._table = self._table[parents]
        self._lengths = self._lengths[parents]

    def copy_of(self, row: int) -> Floats:
        """One row's keys and values, [layers, tokens, width]."""
        entries = self._table[row, : self._lengths[row]]
        return np.stack([pool[entries] for pool in self._pools])

    def _allocate(self, count: int) -> Ints:
        if len(self._free) < count:
            used = self._table[self._table != _UNUSED]
            distinct = int(np.count_nonzero(np.bincount(used)))
            # Leave room for a few steps, so that this search stays rare.
            self._in_play = max(self._in_play, distinct + count + 3 * len(self._table))
            if self._in_play > len(self._pools[0]):
                self._grow(max(2 * self._in_play, _RESERVED_PER_ROW * len(self._table)))
            free = np.ones(self._in_play, bool)
            free[used] = False
            self._free = np.flatnonzero(free)
        taken, self._free = self._free[:count], self._free[count:]
        return taken

    def _grow(self, entries: int) -> None:
        """Entries that are never written cost no memory, so there can be many to spare."""
        for layer, pool in enumerate(self._pools):
            self._pools[layer] = np.empty((entries, pool.shape[1]), np.float32)
            self._pools[layer][: len(pool)] = pool
