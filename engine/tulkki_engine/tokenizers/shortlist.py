"""Which pieces of a joint vocabulary a model may need in order to write its target language."""

import unicodedata
from collections.abc import Iterable, Set


def source_only(source: Set[str], target: Set[str]) -> set[str]:
    """The pieces that are surely the source language's, given those of both splitters.

    The target's training text held more than its splitter's pieces: a run of characters that the
    splitter lacks, such as 钙, é or çã, was a token too. So every single character stays, and
    every such run, unless it is in a script that the target does not use at all.
    """
    characters = {piece for piece in target if len(piece) == 1}
    scripts = _scripts(characters)

    def is_needed(piece: str) -> bool:
        return len(piece) == 1 or (characters.isdisjoint(piece) and _scripts(piece) <= scripts)

    return {piece for piece in source - target if not is_needed(piece)}


def script_of(letter: str) -> str:
    """A letter's Unicode name begins with its script: LATIN, CYRILLIC, CJK."""
    return unicodedata.name(letter, "").partition(" ")[0]


def _scripts(characters: Iterable[str]) -> set[str]:
    return {script_of(each) for each in characters if each.isalpha()}
