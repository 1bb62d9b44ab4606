"""A short cut for the texts that most cells have. The sentence rules take thirty times as long."""

from functools import lru_cache

import regex

from tulkki.languages.scripts import weight
from tulkki.text.sentences import MAX_WEIGHT, split_sentences

_ONE = regex.compile(
    r"(?![a-z]{1,4}[.)])\p{L}"  # not an item of a list
    r"""(?:[\p{L}\p{M}\p{N} ,:'’"/&%()#+–-]++|(?<=[0-9])\.(?=[0-9]))*+(?<! )[.!?]?"""
)
_END = regex.compile(r"(?<= \p{Ll}{3,30}[.!?]) (?=\p{Lu})")
_ENCLOSING = regex.compile(r"""["()]|(?<!\p{L})['’]""")


def easy_sentences(text: str, language: str) -> tuple[str, ...] | None:
    """The sentences, with one space between them. None unless they are beyond doubt."""
    if weight(text) >= MAX_WEIGHT:
        return None
    if _ONE.fullmatch(text):
        return (text,)
    sentences = tuple(_END.split(text))
    if _ENCLOSING.search(text) or not all(map(_ONE.fullmatch, sentences)):
        return None
    last_words = (each.rpartition(" ")[2] for each in sentences[:-1])
    return sentences if all(_always_ends(word, language) for word in last_words) else None


@lru_cache(maxsize=2**15)
def _always_ends(word: str, language: str) -> bool:
    """An abbreviation does not, before a word that has a capital anywhere in a sentence."""
    trial = f"Lorem ipsum {word} Dolor sit {word} I amet."
    return len(list(split_sentences(trial, language))) == 3
