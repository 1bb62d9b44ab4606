"""A number with what stands around it: sign, comparison, unit, currency, time of day or month."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

import regex

from tulkki.translation.checks.numerals import Numeral, numerals
from tulkki.translation.checks.vocabulary import NumberWords, vocabulary

TEMPERATURES = frozenset({"degree", "celsius", "fahrenheit"})
_COMPARISON = regex.compile(r"(?r)(<=|(?<![=-])>=?|[<≤≥≦≧⩽⩾≠±]) ?")
_SAME_SIGN = {"<=": "≤", "≦": "≤", "⩽": "≤", ">=": "≥", "≧": "≥", "⩾": "≥"}
_DASH = regex.compile(r"(?r)(?<![\p{Latin}\p{Cyrillic}\p{Greek}\d%°.)/–-])[-–]( ?)")
_LINK = regex.compile(r"[ .,-]{0,2}(?:\p{L}{1,3}[ '])?")  # "5th of May", "5 millions de dollars"
_SUFFIX = regex.compile(r"(?:st|nd|rd|th|er|e|º|°)\b")
_MINUTES = regex.compile(r" ?(?:([0-5]?[0-9])(?![0-9]|[.,:][0-9])分?|半)")
_RANGE = regex.compile(r" ?[-–—~〜/] ?| ?\p{L}{1,5} ?")
_BEFORE_YEAR = regex.compile(r"(?r)[0-9][./][0-9]{1,2}[./]|(?<![0-9])'|\b[qh][1-4]/")
_DECADE = regex.compile(r"'?s\b|-?er|年代|-?х|-?luv")


@dataclass(eq=False)
class Quantity:
    """What a number in a text can mean."""

    numeral: Numeral
    units: frozenset[str] = frozenset()
    """Any one of these. Currencies are ISO codes."""
    has_symbol: bool = False
    is_negative: bool | None = False
    """None if what stands before it may or may not be a minus."""
    comparison: str = ""
    times: set[int] = field(default_factory=set)
    """The minutes after midnight that it is if it tells the time."""
    is_time: bool = False
    is_month: bool = False


@lru_cache(maxsize=64)  # a source is compared with several hypotheses
def quantities(text: str, language: str, apart: bool) -> list[Quantity]:
    """Of a folded text. With `apart`, what could be one number or several is read as several."""
    words = vocabulary(language)
    found: list[Quantity] = []
    months: dict[int, Quantity] = {}
    for numeral in numerals(text, words, apart=apart):
        floor = found[-1].numeral.end if found else 0
        if numeral.start >= floor:
            quantity = Quantity(numeral)
            _read_sign(quantity, text, _read_unit(quantity, text, floor, words), floor, words)
            _read_time(quantity, text, words, apart)
            found.append(quantity)
            if not numeral.is_spelled:
                months |= _months_beside(numeral, text, words)
                _add_short_year(numeral, text)
    for first, second in pairwise(found):
        if _RANGE.fullmatch(text, first.numeral.end, second.numeral.start):
            _share(first.numeral, second.numeral)
            first.is_time |= second.is_time and bool(first.times)
    return found + list(months.values())


def _read_unit(quantity: Quantity, text: str, floor: int, words: NumberWords) -> int:
    """Returns where the quantity begins, with a currency that stands before it."""
    start, end = quantity.numeral.start, quantity.numeral.end
    is_signed = text.endswith("-", 0, start)  # $-5
    if before := words.units.before(text, start - is_signed):
        units, first = before
        term = text[first:start].strip(" -")
        is_money = next(iter(units)).isupper() and (not term.isalpha() or len(term) <= 3)
        leads = term in words.leading_units
        # In "5 € 10 €" the sign belongs to the number before it.
        is_free = not floor or first > floor + (text[start - 1] == " ")
        if (is_money or leads) and is_free:
            quantity.units, quantity.has_symbol = units, not term.islower()
            return start if is_signed else first
    position = end + (text[end : end + 1] in (" ", "-"))
    after = words.units.at(text, position)
    is_large = quantity.numeral.scale > 1 or max(quantity.numeral.values, default=0) >= 10**6
    if not after and is_large and (link := _LINK.match(text, end)):
        after = words.units.at(text, position := link.end())
    if after:
        term = text[position : after.end]
        quantity.units = after.meaning
        quantity.has_symbol = term in vocabulary("").units.meanings
    return start


def _read_sign(quantity: Quantity, text: str, start: int, floor: int, words: NumberWords) -> None:
    if dash := _DASH.match(text, 0, start):
        start = dash.start()
        is_range = floor > 0 and not text[floor:start].strip()
        quantity.is_negative = None if dash[1] or is_range else True
    elif minus := words.minus.before(text, start):
        start = minus[1]
        # French "au moins 5" is no negative number, and "10 minus 5" has none.
        is_sure = quantity.units & TEMPERATURES or (text[start:].startswith("minus") and not floor)
        quantity.is_negative = True if is_sure else None
    if sign := _COMPARISON.match(text, 0, start):
        quantity.comparison = _SAME_SIGN.get(sign[1], sign[1])


def _read_time(quantity: Quantity, text: str, words: NumberWords, apart: bool) -> None:
    numeral = quantity.numeral
    value = min(numeral.values, default=Decimal(0))
    if not numeral.time and (value > 24 or value % 1):
        return
    hour, minute = numeral.time or (int(value), 0)
    end = numeral.end
    marker = words.clock.at(text, end + (text[end : end + 1] == " "))
    if marker:
        end = marker.end
        if not numeral.time and not apart and (minutes := _MINUTES.match(text, end)):
            minute, end = int(minutes[1] or 30), minutes.end()
            numeral.end, numeral.values = end, set() if minute else numeral.values
    if told := words.minutes.before(text, numeral.start):
        minute, numeral.values = told[0], set()
    period = words.periods.at(text, end + (text[end : end + 1] == " "))
    hours = period[0] if period else None
    if not period and (earlier := words.periods.before(text, numeral.start)):
        hours = earlier[0] if marker or numeral.time else None
    # "2 heures" may be a duration, but "2 heures du matin" is not.
    is_marked = bool(marker and "hour" not in quantity.units) or hours is not None
    quantity.is_time = (
        is_marked or not numeral.values or bool(words.clock.before(text, numeral.start))
    )
    readings = {hour % 12, hour % 12 + 12} if 0 < hour <= 12 else {hour % 24}
    quantity.times = {
        (each * 60 + minute) % 1440 for each in readings & (hours or readings) or readings
    }
    # Where CLDR has no word for o'clock, the word for hours often serves: Dutch "14.00 uur".
    may_tell_time = "hour" in quantity.units and not words.clock.meanings
    if quantity.units and not (marker or quantity.is_time or may_tell_time):
        quantity.times = set()


def _months_beside(numeral: Numeral, text: str, words: NumberWords) -> dict[int, Quantity]:
    """By their start. A month's name counts as its number."""
    places = []
    end = suffix.end() if (suffix := _SUFFIX.match(text, numeral.end)) else numeral.end
    link = _LINK.match(text, end)
    for start in (end + 1, end + 2, link.end() if link else end):
        if (after := words.months.at(text, start)) and not text[start - 1].isalpha():
            places.append((after.meaning, start))
    end = numeral.start - 2 if text.endswith(". ", 0, numeral.start) else numeral.start
    if before := words.months.before(text, end):
        places.append(before)
    return {
        start: Quantity(Numeral(start, start, {month}, is_spelled=True), is_month=True)
        for month, start in places
    }


def _add_short_year(numeral: Numeral, text: str) -> None:
    """The 1980s are also the 80s, and 31.12.20 is in 2020."""
    value = min(numeral.values, default=Decimal(0))
    if 1900 <= value < 2100 and _DECADE.match(text, numeral.end):
        numeral.values.add(value % 100)
    elif numeral.end - numeral.start == 2 and _BEFORE_YEAR.match(text, 0, numeral.start):
        numeral.values |= {1900 + value, 2000 + value}


def _share(first: Numeral, second: Numeral) -> None:
    """In "5 to 10 million" both are millions, and 2013-14 ends in 2014."""
    if second.scale > 1 and first.scale == 1:
        first.values |= {value * second.scale for value in first.values}
    year = min(first.values, default=Decimal(0))
    if 1000 <= year < 2100 and second.end - second.start == 2:
        second.values |= {year // 100 * 100 + value for value in second.values}
