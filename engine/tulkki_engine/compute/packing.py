"""Rounding a layer's matrix to int8, in the layout that native/operations/linear.h reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints

PANEL = 16  # as in native/kernel.h
GROUP = 128
_PANELS_AT_ONCE = 64  # bounds the temporary arrays
# Without VNNI, x86 adds four products of a weight and an input of 0 to 255 in 16 bits. That is
# exact if their weights of one sign add up to at most 128, of which rounding may add 2.
_LARGEST_FOUR = 126


class PackedMatrix(NamedTuple):
    """A matrix and its bias as the kernel reads them, padded to an even number of panels."""

    weights: NDArray[np.int8]
    """[panels, groups, GROUP / 4, PANEL, 4]"""
    scales: Floats
    """[panels, groups, 2, PANEL]: each group's scale, and the sum of its rounded weights."""
    bias: Floats
    """[panels × PANEL]"""
    shape: Ints
    """Outputs and inputs, before padding."""


def pack(matrix: Floats, bias: Floats) -> PackedMatrix:
    """Each output's inputs are scaled in groups, so that one outlier coarsens only its group."""
    outputs, inputs = matrix.shape
    bias = np.pad(bias, (0, -outputs % (2 * PANEL)))
    panels, groups = len(bias) // PANEL, -(-inputs // GROUP)
    weights = np.empty((panels, groups, GROUP // 4, PANEL, 4), np.int8)
    scales = np.empty((panels, groups, 2, PANEL), np.float32)
    for first in range(0, panels, _PANELS_AT_ONCE):
        part = matrix[first * PANEL : (first + _PANELS_AT_ONCE) * PANEL]
        part = np.pad(part, ((0, -len(part) % (2 * PANEL)), (0, -inputs % GROUP)))
        part = part.reshape(-1, PANEL, groups, GROUP)
        scale = (_largest_four(part) / _LARGEST_FOUR).clip(1e-20)
        rounded = np.rint(part / scale[..., None])
        fours = rounded.astype(np.int8, order="C").view(np.int32).transpose(0, 2, 3, 1)
        these = slice(first, first + len(part))
        weights.view(np.int32)[these, ..., 0] = fours
        scales[these] = np.stack([scale, rounded.sum(axis=3)]).transpose(1, 3, 0, 2)
    return PackedMatrix(weights, scales, bias, np.array(matrix.shape))


def _largest_four(groups: Floats) -> Floats:
    """Of every eight weights, 0, 1, 4 and 5 are added together, and so are 2, 3, 6 and 7."""

    def fours(values: Floats) -> Floats:
        pairs: Floats = values[..., 0::2] + values[..., 1::2]
        return np.concatenate([pairs[..., n::4] + pairs[..., n + 2 :: 4] for n in (0, 1)], axis=-1)

    largest: Floats = (fours(np.abs(groups)) + np.abs(fours(groups))).max(axis=-1) / 2
    return largest
