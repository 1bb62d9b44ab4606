"""Cutting the translation of joined sentences into a piece for each."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import regex

from tulkki.editing.rows import Row
from tulkki.languages.scripts import UNSPACED
from tulkki.text.document import Links, Range

_BREAK = regex.compile(rf"(?<=\s)(?=\S)|(?<=[{UNSPACED}。！？，、])(?=[{UNSPACED}])|$")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[^\p{L}\p{N}]*$")
_END_IS_WORTH = 1 / 3  # of the text, put on the wrong side


def shares(row: Row, links: Links) -> Iterator[tuple[str, Links]]:
    """Each sentence's piece of the text, which then takes that sentence's formatting."""
    text, places = row.text, list(_places(row))
    breaks, cuts = [match.start() for match in _BREAK.finditer(text)], [0]
    for _, end in places[:-1]:
        belonging = np.concatenate([[0], np.cumsum(2 * links[:, :end].sum(axis=1) - 1)])
        gains = {
            at: belonging[at]
            + (_END_IS_WORTH * len(text) if _SENTENCE_END.search(text[:at]) else 0)
            for at in breaks
            if cuts[-1] < at < len(text)
        }
        cuts.append(max(gains, key=gains.__getitem__, default=len(text)))
    for (start, end), own in zip(pairwise([*cuts, len(text)]), places, strict=True):
        piece = text[start:end].strip()
        start = text.index(piece, start)
        part = links[start : start + len(piece), slice(*own)] + 1e-9
        yield piece, part / part.sum(axis=1, keepdims=True)


def _places(row: Row) -> Iterator[Range]:
    source, end = row.source, 0
    for sentence in map(str.strip, row.sentences):
        start = source.index(sentence, end)
        yield start, (end := start + len(sentence))
