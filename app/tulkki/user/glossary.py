"""A glossary, and finding its terms in a sentence."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from tulkki.languages.inflection import is_noun, is_verb, needs_verb, phrase_of
from tulkki.user.wording import Wording, Words, folded, outline, traces, words_of
from tulkki_engine import Request, Term

MAX_ENTRIES = 100_000
MAX_TERM_CHARS = 200
MAX_FORMS = 50


class GlossaryEntry(NamedTuple):
    """A term, and how it is to be translated."""

    term: str
    forms: tuple[str, ...]
    """The allowed translations. None at all means that the term is not translated."""
    is_exact: bool = False
    """The term is found, and its forms are used, only as they are written."""

    @property
    def inflects(self) -> bool:
        return bool(self.forms) and not self.is_exact


def merged(entries: Iterable[GlossaryEntry]) -> list[GlossaryEntry]:
    """A term that is listed twice is allowed the forms of both rows, and is exact if either is."""
    forms: dict[str, dict[str, None]] = {}
    exact = set()
    for entry in entries:
        forms.setdefault(entry.term, {}).update(dict.fromkeys(entry.forms or [entry.term]))
        if entry.is_exact:
            exact.add(entry.term)
    return [
        GlossaryEntry(term, ())
        if list(own) == [term]
        else GlossaryEntry(term, tuple(own), term in exact)
        for term, own in forms.items()
    ]


class TermMatch(NamedTuple):
    """A term as it was found in a sentence."""

    term: Term
    is_kept: bool
    """It is not to be translated, so its one form is the text itself."""


class Glossary:
    """The terms for a language pair. Immutable. Of two entries for one term, the later counts.

    Without the `pair` of languages, nothing inflects.
    """

    def __init__(
        self, entries: Iterable[GlossaryEntry] = (), pair: tuple[str, str] = ("", "")
    ) -> None:
        self.entries, self.pair = tuple(entries), pair

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and (self.digest, self.pair) == (
            other.digest,
            other.pair,
        )

    def __hash__(self) -> int:
        return hash(self.digest)

    def occurs_in(self, text: str) -> bool:
        """For going through a whole document with an entry or a few."""
        plain = outline(text)
        return any(each in plain for each in self._traces) and any(self._places(text, False))

    def find(self, text: str, *, any_case: bool = False) -> list[TermMatch]:
        """Whole words, from the left, the longest first."""
        matches = []
        for start, end, entry in islice(self._places(text, any_case), Request.MAX_TERMS):
            forms = entry.forms or (entry.term if any_case else text[start:end],)
            phrases = (phrase_of(form, self.pair[1]) for form in forms if entry.inflects)
            inflections = tuple(each for each in phrases if any(len(word) > 1 for word in each))
            term = Term(start, end, forms, inflections=inflections)
            matches.append(TermMatch(term, not entry.forms))
        return matches

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.entries).encode()).hexdigest()

    def _places(self, text: str, any_case: bool) -> Iterator[tuple[int, int, GlossaryEntry]]:
        if not self.entries:
            return
        sentence, free = Wording(text, self.pair[0], any_case), 0
        for first, _, is_inflected, words, entry in sorted(self._candidates(sentence)):
            if first < free or (is_inflected and not self._may_be(entry, sentence, first, words)):
                continue
            if not (entry.inflects and self._is_other_word(entry, sentence, first, words)):
                free = first + len(words)
                yield *sentence.span(first, free), entry

    def _candidates(self, sentence: Wording) -> set[tuple[int, int, bool, Words, GlossaryEntry]]:
        """They sort as they win. In code point order capitals, the more particular, come first."""
        found = set()
        for place in range(len(sentence)):
            for key in sentence.keys(place, self._inflects):
                for offset, words, folded_words, entry in self._by_outer_word.get(key, ()):
                    first = place - offset
                    if sentence.has(first, words, folded_words):
                        found.add((first, -len(words), False, words, entry))
                    elif entry.inflects and sentence.resembles(first, folded_words):
                        found.add((first, -len(words), True, words, entry))
        return found

    def _may_be(self, entry: GlossaryEntry, sentence: Wording, first: int, words: Words) -> bool:
        source, target = self.pair
        changed = sentence.inflected(first, words)
        if any(needs_verb(word, source) for word in changed):
            return any(is_verb(form, target) for form in entry.forms)
        return bool(changed)

    def _is_other_word(
        self, entry: GlossaryEntry, sentence: Wording, first: int, words: Words
    ) -> bool:
        """Spelled like the term: the house of `in-house`, or the can of `I can see`."""
        if len(words) == 1 and words[0].islower() and sentence.is_verb(first):
            return all(is_noun(form, self.pair[1]) for form in entry.forms)
        return sentence.is_within_word(first, first + len(words))

    @cached_property
    def _traces(self) -> set[str]:
        languages = {True: self.pair[0], False: ""}
        return {each for e in self.entries for each in traces(e.term, languages[e.inflects])}

    @cached_property
    def _inflects(self) -> bool:
        return any(entry.inflects for entry in self.entries)

    @cached_property
    def _by_outer_word(self) -> dict[str, list[tuple[int, Words, Words, GlossaryEntry]]]:
        """By the first word and the last: of a phrase, only one may be as a dictionary has it."""
        latest = {words: entry for entry in self.entries if (words := words_of(entry.term))}
        index: dict[str, list[tuple[int, Words, Words, GlossaryEntry]]] = {}
        for words, entry in latest.items():
            key = folded(words)
            for offset in {0, len(key) - 1 if entry.inflects else 0}:
                index.setdefault(key[offset], []).append((offset, words, key, entry))
        return index
