"""What can be told from the characters alone."""

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
"""Scripts that put no space between words, for use inside a character class."""
WIDE_MARKS = r"\u3000-\u303f\uff00-\uff65"
"""The punctuation and full-width forms of Chinese and Japanese, likewise."""
UNSPACED_LANGUAGES = {"zh", "yue", "wuu", "lzh", "gan", "hak", "hsn", "cjy", "nan", "ja"}
"""These put no space between sentences either. Thai and its neighbours do."""

LETTER = regex.compile(r"\p{L}")
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+")
_UNSPACED = regex.compile(rf"[{UNSPACED}{WIDE_MARKS}]")


def has_letters(text: str) -> bool:
    return LETTER.search(text) is not None


def weight(text: str) -> int:
    """Length in Latin letters' worth: a Chinese character says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * sum(map(len, _DENSE.findall(text)))


def is_unspaced(character: str) -> bool:
    return _UNSPACED.match(character) is not None
