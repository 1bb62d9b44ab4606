"""A language's plural forms, and what to show the model for each."""

import gettext
import re
from dataclasses import dataclass

from babel.messages.plurals import DEFAULT_PLURAL, PLURALS

from tulkki.formats.localisation.syntax import PLACEHOLDER
from tulkki.languages import base

_RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?\s*")
# A model spells out small numbers, and then there is no place for the placeholder.
_NUMBERS = (*range(21, 200), *range(20, -1, -1))
_COUNTS = re.compile(r"%.*[diu]|%n|.*(?<![a-z])(?:count|counter|num|number|n|total)(?![a-z]).*")


@dataclass(frozen=True)
class Plurals:
    """A rule as a PO header states it, and the numbers that take each of its forms."""

    rule: str
    numbers: list[list[int]]

    def sources(self, singular: str, plural: str) -> list[tuple[str, dict[str, str]]]:
        """For each form a message, and the number to show in the place of its count."""
        count = _count_in(plural)
        sources = []
        for numbers in self.numbers:
            numbers = numbers or max(self.numbers, key=len)  # French has a form for millions
            shown = next((n for n in map(str, numbers) if n not in plural), None)
            is_for_one = 1 in numbers and len(self.numbers) > 1
            if is_for_one and (
                numbers == [1] or not count or (max(numbers) == 1 and count in singular)
            ):
                sources.append((singular, dict[str, str]()))
            else:
                sources.append((plural, {count: shown} if count and shown and shown != "1" else {}))
        return sources


def stated_plurals(rule: str) -> Plurals | None:
    """None for a template's blank, and for a rule that does not work."""
    if not (match := _RULE.fullmatch(rule)):
        return None
    numbers: list[list[int]] = [[] for _ in range(int(match[1]))]
    try:
        form_of = gettext.c2py(match[2])
        for number in _NUMBERS:
            numbers[form_of(number)].append(number)
    except (ValueError, ArithmeticError, IndexError, SyntaxError):
        return None
    return Plurals(rule.strip(), numbers)


def plurals_of(language: str) -> Plurals:
    count, formula = PLURALS.get(base(language), DEFAULT_PLURAL)
    plurals = stated_plurals(f"nplurals={count}; plural={formula};")
    assert plurals
    return plurals


def _count_in(message: str) -> str | None:
    found = PLACEHOLDER.findall(message)
    counts = [each for each in found if _COUNTS.fullmatch(each)] or found
    return counts[0] if len(set(counts)) == 1 else None
