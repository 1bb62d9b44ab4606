"""Several models with one vocabulary, driven as one."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints
from tulkki_engine.search.decoder import Decoder, DecoderOutput


class Ensemble:
    """Each member's logits stay apart, since bans apply before each one's own softmax."""

    def __init__(self, members: Sequence[Decoder], weights: Sequence[float]) -> None:
        self._members = members
        self.weights = tuple(weights)
        self.ids = members[0].ids

    def advance(self, tokens: Ints, offsets: Ints | None = None) -> DecoderOutput:
        outputs = [member.advance(tokens, offsets) for member in self._members]
        attention = [output.attention for output in outputs if output.attention is not None]
        return DecoderOutput(
            tuple(output.logits[0] for output in outputs),
            np.mean(attention, axis=0) if attention else None,
        )

    def prime(self, sequences: Sequence[Ids]) -> None:
        for member in self._members:
            member.prime(sequences)

    def select(self, parents: Ints) -> None:
        for member in self._members:
            member.select(parents)

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        return self._members[0].likeliest(logits, count)
