"""Rounding a matrix to int8, in the layout that native/linear.c reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints

PANEL = 16  # as in native/kernel.h
GROUP = 128
_PANELS_AT_ONCE = 64  # bounds the temporary arrays


class PackedMatrix(NamedTuple):
    """A matrix and its bias as the kernel reads them."""

    weights: NDArray[np.int8]
    """[panels, groups, GROUP / 2, PANEL, 2]"""
    scales: Floats
    """[panels, groups, PANEL]"""
    bias: Floats
    """[panels × PANEL]"""
    shape: Ints
    """Outputs and inputs, before padding."""


def pack(matrix: Floats, bias: Floats) -> PackedMatrix:
    """Each output's inputs are scaled in groups, so that one outlier coarsens only its group."""
    outputs, inputs = matrix.shape
    panels, groups = -(-outputs // PANEL), -(-inputs // GROUP)
    weights = np.empty((panels, groups, GROUP // 2, PANEL, 2), np.int8)
    scales = np.empty((panels, groups, PANEL), np.float32)
    for first in range(0, panels, _PANELS_AT_ONCE):
        part = matrix[first * PANEL : (first + _PANELS_AT_ONCE) * PANEL]
        part = np.pad(part, ((0, -len(part) % PANEL), (0, -inputs % GROUP)))
        part = part.reshape(-1, PANEL, groups, GROUP)
        scale = (np.abs(part).max(axis=3, keepdims=True) / 127).clip(1e-20)
        rounded = np.rint(part / scale).astype(np.int8).reshape(-1, PANEL, groups, GROUP // 2, 2)
        weights[first : first + len(part)] = rounded.transpose(0, 2, 3, 1, 4)
        scales[first : first + len(part)] = scale[..., 0].transpose(0, 2, 1)
    return PackedMatrix(
        weights, scales, np.pad(bias, (0, -outputs % PANEL)), np.array(matrix.shape)
    )


def unpack_rows(packed: PackedMatrix, ids: Ints) -> Floats:
    panel, place = np.divmod(ids, PANEL)
    rows = _pairs(packed)[panel, :, :, place].view(np.int8) * packed.scales[panel, :, place, None]
    unpacked: Floats = rows.reshape(len(ids), -1)[:, : packed.shape[1]]
    return unpacked


def take_rows(packed: PackedMatrix, ids: Ints) -> PackedMatrix:
    """The same rounded values, for these outputs only."""
    padded = np.pad(ids, (0, -len(ids) % PANEL), mode="edge")
    panel, place = np.divmod(padded.reshape(-1, PANEL), PANEL)
    pairs = np.ascontiguousarray(_pairs(packed)[panel, :, :, place].transpose(0, 2, 3, 1))
    scales = np.ascontiguousarray(packed.scales[panel, :, place].transpose(0, 2, 1))
    shape = np.array([len(ids), packed.shape[1]])
    return PackedMatrix(pairs[..., None].view(np.int8), scales, packed.bias[padded], shape)


def first_rows(packed: PackedMatrix, count: int) -> PackedMatrix:
    """A view, not a copy."""
    panels, shape = -(-count // PANEL), np.array([count, packed.shape[1]])
    return PackedMatrix(
        packed.weights[:panels], packed.scales[:panels], packed.bias[: panels * PANEL], shape
    )


def _pairs(packed: PackedMatrix) -> NDArray[np.int16]:
    """Each two weights as one item, which NumPy gathers several times faster."""
    return packed.weights.view(np.int16)[..., 0]
