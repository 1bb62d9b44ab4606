"""Word alignment from cross-attention.

Only a few heads follow the words, and which ones differs from model to model. They are found by
a calibration that needs no language: the model is shown a text as its own translation, and the
heads that look at the very token being copied are taken.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from tulkki_engine.arrays import Floats
from tulkki_engine.cancel import CancelToken
from tulkki_engine.errors import InputError
from tulkki_engine.loading import LoadedModel
from tulkki_engine.models.batch_decoder import BatchDecoder
from tulkki_engine.models.output import OutputLayer
from tulkki_engine.models.state_cache import StateCache
from tulkki_engine.tokenizers.tokenizer import Encoded, Span

CALIBRATION_TEXTS = (
    "Tom, Maria, Anna, Boston, Paris, Berlin.",
    "Peter 12, Laura 7, London 1990, Madrid 45.",
    "Hotel Europa: radio, taxi, piano, museum, tennis?",
    "3 Oslo, 28 Roma, 600 Tokyo, 9 Canada!",
)
_NEARLY_BEST = 0.5  # several good heads together beat the best one alone
Head = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    """`weights[t, s]` is how much target token t owes to source token s."""

    source_spans: tuple[Span, ...]
    target_spans: tuple[Span, ...]
    weights: Floats = field(compare=False, repr=False)


def _copying_scores(attention: Floats, source: Encoded, target: Encoded) -> Floats:
    """Per head of attention [target, heads, source]: its weight on the same characters."""
    sources, targets = np.array(source.spans), np.array(target.spans)
    overlaps = (targets[:, :1] < sources[:, 1]) & (sources[:, 0] < targets[:, 1:])
    scores: Floats = (attention * overlaps[:, None]).sum(axis=(0, 2))
    return scores


class Aligner:
    """Aligns sentence pairs by the attention heads that follow the words."""

    def __init__(self, model: LoadedModel, states: StateCache) -> None:
        self._model, self._states = model, states

    def align(self, source: Encoded, target: Encoded) -> Alignment:
        weights = self.attention(source, target, self.heads).mean(axis=1)
        return Alignment(source.spans, target.spans, weights)

    @property
    def all_heads(self) -> list[Head]:
        shape = self._model.network.shape
        return list(product(range(shape.decoder_layers), range(shape.decoder_heads)))

    @cached_property
    def heads(self) -> list[Head]:
        if trained := self._model.network.shape.alignment_head:
            return [trained]
        tokenizer, heads = self._model.tokenizer, self.all_heads
        lead = next(iter(tokenizer.targets.values()), ())
        scores = np.zeros(len(heads))
        for text in CALIBRATION_TEXTS:
            source, target = tokenizer.encode(text, lead), tokenizer.encode_target(text)
            scores += _copying_scores(self.attention(source, target, heads), source, target)
        return [heads[index] for index in np.flatnonzero(scores >= _NEARLY_BEST * scores.max())]

    def attention(self, source: Encoded, target: Encoded, heads: list[Head]) -> Floats:
        """[target, heads, source], as each target token is about to be produced."""
        network = self._model.network
        if max(len(source.ids), len(target.ids)) > network.shape.positions:
            raise InputError(f"this model aligns at most {network.shape.positions} tokens")
        output = OutputLayer(network.output, None, [])
        decoder = BatchDecoder(
            network, self._model.backend, self._states, output, [source.ids], heads, CancelToken()
        )
        fed = (network.shape.start_id, *target.ids[:-1])
        return decoder.attention_by_head(fed)[: len(target.ids)]
