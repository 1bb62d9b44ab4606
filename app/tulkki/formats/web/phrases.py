"""Telling prose from names and code, where either may stand."""

import regex

from tulkki.languages.scripts import UNSPACED

_PHRASE = regex.compile(
    rf"(?<![^\s\"'(\[>])(?:[\p{{L}}\p{{M}}'’]{{1,40}}[,.:]? ){{2}}\p{{L}}|[{UNSPACED}]{{4}}"
)


def has_phrase(text: str) -> bool:
    """Three words in a row: settings such as "width=device-width, initial-scale=1" have two."""
    return _PHRASE.search(text) is not None
