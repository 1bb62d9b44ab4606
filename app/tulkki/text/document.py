"""What the pipeline knows of a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Segment:
    """One sentence to translate, with line wrapping taken out."""

    text: str
    paragraph: int


class Document(Protocol):
    @property
    def segments(self) -> Sequence[Segment]: ...

    def render(self, translations: Sequence[str]) -> str:
        """Given the segments' own texts, this gives back the input."""
