"""Words of a sentence that must be translated in a given way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tulkki_engine.errors import OptionError
from tulkki_engine.lexicon import binds

MAX_TERMS = 100


@dataclass(frozen=True)
class Term:
    """Characters `start:end` of the sentence must become one of `forms`, as whole words."""

    start: int
    end: int
    forms: tuple[str, ...]

    def __post_init__(self) -> None:
        if not (type(self.start) is type(self.end) is int and 0 <= self.start < self.end):
            raise OptionError("terms", f"need a start below the end, not {self.start}:{self.end}")
        forms = tuple(self.forms) if isinstance(self.forms, list | tuple) else ()
        if not forms or not all(isinstance(form, str) and form.strip() for form in forms):
            raise OptionError("terms", f"need a list of forms, not {self.forms!r}")
        object.__setattr__(self, "forms", tuple(" ".join(form.split()) for form in forms))

    @staticmethod
    def unmet(terms: Sequence["Term"], translation: str) -> list["Term"]:
        """Those of the terms that a translation lacks."""
        return unmet(terms, translation)


def capitalised(form: str) -> str:
    """As it starts a sentence. A form with capitals of its own, such as iPhone, stays."""
    return form[0].upper() + form[1:] if form.partition(" ")[0].islower() else form


def unmet(terms: Sequence[Term], translation: str) -> list[Term]:
    """Those with no place of their own in the translation."""
    translation = " ".join(translation.split())
    taken: list[tuple[int, int]] = []
    missing = []
    for term in sorted(terms, key=lambda each: -min(map(len, each.forms))):
        places = (place for form in term.forms for place in _places(form, translation))
        free = (p for p in places if not any(p[0] < end and start < p[1] for start, end in taken))
        if place := next(free, None):
            taken.append(place)
        else:
            missing.append(term)
    return missing


def _places(form: str, text: str) -> Iterator[tuple[int, int]]:
    for spelling in dict.fromkeys([form, capitalised(form)]):
        start = -1
        while (start := text.find(spelling, start + 1)) >= 0:
            end = start + len(spelling)
            joined_before = binds(form[0]) and binds(text[start - 1 : start])
            if not joined_before and not (binds(form[-1]) and binds(text[end : end + 1])):
                yield start, end
