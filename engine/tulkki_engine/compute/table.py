"""Rounding an embedding table or an output layer to int8, a row per token."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints

TABLE_STEP = 32  # as in native/kernel.h
_TOKENS_AT_ONCE = 1024  # bounds the temporary arrays


class PackedTable(NamedTuple):
    """A token's row is its weights × its scale × spread + centre.

    A few columns of a trained table hardly vary, and meet very large inputs. Rounded with the
    rest as they stand, they would cause most of the error in a T5's logits.
    """

    weights: NDArray[np.int8]
    """[tokens, width], padded to a multiple of TABLE_STEP columns."""
    scale_and_bias: Floats
    """[tokens, 2]"""
    spread: Floats
    centre: Floats


def pack_table(matrix: Floats, bias: Floats) -> PackedTable:
    tokens, width = matrix.shape
    sample = matrix[:: max(1, tokens // 4096)]
    centre, spread = sample.mean(axis=0), sample.std(axis=0)
    spread = spread.clip(1e-3 * spread.max() + 1e-20)
    weights = np.zeros((tokens, width + -width % TABLE_STEP), np.int8)
    scale_and_bias = np.stack([bias, bias], axis=1)
    for first in range(0, tokens, _TOKENS_AT_ONCE):
        these = slice(first, first + _TOKENS_AT_ONCE)
        part = (matrix[these] - centre) / spread
        scale = (np.abs(part).max(axis=1, keepdims=True) / 127).clip(1e-20)
        weights[these, :width], scale_and_bias[these, :1] = np.rint(part / scale), scale
    return PackedTable(weights, scale_and_bias, spread, centre)


def centred_rows(table: PackedTable, ids: Ints) -> Floats:
    rows: Floats = table.weights[ids, : len(table.spread)] * table.scale_and_bias[ids, :1]
    rows *= table.spread
    return rows
