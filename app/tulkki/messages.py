"""Tulkki's own words. They are English, unless the window has installed another language."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import reduce
from string import Formatter
from typing import Protocol


class InterfaceLanguage(Protocol):
    """The words and conventions of a language other than English."""

    is_right_to_left: bool

    def lookup(self, text: str, count: int | None) -> str:
        """The translation, in the form for `count` if there is one. Empty if it is not known."""

    def number(self, value: float, decimals: int) -> str: ...

    def moment(self, when: datetime) -> str: ...

    def language_name(self, code: str) -> str:
        """Empty if it is not known."""


_installed: InterfaceLanguage | None = None


def install(language: InterfaceLanguage | None) -> None:
    global _installed
    _installed = language


def current() -> InterfaceLanguage | None:
    return _installed


def tr(text: str, /, **values: object) -> str:
    """`text` is one literal, with a name in braces for each value.

    A number with a format (`{size:,}`, `{rate:.1f}`, `{share:.0%}`) follows the locale.
    """
    return _filled(text, None, text, values)


def tr_count(one: str, many: str, n: int, /, **values: object) -> str:
    """For a text whose form depends on `{n}`."""
    return _filled(one, n, one if n == 1 else many, values | {"n": number(n)})


def tr_later(text: str, /) -> str:
    """Marks a constant for the catalogue. It stays English until it is given to `translated`."""
    return text


def translated(text: str) -> str:
    """A text that `tr_later` has marked. Any other comes back as it is."""
    language = current()
    return (language and text and language.lookup(text, None)) or text


def number(value: float, decimals: int = 0) -> str:
    language = current()
    return language.number(value, decimals) if language else f"{value:,.{decimals}f}"


def moment(seconds: float) -> str:
    """A date and time of day, in the local zone."""
    when, language = datetime.fromtimestamp(seconds), current()
    return language.moment(when) if language else f"{when:%Y-%m-%d %H:%M}"


def arrow() -> str:
    """From one language to another, in the direction of reading."""
    language = current()
    # The marks hold the order, and the line's direction, among names in Latin letters too.
    return "\u200f←\u200f" if language and language.is_right_to_left else "→"


def both(names: Iterable[str]) -> str:
    """One name, or two joined by "and"."""
    return reduce(
        lambda first, second: tr("{first} and {second}", first=first, second=second), names
    )


def either(names: Iterable[str]) -> str:
    return reduce(
        lambda first, second: tr("{first} or {second}", first=first, second=second), names
    )


def placeholders(text: str) -> set[tuple[str | None, ...]]:
    """Each with its format. Raises ValueError if a brace has no partner."""
    return {each[1:] for each in Formatter().parse(text) if each[1] is not None}


def _filled(key: str, count: int | None, english: str, values: dict[str, object]) -> str:
    if not (language := current()):
        return english.format(**values)
    text = language.lookup(key, count) or english
    with suppress(ValueError):
        if placeholders(text) <= placeholders(english + "{n}" if count is not None else english):
            return _LocalFormatter(language).format(text, **values)
    return english.format(**values)  # the translation is broken


class _LocalFormatter(Formatter):
    def __init__(self, language: InterfaceLanguage) -> None:
        self._language = language

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, int | float) and format_spec.endswith((",", "f", "%")):
            decimals = int(format_spec.partition(".")[2][:-1] or 0)
            if format_spec.endswith("%"):
                return tr("{number}%", number=number(100 * value, decimals))
            return number(value, decimals)
        text = format(value, format_spec)
        # Isolated, a name in Latin letters neither turns the sentence nor is torn by it.
        return f"\u2068{text}\u2069" if self._language.is_right_to_left and text else text
