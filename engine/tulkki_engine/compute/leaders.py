"""A rough copy of the output layer, at a bit and a quarter per weight, that finds the leaders.

The table is turned onto its principal axes, and their lengths are evened out, since a model puts
large inputs on the short ones. Rotated at random, a token's weights are then near enough to normal
that their signs, with one scale, give its logit without bias. The longest axes get a second and a
third sign, for what the first left over. None of this needs any text, so it suits every language.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints
from tulkki_engine.compute.packing import pack
from tulkki_engine.compute.table import PackedTable, centred_rows

LEADERS = 256
SIGN_BLOCK = 64  # as in native/kernel.h
SIGN_STEP = 16
_WIDTHS = range(64, 3073)  # narrower has too few signs to tell tokens apart; see also MOST_SIGNS
_FEWEST_TOKENS = 2048
_TOKENS_AT_ONCE = 32 * SIGN_BLOCK
_EVENING = 0.35  # a power of the variances: 0.5 would make the axes equal
# Each tier's share of the axes, longest first, and what each of its signs is worth in standard
# deviations: the best even steps for rounding a normal distribution to that many bits.
_TIERS = ((1 / 16, (1.17, 0.586, 0.293)), (1 / 8, (1.0, 0.5)), (1, (1.25,)))


class RoughTable(NamedTuple):
    """A token's rough logit is its scale × (its signs · the turned input) + its bias."""

    signs: NDArray[np.uint8]
    """[blocks, signs / 8, SIGN_BLOCK], with a block's token 16 × p + i at place 4 × i + p."""
    scale_and_bias: Floats
    """[blocks, 2, SIGN_BLOCK]"""
    covered: Ints
    """The tokens' ids in ascending order, padded with -1."""
    turn_weights: NDArray[np.int8]
    """This and the rest are the `PackedMatrix` that turns an input."""
    turn_scales: Floats
    turn_bias: Floats
    turn_shape: Ints


def is_worth_it(tokens: int, width: int) -> bool:
    return tokens >= _FEWEST_TOKENS and width in _WIDTHS


def pack_rough(table: PackedTable, ids: Ints) -> RoughTable:
    """For the tokens `ids`."""
    sample = centred_rows(table, ids[:: max(1, len(ids) // 8192)])
    to_tiers, from_input, tiers = _axes(sample)
    deviations = _unit_rows(sample @ to_tiers)[0].std(axis=0)
    bits = [(tier, step * deviations[tier]) for tier, steps in tiers for step in steps]
    turn = np.concatenate([from_input[:, tier] * worth for tier, worth in bits], axis=1).T
    turn = np.pad(turn, ((0, -len(turn) % SIGN_STEP), (0, 0)))

    covered = np.pad(ids, (0, -len(ids) % SIGN_BLOCK), constant_values=-1)
    signs = np.zeros((len(covered), len(turn) // 8), np.uint8)
    scale_and_bias = np.tile(np.array([0, -np.inf], np.float32), (len(covered), 1))
    for first in range(0, len(ids), _TOKENS_AT_ONCE):
        part = ids[first : first + _TOKENS_AT_ONCE]
        rows, lengths = _unit_rows(centred_rows(table, part) @ to_tiers)
        left, positive = rows.copy(), []
        for tier, worth in bits:
            positive.append(left[:, tier] > 0)
            left[:, tier] -= (positive[-1] - np.float32(0.5)) * (2 * worth)
        packed = np.packbits(np.concatenate(positive, axis=1), axis=1, bitorder="little")
        these = slice(first, first + len(part))
        signs[these, : packed.shape[1]] = packed
        scale_and_bias[these, 0] = lengths / np.vecdot(rows, rows - left).clip(0.1)
        scale_and_bias[these, 1] = table.scale_and_bias[part, 1]
    blocks = len(covered) // SIGN_BLOCK
    return RoughTable(
        signs.reshape(blocks, 4, 16, -1).transpose(0, 3, 2, 1).reshape(blocks, -1, SIGN_BLOCK),
        scale_and_bias.reshape(blocks, SIGN_BLOCK, 2).transpose(0, 2, 1).copy(),
        covered,
        *pack(turn / table.spread, np.zeros(len(turn), np.float32)),
    )


def _axes(sample: Floats) -> tuple[Floats, Floats, list[tuple[slice, tuple[float, ...]]]]:
    """Matrices for the rows and for the input that together keep their product; and the tiers."""
    width, random = sample.shape[1], np.random.default_rng(0)
    variances, axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))
    variances, axes = variances[::-1] + 1e-30, axes[:, ::-1]
    lengths = (variances / variances[0]).clip(1e-6) ** _EVENING
    to_tiers, from_input, first = axes / lengths, axes * lengths, 0
    tiers: list[tuple[slice, tuple[float, ...]]] = []
    for share, steps in _TIERS:
        count = min(int(share * width), width - first)
        tier, first = slice(first, first + count), first + count
        rotation = np.linalg.qr(random.standard_normal((count, count))).Q
        to_tiers[:, tier] @= rotation
        from_input[:, tier] @= rotation
        tiers.append((tier, steps))
    return to_tiers.astype(np.float32), from_input.astype(np.float32), tiers


def _unit_rows(rows: Floats) -> tuple[Floats, Floats]:
    lengths = np.sqrt(np.vecdot(rows, rows))
    return rows / lengths.clip(1e-20)[:, None], lengths
