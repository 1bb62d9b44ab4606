"""What the pipeline knows of a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from tulkki.text.appearance import Stretch, Where
from tulkki_engine import CancelToken

Range = tuple[int, int]
Links = NDArray[np.float32]
"""[translation's characters, source's characters]: where each comes from. Rows add up to 1."""
Formatting = Callable[[str, Callable[[], Links]], list[Stretch]]
"""How a translation of a sentence, or the sentence itself, will look in the document."""


@dataclass(frozen=True, slots=True)
class Segment:
    """One sentence to translate, without line wrapping or markup."""

    text: str
    paragraph: int
    where: Where | None = field(default=None, compare=False)
    formatting: Formatting | None = field(default=None, compare=False, repr=False)
    """None if it is all plain."""


@dataclass(frozen=True)
class ReadOptions:
    """How to cut a document into segments. A language is "" if it is not known yet."""

    source: str
    target: str
    unwrap: bool = True
    keep: tuple[str, ...] = ()
    cancel: CancelToken = field(default_factory=CancelToken, repr=False, compare=False)
    encoding: str | None = None
    """Of a text file, where the user overrides the guess."""
    plain_text: bool = False
    """The user says that a text file has no structure, whatever its ending."""
    columns: tuple[str, ...] = ()
    """Those of a table to translate, by heading, number or letter. None named: those of prose."""
    saved_as: str = ""
    """The ending of the file that `render` is for, where a format has a choice."""
    recognisers: Path | None = None
    """The folder of the downloaded ones, for pictures."""
    password: str = field(default="", repr=False)
    side_by_side: bool = False
    """Each page of a PDF is put beside its translation."""
    is_sample: bool = False
    """Only enough is wanted to tell the language by."""

    def leaves_out(self, paragraph: int) -> bool:
        """A sample has the first paragraphs, and a few of the rest."""
        return self.is_sample and paragraph > 300 and paragraph % 20 != 0


class Document(Protocol):
    """A file, or a pasted text, as sentences to translate and a way to write it again."""

    @property
    def segments(self) -> Sequence[Segment]: ...

    @property
    def skipped(self) -> Sequence[str]:
        """The kinds of text in it that are not translated."""

    @property
    def encoding(self) -> str | None:
        """The old encoding that was guessed for a text file. None if there was no need to guess."""

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        """Given the segments' own texts, this gives back the input. It changes nothing, so it can
        be called again with other translations.

        `links` aligns one segment with its translation, which takes a pass through the model.
        """


@runtime_checkable
class HasBareText(Protocol):
    """A document that is not a text file, but can give its translation as one too."""

    def render_text(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes: ...
