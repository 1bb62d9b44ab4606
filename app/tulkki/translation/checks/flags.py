"""What a check is given, and what it can find."""

from enum import StrEnum
from typing import NamedTuple


class Pair(NamedTuple):
    """A sentence and its translation. A language is "" if it is not known."""

    source: str
    translation: str
    source_language: str
    target_language: str


class Flag(StrEnum):
    """A reason to look at a sentence. The values are stored, and shown by --json."""

    EMPTY = "empty"
    UNREADABLE = "unreadable"
    COPIED = "copied"
    LOOP = "loop"
    LENGTH = "length"
    SHORT = "short"
    DIGITS = "digits"
    PROTECTED = "protected"
    BRACKETS = "brackets"
    CASE = "case"
    LANGUAGE = "language"
    GLOSSARY = "glossary"
    UNIT = "unit"
    WRONG_LANGUAGE = "wrong_language"
    LETTER = "letter"


REASONS = {
    Flag.EMPTY: "The model gave no translation, so this is the original",
    Flag.UNREADABLE: "The model can't read these characters, so this is the original",
    Flag.COPIED: "The model left this untranslated",
    Flag.LOOP: "The model repeats itself",
    Flag.LENGTH: "The translation was cut off at the length limit",
    Flag.SHORT: "Much shorter than the original: something may be missing",
    Flag.DIGITS: "A number differs from the original",
    Flag.PROTECTED: "The model lost text that must stay as it is; check where it was put back",
    Flag.BRACKETS: "The model added something in brackets",
    Flag.CASE: "A unit or symbol whose letter case matters has changed",
    Flag.LANGUAGE: "This paragraph seems to be in another language",
    Flag.GLOSSARY: "A term of the glossary could not be used",
    Flag.UNIT: "A currency or unit differs from the original",
    Flag.WRONG_LANGUAGE: "The translation is not in the language that you asked for",
    Flag.LETTER: "A word may lack its first letter, which this model can't write",
}
