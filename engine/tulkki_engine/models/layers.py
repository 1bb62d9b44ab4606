"""The parts that both architectures are built from, and how they get their weights."""

from dataclasses import dataclass

import numpy as np

from tulkki_engine.arrays import Floats
from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.weights import Tensors
from tulkki_engine.compute.backend import (
    Activation,
    Backend,
    Likely,
    Linear,
    Loader,
    Shortlist,
    Spans,
    Table,
)
from tulkki_engine.models.cells import Cells
from tulkki_engine.models.history import History


@dataclass(frozen=True)
class DecoderContext:
    """What one pass through the decoder's layers attends to."""

    history: History | Cells
    history_spans: Spans
    sources: list[Floats]
    """Per layer, the keys and values of every source token: once per sentence, not per beam."""
    source_spans: Spans
    attention: dict[int, Floats]
    """For each layer whose cross-attention is wanted, the array to write it to."""
    cancel: CancelToken


@dataclass(frozen=True)
class Norm:
    """Layer norm, or RMS norm where there is no bias."""

    backend: Backend
    gain: Floats
    bias: Floats | None
    epsilon: float

    def __call__(self, x: Floats, plus: Floats | None = None) -> Floats:
        return self.backend.norm(x, self.gain, self.bias, self.epsilon, plus)


@dataclass(frozen=True)
class FeedForward:
    """Two linear layers with an activation between them."""

    widen: Linear
    narrow: Linear
    activation: Activation

    def __call__(self, x: Floats) -> Floats:
        return self.narrow(self.widen(x, self.activation))


@dataclass(frozen=True)
class SelfAttention:
    """Attention of tokens to their own sentence, or to what the decoder has written."""

    backend: Backend
    queries_keys_values: Linear
    output: Linear
    heads: int
    scale: float
    distance_bias: Floats | None

    def __call__(
        self, x: Floats, spans: Spans, history: History | Cells | None = None, layer: int = 0
    ) -> Floats:
        fused = self.queries_keys_values(x)  # [tokens, 3d]
        width = fused.shape[1] // 3
        queries, keys_values = fused[:, :width], fused[:, width:]
        if isinstance(history, History):
            keys_values = history.store(layer, keys_values)
        return self.output(
            self.backend.attend(
                queries, keys_values, spans, self.heads, self.scale, self.distance_bias
            )
        )


@dataclass(frozen=True)
class CrossAttention:
    """Attention of the decoder's tokens to the source."""

    backend: Backend
    queries: Linear
    keys_values: Linear
    output: Linear
    heads: int
    scale: float

    def __call__(self, x: Floats, context: DecoderContext, layer: int) -> Floats:
        context.cancel.check()  # a whole step of a batch can take a core 100 ms
        return self.output(
            self.backend.attend(
                self.queries(x),
                context.sources[layer],
                context.source_spans,
                self.heads,
                self.scale,
                weights_out=context.attention.get(layer),
            )
        )


@dataclass(frozen=True)
class LayerFactory:
    """Makes layers from a checkpoint's tensors. `biased` says whether it stores biases."""

    backend: Backend
    checkpoint: Tensors
    biased: bool
    epsilon: float

    def array(self, name: str, *shape: int) -> Floats:
        return self.backend.array(name, lambda: self.checkpoint.tensor(name, shape))

    def norm(self, name: str, width: int) -> Norm:
        bias = self.array(f"{name}.bias", width) if self.biased else None
        return Norm(self.backend, self.array(f"{name}.weight", width), bias, self.epsilon)

    def linear(self, *names: str, shape: tuple[int, int]) -> Linear:
        """Several names are stacked into one layer, to be computed in one product."""

        def stacked(suffix: str, shape: tuple[int, ...]) -> Floats:
            return np.concatenate([self.checkpoint.tensor(name + suffix, shape) for name in names])

        def load() -> tuple[Floats, Floats]:
            matrix = stacked(".weight", shape)
            if self.biased:
                return matrix, stacked(".bias", shape[:1])
            return matrix, np.zeros(len(matrix), np.float32)

        return self.backend.linear("+".join(names), load)

    def embedding(self, names: tuple[str, ...], shape: tuple[int, int]) -> Table:
        """From the first of `names` that the checkpoint holds."""
        return self.backend.table(names[0], self._table(names, shape, None))

    def output(
        self, names: tuple[str, ...], shape: tuple[int, int], bias: str | None, likely: Likely
    ) -> tuple[Table, Shortlist | None]:
        return self.backend.output(names[0], self._table(names, shape, bias), likely)

    def _table(self, names: tuple[str, ...], shape: tuple[int, int], bias: str | None) -> Loader:
        def load() -> tuple[Floats, Floats]:
            matrix = self.checkpoint.tensor(names, shape)
            if bias is None:
                return matrix, np.zeros(shape[0], np.float32)
            return matrix, self.checkpoint.tensor(bias, (1, shape[0]))[0]

        return load

    def self_attention(
        self,
        names: list[str],
        shape: tuple[int, int],
        heads: int,
        scale: float,
        distance_bias: Floats | None = None,
    ) -> SelfAttention:
        """`names` are the query, key, value and output projections'."""
        fused = self.linear(*names[:3], shape=shape)
        output = self.linear(names[3], shape=shape[::-1])
        return SelfAttention(self.backend, fused, output, heads, scale, distance_bias)

    def cross_attention(
        self, names: list[str], shape: tuple[int, int], heads: int, scale: float
    ) -> CrossAttention:
        queries = self.linear(names[0], shape=shape)
        keys_values = self.linear(*names[1:3], shape=shape)
        output = self.linear(names[3], shape=shape[::-1])
        return CrossAttention(self.backend, queries, keys_values, output, heads, scale)

    def feed_forward(
        self, widen: str, narrow: str, shape: tuple[int, int], activation: Activation
    ) -> FeedForward:
        return FeedForward(
            self.linear(widen, shape=shape), self.linear(narrow, shape=shape[::-1]), activation
        )
