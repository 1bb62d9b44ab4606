"""All that a recurrent decoder remembers: one vector per layer and row."""

import numpy as np

from tulkki_engine.arrays import Floats, Ints, group_and_place
from tulkki_engine.compute.backend import Spans


class Cells:
    """Stands where another decoder has its `History`."""

    def __init__(self, rows: int, layers: int, width: int) -> None:
        self._cells = np.zeros((layers, rows, width), np.float32)
        self._lengths = np.zeros(rows, np.int64)
        self._steps: list[tuple[Ints | slice, Ints | slice]] = []

    def extend(self, offsets: Ints) -> tuple[Ints, Spans]:
        """Take note of each row's next tokens, and return their positions."""
        counts = offsets[1:] - offsets[:-1]
        if (counts == 1).all():
            positions, self._steps = self._lengths, [(slice(None), slice(None))]
        else:
            rows, places = group_and_place(offsets)
            positions = self._lengths[rows] + places
            by_place = (np.flatnonzero(places == place) for place in range(counts.max()))
            self._steps = [(rows[tokens], tokens) for tokens in by_place]
        self._lengths = self._lengths + counts
        return positions, Spans(offsets, offsets[:-1], counts, causal=True)

    def update(self, layer: int, keep: Floats, news: Floats) -> Floats:
        """Mix each token's news into its row's cell, in order. Returns the cell after each."""
        cells, after = self._cells[layer], np.empty_like(keep)
        for rows, tokens in self._steps:
            after[tokens] = cells[rows] = news[tokens] + keep[tokens] * (cells[rows] - news[tokens])
        return after

    def select(self, parents: Ints) -> None:
        self._cells = self._cells.take(parents, axis=1)
        self._lengths = self._lengths[parents]
