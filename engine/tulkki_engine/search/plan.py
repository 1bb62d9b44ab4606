"""A search's orders: the options, with text and defaults resolved against a model."""

from dataclasses import dataclass

from tulkki_engine.arrays import Ids
from tulkki_engine.options import Options, searches_per_sentence
from tulkki_engine.search.decoder import Spelling


@dataclass(frozen=True)
class Sentence:
    """The limits count every target token, a forced prefix too."""

    index: int
    source: Ids
    max_length: int
    min_length: int = 0
    prefix: Ids = ()


@dataclass(frozen=True)
class Plan:
    options: Options
    spelling: Spelling
    vocabulary_size: int
    beam_size: int
    start_id: int
    end_ids: Ids
    banned: Ids = ()
    banned_at_start: Ids = ()
    banned_sequences: tuple[Ids, ...] = ()

    @property
    def needs_attention(self) -> bool:
        return self.options.return_attention or self.options.coverage_penalty > 0

    @property
    def rows_per_sentence(self) -> int:
        return self.beam_size * searches_per_sentence(self.options, self.beam_size)

    def forced(self, sentence: Sentence) -> Ids:
        """A prefix that is only a preference is not forced."""
        return () if self.options.prefix_bias_beta else sentence.prefix
