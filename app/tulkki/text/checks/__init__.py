"""Signs that a translation has lost or invented something."""

import unicodedata
from enum import StrEnum

import regex

from tulkki.text.scripts import UNSPACED, has_letters, weight


class Flag(StrEnum):
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    COPIED = "copied"
    LOOP = "loop"
    LENGTH = "length"
    SHORT = "short"
    DIGITS = "digits"
    PROTECTED = "protected"
    BRACKETS = "brackets"
    CASE = "case"
    LANGUAGE = "language"
    GLOSSARY = "glossary"
    WRONG_LANGUAGE = "wrong_language"


REASONS = {
    Flag.EMPTY: "The model gave no translation, so this is the original",
    Flag.UNREADABLE: "The model can't read these characters, so this is the original",
    Flag.COPIED: "The model left this untranslated",
    Flag.LOOP: "The model repeats itself",
    Flag.LENGTH: "The translation was cut off at the length limit",
    Flag.SHORT: "Much shorter than the original: something may be missing",
    Flag.DIGITS: "A number differs from the original",
    Flag.PROTECTED: "The model lost text that must stay as it is; check where it was put back",
    Flag.BRACKETS: "The model added something in brackets",
    Flag.CASE: "A unit or symbol whose letter case matters has changed",
    Flag.LANGUAGE: "This paragraph seems to be in another language",
    Flag.GLOSSARY: "A term of the glossary could not be used",
    Flag.WRONG_LANGUAGE: "The translation is not in the language that you asked for",
}

_TOKEN = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+", regex.VERSION1)
_COMMON_WORD = regex.compile(r"\b\p{Ll}{2,}\b")  # names and titles may rightly stay as they are
_STUTTER = regex.compile(r"([^\d\s]{1,8}?)\1{5,}")
_NUMBER = regex.compile(r"\d+(?:[.,'’]\d+|[ \xa0\u202f\u2009]\d{3}(?!\d))*")
_DIGITS = regex.compile(r"\d+")
_MYRIADS = regex.compile("[万萬亿億千만억]")
_OPENING = regex.compile(r"[(\[{（【]")
_ASIDE = regex.compile(r"[(\[{（【—–]| - ")
_UNIT = regex.compile(
    r"(?<![A-Za-z])(?:pH|dB|[mkMGT](?:W|Wh|V|A|Ah|Hz|Pa|J|N|B|b|bit))(?![A-Za-z])"
)
_SHORTEST_JUDGED = 25
SHORT_RATIO = 0.45
_LONGEST_LOOP = 10


def problems(
    source: str, translation: str, source_language: str, target_language: str
) -> list[Flag]:
    """What looks wrong with a translation. A language is "" if it is not known."""
    if not has_letters(translation):
        return [Flag.EMPTY]
    found = {
        Flag.COPIED: translation == source and len(_COMMON_WORD.findall(source)) >= 3,
        Flag.LOOP: _repeats(translation) > _repeats(source) + 1,
        Flag.SHORT: weight(source) >= _SHORTEST_JUDGED
        and weight(translation) < SHORT_RATIO * weight(source),
        Flag.DIGITS: _digits_differ(source, translation),
        Flag.BRACKETS: bool(_OPENING.search(translation))
        and not _ASIDE.search(source)
        and source.count(",") < 2,
        Flag.CASE: _units_differ(source, translation),
    }
    return [flag for flag, is_found in found.items() if is_found]


def _repeats(text: str) -> int:
    """The most times that anything is said running. Twice is ordinary language."""
    tokens = _TOKEN.findall(text.lower())
    most = max((len(match[0]) // len(match[1]) for match in _STUTTER.finditer(text)), default=1)
    for period in range(1, _LONGEST_LOOP + 1):
        run = 0
        for earlier, later in zip(tokens, tokens[period:], strict=False):
            run = run + 1 if earlier == later else 0
            # A long phrase said twice counts as a word said three times.
            most = max(most, 1 + run // period + (run >= period >= 4))
    return most


def _numbers(text: str) -> list[list[str]]:
    """Each number's groups of digits, in ASCII whatever the script."""
    return [
        [
            "".join(str(unicodedata.digit(each, 0)) for each in group)
            for group in _DIGITS.findall(number)
        ]
        for number in _NUMBER.findall(text)
    ]


def _digits_differ(source: str, translation: str) -> bool:
    ours, theirs = _numbers(source), _numbers(translation)
    # Chinese, Japanese and Korean count in myriads, which moves the zeros.
    zeros = "0" if _MYRIADS.search(source + translation) else ""
    lost, added = _unmatched(ours, theirs, zeros), _unmatched(theirs, ours, zeros)
    if lost:  # a small number may be spelled out, but not turn into another
        return bool(added) or not all(map(_may_be_a_word, lost))
    return any(len("".join(number).strip("0")) > 2 for number in added)


def _unmatched(numbers: list[list[str]], others: list[list[str]], zeros: str) -> list[list[str]]:
    def plain(digits: str) -> str:
        return digits.lstrip("0").rstrip(zeros)

    whole = {plain("".join(number)) for number in others}
    groups = {plain(group) for number in others for group in number}

    def is_there(group: str) -> bool:
        value = int(group) if len(group) <= 4 else 0
        other_clock = 0 < value <= 24 and str(value + 12 if value <= 12 else value - 12) in groups
        return plain(group) in groups or group == "00" or other_clock

    def is_matched(number: list[str]) -> bool:
        # A date's parts may change places; thousands may not.
        is_amount = any(len(group) == 3 for group in number[1:])
        return plain("".join(number)) in whole or (not is_amount and all(map(is_there, number)))

    return [number for number in numbers if not is_matched(number)]


def _may_be_a_word(number: list[str]) -> bool:
    digits = "".join(number)
    return len(digits) <= 4 and (int(digits) <= 20 or int(digits) in (*range(30, 101, 10), 1000))


def _units_differ(source: str, translation: str) -> bool:
    """Another script has its own spelling of units."""
    lost = set(_UNIT.findall(source)) - set(_UNIT.findall(translation))
    return bool(lost) and regex.search(r"[^\P{L}\p{Latin}]", translation) is None
