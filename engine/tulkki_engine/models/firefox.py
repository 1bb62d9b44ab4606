"""Firefox's architecture: Marian's encoder, and a decoder with an SSRU for its self-attention."""

import math

import numpy as np

from tulkki_engine.arrays import Floats, Ints
from tulkki_engine.checkpoints.firefox_weights import FirefoxWeights
from tulkki_engine.compute.backend import Backend, Spans
from tulkki_engine.models.architecture import MAX_LAYERS, MAX_TOKENS, MAX_WIDTH, NetworkShape
from tulkki_engine.models.cells import Cells
from tulkki_engine.models.encoder import SinusoidalEncoder
from tulkki_engine.models.layers import DecoderContext, LayerFactory

_POSITIONS = 256  # Firefox gives it at most 128 tokens, and lets it write twice as many


def _embedding_names(weights: FirefoxWeights) -> tuple[str, str]:
    return ("Wemb", "Wemb") if weights.has_one_embedding else ("encoder_Wemb", "decoder_Wemb")


def firefox_shape(weights: FirefoxWeights) -> NetworkShape:
    source, target = _embedding_names(weights)
    layers = weights.whole("dec-depth", 1, MAX_LAYERS)
    return NetworkShape(
        source_tokens=weights.extent(source, 0, MAX_TOKENS),
        target_tokens=weights.extent(target, 0, MAX_TOKENS),
        positions=_POSITIONS,
        decoder_layers=layers,
        decoder_heads=weights.whole("transformer-heads", 1, MAX_WIDTH),
        start_id=0,  # any would do, as the first step embeds nothing
        pad_id=None,
        is_recurrent=True,
        alignment_head=(layers - 1, 0),
    )


class _FirefoxLayer:
    def __init__(self, parts: LayerFactory, weights: FirefoxWeights, name: str, d: int) -> None:
        size = (weights.extent(f"{name}_ffn_W1", 1, MAX_WIDTH), d)
        self.feed_forward = parts.feed_forward(f"{name}_ffn_W1", f"{name}_ffn_W2", size, "relu")
        self.final_norm = parts.norm(f"{name}_ffn_ffn_ln", d)


class _FirefoxEncoderLayer(_FirefoxLayer):
    def __init__(
        self, parts: LayerFactory, weights: FirefoxWeights, index: int, d: int, heads: int
    ) -> None:
        name = f"encoder_l{index + 1}"
        super().__init__(parts, weights, name, d)
        projections = [f"{name}_self_W{part}" for part in "qkvo"]
        self.attention = parts.self_attention(projections, (d, d), heads, (d // heads) ** -0.5)
        self.attention_norm = parts.norm(f"{name}_self_Wo_ln", d)

    def __call__(self, x: Floats, spans: Spans) -> Floats:
        x = self.attention_norm(x, plus=self.attention(x, spans))
        return self.final_norm(x, plus=self.feed_forward(x))


class _FirefoxDecoderLayer(_FirefoxLayer):
    def __init__(
        self, parts: LayerFactory, weights: FirefoxWeights, index: int, d: int, heads: int
    ) -> None:
        name, self.index = f"decoder_l{index + 1}", index
        super().__init__(parts, weights, name, d)
        self.news_and_gate = parts.linear(f"{name}_rnn_W", f"{name}_rnn_Wf", shape=(d, d))
        self.cell_norm = parts.norm(f"{name}_rnn_ffn_ln", d)
        projections = [f"{name}_context_W{part}" for part in "qkvo"]
        self.cross = parts.cross_attention(projections, (d, d), heads, (d // heads) ** -0.5)
        self.cross_norm = parts.norm(f"{name}_context_Wo_ln", d)

    def __call__(self, x: Floats, context: DecoderContext, cells: Cells) -> Floats:
        both, d = self.news_and_gate(x), x.shape[1]
        keep = 0.5 + 0.5 * np.tanh(0.5 * both[:, d:])  # the sigmoid, with no overflow
        cell = cells.update(self.index, keep, both[:, :d])  # c = keep·c + (1 - keep)·news
        x = self.cell_norm(x, plus=np.maximum(cell, 0))
        x = self.cross_norm(x, plus=self.cross(x, context, self.index))
        return self.final_norm(x, plus=self.feed_forward(x))


class Firefox:
    """The network of Firefox's and translateLocally's models."""

    def __init__(self, weights: FirefoxWeights, backend: Backend) -> None:
        self.shape = shape = firefox_shape(weights)
        parts = LayerFactory(backend, weights, biased=True, epsilon=1e-6)
        d, heads = weights.whole("dim-emb", 4, MAX_WIDTH), shape.decoder_heads
        if d % heads or d % 2:
            raise weights.refusal("dim-emb", "even, and a multiple of the number of heads")
        source, target = _embedding_names(weights)
        self.output, self.shortlist = parts.output(
            (target,), (shape.target_tokens, d), "decoder_ff_logit_out_b", lambda: None
        )
        embedding = self.output
        if source != target:
            embedding = parts.embedding((source,), (shape.source_tokens, d))
        depth = weights.whole("enc-depth", 1, MAX_LAYERS)
        layers = [_FirefoxEncoderLayer(parts, weights, n, d, heads) for n in range(depth)]
        self._decoder = [
            _FirefoxDecoderLayer(parts, weights, n, d, heads) for n in range(shape.decoder_layers)
        ]
        self._scale = math.sqrt(d)
        self._positions = backend.array("positions", lambda: _sinusoids(d))
        self.encode = SinusoidalEncoder(embedding.rows, self._scale, self._positions, layers)

    def source_keys_values(self, encoded: Floats, layer: int) -> Floats:
        return self._decoder[layer].cross.keys_values(encoded)

    def decode(self, tokens: Ints, positions: Ints, context: DecoderContext) -> Floats:
        assert isinstance(context.history, Cells)
        embedded = self.output.rows(tokens) * self._scale
        embedded[positions == 0] = 0
        x = embedded + self._positions[positions]
        for layer in self._decoder:
            x = layer(x, context, context.history)
        return x


def _sinusoids(width: int) -> Floats:
    """The slowest wave turns once in 10,000 radians exactly, unlike OPUS-MT's."""
    angles = np.arange(_POSITIONS)[:, None] / 10000 ** np.linspace(0, 1, width // 2)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
