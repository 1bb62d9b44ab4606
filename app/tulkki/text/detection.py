"""Which language a text is in. The detector takes a second to load, so that waits until needed."""

import threading
from functools import cache
from typing import Any

from tulkki.store import catalogue, languages
from tulkki.text.protection import blanked, protected_spans
from tulkki.text.scripts import has_letters, weight

_SAMPLE = 2000
_SHORTEST_PARAGRAPH = 30
_SHORTEST_SURPRISE = 15  # a word or two say too little to call for another model
_CONFIDENT = 0.8
_RULED_OUT = 0.002
_CLEAR_ODDS = 3
_COMMON_ADVANTAGE = 4  # short text resembles many rare languages by chance
_EXPECTED_ADVANTAGE = 8
_TRADITIONAL, _SIMPLIFIED = "們這個來說為會對時國後學與", "们这个来说为会对时国后学与"


_loading = threading.Lock()


def load_detector() -> Any:
    with _loading:
        return _detector()


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _words(text: str) -> str:
    sample = text.lstrip()[:_SAMPLE]
    return " ".join(blanked(sample, protected_spans(sample), " ").split())


def _chances(words: str) -> dict[str, float]:
    """By base language, among all the detector knows: a narrowed choice misnames the rest."""
    chances: dict[str, float] = {}
    for label, chance in load_detector().rank(words):
        if code := languages.find({"wuu": "zh", "pcm": "en"}.get(label, label)):
            chances[languages.base(code)] = chances.get(languages.base(code), 0) + chance
    return chances


def detect(text: str, expected: tuple[str, ...] = ()) -> str | None:
    """The likeliest language, leaning to `expected` ones; None if there are no words."""
    words = _words(text)
    if not has_letters(words):
        return None
    chances = _chances(words)
    if weight(words) < _SHORTEST_SURPRISE and words.isascii():
        chances = {
            c: p for c, p in chances.items() if c in map(languages.base, expected)
        } or chances
    for codes, advantage in (
        (catalogue.common_languages(), _COMMON_ADVANTAGE),
        (expected, _EXPECTED_ADVANTAGE),
    ):
        for code in set(map(languages.base, codes)) & chances.keys():
            chances[code] *= advantage
    best = max(chances, key=chances.__getitem__)
    if best == "zh" and sum(map(words.count, _TRADITIONAL)) > sum(map(words.count, _SIMPLIFIED)):
        return "zh-Hant"
    return languages.find(best)


def is_rather(text: str, language: str, other: str) -> bool:
    """Whether it is clearly more like `language` than like `other`."""
    chances = _chances(words) if weight(words := _words(text)) >= _SHORTEST_SURPRISE else {}
    ours, theirs = (chances.get(languages.base(each)) for each in (language, other))
    return ours is not None and theirs is not None and ours > _CLEAR_ODDS * theirs


def is_long_enough(paragraph: str) -> bool:
    return weight(paragraph[:_SAMPLE]) >= _SHORTEST_PARAGRAPH


def other_language(paragraph: str, source: str) -> str | None:
    """The paragraph's base language, if it is surely not `source`."""
    words = _words(paragraph)
    if not is_long_enough(words):
        return None
    chances = _chances(words)
    best = max(chances, key=chances.__getitem__)
    # A source that the detector does not know can't be ruled out.
    ruled_out = chances.get(languages.base(source), 1) < _RULED_OUT
    return best if ruled_out and chances[best] > _CONFIDENT else None
