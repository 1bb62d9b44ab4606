"""What a session gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from tulkki.translation.checks import Flag
from tulkki_engine import Hypothesis


@dataclass(frozen=True)
class TranslatedSegment:
    """A sentence and its translation."""

    index: int
    source: str
    """Without line wrapping or markup."""
    text: str
    source_language: str | None
    start: int | None = None
    """With `end`, where the sentence stands in the text. None in a file that has markup."""
    end: int | None = None
    flags: tuple[Flag, ...] = ()
    """Reasons to look at it. Each is a string."""
    from_memory: bool = False
    is_final: bool = True
    """If not, this is a draft, and a later event with the same index takes its place."""
    hypotheses: tuple[Hypothesis, ...] = field(default=(), repr=False)
    _via: tuple[str, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class TranslatedText:
    """A text's translation, whole and sentence by sentence."""

    text: str
    source_language: str | None
    """None if it was not given and the text has no words."""
    segments: tuple[TranslatedSegment, ...]


@dataclass(frozen=True)
class FileReport:
    """What became of a document."""

    path: Path
    """Of the translation."""
    source_language: str | None
    segments: tuple[TranslatedSegment, ...] = field(repr=False)
    skipped: tuple[str, ...]
    """The kinds of text in it that were not translated."""
    notes: tuple[str, ...] = ()
    """What else the user should know of it."""
    encoding: str | None = None
    """The old encoding that was guessed for a text file, if it needed a guess."""
    text_path: Path | None = None
    """Of a PDF's translation as text, if that was saved too."""
