"""Office programs keep a language, a font and its style for each of three kinds of script."""

from enum import Enum

from tulkki import languages
from tulkki.text.document import ReadOptions

_ASIAN = {"zh", "yue", "ja", "ko"}
_COMPLEX = {
    *("as", "bn", "bo", "gu", "hi", "km", "kn", "lo", "ml"),
    *("mr", "my", "ne", "or", "pa", "si", "ta", "te", "th"),
}


class WritingSystem(Enum):
    """The kinds of script that are formatted apart."""

    WESTERN = "western"
    ASIAN = "asian"
    COMPLEX = "complex"


def writing_system(language: str) -> WritingSystem:
    code = languages.base(language)
    if code in _COMPLEX or languages.is_right_to_left(language):
        return WritingSystem.COMPLEX
    return WritingSystem.ASIAN if code in _ASIAN else WritingSystem.WESTERN


def language_tag(language: str) -> str:
    """With a region in place of a script, as office programs know it."""
    return {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}.get(language, language)


def changes_direction(options: ReadOptions) -> bool:
    return languages.is_right_to_left(options.source) != languages.is_right_to_left(options.target)
