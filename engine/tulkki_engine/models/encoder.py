"""The encoder that Marian's and Firefox's networks share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tulkki_engine.arrays import Floats, Ints, group_and_place
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.backend import Spans


@dataclass(frozen=True, eq=False)
class SinusoidalEncoder:
    """Scaled embeddings plus a table of positions, through a stack of layers."""

    embed: Callable[[Ints], Floats]
    scale: float
    positions: Floats
    layers: Sequence[Callable[[Floats, Spans], Floats]]

    def __call__(self, tokens: Ints, offsets: Ints, cancel: CancelToken) -> Floats:
        _, places = group_and_place(offsets)
        x = self.embed(tokens) * self.scale + self.positions[places]  # [tokens, d]
        spans = Spans.within(offsets)
        for layer in self.layers:
            cancel.check()
            x = layer(x, spans)
        return x
