"""Array types and the index arithmetic of ragged batches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Scores = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Ids = tuple[int, ...]


def ints(values: Sequence[int] | Ints) -> Ints:
    return np.asarray(values, np.int64)


def offsets_of(counts: Sequence[int] | Ints) -> Ints:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def flatten(sequences: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """All values end to end, and the offsets that part them."""
    values = [value for sequence in sequences for value in sequence]
    return ints(values), offsets_of([len(sequence) for sequence in sequences])


def group_and_place(offsets: Ints) -> tuple[Ints, Ints]:
    """[0, 2, 2, 5] -> groups [0, 0, 2, 2, 2] and places within them [0, 1, 0, 1, 2]"""
    groups = np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])
    return groups, np.arange(len(groups)) - offsets[groups]


def places_in_runs(sorted_groups: Ints) -> Ints:
    """[4, 4, 7, 7, 7] -> [0, 1, 0, 1, 2]"""
    return np.arange(len(sorted_groups)) - sorted_groups.searchsorted(sorted_groups)


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """The length of the common prefix."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))
