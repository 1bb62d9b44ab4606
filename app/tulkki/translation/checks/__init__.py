"""Signs that a translation has lost or invented something. A check is one function in `_CHECKS`."""

from collections.abc import Callable

from tulkki.languages.scripts import has_letters
from tulkki.translation.checks import numbers, wording
from tulkki.translation.checks.flags import REASONS, Flag, Pair
from tulkki.translation.checks.wording import SHORT_RATIO

__all__ = ["REASONS", "SHORT_RATIO", "Flag", "problems"]

_CHECKS: dict[Flag, Callable[[Pair], bool]] = {
    Flag.COPIED: wording.is_copied,
    Flag.WRONG_LANGUAGE: wording.is_in_wrong_language,
    Flag.LOOP: wording.loops,
    Flag.SHORT: wording.is_short,
    Flag.DIGITS: numbers.value_differs,
    Flag.UNIT: numbers.unit_differs,
    Flag.BRACKETS: wording.adds_brackets,
    Flag.CASE: wording.changes_case,
}


def problems(
    source: str, translation: str, source_language: str, target_language: str
) -> list[Flag]:
    """What looks wrong with a translation. A language is "" if it is not known."""
    if has_letters(source) and not has_letters(translation):
        return [Flag.EMPTY]
    pair = Pair(source, translation, source_language, target_language)
    return [flag for flag, check in _CHECKS.items() if check(pair)]
