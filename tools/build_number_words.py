"""Writes each language's words for numbers, units, currencies and times, from CLDR.

Babel gives the names and patterns. It lacks the rules for spelling numbers out, so ICU runs those.
"""

import json
import re
import tomllib
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import icu
from babel import Locale, localedata
from babel.core import get_global
from babel.numbers import get_territory_currencies

from tulkki import languages
from tulkki.translation.checks.vocabulary import folded

TABLE = Path(__file__).parents[1] / "resources" / "tulkki_resources" / "number_words.zip"
EXTRA = tomllib.loads(Path(__file__).with_name("number_words.toml").read_text("utf-8"))
ENGLISH = Locale("en")
VARIANTS = {"zh": ["zh", "zh_Hant"], "sr": ["sr", "sr_Latn"], "es": ["es", "es_419"]}
VARIANTS |= {"pt": ["pt", "pt_PT"], "en": ["en", "en_GB"], "tl": ["fil"], "nb": ["no"]}
SPELLED = [*range(101), *range(200, 1001, 100)]
POWERS = [10**n for n in range(2, 13)]
_UNITS = """
percent permille degree hectare acre square-kilometer square-meter square-centimeter square-mile
square-foot terabyte gigabyte gigabit megabyte megabit kilobyte byte bit year month week day hour
minute second millisecond ampere milliampere ohm volt kilocalorie calorie kilojoule joule
kilowatt-hour gigahertz megahertz kilohertz hertz kilometer meter centimeter millimeter micrometer
nanometer mile yard foot inch nautical-mile light-year tonne ton kilogram gram milligram microgram
pound ounce gigawatt megawatt kilowatt watt milliwatt horsepower kilopascal hectopascal
pound-force-per-square-inch millibar kilometer-per-hour meter-per-second mile-per-hour knot
celsius fahrenheit kelvin cubic-meter liter deciliter centiliter milliliter gallon pint cup
fluid-ounce tablespoon teaspoon barrel
"""
UNITS = _UNITS.split()
# Everyday speech uses one word for these.
ALSO = {"degree": ["celsius", "fahrenheit"], "ton": ["tonne"], "calorie": ["kilocalorie"]}
ALSO |= {"mile-per-hour": ["mile"], "kilometer-per-hour": ["kilometer"], "nautical-mile": ["mile"]}
ALSO |= {"meter-per-second": ["meter"], "fluid-ounce": ["ounce"]}
CODES_THAT_ARE_WORDS = {"ALL", "TOP", "CUP", "PEN", "MAD", "GEL", "BOB", "SOS", "MOP", "AMD", "PHP"}
CURRENCIES = sorted(
    {c for land in get_global("territory_currencies") for c in get_territory_currencies(land)}
)
FAMILIES = defaultdict(list)  # all dollars, all pounds
for _code in CURRENCIES:
    FAMILIES[ENGLISH.currencies.get(_code, _code).split()[-1].lower()].append(_code)


def term(text: str) -> str:
    return folded(text).strip()


def spellings(locale: Locale):
    """(value, words, is_cardinal) in every case and gender. ICU falls back on English."""
    rules = icu.RuleBasedNumberFormat(icu.URBNFRuleSetTag.SPELLOUT, icu.Locale(str(locale)))
    if rules.format(2) in ("2", "two") and locale.language != "en":
        return
    yield -1, rules.format(-1).replace(rules.format(1), ""), True
    for name in map(rules.getRuleSetName, range(rules.getNumberOfRuleSetNames())):
        if not re.search("year|days|verbose|financial", name):
            rules.setDefaultRuleSet(name)
            for value in sorted({*SPELLED, *POWERS}):
                yield value, rules.format(value), "ordinal" not in name
            for power in POWERS:  # "millions" as in "two millions"
                two, many = rules.format(2), rules.format(2 * power)
                if many.startswith(two) and "ordinal" not in name:
                    yield power, many.removeprefix(two), True


def add_numbers(table, locale: Locale) -> None:
    for value, words, is_cardinal in spellings(locale):
        if not (words := term(words)) or re.search(r"\d", words):
            continue
        if value < 0:
            table["minus"].add(words)
            continue
        kind = table["numbers" if is_cardinal else "ordinals"]
        for each in {words, words.replace("-", " ")}:
            kind.setdefault(each, value)
    numbers = table["numbers"]
    ones = [words for words, value in numbers.items() if value == 1]
    for words, value in list(numbers.items()):  # "hundred" from "one hundred"
        for one in ones:
            rest = words.removeprefix(one)
            is_word = rest[:1] == " " or len(rest) > 3 or not languages.uses_spaces(locale.language)
            if value in POWERS and is_word:
                numbers.setdefault(rest.strip(), value)
    for formats in locale.compact_decimal_formats.values():
        for patterns in formats.values():
            for size, pattern in patterns.items():
                text = pattern.pattern.partition(";")[0].replace("'", "")
                if (word := term(text.replace("0", ""))) and "0" in text:
                    table["scales"].setdefault(word, int(size) // 10 ** (text.count("0") - 1))
    table["ands"].add(term(re.sub(r"\{.\}", "", locale.list_patterns["standard"]["2"])))


def unit_terms(locale: Locale, lengths):
    for key, forms in locale._data["unit_patterns"].items():
        if (unit := key.partition("-")[2]) in UNITS:
            for length in lengths:
                for plural, pattern in forms.get(length, {}).items():
                    before, found, after = pattern.partition("{0}")
                    if found and plural != "per":
                        # Of "摂氏{0}度", the start says more than the end.
                        name = term(before) or term(after)
                        yield name, [unit, *ALSO.get(unit, ())], bool(term(before))


def currency_names(locale: Locale, code: str) -> set[str]:
    plurals = locale._data["currency_names_plural"].get(code, {}).values()
    return {term(each) for each in (locale.currencies.get(code, ""), *plurals) if each}


def currency_terms(locale: Locale):
    """Full names, and the noun alone: the end of a name at which all dollars agree."""
    dollars = [term(locale.currencies.get(code, "")) for code in FAMILIES["dollar"]]
    starts, ends = (Counter(name[part] for name in dollars) for part in (slice(2), slice(-2, None)))
    side = 0 if max(starts.values()) > max(ends.values()) else -1
    for family in FAMILIES.values():
        for code in family:
            for name in currency_names(locale, code):
                yield name, [code]
                noun = re.split(r"[ \-・]", name)[side]
                if noun != name and len(noun) > 1 and noun[-1] not in ").":
                    yield noun, family
            symbol = locale.currency_symbols.get(code, code)
            if symbol != code and not (len(symbol) == 1 and symbol.isalpha()):
                yield term(symbol), [code]
        names = [term(locale.currencies[code]) for code in family if code in locale.currencies]
        if len(names) > 1 and not languages.uses_spaces(locale.language):
            endings = Counter(name[start:] for name in names for start in range(len(name)))
            ending = max(endings, key=lambda each: (endings[each], len(each)))
            if endings[ending] > 1:
                yield ending, family


def add_times(table, locale: Locale) -> None:
    for widths in locale.months.values():
        for width in ("wide", "abbreviated"):
            for number, name in widths[width].items():
                if not re.search(r"\d", name):
                    table["months"][term(name).rstrip(".")] = number
    hours = {"am": (0, 12), "pm": (12, 24)}
    for period, (rule, *_) in locale.day_period_rules.get(None, {}).items():
        if "from" in rule:  # people stretch "evening" beyond CLDR's hours
            hours[period] = (rule["from"] // 3600 - 3, rule["before"] // 3600 + 3)
    uses_twelve = "h" in locale.time_formats["short"].pattern
    for widths in locale.day_periods.values():
        for width in ("wide", "abbreviated"):
            for period, name in widths[width].items():
                # "am" is a word in many languages that have no use for it as a time.
                if period in hours and (uses_twelve or term(name) != "am"):
                    add_period(table, term(name), *hours[period])
    pattern = locale.datetime_skeletons["H"].pattern  # such as HH 'Uhr'
    table["clock"].add(term(re.sub("'(.*?)'|H", r"\1", pattern)))


def add_period(table, name: str, start: int, end: int) -> None:
    table["periods"][name] |= {(start + n) % 24 for n in range((end - start) % 24)}


def add_extra(table, extra) -> None:
    for kind, entries in extra.items():
        for key in entries:
            if kind == "units":
                table[kind][term(key)].add(entries[key])
            elif kind == "periods":
                add_period(table, key, *entries[key])
            elif isinstance(entries, dict):
                table[kind][term(key)] = entries[key]
            else:
                table[kind].add(term(key))


def new_table():
    table = {kind: {} for kind in ("numbers", "ordinals", "hints", "scales", "months", "minutes")}
    table |= {kind: defaultdict(set) for kind in ("units", "periods")}
    lists = ("decimal", "group", "minus", "ands", "clock", "below", "above", "plurals")
    lists += ("leading",)
    return table | {kind: set() for kind in lists}


def common_table():
    """What is written alike in every language."""
    table = new_table()
    for name, meanings, _ in unit_terms(ENGLISH, ["short"]):
        if name not in ("in", "a", "c", "day", "days", "bit", "cup"):
            table["units"][name].update(meanings)
    for code in CURRENCIES:
        if code not in CODES_THAT_ARE_WORDS:
            table["units"][code].add(code)
    for identifier in localedata.locale_identifiers():
        for code, symbol in Locale.parse(identifier).currency_symbols.items():
            if code in CURRENCIES and icu.UnicodeSet("[:Sc:]").containsSome(symbol):
                table["units"][term(symbol)].add(code)
    add_extra(table, EXTRA["und"])
    return table


def language_table(code: str, locales: list[Locale]):
    table = new_table()
    for locale in locales:
        symbols = locale.number_symbols["latn"]
        table["decimal"].add(symbols["decimal"])
        table["group"].add(symbols["group"])
        table["plurals"] |= locale.plural_form.tags
        add_numbers(table, locale)
        add_times(table, locale)
        for name, meanings, is_leading in unit_terms(locale, ["long", "short"]):
            if name not in ("in", "a", "c"):
                table["units"][name].update(meanings)
            if is_leading:
                table["leading"].add(name)
        for name, meanings in currency_terms(locale):
            table["units"][name].update(meanings)
    add_extra(table, EXTRA.get(code, {}))
    return table


def main() -> None:
    tables = {"und": common_table()}
    for code in sorted(set(map(languages.base, languages.all_languages()))):
        names = VARIANTS.get(code, [code])
        if localedata.exists(names[0]):
            tables[code] = language_table(code, [Locale.parse(name) for name in names])
    with zipfile.ZipFile(TABLE, "w") as archive:
        for code, table in tables.items():
            for entries in table.values():
                if isinstance(entries, dict):
                    entries.pop("", None)
                else:
                    entries.discard("")
            text = json.dumps(table, default=sorted, ensure_ascii=False, sort_keys=True)
            archive.writestr(zipfile.ZipInfo(f"{code}.json"), text, zipfile.ZIP_DEFLATED, 9)
    print(
        len(tables) - 1, "languages;", sum(bool(t["numbers"]) for t in tables.values()), "spelled"
    )


if __name__ == "__main__":
    main()
