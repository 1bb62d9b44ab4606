"""What the target vocabulary's tokens spell, and where words end."""

import codecs
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tulkki_engine.arrays import Ints, Mask, ints

# Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese put no space between words.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


def byte_text(byte: int) -> str:
    """A byte token's text. A part of a character is a lone surrogate until it is `readable`."""
    return "" if byte < 0x20 or byte == 0x7F else bytes([byte]).decode(errors="surrogateescape")


def readable(spelled: str) -> str:
    """With its bytes joined into characters. One that is unfinished at the end is left out."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    return decoder.decode(spelled.encode(errors="surrogateescape"))


def is_letter(character: str) -> bool:
    """Digits, combining marks and the bytes of a character count too."""
    return bool(character) and unicodedata.category(character).startswith(("L", "M", "N", "Cs"))


def binds(character: str) -> bool:
    """Whether it makes one word with a letter next to it."""
    return is_letter(character) and not _UNSPACED.match(character)


class Lexicon:
    """`texts` has each token's characters, with a space first if it starts a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    def spell(self, ids: Iterable[int]) -> str:
        return "".join(self.texts[token] for token in ids)

    @cached_property
    def binding(self) -> Mask:
        """The tokens that would lengthen the word before them."""
        initials = [text[:1] for text in self.texts]
        known = {initial: binds(initial) for initial in set(initials)}
        return np.array([known[initial] for initial in initials])

    def agreeing_with(self, wanted: str) -> Ints:
        """The tokens that spell a beginning of `wanted`, or all of it and more."""
        texts, ids = self._sorted
        found = ids[bisect_left(texts, wanted) : bisect_left(texts, wanted + "\U0010ffff")]
        for length in range(1, len(wanted)):
            place = bisect_left(texts, wanted[:length])
            if texts[place : place + 1] == [wanted[:length]]:
                found.append(ids[place])
        return ints(found)

    @cached_property
    def _sorted(self) -> tuple[list[str], list[int]]:
        ids = sorted(range(len(self.texts)), key=self.texts.__getitem__)
        return [self.texts[token] for token in ids], ids
