"""A language's words for numbers, units and times, as `tools/build_number_words.py` wrote them."""

import json
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

import regex

from tulkki import languages
from tulkki.languages.scripts import UNSPACED

Meaning = TypeVar("Meaning")

ATTACHING = rf"{UNSPACED}\p{{Hangul}}"
"""Scripts in which a word may end anywhere, for use inside a character class."""

_LETTERS = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{ATTACHING}]]*", regex.VERSION1)
_ATTACHING = regex.compile(f"[{ATTACHING}]")
_CASED_CODE = regex.compile(r"(?<![A-Za-z])([A-Z]{3})(?![A-Za-z])")
_UNUSUAL_DIGITS = regex.compile(r"[^\D0-9]+|[〇零一二三四五六七八九]{3,}")
_UNSEEN = regex.compile(r"[\p{Cf}\u064b-\u0652\u0640\u093c]")  # also vowel signs that are optional
_PLAIN = str.maketrans("\xa0\u202f\u2009−‐‑’ёأإآ٫٬٪", "   ---'еااا·'%") | {
    wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide) != "，"
}
_SHORTEST_STEM = 4
_LONGEST_ENDING = 4


def folded(text: str) -> str:
    """In lower case, with ASCII digits, and one form of each space, dash and letter."""
    if text.isascii():
        return text.lower()
    text = _UNSEEN.sub("", unicodedata.normalize("NFC", text)).translate(_PLAIN).casefold()
    return _UNUSUAL_DIGITS.sub(
        lambda match: "".join(str(int(unicodedata.numeric(each))) for each in match[0]), text
    )


def folded_but_for_codes(text: str) -> str:
    """Only its capitals tell a currency code from a word."""
    codes = vocabulary("").units.meanings
    parts = _CASED_CODE.split(text)
    return "".join(part if part.isupper() and part in codes else folded(part) for part in parts)


def word_end(text: str, position: int) -> int:
    """The end of the word that goes on at `position`."""
    if position and _ATTACHING.match(text, position - 1):
        return position
    match = _LETTERS.match(text, position)
    return match.end() if match else position


class Found(NamedTuple, Generic[Meaning]):
    """What a term means, and where it ends in the text."""

    meaning: Meaning
    end: int


class Terms(Generic[Meaning]):
    """Words and phrases to look for in folded text."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.meanings = meanings
        lengths: dict[str, set[int]] = {}
        for term in meanings:
            lengths.setdefault(term[0], set()).add(len(term))
        self._lengths = {first: sorted(each, reverse=True) for first, each in lengths.items()}

    def starting(self, text: str, start: int) -> Found[Meaning] | None:
        """The longest term at `start`, even if a word only begins with it."""
        for length in self._lengths.get(text[start : start + 1], ()):
            if (term := text[start : start + length]) in self.meanings:
                return Found(self.meanings[term], start + len(term))
        return None

    def at(self, text: str, start: int) -> Found[Meaning] | None:
        """The longest term at `start` that is a whole word. A long one may have an ending."""
        for length in self._lengths.get(text[start : start + 1], ()):
            if (term := text[start : start + length]) in self.meanings:
                end = start + len(term)
                ending = word_end(text, end) - end if term[-1].isalpha() else 0
                if not ending or (len(term) >= _SHORTEST_STEM and ending < _LONGEST_ENDING):
                    return Found(self.meanings[term], end + ending)
        return None

    def before(self, text: str, end: int) -> tuple[Meaning, int] | None:
        """The longest term that ends at `end` or a space earlier, and its start."""
        end -= text[end - 1 : end] == " "
        for start in range(max(0, end - 16), end):
            if (term := text[start:end]) in self.meanings and (
                not start
                or not term[0].isalpha()
                or word_end(text, start - 1) < start
                or _ATTACHING.match(text, start - 1)
            ):
                return self.meanings[term], start
        return None


class NumberWords:
    """The words of one language, with the symbols that all share."""

    def __init__(self, own: dict[str, Any], common: dict[str, Any]) -> None:
        def values(*kinds: str) -> dict[str, Decimal]:
            entries = (each for kind in kinds for t in (common, own) for each in t[kind].items())
            return {term: Decimal(str(value)) for term, value in entries}

        def sets(kind: str) -> dict[str, frozenset[Any]]:
            ours, theirs = own[kind], common[kind]
            return {t: frozenset(ours.get(t, []) + theirs.get(t, [])) for t in ours | theirs}

        self.is_known = own is not common
        self.can_spell = bool(own["numbers"])
        self.has_dual = "two" in own["plurals"]
        self.decimal_marks: list[str] = own["decimal"]
        self.group_marks: list[str] = own["group"]
        self.cardinals = frozenset(own["numbers"])
        self.ordinals = frozenset(own["ordinals"]) - self.cardinals
        self.numbers = Terms(values("hints", "ordinals", "numbers"))
        self.openings = frozenset(term[:3] for term in self.numbers.meanings)
        powers = {t: v for t, v in values("numbers").items() if v >= 100 and v.log10() % 1 == 0}
        self.scales = Terms(powers | values("scales"))
        self.units: Terms[frozenset[str]] = Terms(sets("units"))
        self.leading_units = frozenset(own["leading"])
        self.periods: Terms[frozenset[int]] = Terms(sets("periods"))
        self.months = Terms(values("months"))
        self.minutes: Terms[int] = Terms(own["minutes"])
        self.clock = Terms(dict.fromkeys(own["clock"], True))
        self.minus = Terms(dict.fromkeys(own["minus"], True))
        self.ands: list[str] = own["ands"]
        self.comparisons = Terms(
            dict.fromkeys(own["below"], "<") | dict.fromkeys(own["above"], ">")
        )


@lru_cache(maxsize=16)
def vocabulary(language: str) -> NumberWords:
    return NumberWords(_table(languages.base(language)) or _common(), _common())


@cache
def _common() -> dict[str, Any]:
    return _table("und")


def _table(code: str) -> dict[str, Any]:
    import zipfile

    path = files("tulkki_resources").joinpath("number_words.zip")
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        name = f"{code}.json"
        return json.loads(archive.read(name)) if name in archive.namelist() else {}
