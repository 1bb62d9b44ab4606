"""Digits that name something: telephones, accounts, books, versions and network addresses.

Amounts and dates are left to the model, since each language writes them in its own way.
"""

from collections.abc import Iterator

import regex

from tulkki.text.document import Range

_GAP = r"[ \xa0\u202f]"
_DASH = r"[-‐‑]"
_BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_HEX = "[0-9A-Fa-f]"
_DAY, _MONTH = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])"
_START, _END = r"(?<![A-Za-z\d_]|\d[.,:/-])", r"(?![A-Za-z\d_]|[.,:]\d)"
_GROUPS = rf"(?:(?:{_GAP}?[-‐‑/]{_GAP}?|{_GAP}|\.)?(?:\(\d{{1,5}}\)|\d{{1,12}}+)){{1,7}}"

_CERTAIN = regex.compile(
    rf"""{_START}(?:
        [A-Z]{{2}}\d\d(?:[A-Z\d]{{11,30}}                                       # IBAN
            |{_GAP}[A-Z\d]{{4}}(?:{_GAP}(?=[A-Z]{{0,3}}\d)[A-Z\d]{{1,4}}){{2,7}})
        |(?:[\d*•xX]{{4}}{_GAP}){{3}}\d{{4}}(?:{_GAP}\d{{3}})?                  # cards
        |\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}
        |ISBN(?:-1[03])?:?{_GAP}?\K\d(?:[- ]?\d){{8}}(?:(?:[- ]?\d){{4}}|[- ]?[\dX])
        |(?:{_BYTE}\.){{3}}{_BYTE}(?:[:/]\d{{1,5}})?                            # IPv4
        |(?:{_HEX}{{1,4}}:){{5,7}}{_HEX}{{1,4}}                                 # IPv6, MAC
        |{_HEX}{{1,4}}(?::{_HEX}{{1,4}}){{0,6}}:(?::{_HEX}{{1,4}}){{1,6}}(?:/\d{{1,3}})?
        |{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}                          # UUID
        |(?:v|(?<=(?i:versi[oó]ne?|versão|versie|versio|wersja|версия|版本|バージョン){_GAP}?))
            \d{{1,4}}(?:\.\d{{1,5}}){{1,3}}(?:-?(?:alpha|beta|rc|[ab])(?:\.?\d{{1,3}})?)?
    ){_END}""",
    regex.VERBOSE,
)
_LIKELY = regex.compile(
    rf"""{_START}(?!(?<=\d{_GAP})\d{{3}}(?:{_GAP}\d{{3}})*\b(?![-.]\d|{_GAP}\d))(?:  # amounts
        (?P<telephone>
            (?:\+\d{{1,3}}|\(\+\d{{1,3}}\)|0\d|\(0\d{{1,4}}\)){_GROUPS}
            |(?:[18]{_GAP}?)?\(\d{{2,3}}\){_GAP}?\d{{3,5}}(?:(?:{_DASH}|{_GAP})\d{{2,4}}){{1,2}}
            |\d{{3}}{_GAP}\d{{3,4}}{_GAP}\d{{4}}|\d{{5}}{_GAP}\d{{5}}|\d{{3}}{_DASH}0\d{{3}}
            |\d{{1,6}}(?:{_DASH}\d{{1,8}}){{2,5}}(?:{_DASH}X)?|\d{{10,24}}
        )
        |(?<=\b(?i:t[eé]l|(?:tele)?phone|telefon|teléfono|fax|call|dial)[.:]{{0,2}}{_GAP})
            (?P<telephone>\d{_GROUPS})
        |\d{{1,4}}(?:\.\d{{1,5}}){{2,4}}(?:-?(?:alpha|beta|rc|[ab])(?:\.?\d{{1,3}})?)?  # a version
    ){_END}""",
    regex.VERBOSE,
)
_DATE_OR_TIME = regex.compile(
    rf"""(?:
        (?:{_DAY}(?P<mark>[./-]|\ ){_MONTH}|{_MONTH}(?P<mark>[/-]){_DAY})(?P=mark)(?:19|20)\d\d
        |(?:19|20)\d\d(?P<mark>[./-]){_MONTH}(?P=mark){_DAY}
        |(?=\d\d.\d\d){_DAY}(?P<mark>[./-]){_MONTH}(?P=mark)\d\d(?![-./ ]\d\d\b)
        |\d\d[./]\d\d(?:\d\d)?\ ?-\ ?\d\d[./]\d\d                               # from, to
    )(?!\d)""",
    regex.VERBOSE,
)
_AMOUNT = regex.compile(
    rf"\+?[1-9]\d{{0,2}}(?:(?:{_GAP}\d{{3}})*(?:\.\d+)?|(?:\.\d{{3}})+)|\+?[1-9]\d*(?:\.\d+|0{{5}})"
)
_DIGIT = regex.compile(r"\d")
_FEWEST_DIGITS = 7
_FEWEST_WITH_COUNTRY = 10


def identifiers(text: str) -> Iterator[Range]:
    if not _DIGIT.search(text):
        return
    yield from (match.span() for match in _CERTAIN.finditer(text))
    for match in _LIKELY.finditer(text):
        found = match[0]
        digits = sum(map(str.isdigit, found))
        if _DATE_OR_TIME.match(found) or (match["telephone"] and digits < _FEWEST_DIGITS):
            continue
        # +34 612 345 678 is grouped like an amount.
        has_country = found[0] == "+" and digits >= _FEWEST_WITH_COUNTRY
        if not _AMOUNT.fullmatch(found) or (has_country and not found.endswith("000")):
            yield match.span()
