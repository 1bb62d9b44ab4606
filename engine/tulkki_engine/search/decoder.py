"""All that the search asks of a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from tulkki_engine.arrays import Floats, Ids, Ints
from tulkki_engine.lexicon import Lexicon


@dataclass(frozen=True)
class DecoderOutput:
    """One row per token fed. The caller may overwrite it; the next `advance` may too."""

    logits: tuple[Floats, ...]
    """[tokens, columns] for each member; a single model is an ensemble of one."""
    attention: Floats | None = None
    """[tokens, longest source], if the decoder was made to report it."""
    leaders: Ints | None = None
    """[tokens, columns], if each row has only its likeliest tokens: their ids, padded with -1.

    Column 0 is no token either: its logit stands for all the others together.
    """


class Decoder(Protocol):
    """Owns its cache. It starts with one empty row per sentence."""

    ids: Ints | None
    """The token id of each column of the logits; None if they cover the vocabulary in order."""
    weights: tuple[float, ...]

    def advance(self, tokens: Ints, offsets: Ints | None = None) -> DecoderOutput:
        """Feed each row one token, or with `offsets` a whole sequence in one pass."""

    def prime(self, sequences: Sequence[Ids]) -> None:
        """Feed the empty rows known sequences whose output is not needed."""

    def select(self, parents: Ints) -> None:
        """Row i becomes a copy of row `parents[i]`: this reorders, forks and drops rows."""

    def likeliest(self, logits: Floats, count: int) -> tuple[Ints, Floats]:
        """Per row, the best `count` columns and their log-softmax. Overwrites the logits."""


class Spelling(Protocol):
    """Turns token ids into text."""

    @property
    def lexicon(self) -> Lexicon: ...

    def decode(self, ids: Iterable[int]) -> str: ...

    def pieces(self, ids: Iterable[int]) -> tuple[str, ...]: ...
