"""Marian, the architecture of OPUS-MT: a post-norm transformer with sinusoidal positions."""

import math
from dataclasses import dataclass

import numpy as np

from tulkki_engine.arrays import Floats, Ints
from tulkki_engine.checkpoints.config import Config
from tulkki_engine.checkpoints.weights import Checkpoint
from tulkki_engine.compute.backend import Activation, Backend, Likely, Spans
from tulkki_engine.models.architecture import (
    MAX_LAYERS,
    MAX_POSITIONS,
    MAX_TOKENS,
    MAX_WIDTH,
    NetworkShape,
)
from tulkki_engine.models.encoder import SinusoidalEncoder
from tulkki_engine.models.layers import DecoderContext, LayerFactory

_SHARED = "model.shared.weight"
_ENCODER = "model.encoder.embed_tokens.weight"
_DECODER = "model.decoder.embed_tokens.weight"
_HEAD = "lm_head.weight"
_BIAS = "final_logits_bias"


def marian_shape(config: Config) -> NetworkShape:
    source_tokens = target_tokens = config.whole("vocab_size", 3, MAX_TOKENS)
    if not config.get("share_encoder_decoder_embeddings", True):
        target_tokens = config.whole("decoder_vocab_size", 3, MAX_TOKENS, source_tokens)
    pad_id = config.whole("pad_token_id", 0, target_tokens - 1)
    return NetworkShape(
        source_tokens=source_tokens,
        target_tokens=target_tokens,
        positions=config.whole("max_position_embeddings", 8, MAX_POSITIONS, 512),
        decoder_layers=config.whole("decoder_layers", 1, MAX_LAYERS),
        decoder_heads=config.whole("decoder_attention_heads", 1, MAX_WIDTH),
        start_id=config.whole("decoder_start_token_id", 0, target_tokens - 1, pad_id),
        pad_id=pad_id,
    )


@dataclass(frozen=True)
class _MarianStack:
    """The sizes of the encoder's or the decoder's layers."""

    side: str
    layers: int
    width: int
    heads: int
    hidden: int
    activation: Activation

    @property
    def scale(self) -> float:
        return 1 / math.sqrt(self.width // self.heads)


def _stack(config: Config, side: str) -> _MarianStack:
    width = config.whole("d_model", 2, MAX_WIDTH)
    heads = config.whole(f"{side}_attention_heads", 1, width)
    if width % heads or width % 2:
        raise config.refusal("d_model", "even, and a multiple of the number of heads")
    activation = config.choice("activation_function", ("relu", "swish", "silu"))
    layers = config.whole(f"{side}_layers", 1, MAX_LAYERS)
    hidden = config.whole(f"{side}_ffn_dim", 1, MAX_WIDTH)
    return _MarianStack(
        side, layers, width, heads, hidden, "relu" if activation == "relu" else "swish"
    )


def _projections(name: str) -> list[str]:
    return [f"{name}.{part}_proj" for part in ("q", "k", "v", "out")]


class _MarianLayer:
    def __init__(self, parts: LayerFactory, stack: _MarianStack, index: int) -> None:
        name, d = f"model.{stack.side}.layers.{index}", stack.width
        self.name, self.index = name, index
        self.attention = parts.self_attention(
            _projections(f"{name}.self_attn"), (d, d), stack.heads, stack.scale
        )
        self.attention_norm = parts.norm(f"{name}.self_attn_layer_norm", d)
        self.feed_forward = parts.feed_forward(
            f"{name}.fc1", f"{name}.fc2", (stack.hidden, d), stack.activation
        )
        self.final_norm = parts.norm(f"{name}.final_layer_norm", d)


class _MarianEncoderLayer(_MarianLayer):
    def __call__(self, x: Floats, spans: Spans) -> Floats:
        x = self.attention_norm(x, plus=self.attention(x, spans))
        return self.final_norm(x, plus=self.feed_forward(x))


class _MarianDecoderLayer(_MarianLayer):
    def __init__(self, parts: LayerFactory, stack: _MarianStack, index: int) -> None:
        super().__init__(parts, stack, index)
        d = stack.width
        self.cross = parts.cross_attention(
            _projections(f"{self.name}.encoder_attn"), (d, d), stack.heads, stack.scale
        )
        self.cross_norm = parts.norm(f"{self.name}.encoder_attn_layer_norm", d)

    def __call__(self, x: Floats, context: DecoderContext) -> Floats:
        own = self.attention(x, context.history_spans, context.history, self.index)
        x = self.attention_norm(x, plus=own)
        x = self.cross_norm(x, plus=self.cross(x, context, self.index))
        return self.final_norm(x, plus=self.feed_forward(x))


class Marian:
    """A Marian network, from a checkpoint in the layout of transformers."""

    def __init__(
        self, config: Config, checkpoint: Checkpoint, backend: Backend, likely: Likely
    ) -> None:
        self.shape = marian_shape(config)
        parts = LayerFactory(backend, checkpoint, biased=True, epsilon=1e-5)
        encoder, decoder = _stack(config, "encoder"), _stack(config, "decoder")
        d = encoder.width
        shared = config.get("share_encoder_decoder_embeddings", True)
        tied, size = config.get("tie_word_embeddings", True), (self.shape.target_tokens, d)
        # Where it is tied, lm_head.weight comes last: in some published files it is noise.
        tied_names = (_SHARED, _DECODER, _ENCODER) if shared else (_DECODER,)
        names = (*tied_names, _HEAD) if tied else (_HEAD,)
        self.output, self.shortlist = parts.output(names, size, _BIAS, likely)
        embedding = self._target = self.output
        if not tied:
            self._target = parts.embedding((_DECODER, _SHARED), size)
        if not (tied and shared):
            embedding = parts.embedding((_ENCODER, _SHARED), (self.shape.source_tokens, d))
        layers = [_MarianEncoderLayer(parts, encoder, n) for n in range(encoder.layers)]
        self._decoder = [_MarianDecoderLayer(parts, decoder, n) for n in range(decoder.layers)]
        self._scale = math.sqrt(d) if config.get("scale_embedding") else 1.0
        self._positions = backend.array("positions", lambda: _sinusoids(self.shape.positions, d))
        self.encode = SinusoidalEncoder(embedding.rows, self._scale, self._positions, layers)

    def source_keys_values(self, encoded: Floats, layer: int) -> Floats:
        return self._decoder[layer].cross.keys_values(encoded)

    def decode(self, tokens: Ints, positions: Ints, context: DecoderContext) -> Floats:
        x = self._target.rows(tokens) * self._scale + self._positions[positions]
        for layer in self._decoder:
            x = layer(x, context)
        return x


def _sinusoids(positions: int, width: int) -> Floats:
    angles = np.arange(positions)[:, None] / 10000 ** (np.arange(0, width, 2) / width)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
