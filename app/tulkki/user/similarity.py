"""How alike two sentences are, counted in words.

A word that is added, dropped or changed costs one, or half if it keeps its first letters (*file*,
*files*) or stays a number. Where a script has no spaces, each character is a word.
"""

import zlib
from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from unicodedata import normalize

import regex
from rapidfuzz.distance import Levenshtein

from tulkki.languages.scripts import UNSPACED
from tulkki.user.sentence_key import without_quote_kinds

SKETCH_BITS = 256
_LETTERS = rf"[\w--[{UNSPACED}]]+"
_WORD = regex.compile(rf"{_LETTERS}(?:(?:'|(?<=\d)[.,:](?=\d)){_LETTERS})*|[{UNSPACED}]", regex.V1)
_WORD_OR_MARK = regex.compile(rf"{_WORD.pattern}|\S", regex.V1)
# What a writer may add or leave out: hints for breaking lines, and Arabic and Hebrew vowels.
_OPTIONAL = regex.compile("[\xad\u200b\u200e\u200f\u2060\u0307\u0640\u064b-\u0652\u05b0-\u05bc]")
_AS_IN_CAPITALS = str.maketrans("ıёάέήίόύώ", "iеαεηιουω")
_STEM_LETTERS = 4
_PER_TRIFLE, _MOST_TRIFLES = 0.01, 3  # differences in punctuation or letter case

Range = tuple[int, int]


class ComparedSentence:
    """A sentence, ready to be compared with many."""

    def __init__(self, text: str) -> None:
        self._words = words_in(text)
        self._stems = list(map(_stem, self._words))
        self._written = _WORD_OR_MARK.findall(without_quote_kinds(text))

    def similarity(self, other: str) -> float:
        """From 0 to 0.99, for a sentence that is not the same one."""
        words = words_in(other)
        edits = Levenshtein.distance(self._words, words)
        cost = (edits + Levenshtein.distance(self._stems, list(map(_stem, words)))) / 2
        written = _WORD_OR_MARK.findall(without_quote_kinds(other))
        trifles = min(_MOST_TRIFLES, max(0, Levenshtein.distance(self._written, written) - edits))
        share = 1 - cost / max(1, len(words), len(self._words)) - trifles * _PER_TRIFLE
        return round(max(0.0, min(share, 1 - _PER_TRIFLE)), 6)


def words_in(text: str) -> list[str]:
    plain = without_quote_kinds(text).casefold()
    if not plain.isascii():
        plain = _OPTIONAL.sub("", plain).translate(_AS_IN_CAPITALS)
    return _WORD.findall(plain)


def sketch_of(words: list[str]) -> int:
    """A bit for each word and for each stem. Sketches are stored, so this must not change."""
    return reduce(or_, map(_bits, words), 0)


def differences(old: str, new: str) -> Iterator[tuple[Range, Range]]:
    """Each stretch of `old` that `new` has otherwise, and that of `new`. Either may be empty."""
    ours, theirs = (list(_WORD_OR_MARK.finditer(without_quote_kinds(t))) for t in (old, new))
    old_words, new_words = ([normalize("NFC", w[0]) for w in each] for each in (ours, theirs))
    for step in Levenshtein.opcodes(old_words, new_words):
        if step.tag != "equal":
            yield (
                _covered(ours, step.src_start, step.src_end),
                _covered(theirs, step.dest_start, step.dest_end),
            )


def _covered(words: list[regex.Match[str]], first: int, last: int) -> Range:
    end = words[last - 1].end() if last else 0
    return words[first].start() if first < last else end, end


def _stem(word: str) -> str:
    return "0" if word[0].isdigit() else word[:_STEM_LETTERS]


@lru_cache(50_000)
def _bits(word: str) -> int:
    whole, stem = (zlib.crc32(each.encode()) % SKETCH_BITS for each in (word, f"{_stem(word)}-"))
    return 1 << whole | 1 << stem
