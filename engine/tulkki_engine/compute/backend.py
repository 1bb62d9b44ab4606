"""The few operations that models are written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, Self

from tulkki_engine.arrays import Floats, Ints

Activation = Literal["none", "relu", "swish"]


@dataclass(frozen=True)
class Spans:
    """Which keys each query attends to. Nothing is padded.

    Group g's queries are rows `query_offsets[g]:query_offsets[g + 1]`. Its keys are the
    `key_counts[g]` rows from `key_starts[g]`, or with `key_index` the rows named at those
    places. The queries stand at the group's last positions, and if `causal` see no later key.
    """

    query_offsets: Ints
    key_starts: Ints
    key_counts: Ints
    key_index: Ints | None = None
    causal: bool = False

    @classmethod
    def within(cls, offsets: Ints) -> Self:
        """Each sentence attends to all of itself."""
        return cls(offsets, offsets[:-1], offsets[1:] - offsets[:-1])


class Linear(Protocol):
    """A matrix [outputs, inputs] with a bias."""

    outputs: int

    def __call__(
        self, x: Floats, activation: Activation = "none", out: Floats | None = None
    ) -> Floats:
        """activation(x Wᵀ + b), written to `out` if given."""


class Table(Protocol):
    """A matrix with a row and a bias per token: an embedding table, an output layer, or both."""

    outputs: int

    def __call__(self, x: Floats, out: Floats | None = None) -> Floats:
        """The logits x Wᵀ + b, written to `out` if given."""

    def rows(self, ids: Ints) -> Floats: ...

    def subset(self, ids: Ints) -> "Table":
        """The layer that computes only these outputs."""


Leaders = Callable[[Floats, Ints], tuple[Ints, Floats]]
"""The ids and logits of each row's likeliest tokens and of its own, padded with -1 and -inf.

Column 0 has the id -1 too, and one estimated logit for all the other tokens together.
A row's own tokens are given in ascending order, padded with -1.
"""
Loader = Callable[[], tuple[Floats, Floats]]
"""Reads a matrix and its bias."""
Likely = Callable[[], Sequence[int] | None]
"""Finds the sorted ids that a translation mostly consists of, if there are such."""
Shortlist = tuple[Ints, Table]
"""Sorted ids, and the layer that computes just their logits."""


class Backend(Protocol):
    """Holds one model's weights. `load` runs only if they were not kept from an earlier run."""

    leaders: Leaders | None
    """Once `output` has been called: a quicker way to the logits that matter, if there is one."""

    def linear(self, key: str, load: Loader) -> Linear: ...

    def table(self, key: str, load: Loader) -> Table: ...

    def array(self, key: str, load: Callable[[], Floats]) -> Floats: ...

    def output(self, key: str, load: Loader, likely: Likely) -> tuple[Table, Shortlist | None]:
        """The output layer and, if this backend approximates, its `likely` part."""

    def norm(
        self, x: Floats, gain: Floats, bias: Floats | None, epsilon: float, plus: Floats | None
    ) -> Floats:
        """Layer norm of `x + plus`, or RMS norm where there is no bias."""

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
        """softmax(q kᵀ × scale + bias) v per head, for queries [n, d] and keys_values [m, 2d].

        `distance_bias` [heads, 2r + 1] is indexed by key position minus query position,
        clipped to ±r. `weights_out` [n, heads, most keys] receives the softmax.
        """

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        """Per row, the best `count` columns and their log-softmax, lower column first on ties.

        Missing candidates score -inf. The logits may be overwritten.
        """
