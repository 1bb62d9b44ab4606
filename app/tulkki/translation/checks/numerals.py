"""Finds the numbers of a text, in digits or in words, and works out what each can be worth."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import regex

from tulkki.translation.checks.vocabulary import ATTACHING, NumberWords, word_end

_DIGITS = r"(?:(?<![\w.,)\]%])\.)?[0-9]+(?:[.,·:][0-9]+|'[0-9]{3}(?![0-9]))*"
_SPACED = r"[0-9]{1,3}(?: [0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?"
_FRACTION = r"(?:[0-9]+ ?)?[¼-¾⅐-⅞]"
_WORD = rf"(?P<word>[{ATTACHING}]|[\p{{L}}\p{{M}}]+)"
_TOKENS = regex.compile(rf"{_FRACTION}|{_SPACED}|{_DIGITS}|{_WORD}")
_TOKENS_APART = regex.compile(rf"{_DIGITS}|{_WORD}")
_GROUPED = regex.compile(r"[1-9][0-9]{0,2}(?:([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3})")
_DATE = regex.compile(r"[0-3]?[0-9]\.[0-3]?[0-9]\.(?:[0-9]{2}){1,2}|[0-9]{4}(?:\.[0-3]?[0-9]){2}")
_DAY_AND_MONTH = regex.compile(r"[0-3]?[0-9]\.[01]?[0-9]\.")
_TIME = regex.compile(r"([01]?[0-9]|2[0-4])[:.]([0-5][0-9])(?::00)?")
_RUN = regex.compile(r"[0-9]+")
_LONGEST_VALUE = 28  # digits that Decimal multiplies exactly
_SHORTEST_COMPOUND = 3


@dataclass
class Numeral:
    """A number as it stands in folded text."""

    start: int
    end: int
    values: set[Decimal]
    """More than one where the writing is ambiguous."""
    is_spelled: bool = False
    is_doubtful: bool = False
    """It may be an ordinary word. It can stand for a number, but proves nothing."""
    time: tuple[int, int] | None = None
    """Hour and minute, if it is written like a time."""
    scale: Decimal = Decimal(1)


def numerals(text: str, words: NumberWords, *, apart: bool) -> Iterator[Numeral]:
    """With `apart`, what could be one number or several is read as several."""
    position = 0
    for token in (_TOKENS_APART if apart else _TOKENS).finditer(text):
        start, written = token.start(), token[0]
        if start < position:
            continue
        if token["word"]:
            could_be = written[:3] in words.openings or len(written) < 3 or not written.isascii()
            found = _spelled(text, start, words) if could_be else []
        else:
            found = _in_digits(text, start, written, words, apart)
            if len(found) == 1:
                _add_scale(found[0], text, words, apart)
        yield from found
        position = found[-1].end if found else position


def _in_digits(
    text: str, start: int, written: str, words: NumberWords, apart: bool
) -> list[Numeral]:
    end = start + len(written)
    time = (int(match[1]), int(match[2])) if (match := _TIME.fullmatch(written)) else None
    is_date = _DATE.fullmatch(written) or (apart and _DAY_AND_MONTH.fullmatch(text, start, end + 1))
    if time and ":" in written and not apart:
        return [Numeral(start, end, set(), time=time)]
    if not is_date and (values := _values(written, words)):
        return [Numeral(start, end, values, time=time)]
    if not is_date and "," not in written and ":" not in written:  # a version, or an address
        return [Numeral(start, end, {Decimal("0".join(_RUN.findall(written)))})]
    return [Numeral(*run.span(), {Decimal(run[0])}) for run in _RUN.finditer(text, start, end)]


def _values(written: str, words: NumberWords) -> set[Decimal]:
    """Where 1,250 could be either, the language's own separators decide."""
    if not written[-1].isdecimal():
        fraction = Decimal(str(unicodedata.numeric(written[-1])))
        return {Decimal(written[:-1].strip() or 0) + fraction}
    if written.isdecimal():
        return {Decimal(written)}
    cut = max(map(written.rfind, ".,·' "))
    whole, mark, decimals = written[:cut] or "0", written[cut], written[cut + 1 :]
    values = set()
    if mark in ".,·" and mark not in whole and (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        values.add(Decimal(f"{''.join(_RUN.findall(whole))}.{decimals}"))
    if _GROUPED.fullmatch(written):
        is_decimal, is_group = mark in words.decimal_marks, mark in words.group_marks
        if is_group and not is_decimal:
            values.clear()
        if not values or is_group or not is_decimal:
            values.add(Decimal("".join(_RUN.findall(written))))
    return values


def _add_scale(numeral: Numeral, text: str, words: NumberWords, apart: bool) -> None:
    """Reads on through "3 million", "5 mil millones" and "1億2000万"."""
    if numeral.end - numeral.start > _LONGEST_VALUE:
        return
    while numeral.values and numeral.scale < 10**12:
        start = numeral.end + (text[numeral.end : numeral.end + 1] in (" ", "-"))
        scale, unit = words.scales.at(text, start), words.units.at(text, start)
        if not scale or scale.meaning <= numeral.scale or (unit and unit.end > scale.end):
            break
        scaled = {value * scale.meaning for value in numeral.values}
        if (unit and unit.end == scale.end) or (scale.end - start == 1 and text[start].isascii()):
            numeral.values |= scaled  # 5m is metres or millions
            return
        numeral.values, numeral.end = scaled, scale.end
        numeral.scale *= scale.meaning
    start = numeral.end + (text[numeral.end : numeral.end + 1] == " " and not apart)
    if numeral.scale > 1 and (token := _TOKENS_APART.match(text, start)) and token[0].isdecimal():
        rest = Numeral(start, token.end(), {Decimal(token[0])})
        limit = numeral.scale
        if max(rest.values) < limit:
            _add_smaller_scale(rest, text, words, limit)
            if max(rest.values) < limit:
                numeral.values = {value + max(rest.values) for value in numeral.values}
                numeral.end = rest.end


def _add_smaller_scale(rest: Numeral, text: str, words: NumberWords, limit: Decimal) -> None:
    scale = words.scales.at(text, rest.end + (text[rest.end : rest.end + 1] == " "))
    if scale and scale.meaning >= limit:
        rest.values = {limit}  # it is a number of its own
    else:
        _add_scale(rest, text, words, apart=False)


def _spelled(text: str, start: int, words: NumberWords) -> list[Numeral]:
    """Adds up "two hundred and five", "zweihundertfünf" and "二百零五"."""
    terms: list[Decimal] = []  # ever smaller
    position = end = start
    last = ""
    while found := words.numbers.starting(text, position):
        term = text[position : found.end]
        is_cut = word_end(text, found.end) > found.end
        goes_on = is_cut and words.numbers.starting(text, _after_gap(text, found.end, words))
        if is_cut and not goes_on and (len(term) < _SHORTEST_COMPOUND or position > end):
            scale = words.scales.at(text, position)
            if not terms or not scale or scale.meaning != found.meaning:
                break
        if not _combine(terms, found.meaning):
            break
        end, last = found.end, term
        if term in words.ordinals:
            break
        position = _after_gap(text, end, words)
    if not terms:
        return []
    is_doubtful = word_end(text, end) > end or not (
        last in words.cardinals or last in words.ordinals
    )
    total = sum(terms, Decimal(0))
    numeral = Numeral(start, end, {total}, is_spelled=True, is_doubtful=is_doubtful)
    if not is_doubtful:
        _add_scale(numeral, text, words, apart=True)
    return [numeral]


def _after_gap(text: str, position: int, words: NumberWords) -> int:
    position += text[position : position + 1] in (" ", "-")
    for word in words.ands:
        if word.isalpha() and text.startswith(word, position):
            following = position + len(word)
            following += text[following : following + 1] in (" ", "-")
            if words.numbers.starting(text, following):
                return following
    return position


def _combine(terms: list[Decimal], value: Decimal) -> bool:
    """Takes `value` into the terms of a sum, unless it begins another number."""
    if terms and value >= 100 and value.log10() % 1 == 0 and 0 < terms[-1] < value:
        factor = Decimal(0)
        while terms and terms[-1] < value:
            factor += terms.pop()
        terms.append(factor * value)
        return True
    if terms:
        room = Decimal(10) ** int(terms[-1].normalize().as_tuple().exponent)
        if not terms[-1] or value >= room or (not value and room < 100):
            return False
    if value or not terms:
        terms.append(value)
    return True
