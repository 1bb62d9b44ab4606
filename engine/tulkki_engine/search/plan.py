"""A search's orders: the options, with text and defaults resolved against a model."""

from dataclasses import dataclass
from typing import NamedTuple

from tulkki_engine.arrays import Floats, Ids
from tulkki_engine.lexicon import Lexicon
from tulkki_engine.options import Options, searches_per_sentence
from tulkki_engine.search.decoder import Spelling

REJOINING_TOKENS = 2


class Tail(NamedTuple):
    """A token of a term, and the ways on from it. None among them means that the term may end."""

    token: int
    then: "tuple[Tail | None, ...]"


class TermForm(NamedTuple):
    """One way to begin a term."""

    tail: Tail
    is_attached: bool
    """No space comes before it."""
    is_initial: bool
    """Capitalised, and so only for the sentence's first word."""


class TermSlot(NamedTuple):
    """A term to be placed."""

    columns: tuple[int, ...]
    """Its source tokens."""
    peak: float
    """The attention that they get when the model translates them."""
    lead: float
    """How much of it the words before get, an article for one, in units of the peak."""
    forms: tuple[TermForm, ...]
    tokens: Ids
    """All that its forms are written with."""
    rivals: Ids
    """The first tokens of what the model would write instead."""
    sequel: Ids
    """What the model would write after that."""


@dataclass(frozen=True)
class PlannedSentence:
    """A sentence ready to be searched. The limits count every target token, a forced prefix too."""

    index: int
    source: Ids
    max_length: int
    min_length: int = 0
    prefix: Ids = ()
    opening: str = ""
    """What the tokens after the prefix must begin by spelling."""
    beginning: str = ""
    """The text that the prefix and the opening stand for."""
    slots: tuple[TermSlot, ...] = ()
    owed: Floats | None = None
    """With slots: the attention that each source token got in the unaided translation."""
    rejoins: frozenset[Ids] = frozenset()
    """With slots: the search stops, as by a callback, once it is back at such a run."""
    fair_length: int | None = None
    """With slots: further tokens don't dilute the score, or padding would hide a term's cost."""


@dataclass(frozen=True)
class SearchPlan:
    """What holds for every sentence of a search."""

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
    def lexicon(self) -> Lexicon:
        return self.spelling.lexicon

    @property
    def needs_attention(self) -> bool:
        return self.options.return_attention or self.options.coverage_penalty > 0

    @property
    def pruning(self) -> float:
        """A sample is meant to be unlikely at times, so it is never pruned."""
        return (self.options.pruning or 0.0) if self.options.sampling_topk == 1 else 0.0

    @property
    def rows_per_sentence(self) -> int:
        return self.beam_size * searches_per_sentence(self.options, self.beam_size)

    def forced(self, sentence: PlannedSentence) -> Ids:
        """A prefix that is only a preference is not forced."""
        return () if self.options.prefix_bias_beta else sentence.prefix
