"""Tulkki's own words. They are English, unless the window has installed another language."""

from collections.abc import Callable

Lookup = Callable[[str, int | None], str | None]
"""Gives the translation of an English text, in the form for a count if there is one."""
_lookups: list[Lookup] = []


def install(lookup: Lookup | None) -> None:
    _lookups[:] = [lookup] if lookup else []


def tr(text: str, /, **values: object) -> str:
    """`text` is one literal, with a name in braces for each value."""
    return _translated(text, None, text).format(**values)


def tr_count(one: str, many: str, n: int, /, **values: object) -> str:
    """For a text whose form depends on `{n}`."""
    return _translated(many, n, one if n == 1 else many).format(n=f"{n:,}", **values)


def _translated(key: str, count: int | None, english: str) -> str:
    return (_lookups and _lookups[0](key, count)) or english
