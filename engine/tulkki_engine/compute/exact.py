"""Plain NumPy in float32: no approximation, and no compiler needed."""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from tulkki_engine.arrays import Floats, Ints, places_in_runs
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

_FEW_ROWS = 6
_CACHED_WEIGHTS = 2**19  # 2 MB of float32: enough for BLAS to use threads, and still in cache
_CACHED_LOGITS = 2**17
_CACHED_KEYS = 96
_LOWEST = np.finfo(np.float32).min


class ExactLinear:
    """A linear layer in float32."""

    def __init__(self, matrix: Floats, bias: Floats) -> None:
        self._matrix = matrix
        self._bias = bias
        self.outputs = len(matrix)

    def __call__(
        self, x: Floats, activation: Activation = "none", out: Floats | None = None
    ) -> Floats:
        y = np.empty((len(x), self.outputs), np.float32) if out is None else out
        blocks = self._matrix.size // _CACHED_WEIGHTS
        if len(x) <= _FEW_ROWS and blocks:
            # For so few rows, BLAS spends longer repacking a large matrix than multiplying.
            block = -(-self.outputs // blocks)
            for start in range(0, self.outputs, block):
                part = slice(start, start + block)
                np.matmul(self._matrix[part], x[:, :, None], out=y[:, part, None])
        elif len(x) <= _FEW_ROWS:
            y[:] = (self._matrix @ x.T).T
        else:
            np.matmul(x, self._matrix.T, out=y)
        y += self._bias
        if activation == "relu":
            np.maximum(y, 0, out=y)
        elif activation == "swish":
            denominator = np.negative(y)
            np.exp(np.minimum(denominator, 80, out=denominator), out=denominator)
            denominator += 1
            y /= denominator
        return y


class ExactTable:
    """A table of tokens in float32."""

    def __init__(self, matrix: Floats, bias: Floats) -> None:
        self._matrix, self._bias, self._layer = matrix, bias, ExactLinear(matrix, bias)
        self.outputs = len(matrix)

    def __call__(self, x: Floats, out: Floats | None = None) -> Floats:
        return self._layer(x, out=out)

    def rows(self, ids: Ints) -> Floats:
        return self._matrix[ids]

    def subset(self, ids: Ints) -> Table:
        return ExactTable(self._matrix[ids], self._bias[ids])


class ExactBackend:
    """The operations in NumPy, with the weights as the checkpoint has them."""

    leaders: Leaders | None = None

    def linear(self, key: str, load: Loader) -> Linear:
        return ExactLinear(*load())

    def table(self, key: str, load: Loader) -> Table:
        return ExactTable(*load())

    def array(self, key: str, load: Callable[[], Floats]) -> Floats:
        return load()

    def output(self, key: str, load: Loader, likely: Likely) -> tuple[Table, Shortlist | None]:
        return self.table(key, load), None

    def norm(
        self, x: Floats, gain: Floats, bias: Floats | None, epsilon: float, plus: Floats | None
    ) -> Floats:
        y: Floats = x.copy() if plus is None else x + plus
        width = y.shape[1]
        if bias is not None:
            y -= y.sum(axis=1, keepdims=True) / width
        y /= np.sqrt(np.vecdot(y, y) / width + epsilon)[:, None]
        y *= gain
        if bias is not None:
            y += bias
        return y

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
        size = queries.shape[1] // heads
        scaled = (queries * scale).reshape(-1, heads, size)
        memory = keys_values.reshape(-1, 2, heads, size)
        out = np.empty_like(scaled)
        for rows, seen in _alike_groups(spans, memory):
            groups, count = seen.shape[:2]
            asking = scaled[rows].reshape(groups, -1, heads, size).swapaxes(1, 2)
            scores = asking @ seen[:, :, 0].transpose(0, 2, 3, 1)  # [groups, heads, queries, keys]
            hides_later_keys = spans.causal and scores.shape[2] > 1
            if hides_later_keys or distance_bias is not None:
                distance = np.arange(count) - np.arange(count - scores.shape[2], count)[:, None]
                if distance_bias is not None:
                    reach = distance_bias.shape[1] // 2
                    scores += distance_bias.take(distance + reach, axis=1, mode="clip")
                if hides_later_keys:
                    scores[:, :, distance > 0] = -np.inf
            scores -= scores.max(axis=3, keepdims=True)
            np.exp(scores, out=scores)
            scores /= scores.sum(axis=3, keepdims=True)
            mixed = scores @ seen[:, :, 1].swapaxes(1, 2)
            out[rows] = mixed.swapaxes(1, 2).reshape(-1, heads, size)
            if weights_out is not None:
                weights_out[rows, :, :count] = scores.swapaxes(1, 2).reshape(-1, heads, count)
        return out.reshape(queries.shape)

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        columns = np.zeros((len(logits), count), np.int64)
        scores = np.full((len(logits), count), -np.inf, np.float32)
        together = max(1, _CACHED_LOGITS // logits.shape[1])
        for start in range(0, len(logits), together):
            part = slice(start, start + together)
            _rank_rows(logits[part], columns[part], scores[part])
        return columns, scores


def _alike_groups(spans: Spans, memory: Floats) -> Iterator[tuple[slice, Floats]]:
    """Runs of queries with their keys and values, [groups, keys, ...].

    Keys that must be gathered anyway are gathered for several groups of one shape at once.
    """
    offsets, starts = spans.query_offsets.tolist(), spans.key_starts.tolist()
    shapes = zip(np.diff(spans.query_offsets).tolist(), spans.key_counts.tolist(), strict=True)
    end = 0
    for (queries, keys), run in groupby(shapes):
        start, end = end, end + len(list(run))
        together = 1 if spans.key_index is None else max(1, _CACHED_KEYS // max(keys, 1))
        for first in range(start, end if queries else start, together):
            last = min(first + together, end)
            if spans.key_index is None:
                seen = memory[None, starts[first] : starts[first] + keys]
            else:
                seen = memory[spans.key_index[spans.key_starts[first:last, None] + np.arange(keys)]]
            yield slice(offsets[first], offsets[last]), seen


def _rank_rows(logits: Floats, columns: Ints, scores: Floats) -> None:
    rows, width = logits.shape
    count = columns.shape[1]
    # The best `count` values are no lower than the least of `count` blocks' maxima.
    floor = np.full((rows, 1), _LOWEST)
    if count <= width:
        blocks = logits[:, : width - width % count].reshape(rows, count, -1)
        floor = blocks.max(axis=2).min(axis=1, keepdims=True).clip(_LOWEST)
    row, column = np.divmod(np.flatnonzero(logits >= floor), width)
    value = logits[row, column]
    order = np.lexsort((-value, row))
    place = places_in_runs(row)
    kept, place = order[place < count], place[place < count]
    columns[row[kept], place] = column[kept]
    scores[row[kept], place] = value[kept]

    peak = scores[:, :1].clip(_LOWEST)
    logits -= peak
    np.exp(logits, out=logits)
    scores -= peak
    scores -= np.log(logits.sum(axis=1, keepdims=True).clip(1))
