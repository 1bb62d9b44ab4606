"""Checks of a translation's words: their language, their number and their repetition."""

from difflib import get_close_matches
from itertools import pairwise

import regex

from tulkki.languages import detection, quotes
from tulkki.languages.scripts import UNSPACED, weight
from tulkki.text.protection import prose_of
from tulkki.translation.checks.flags import Pair

SHORT_RATIO = 0.45
_UNFINISHED_RATIO = 0.65
_SHORTEST_JUDGED = 25
_LONGEST_LOOP = 10
_SHORTEST_EXPLAINED = 8  # words; a model adds "(musician)" to a name that stands alone
_TOKEN = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+", regex.VERSION1)
_COMMON_WORD = regex.compile(r"\b\p{Ll}{2,}\b")  # names and titles may rightly stay as they are
_STUTTER = regex.compile(r"([^\d\s]{1,8}?)\1{5,}")
_OPENING = regex.compile(r"[(\[{（【]")
_ASIDE = regex.compile(r"[(\[{（【—–]| - ")
_UNIT = regex.compile(
    r"(?<![A-Za-z])(?:pH|dB|[mkMGT](?:W|Wh|V|A|Ah|Hz|Pa|J|N|B|b|bit))(?![A-Za-z])"
)
_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+", regex.VERSION1)
_FINISHED = regex.compile(rf"(?r)\p{{Sentence_Terminal}}[{quotes.CLOSING}]?$")
_UNFINISHED = regex.compile(r"(?r)[\p{Cased}\d,]$")  # some other scripts do without a full stop
_QUOTED = regex.compile(rf"[{quotes.DOUBLE}]([^{quotes.DOUBLE}]{{1,200}})[{quotes.DOUBLE}]")
_BRACKETED = regex.compile(r"[(\[{（【]([^()\[\]{}（）【】]{0,200})")


def is_copied(pair: Pair) -> bool:
    return pair.translation == pair.source and len(_COMMON_WORD.findall(pair.source)) >= 3


def is_in_wrong_language(pair: Pair) -> bool:
    """Names and quotations that come from the source say nothing of the language."""
    if not pair.target_language or is_copied(pair):
        return False
    names = {
        word for word in _WORD.findall(pair.source) if not word.islower() and word[0].isupper()
    }
    if pair.source.isupper() and pair.translation != pair.source:
        names.clear()
    text = _QUOTED.sub(lambda match: " " if match[1] in pair.source else match[0], pair.translation)
    own = _WORD.sub(lambda match: "" if match[0] in names else match[0], text)
    words = _TOKEN.findall(prose := prose_of(own))
    if len(words) < 2 and all(_is_borrowed(word.lower(), pair.source.lower()) for word in words):
        return False
    return detection.is_unlike(prose, pair.target_language)


def _is_borrowed(word: str, source: str) -> bool:
    """Such a word, as "hotel" or "Vatikan", says nothing of its language."""
    return word in source or bool(get_close_matches(word, _TOKEN.findall(source), cutoff=0.8))


def loops(pair: Pair) -> bool:
    repeats = _repeats(pair.translation)
    return repeats > 2 and repeats > _repeats(pair.source) + 1


def is_short(pair: Pair) -> bool:
    length, own = weight(pair.source), weight(pair.translation)
    if _FINISHED.search(pair.source) and _UNFINISHED.search(pair.translation):
        return own < _UNFINISHED_RATIO * length
    return length >= _SHORTEST_JUDGED and own < SHORT_RATIO * length


def adds_brackets(pair: Pair) -> bool:
    """A translator may bracket an aside, or give a name both as it is and translated."""
    if not _OPENING.search(pair.translation) or _ASIDE.search(pair.source):
        return False
    if pair.source.count(",") >= 2:
        return False
    known = set(_TOKEN.findall(pair.source))
    for match in _BRACKETED.finditer(pair.translation):
        last = "".join(
            _TOKEN.findall(pair.translation[max(0, match.start() - 60) : match.start()])[-1:]
        )
        is_name = last.istitle() or last.isupper()
        explains = is_name and last in pair.source and len(known) >= _SHORTEST_EXPLAINED
        if not explains and known.isdisjoint(_TOKEN.findall(match[1])):
            return True
    return False


def changes_case(pair: Pair) -> bool:
    """Of a symbol such as mW. It may be spelled out instead, or written in another script."""
    ours, theirs = set(_UNIT.findall(pair.source)), set(_UNIT.findall(pair.translation))
    if not ours - theirs:
        return False
    written = set(_WORD.findall(pair.translation.lower()))
    return any(symbol.lower() in written for symbol in ours - theirs) or bool(theirs - ours)


def _repeats(text: str) -> int:
    """The most times that anything is said running. Twice is ordinary language."""
    tokens = _TOKEN.findall(text.lower())
    most = max((len(match[0]) // len(match[1]) for match in _STUTTER.finditer(text)), default=1)
    if len(set(pairwise(tokens))) == len(tokens) - 1:  # the usual case: no two words come twice
        return max(most, 1 + any(earlier == later for earlier, later in pairwise(tokens)))
    for period in range(1, _LONGEST_LOOP + 1):
        run = 0
        for earlier, later in zip(tokens, tokens[period:], strict=False):
            run = run + 1 if earlier == later else 0
            # A long phrase said twice counts as a word said three times.
            most = max(most, 1 + run // period + (run >= period >= 4))
    return most
