"""Compares the numbers of a translation with those of its source, as values."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from tulkki.languages import ENGLISH
from tulkki.text.protection import protected_spans
from tulkki.translation.checks.flags import Flag, Pair
from tulkki.translation.checks.quantities import Quantity, quantities
from tulkki.translation.checks.vocabulary import (
    ATTACHING,
    NumberWords,
    folded_but_for_codes,
    vocabulary,
)

_MAY_BE_PROTECTED = regex.compile(r"[<`{/\\@_]|%\w|\w\.\p{L}")
_STARTS = regex.compile(rf"[{ATTACHING}]|[\p{{L}}\p{{M}}]+|[^\s\d]")
_CASED = regex.compile(r"\p{Cased}+")  # other scripts join short words to their neighbours
_DIRECTIONS = {"<": "<", "≤": "<", ">": ">", "≥": ">"}
_WELL_KNOWN = frozenset({"USD", "EUR", "GBP", "JPY", "CHF", "CNY", "INR", "RUB", "percent"})
_DURATIONS = frozenset({"year", "month", "week", "day", "hour", "minute", "second"})
_OFTEN_SPELLED = frozenset({*range(21), *range(30, 101, 10), 1000})
_MOST_COMPARED = 300


class _Side(NamedTuple):
    text: str
    language: str
    words: NumberWords
    quantities: list[Quantity]


def value_differs(pair: Pair) -> bool:
    return Flag.DIGITS in _differences(pair)


def unit_differs(pair: Pair) -> bool:
    return Flag.UNIT in _differences(pair)


@lru_cache(maxsize=8)  # both checks ask
def _differences(pair: Pair) -> frozenset[Flag]:
    texts = [folded_but_for_codes(each) for each in _without_shared_code(pair)]
    sides = list(zip(texts, (pair.source_language, pair.target_language), strict=True))

    def read(apart: bool) -> list[_Side]:
        return [
            _Side(text, code, vocabulary(code), quantities(text, code, apart))
            for text, code in sides
        ]

    whole = read(apart=False)
    found = frozenset(_compare(*whole))
    if Flag.DIGITS not in found or all(any(q.is_time for q in side.quantities) for side in whole):
        return found
    # 555 123 may be two numbers, and so may 3:15 and 31.12.
    second = frozenset(_compare(*read(apart=True)))
    return found if Flag.DIGITS in second else second


def _without_shared_code(pair: Pair) -> tuple[str, str]:
    """An address or a tag that both have is not read by either language's rules."""
    source, translation = pair.source, pair.translation
    if _MAY_BE_PROTECTED.search(source):
        for span in protected_spans(source)[:_MOST_COMPARED]:
            if span.text in translation:
                source = source.replace(span.text, " ", 1)
                translation = translation.replace(span.text, " ", 1)
    return source, translation


def _compare(source: _Side, translation: _Side) -> Iterator[Flag]:
    if max(len(source.quantities), len(translation.quantities)) > _MOST_COMPARED:
        if _digits(source) != _digits(translation):
            yield Flag.DIGITS
        return
    lost, added = list(source.quantities), list(translation.quantities)
    for is_match in (_is_identical, _is_alike, _is_equal):
        for ours, theirs in _take_pairs(lost, added, is_match):
            if _sign_differs(ours, theirs, source, translation):
                yield Flag.DIGITS
            if _unit_differs(ours, theirs, translation):
                yield Flag.UNIT

    def is_wrong() -> bool:
        return (
            _is_replaced(lost, added)
            or any(_needs_a_match(each, translation.words) for each in lost)
            or any(_is_plain_count(each, source, translation) for each in lost)
            or any(_needs_a_match(each, source.words) for each in added)
        )

    if is_wrong():  # only then is the slow search worth it
        lost = [each for each in lost if not _is_somewhere(each, translation)]
        added = [each for each in added if not _is_somewhere(each, source)]
        if is_wrong():
            yield Flag.DIGITS


def _digits(side: _Side) -> list[str]:
    return sorted(filter(str.isdecimal, side.text))


def _take_pairs(
    lost: list[Quantity], added: list[Quantity], is_match: Callable[[Quantity, Quantity], bool]
) -> Iterator[tuple[Quantity, Quantity]]:
    """Takes those that match out of both lists. Digits choose first."""
    for ours in sorted(lost, key=lambda each: each.numeral.is_spelled):
        matches = [each for each in added if is_match(ours, each)]
        if matches:
            theirs = min(matches, key=lambda each: each.numeral.is_spelled)
            lost.remove(ours)
            added.remove(theirs)
            yield ours, theirs


def _is_equal(one: Quantity, other: Quantity) -> bool:
    if _tells_roughly(one, other) or _tells_roughly(other, one):
        return True
    if one.is_time or other.is_time:
        if one.times & other.times:
            return True
        if one.is_time and other.is_time:
            return False
    return bool(one.numeral.values & other.numeral.values)


def _tells_roughly(time: Quantity, hour: Quantity) -> bool:
    """In words, 2:30 is "half past two" in one language and "half three" in another."""
    if not time.is_time and not time.numeral.time:
        return False
    hours = {(each // 60 + step) % 12 for each in time.times if each % 60 for step in (0, 1)}
    is_hour = hour.times and all(each % 60 == 0 for each in hour.times)
    is_told = hour.numeral.is_spelled or time.numeral.is_spelled
    return bool(is_hour and is_told) and min(hour.times) // 60 % 12 in hours


def _is_alike(one: Quantity, other: Quantity) -> bool:
    return _is_equal(one, other) and bool(one.units & other.units)


def _is_identical(one: Quantity, other: Quantity) -> bool:
    return (
        _is_equal(one, other)
        and (one.units == other.units or bool(one.units & other.units))
        and (one.is_negative, one.comparison) == (other.is_negative, other.comparison)
        and one.numeral.is_spelled == other.numeral.is_spelled
    )


def _sign_differs(ours: Quantity, theirs: Quantity, source: _Side, translation: _Side) -> bool:
    if ours.numeral.is_doubtful or theirs.numeral.is_doubtful:
        return False
    if {ours.is_negative, theirs.is_negative} == {True, False}:
        unsigned = translation if ours.is_negative else source
        spelled = (each.numeral for each in unsigned.quantities if each.numeral.is_spelled)
        if not any(0 in each.values for each in spelled):  # "below zero"
            return True
    if ours.comparison and theirs.comparison:
        return ours.comparison != theirs.comparison
    unsigned = translation if ours.comparison else source
    direction = _DIRECTIONS.get(ours.comparison or theirs.comparison)
    if not direction or not unsigned.words.comparisons.meanings:
        return False
    end = 0
    for token in _STARTS.finditer(unsigned.text):  # the sign may have become a word
        start = token.start()
        if start >= end and (found := unsigned.words.comparisons.starting(unsigned.text, start)):
            if found.meaning == direction:
                return False
            end = found.end
    return True


def _unit_differs(ours: Quantity, theirs: Quantity, translation: _Side) -> bool:
    if not ours.units or ours.units & theirs.units or ours.is_time or theirs.is_time:
        return False
    if ours.numeral.is_doubtful or theirs.numeral.is_doubtful:
        return False
    if ours.numeral.is_spelled and theirs.numeral.is_spelled and 1 in ours.numeral.values:
        return False  # both may be articles
    if theirs.units:
        return True
    # The unit may be said elsewhere, and a word that names one may mean something else.
    is_sure = ours.units & _WELL_KNOWN or (ours.has_symbol and not ours.units & _DURATIONS)
    if not is_sure or len(ours.numeral.values) > 1 or not translation.words.is_known:
        return False
    terms = [t for t, units in translation.words.units.meanings.items() if units & ours.units]
    following = translation.text[theirs.numeral.end :].lstrip()[:3]  # Finnish punta, punnalla
    return not any(
        _has_stem(translation.text, term) or (len(term) > 3 and term[:3] == following)
        for term in terms
    )


def _has_stem(text: str, term: str) -> bool:
    """Whether the term is there, in any inflection or compound."""
    if len(term) > 3 or not term.isalpha():
        return term[: max(4, len(term) - 2)] in text
    return term in text and (not _CASED.match(term) or term in _CASED.findall(text))


def _is_somewhere(quantity: Quantity, other: _Side) -> bool:
    """It may be said twice on one side only, or in a form of the word that CLDR does not give."""
    alike = (each for each in other.quantities if each.is_month or not quantity.is_month)
    if any(_is_equal(quantity, each) for each in alike):
        return True
    text = other.text
    for each in other.quantities:  # "sixty" is no form of "six"
        if not each.numeral.is_doubtful:
            start, end = each.numeral.start, each.numeral.end
            text = text[:start] + " " * (end - start) + text[end:]
    values = quantity.numeral.values
    terms = list(other.words.numbers.meanings.items())
    if quantity.is_month or "month" in quantity.units:
        terms += other.words.months.meanings.items()
    return any(_has_stem(text, term) for term, value in terms if value in values)


def _is_replaced(lost: list[Quantity], added: list[Quantity]) -> bool:
    """Whether one number has gone and another has come."""

    def counts(quantity: Quantity, others: list[Quantity]) -> bool:
        numeral = quantity.numeral
        if not numeral.is_spelled:
            return True
        # "One" is an article too, unless it stands where the other side has digits.
        has_digits = any(not each.numeral.is_spelled for each in others)
        is_article = numeral.values in ({0}, {1}) and not quantity.is_month
        return not numeral.is_doubtful and (has_digits or not is_article)

    def hints(quantity: Quantity) -> bool:
        """As "twice" and "achtköpfig" do."""
        return min(quantity.numeral.values, default=0) > 1

    if any(map(hints, lost)) and any(hints(e) and counts(e, lost) for e in added):
        return True
    return any(counts(e, added) for e in lost) and any(counts(e, lost) for e in added)


def _is_plain_count(quantity: Quantity, source: _Side, translation: _Side) -> bool:
    """English words for 3 and more mean nothing else, unlike French neuf or Italian sei."""
    numeral = quantity.numeral
    if numeral.is_doubtful or quantity.is_month or quantity.is_time or quantity.units & _DURATIONS:
        return False
    is_in_unit = source.text[: numeral.start][-1:].isdecimal()  # 5千米
    is_plain = source.language == ENGLISH or (bool(quantity.units) and not is_in_unit)
    return is_plain and translation.words.can_spell and min(numeral.values, default=0) > 2


def _needs_a_match(quantity: Quantity, other: NumberWords) -> bool:
    """Whether the other language has no way to say it without a number that we would find."""
    values = quantity.numeral.values
    is_measure = quantity.has_symbol and not quantity.units & _DURATIONS
    may_vanish = values & {0, 1} or (other.has_dual and 2 in values)
    if quantity.numeral.is_spelled or (may_vanish and not is_measure):
        return False
    return other.can_spell or not values & _OFTEN_SPELLED
