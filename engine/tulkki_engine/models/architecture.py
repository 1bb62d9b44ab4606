"""What every architecture provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from tulkki_engine.arrays import Floats, Ints
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.backend import Shortlist, Table
from tulkki_engine.models.layers import DecoderContext

# Far above any published translation model, and low enough to refuse nonsense at once.
MAX_WIDTH = 2**16
MAX_LAYERS = 128
MAX_TOKENS = 2**21
MAX_POSITIONS = 2**14


@dataclass(frozen=True)
class NetworkShape:
    """The sizes and special ids that the search needs to know."""

    source_tokens: int
    target_tokens: int
    positions: int
    decoder_layers: int
    decoder_heads: int
    start_id: int
    pad_id: int | None
    is_recurrent: bool = False
    """Whether the decoder keeps `Cells` in place of a `History`."""
    alignment_head: tuple[int, int] | None = None
    """The layer and head that were trained to align words, if one was."""


class Network(Protocol):
    """An encoder and a decoder, with their weights."""

    shape: NetworkShape
    output: Table
    shortlist: Shortlist | None

    @property
    def encode(self) -> Callable[[Ints, Ints, CancelToken], Floats]:
        """Sentences' tokens laid end to end, and their offsets -> [tokens, d]"""

    def source_keys_values(self, encoded: Floats, layer: int) -> Floats:
        """[tokens, d] -> what this decoder layer's cross-attention looks at"""

    def decode(self, tokens: Ints, positions: Ints, context: DecoderContext) -> Floats:
        """[tokens] -> [tokens, d], ready for `output`"""
