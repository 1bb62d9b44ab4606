"""The tuned path: int8 weights and the compiled kernel, float32 in and out.

Importing this module needs the kernel; ask `kernel.kernel_name` first.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from tulkki_engine.arrays import Floats, Ints, ints
from tulkki_engine.compute import _native
from tulkki_engine.compute.backend import (
    Activation,
    Leaders,
    Likely,
    Linear,
    Loader,
    Shortlist,
    Spans,
    Table,
)
from tulkki_engine.compute.cores import Cores
from tulkki_engine.compute.leaders import LEADERS, RoughTable, is_worth_it, pack_rough
from tulkki_engine.compute.packing import PackedMatrix, pack
from tulkki_engine.compute.prepared import Arrays
from tulkki_engine.compute.table import PackedTable, centred_rows, pack_table

Stored = TypeVar("Stored", PackedMatrix, PackedTable, RoughTable)

_ACTIVATIONS = {"none": 0, "relu": 1, "swish": 2}


class Int8Linear:
    """A linear layer with int8 weights, computed by the kernel."""

    def __init__(self, packed: PackedMatrix, cores: Cores) -> None:
        self.packed, self._cores = packed, cores
        self.outputs = int(packed.shape[0])

    def __call__(
        self, x: Floats, activation: Activation = "none", out: Floats | None = None
    ) -> Floats:
        y = np.empty((len(x), self.outputs), np.float32) if out is None else out
        weights, scales, bias, _ = self.packed
        threads = self._cores.per_operation
        _native.linear(x, weights, scales, bias, y, _ACTIVATIONS[activation], threads)
        return y


class Int8Table:
    """A table of tokens in int8, or just its tokens `ids`."""

    def __init__(self, packed: PackedTable, cores: Cores, ids: Ints | None = None) -> None:
        self.packed, self._cores, self._ids = packed, cores, ids
        self.outputs = len(packed.weights if ids is None else ids)

    def __call__(self, x: Floats, out: Floats | None = None) -> Floats:
        y = np.empty((len(x), self.outputs), np.float32) if out is None else out
        _native.logits(x, *self.packed, self._ids, y, self._cores.per_operation)
        return y

    def rows(self, ids: Ints) -> Floats:
        return centred_rows(self.packed, self._stored(ids)) + self.packed.centre

    def subset(self, ids: Ints) -> Table:
        return Int8Table(self.packed, self._cores, np.ascontiguousarray(self._stored(ids)))

    def _stored(self, ids: Ints) -> Ints:
        return ids if self._ids is None else self._ids[ids]


def _leaders(
    table: PackedTable, rough: RoughTable, turn: Linear, cores: Cores, x: Floats, own: Ints
) -> tuple[Ints, Floats]:
    shape = len(x), 1 + LEADERS + own.shape[1]
    ids, logits = np.empty(shape, np.int64), np.empty(shape, np.float32)
    turned = turn(x * table.spread)
    _native.leaders(x, *table, turned, *rough[:3], own, ids, logits, cores.per_operation)
    return ids, logits


class Int8Backend:
    """Takes what it needs from `arrays`, and adds to them whatever it has to work out."""

    def __init__(self, cores: Cores, arrays: Arrays) -> None:
        self._cores, self._arrays = cores, arrays
        self.leaders: Leaders | None = None

    def linear(self, key: str, load: Loader) -> Linear:
        return Int8Linear(self._kept(key, PackedMatrix, lambda: pack(*load())), self._cores)

    def table(self, key: str, load: Loader) -> Int8Table:
        return Int8Table(self._kept(key, PackedTable, lambda: pack_table(*load())), self._cores)

    def array(self, key: str, load: Callable[[], Floats]) -> Floats:
        if key not in self._arrays:
            self._arrays[key] = load()
        return self._arrays[key]

    def output(self, key: str, load: Loader, likely: Likely) -> tuple[Table, Shortlist | None]:
        if "shortlist" not in self._arrays:
            self._arrays["shortlist"] = ints(likely() or [])
        ids, table = self._arrays["shortlist"], self.table(key, load)
        covered = ids if len(ids) else np.arange(table.outputs)
        if is_worth_it(len(covered), len(table.packed.spread)):
            rough = self._kept("rough", RoughTable, lambda: pack_rough(table.packed, covered))
            turn = Int8Linear(PackedMatrix(*rough[3:]), self._cores)
            self.leaders = partial(_leaders, table.packed, rough, turn, self._cores)
        return table, (ids, table.subset(ids)) if len(ids) else None

    def norm(
        self, x: Floats, gain: Floats, bias: Floats | None, epsilon: float, plus: Floats | None
    ) -> Floats:
        out = np.empty(x.shape, np.float32)
        _native.norm(x, plus, gain, bias, epsilon, out, self._cores.per_operation)
        return out

    def attend(
        self,
        queries: Floats,
        keys_values: Floats,
        spans: Spans,
        heads: int,
        scale: float,
        distance_bias: Floats | None = None,
        weights_out: Floats | None = None,
    ) -> Floats:
        out = np.empty(queries.shape, np.float32)
        _native.attend(
            queries,
            keys_values,
            spans.query_offsets,
            spans.key_starts,
            spans.key_counts,
            spans.key_index,
            spans.causal,
            heads,
            scale,
            distance_bias,
            None if weights_out is None else weights_out.reshape(-1, weights_out.shape[2]),
            out,
            self._cores.per_operation,
        )
        return out

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        columns = np.empty((len(logits), count), np.int64)
        scores = np.empty((len(logits), count), np.float32)
        _native.likeliest(logits, columns, scores, self._cores.per_operation)
        return columns, scores

    def _kept(self, key: str, kind: type[Stored], make: Callable[[], Stored]) -> Stored:
        names = [f"{key}:{part}" for part in kind._fields]
        if names[0] not in self._arrays:
            self._arrays.update(zip(names, make(), strict=True))
        return kind(*(self._arrays[name] for name in names))
