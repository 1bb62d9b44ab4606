"""The tuned path: int8 weights and the compiled kernel, float32 in and out.

Importing this module needs the kernel; ask `kernel.kernel_name` first.
"""

from collections.abc import Callable

import numpy as np

from tulkki_engine.arrays import Floats, Ints, ints
from tulkki_engine.compute import _native
from tulkki_engine.compute.backend import Activation, Likely, Linear, Loader, Shortlist, Spans
from tulkki_engine.compute.packing import PackedMatrix, first_rows, pack, take_rows, unpack_rows
from tulkki_engine.compute.prepared import Arrays

_ACTIVATIONS = {"none": 0, "relu": 1, "swish": 2}


class Int8Linear:
    """A linear layer with int8 weights, computed by the kernel."""

    def __init__(self, packed: PackedMatrix, threads: int) -> None:
        self.packed = packed
        self.outputs = int(packed.shape[0])
        self._threads = threads

    def __call__(
        self, x: Floats, activation: Activation = "none", out: Floats | None = None
    ) -> Floats:
        y = np.empty((len(x), self.outputs), np.float32) if out is None else out
        weights, scales, bias, _ = self.packed
        _native.linear(x, weights, scales, bias, y, _ACTIVATIONS[activation], self._threads)
        return y

    def rows(self, ids: Ints) -> Floats:
        return unpack_rows(self.packed, ids)

    def subset(self, ids: Ints) -> Linear:
        return Int8Linear(take_rows(self.packed, ids), self._threads)


class _Reordered:
    """An output layer stored with its shortlist first, so that both share one matrix."""

    def __init__(self, stored: Int8Linear, places: Ints) -> None:
        self._stored, self._places = stored, places
        self.outputs = len(places)

    def __call__(
        self, x: Floats, activation: Activation = "none", out: Floats | None = None
    ) -> Floats:
        return self._stored(x, activation).take(self._places, axis=1, out=out, mode="clip")

    def rows(self, ids: Ints) -> Floats:
        return self._stored.rows(self._places[ids])

    def subset(self, ids: Ints) -> Linear:
        return self._stored.subset(self._places[ids])


class Int8Backend:
    """Takes what it needs from `arrays`, and adds to them whatever it has to work out."""

    def __init__(self, threads: int, arrays: Arrays) -> None:
        self._threads = threads
        self._arrays = arrays

    def linear(self, key: str, load: Loader) -> Linear:
        return self._packed(key, lambda: pack(*load()))

    def array(self, key: str, load: Callable[[], Floats]) -> Floats:
        if key not in self._arrays:
            self._arrays[key] = load()
        return self._arrays[key]

    def output(self, key: str, load: Loader, likely: Likely) -> tuple[Linear, Shortlist | None]:
        if "shortlist" not in self._arrays:
            self._arrays["shortlist"] = ints(likely() or [])
        ids = self._arrays["shortlist"]

        def places(outputs: int) -> Ints:
            unlisted = np.ones(outputs, bool)
            unlisted[ids] = False
            return np.where(unlisted, len(ids) + unlisted.cumsum(), (~unlisted).cumsum()) - 1

        def reordered() -> PackedMatrix:
            packed = pack(*load())
            return take_rows(packed, np.argsort(places(packed.shape[0])))

        if not len(ids):
            return self.linear(key, load), None
        stored = self._packed(key, reordered)
        first = Int8Linear(first_rows(stored.packed, len(ids)), self._threads)
        return _Reordered(stored, places(stored.outputs)), (ids, first)

    def norm(
        self, x: Floats, gain: Floats, bias: Floats | None, epsilon: float, plus: Floats | None
    ) -> Floats:
        out = np.empty(x.shape, np.float32)
        _native.norm(x, plus, gain, bias, epsilon, out, self._threads)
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
            self._threads,
        )
        return out

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        columns = np.empty((len(logits), count), np.int64)
        scores = np.empty((len(logits), count), np.float32)
        _native.likeliest(logits, columns, scores, self._threads)
        return columns, scores

    def _packed(self, key: str, make: Callable[[], PackedMatrix]) -> Int8Linear:
        names = [f"{key}:{part}" for part in PackedMatrix._fields]
        if names[0] not in self._arrays:
            self._arrays.update(zip(names, make(), strict=True))
        return Int8Linear(PackedMatrix(*(self._arrays[name] for name in names)), self._threads)
