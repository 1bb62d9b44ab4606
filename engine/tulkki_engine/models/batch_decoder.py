"""A network and a batch of sentences, as the `Decoder` that the search drives."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import (
    Floats,
    Ids,
    Ints,
    flatten,
    group_and_place,
    offsets_of,
    shared_length,
)
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.backend import Backend, Spans
from tulkki_engine.models.architecture import Network
from tulkki_engine.models.cells import Cells
from tulkki_engine.models.history import History
from tulkki_engine.models.layers import DecoderContext
from tulkki_engine.models.lexical_output import LexicalLeaders, LexicalOutput
from tulkki_engine.models.output import LeadersLayer, OutputLayer
from tulkki_engine.models.state_cache import SentenceState, StateCache
from tulkki_engine.search.decoder import DecoderOutput

AnyOutput = OutputLayer | LeadersLayer | LexicalOutput | LexicalLeaders


class BatchDecoder:
    """Starts with one empty row per sentence. `heads` are the (layer, head) pairs to report."""

    weights: tuple[float, ...] = (1.0,)

    def __init__(
        self,
        network: Network,
        backend: Backend,
        states: StateCache,
        output: AnyOutput,
        sources: Sequence[Ids],
        heads: Sequence[tuple[int, int]],
        cancel: CancelToken,
    ) -> None:
        self.ids = output.ids
        self._network, self._backend, self._output = network, backend, output
        self._cache, self._heads, self._sources = states, heads, sources
        self._cancel = cancel
        self._states = self._encode(cancel)
        encoded = np.concatenate([state.encoded for state in self._states])
        self._keys_values = []
        for layer in range(network.shape.decoder_layers):
            cancel.check()
            self._keys_values.append(network.source_keys_values(encoded, layer))
        self._source_spans = Spans.within(offsets_of([len(source) for source in sources]))
        self._sentence_of_row = np.arange(len(sources))
        width = self._keys_values[0].shape[1]
        self._history: History | Cells
        if network.shape.is_recurrent:
            self._history = Cells(len(sources), len(self._keys_values), encoded.shape[1])
        else:
            self._history = History(len(sources), len(self._keys_values), width)

    def advance(self, tokens: Ints, offsets: Ints | None = None) -> DecoderOutput:
        sentences = self._sentence_of_row
        if offsets is None:
            offsets = np.arange(len(tokens) + 1)
        else:
            sentences = sentences[group_and_place(offsets)[0]]
        hidden, attention = self._pass(tokens, offsets)
        averaged = None if attention is None else attention.mean(axis=1)
        if isinstance(self._output, LeadersLayer | LexicalLeaders):
            leaders, logits = self._output(hidden, sentences)
            return DecoderOutput((logits,), averaged, leaders)
        return DecoderOutput((self._output(hidden, sentences),), averaged)

    def attention_by_head(self, fed: Ids) -> Floats:
        """For a batch of one: [tokens, heads, source], without the cost of the output layer."""
        _, attention = self._pass(*flatten([fed]))
        assert attention is not None
        return attention

    def prime(self, sequences: Sequence[Ids]) -> None:
        if isinstance(self._history, Cells):  # they can't be wound back, so none are kept
            self._pass(*flatten(sequences))
            return
        known = [shared_length(s.fed, fed) for s, fed in zip(self._states, sequences, strict=True)]
        if any(known):
            reused = [
                state.history[:, :count]
                for state, count in zip(self._states, known, strict=True)
                if state.history is not None
            ]
            self._history.extend(offsets_of(known))
            for layer, keys_values in enumerate(np.concatenate(reused, axis=1)):
                self._history.store(layer, keys_values)
        rest = [fed[count:] for fed, count in zip(sequences, known, strict=True)]
        if any(rest):
            self._pass(*flatten(rest))
        for row, fed in enumerate(sequences):
            if rest[row] and self._cache.capacity:
                state = SentenceState(self._states[row].encoded, fed, self._history.copy_of(row))
                self._cache.put(self._sources[row], state)

    def select(self, parents: Ints) -> None:
        self._history.select(parents)
        self._sentence_of_row = self._sentence_of_row[parents]

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        return self._backend.likeliest(logits, count)

    def _encode(self, cancel: CancelToken) -> list[SentenceState]:
        states = {source: state for source in self._sources if (state := self._cache.get(source))}
        if new := [source for source in dict.fromkeys(self._sources) if source not in states]:
            tokens, offsets = flatten(new)
            encoded = np.split(self._network.encode(tokens, offsets, cancel), offsets[1:-1])
            for source, part in zip(new, encoded, strict=True):
                states[source] = SentenceState(
                    part.copy()
                )  # a view would keep the whole batch alive
                self._cache.put(source, states[source])
        return [states[source] for source in self._sources]

    def _pass(self, tokens: Ints, offsets: Ints) -> tuple[Floats, Floats | None]:
        positions, history_spans = self._history.extend(offsets)
        attention = {}
        if self._heads:
            longest = int(self._source_spans.key_counts.max())
            shape = (len(tokens), self._network.shape.decoder_heads, longest)
            attention = {layer: np.zeros(shape, np.float32) for layer in dict(self._heads)}
        context = DecoderContext(
            self._history,
            history_spans,
            self._keys_values,
            self._cross_spans(offsets),
            attention,
            self._cancel,
        )
        hidden = self._network.decode(tokens, positions, context)
        if not attention:
            return hidden, None
        return hidden, np.stack([attention[layer][:, head] for layer, head in self._heads], axis=1)

    def _cross_spans(self, offsets: Ints) -> Spans:
        """Neighbouring rows of one sentence form a group, which reads its keys once."""
        owners = self._sentence_of_row
        boundary = np.ones(len(owners) + 1, bool)
        boundary[1:-1] = owners[1:] != owners[:-1]
        sentences, spans = owners[boundary[:-1]], self._source_spans
        return Spans(offsets[boundary], spans.key_starts[sentences], spans.key_counts[sentences])
