"""What a search reports."""

from dataclasses import dataclass, field
from typing import Literal

from tulkki_engine.arrays import Floats, Ids
from tulkki_engine.terms import Term

Reason = Literal["end", "length", "callback", "blocked"]


@dataclass(frozen=True)
class Hypothesis:
    """One translation. `ids`, `tokens`, `token_scores` and the arrays' rows line up."""

    text: str
    ids: Ids
    tokens: tuple[str, ...]
    score: float
    token_scores: tuple[float, ...]
    reason: Reason
    member_scores: tuple[float, ...]
    """Each model's weighted share of the summed log-probability."""
    attention: Floats | None = field(default=None, compare=False, repr=False)
    logits: Floats | None = field(default=None, compare=False, repr=False)
    unmet_terms: tuple[Term, ...] = ()
    """Those of the request's terms that the text lacks."""


@dataclass(frozen=True)
class Draft:
    """The best hypothesis so far for sentence `index`.

    `text[:stable_chars]` and `ids[:stable_ids]` can no longer change.
    """

    index: int
    text: str
    ids: Ids
    stable_chars: int
    stable_ids: int


@dataclass(frozen=True)
class NextWord:
    """A word that could come next, and how the translation would go on.

    Both texts begin with a space where one belongs.
    """

    word: str
    preview: str
    is_complete: bool
    """Whether the translation ends with the preview."""
    score: float
    """The word's log-probability."""


@dataclass(frozen=True)
class Result:
    """The hypotheses for sentence `index`, best first."""

    index: int
    hypotheses: tuple[Hypothesis, ...]

    @property
    def text(self) -> str:
        return self.hypotheses[0].text if self.hypotheses else ""

    @property
    def reason(self) -> Reason:
        return self.hypotheses[0].reason if self.hypotheses else "blocked"
