"""Words of a sentence that must be translated in a given way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tulkki_engine.errors import OptionError
from tulkki_engine.lexicon import binds

MAX_TERMS = 100
_Item = TypeVar("_Item")

Phrase = tuple[tuple[str, ...], ...]
"""For each word in turn, the ways in which it may be written."""


@dataclass(frozen=True)
class Term:
    """Characters `start:end` of the sentence must become one of `forms`, as whole words."""

    start: int
    end: int
    forms: tuple[str, ...]
    inflections: tuple[Phrase, ...] = field(default=(), kw_only=True)
    """Further forms, word by word, so that their combinations need not be listed."""

    def __post_init__(self) -> None:
        if not (type(self.start) is type(self.end) is int and 0 <= self.start < self.end):
            raise OptionError("terms", f"need a start below the end, not {self.start}:{self.end}")
        object.__setattr__(self, "forms", _spellings(self.forms))
        if not isinstance(self.inflections, list | tuple):
            raise OptionError("terms", f"need a list of inflections, not {self.inflections!r}")
        phrases = (tuple(map(_spellings, _filled(each))) for each in self.inflections)
        object.__setattr__(self, "inflections", tuple(phrases))

    @staticmethod
    def unmet(terms: Sequence["Term"], translation: str) -> list["Term"]:
        """Those of the terms that a translation lacks."""
        return unmet(terms, translation)


def _filled(given: Sequence[_Item]) -> Sequence[_Item]:
    if not (given and isinstance(given, list | tuple)):
        raise OptionError("terms", f"need a list of forms, not {given!r}")
    return given


def _spellings(forms: Sequence[str]) -> tuple[str, ...]:
    if not all(isinstance(form, str) and form.strip() for form in _filled(forms)):
        raise OptionError("terms", f"need a list of forms, not {forms!r}")
    return tuple(" ".join(form.split()) for form in forms)


def phrases_of(term: Term) -> tuple[Phrase, ...]:
    return ((term.forms,), *term.inflections)


def longest(term: Term) -> int:
    """In characters."""
    return max(sum(max(map(len, word)) + 1 for word in each) - 1 for each in phrases_of(term))


def capitalised(form: str) -> str:
    """As it starts a sentence. A form with capitals of its own, such as iPhone, stays."""
    return form[0].upper() + form[1:] if form.partition(" ")[0].islower() else form


def unmet(terms: Sequence[Term], translation: str) -> list[Term]:
    """Those with no place of their own in the translation."""
    translation = " ".join(translation.split())
    taken: list[tuple[int, int]] = []
    missing = []
    for term in sorted(terms, key=lambda each: -min(map(len, each.forms))):
        places = (place for each in phrases_of(term) for place in _places(each, translation))
        free = (p for p in places if not any(p[0] < end and start < p[1] for start, end in taken))
        if place := next(free, None):
            taken.append(place)
        else:
            missing.append(term)
    return missing


def _places(phrase: Phrase, text: str) -> Iterator[tuple[int, int]]:
    for first in dict.fromkeys([*phrase[0], *map(capitalised, phrase[0])]):
        start = -1
        while (start := text.find(first, start + 1)) >= 0:
            if binds(first[0]) and binds(text[start - 1 : start]):
                continue
            ends = {start + len(first)}
            for word in phrase[1:]:
                ends = {n + 1 + len(w) for n in ends for w in word if text.startswith(" " + w, n)}
            for end in sorted(ends):
                if not (binds(text[end - 1]) and binds(text[end : end + 1])):
                    yield start, end
