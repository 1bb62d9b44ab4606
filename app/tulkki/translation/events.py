"""What translating a list of sentences reports. `index` is the sentence's place in the list."""

from dataclasses import dataclass

from tulkki.translation.checks import Flag
from tulkki_engine import Hypothesis


class Recalled:
    """Every translation that was known already has been reported; what follows is new work."""


@dataclass(frozen=True)
class Partial:
    """A draft of a translation. `text[:stable]` will stay; the rest may still change."""

    index: int
    text: str
    stable: int


@dataclass(frozen=True)
class Translation:
    """A finished translation."""

    index: int
    text: str
    flags: tuple[Flag, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    """The one that `text` came from first. Their texts are restored too; their tokens are not."""
    via: tuple[str, ...] = ()
    """The English that it went through, if it did."""
    is_remembered: bool = False
    """It is the user's own, from the memory."""
