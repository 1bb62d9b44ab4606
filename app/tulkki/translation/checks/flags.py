"""What a check is given, and what it can find."""

from enum import StrEnum
from typing import NamedTuple

from tulkki.messages import tr_later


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
    Flag.EMPTY: tr_later("The model gave no translation, so this is the original"),
    Flag.UNREADABLE: tr_later("The model can't read these characters, so this is the original"),
    Flag.COPIED: tr_later("The model left this untranslated"),
    Flag.LOOP: tr_later("The model repeats itself"),
    Flag.LENGTH: tr_later("The translation was cut off at the length limit"),
    Flag.SHORT: tr_later("Much shorter than the original: something may be missing"),
    Flag.DIGITS: tr_later("A number differs from the original"),
    Flag.PROTECTED: tr_later(
        "The model lost text that must stay as it is; check where it was put back"
    ),
    Flag.BRACKETS: tr_later("The model added something in brackets"),
    Flag.CASE: tr_later("A unit or symbol whose letter case matters has changed"),
    Flag.LANGUAGE: tr_later("This paragraph seems to be in another language"),
    Flag.GLOSSARY: tr_later("A term of the glossary could not be used"),
    Flag.UNIT: tr_later("A currency or unit differs from the original"),
    Flag.WRONG_LANGUAGE: tr_later("The translation is not in the language that you asked for"),
    Flag.LETTER: tr_later("A word may lack its first letter, which this model can't write"),
}
