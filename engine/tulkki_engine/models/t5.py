"""T5: a pre-norm transformer whose attention is biased by distance instead of position."""

import math
import re
from dataclasses import dataclass

import numpy as np

from tulkki_engine.arrays import Floats, Ints, ints
from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.config import Config
from tulkki_engine.checkpoints.weights import Checkpoint
from tulkki_engine.compute.backend import Backend, Likely, Spans
from tulkki_engine.models.architecture import (
    MAX_LAYERS,
    MAX_POSITIONS,
    MAX_TOKENS,
    MAX_WIDTH,
    NetworkShape,
)
from tulkki_engine.models.layers import DecoderContext, LayerFactory

_EMBEDDINGS = ("shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight")
_MAX_HEADS = 256  # each gets a table of every distance; the largest T5 has 128


def t5_shape(config: Config) -> NetworkShape:
    tokens = config.whole("vocab_size", 3, MAX_TOKENS)
    pad_id = config.whole("pad_token_id", 0, tokens - 1, 0)
    layers = config.whole("num_layers", 1, MAX_LAYERS)
    return NetworkShape(
        source_tokens=tokens,
        target_tokens=tokens,
        positions=config.whole("n_positions", 8, MAX_POSITIONS, 512),
        decoder_layers=config.whole("num_decoder_layers", 1, MAX_LAYERS, layers),
        decoder_heads=config.whole("num_heads", 1, _MAX_HEADS),
        start_id=config.whole("decoder_start_token_id", 0, tokens - 1, pad_id),
        pad_id=pad_id,
    )


def translation_tasks(config: Config) -> dict[tuple[str, str], str]:
    """The prefix that asks for each (source, target) pair."""
    tasks = config.get("task_specific_params")
    return {
        (pair[1], pair[2]): task["prefix"]
        for name, task in (tasks.items() if isinstance(tasks, dict) else ())
        if (pair := re.fullmatch(r"translation_(\w+?)_to_(\w+)", name))
        and isinstance(task, dict)
        and isinstance(task.get("prefix"), str)
    }


@dataclass(frozen=True)
class _T5Stack:
    """The sizes of the encoder's or the decoder's layers, and the bias they all share."""

    side: str
    width: int
    heads: int
    inner: int
    hidden: int
    distance_bias: Floats


def _stack(parts: LayerFactory, config: Config, side: str) -> _T5Stack:
    heads = config.whole("num_heads", 1, _MAX_HEADS)
    buckets = config.whole("relative_attention_num_buckets", 4, 1024, 32)
    reach = config.whole("relative_attention_max_distance", buckets, MAX_POSITIONS, 128)
    name = f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
    by_bucket = parts.array(name, buckets, heads)
    bias = by_bucket[_distance_buckets(buckets, reach, both_ways=side == "encoder")].T.copy()
    width, inner = config.whole("d_model", 2, MAX_WIDTH), heads * config.whole("d_kv", 1, MAX_WIDTH)
    return _T5Stack(side, width, heads, inner, config.whole("d_ff", 1, MAX_WIDTH), bias)


def _distance_buckets(buckets: int, reach: int, *, both_ways: bool) -> Ints:
    """The bucket of each distance from -reach to reach: one each nearby, logarithmic beyond."""
    distance = np.arange(-reach, reach + 1)
    if both_ways:
        buckets //= 2
    away = np.abs(distance) if both_ways else np.maximum(-distance, 0)
    near = buckets // 2
    # In float32, as the model was trained: float64 puts a few distances in another bucket.
    ratio = np.log(np.maximum(away, 1).astype(np.float32) / near) / math.log(reach / near)
    far = np.minimum(near + (ratio * (buckets - near)).astype(np.int64), buckets - 1)
    return ints(np.where(away < near, away, far) + buckets * (both_ways & (distance > 0)))


def _projections(name: str) -> list[str]:
    return [f"{name}.{part}" for part in "qkvo"]


class _T5Layer:
    def __init__(self, parts: LayerFactory, stack: _T5Stack, index: int) -> None:
        name, d = f"{stack.side}.block.{index}.layer", stack.width
        last = f"{name}.{1 if stack.side == 'encoder' else 2}"
        self.name, self.index = name, index
        self.attention_norm = parts.norm(f"{name}.0.layer_norm", d)
        self.attention = parts.self_attention(
            _projections(f"{name}.0.SelfAttention"),
            (stack.inner, d),
            stack.heads,
            scale=1.0,
            distance_bias=stack.distance_bias,
        )
        self.final_norm = parts.norm(f"{last}.layer_norm", d)
        self.feed_forward = parts.feed_forward(
            f"{last}.DenseReluDense.wi", f"{last}.DenseReluDense.wo", (stack.hidden, d), "relu"
        )


class _T5EncoderLayer(_T5Layer):
    def __call__(self, x: Floats, spans: Spans) -> Floats:
        x = x + self.attention(self.attention_norm(x), spans)
        return x + self.feed_forward(self.final_norm(x))


class _T5DecoderLayer(_T5Layer):
    def __init__(self, parts: LayerFactory, stack: _T5Stack, index: int) -> None:
        super().__init__(parts, stack, index)
        names = _projections(f"{self.name}.1.EncDecAttention")
        self.cross_norm = parts.norm(f"{self.name}.1.layer_norm", stack.width)
        self.cross = parts.cross_attention(names, (stack.inner, stack.width), stack.heads, 1.0)

    def __call__(self, x: Floats, context: DecoderContext) -> Floats:
        normed = self.attention_norm(x)
        x = x + self.attention(normed, context.history_spans, context.history, self.index)
        x = x + self.cross(self.cross_norm(x), context, self.index)
        return x + self.feed_forward(self.final_norm(x))


class T5:
    """A T5 network, from a checkpoint in the layout of transformers."""

    def __init__(
        self, config: Config, checkpoint: Checkpoint, backend: Backend, likely: Likely
    ) -> None:
        self.shape = t5_shape(config)
        config.choice("feed_forward_proj", ("relu",), "relu")
        if not config.get("tie_word_embeddings", True):
            raise config.refusal("tie_word_embeddings", "true for a T5 model")
        epsilon = config.fraction("layer_norm_epsilon", 1e-6)
        parts = LayerFactory(backend, checkpoint, biased=False, epsilon=epsilon)
        encoder, decoder = _stack(parts, config, "encoder"), _stack(parts, config, "decoder")
        d, depth = encoder.width, config.whole("num_layers", 1, MAX_LAYERS)
        size = (self.shape.target_tokens, d)
        self.output, self.shortlist = parts.output(_EMBEDDINGS, size, None, likely)
        self._encoder = [_T5EncoderLayer(parts, encoder, n) for n in range(depth)]
        self._decoder = [
            _T5DecoderLayer(parts, decoder, n) for n in range(self.shape.decoder_layers)
        ]
        self._encoder_norm = parts.norm("encoder.final_layer_norm", d)
        self._decoder_norm = parts.norm("decoder.final_layer_norm", d)
        self._output_scale = 1 / math.sqrt(d)

    def encode(self, tokens: Ints, offsets: Ints, cancel: CancelToken) -> Floats:
        x = self.output.rows(tokens)  # [tokens, d]
        spans = Spans.within(offsets)
        for layer in self._encoder:
            cancel.check()
            x = layer(x, spans)
        return self._encoder_norm(x)

    def source_keys_values(self, encoded: Floats, layer: int) -> Floats:
        return self._decoder[layer].cross.keys_values(encoded)

    def decode(self, tokens: Ints, positions: Ints, context: DecoderContext) -> Floats:
        x = self.output.rows(tokens)
        for layer in self._decoder:
            x = layer(x, context)
        return self._decoder_norm(x) * self._output_scale
