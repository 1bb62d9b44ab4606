"""Which language a text is in. The detector is loaded when it is first needed."""

import threading
from functools import cache
from typing import TYPE_CHECKING, NewType

import regex

from tulkki import languages
from tulkki.languages.scripts import has_letters, is_unspaced, weight

if TYPE_CHECKING:
    from tulkki.languages.detector import Detector

Prose = NewType("Prose", str)
"""The start of a text, without addresses, code and the like: see `text.protection.prose_of`."""

SAMPLE = 2000
_SHORTEST_PARAGRAPH = 30
_SHORTEST_SURPRISE = 15  # a word or two say too little to call for another model
_CONFIDENT = 0.8
_RULED_OUT = 0.002
_LIKELY = 0.3
_OVERWHELMING_ODDS = 100_000
_SURE_ODDS = 100
_TELLING_ODDS = 10
_CLEAR_ODDS = 3
_COMMON_ADVANTAGE = 4  # short text resembles many rare languages by chance
_EXPECTED_ADVANTAGE = 8
_TRADITIONAL, _SIMPLIFIED = "們這個來說為會對時國後學與", "们这个来说为会对时国后学与"

_WORD = regex.compile(r"[\p{L}\p{M}]{2}")  # a lone Greek letter is mathematics
_ALIASES = {"wuu": "zh", "pcm": "en"}

_loading = threading.Lock()


def load_detector() -> "Detector":
    with _loading:
        return _detector()


@cache
def _detector() -> "Detector":
    from tulkki.languages.detector import Detector

    return Detector()


@cache
def _codes() -> list[str]:
    """The base language of each of the detector's labels, or "" if Tulkki has no code for it."""
    labels = (_ALIASES.get(each, each) for each in load_detector().labels)
    return [languages.base(languages.find(label) or "") for label in labels]


@cache
def _common() -> frozenset[str]:
    return frozenset(map(languages.base, languages.common())).intersection(_codes())


def _chances(words: str) -> dict[str, float]:
    """By base language, among all the detector knows: a narrowed choice misnames the rest."""
    chances = dict.fromkeys(_codes(), 0.0)
    for code, chance in zip(_codes(), load_detector().chances(words).tolist(), strict=True):
        chances[code] += chance
    chances.pop("", None)
    return chances


def detect(words: Prose, expected: tuple[str, ...] = ()) -> str | None:
    """The likeliest language, leaning to `expected` ones; None if there are no words."""
    if not has_letters(words):
        return None
    chances = _chances(words)
    if weight(words) < _SHORTEST_SURPRISE and words.isascii():
        chances = {
            c: p for c, p in chances.items() if c in map(languages.base, expected)
        } or chances
    for codes, advantage in (
        (languages.common(), _COMMON_ADVANTAGE),
        (expected, _EXPECTED_ADVANTAGE),
    ):
        for code in set(map(languages.base, codes)) & chances.keys():
            chances[code] *= advantage
    return _with_script(max(chances, key=chances.__getitem__), words)


def chances_of(words: Prose, codes: list[str]) -> dict[str, float]:
    """From 0 to 1, without leaning to any language."""
    chances = _chances(words) if has_letters(words) else {}
    return {code: chances.get(languages.base(code), 0.0) for code in codes}


def is_rather(words: Prose, language: str, other: str) -> bool:
    """Whether it is clearly more like `language` than like `other`."""
    chances = _chances(words) if weight(words) >= _SHORTEST_SURPRISE else {}
    ours, theirs = (chances.get(languages.base(each)) for each in (language, other))
    return ours is not None and theirs is not None and ours > _CLEAR_ODDS * theirs


def is_long_enough(paragraph: str) -> bool:
    return weight(paragraph[:SAMPLE]) >= _SHORTEST_PARAGRAPH


def other_language(words: Prose, source: str) -> str | None:
    """The text's language, if it is surely not `source`."""
    if not _WORD.search(words):
        return None
    chances = _chances(words)
    # A source that the detector does not know can't be ruled out.
    own = chances.get(languages.base(source), 1)
    best = max(chances, key=chances.__getitem__)
    if is_long_enough(words) and own < _RULED_OUT and chances[best] > _CONFIDENT:
        return _with_script(best, words)
    # A few words resemble some rare language by chance, and a name any language.
    best = max(_common(), key=chances.__getitem__)
    # In another script the source is out of the question, even if several languages fit.
    is_foreign = chances[best] > _OVERWHELMING_ODDS * own
    is_clear = is_foreign or chances[best] > max(_LIKELY, _SURE_ODDS * own)
    if is_clear and not _is_name(words) and not _may_be_kanji(words, source):
        return _with_script(best, words)
    return None


def is_unlike(words: Prose, language: str) -> bool:
    """Whether some common language fits far better. It asks less evidence than `other_language`."""
    if not has_letters(words) or _may_be_kanji(words, language):
        return False
    chances = _chances(words)
    own = chances.get(languages.base(language), 1)
    return max(chances[code] for code in _common()) > _TELLING_ODDS * own


def _is_name(words: str) -> bool:
    return all(word[0].isupper() for word in words.split()) and not words.isupper()


def _may_be_kanji(words: str, language: str) -> bool:
    """A Japanese heading may have no kana, and then looks Chinese."""
    return language == "ja" and not is_long_enough(words) and any(map(is_unspaced, words))


def _with_script(code: str, words: str) -> str | None:
    if code == "zh" and sum(map(words.count, _TRADITIONAL)) > sum(map(words.count, _SIMPLIFIED)):
        return "zh-Hant"
    return languages.find(code)
