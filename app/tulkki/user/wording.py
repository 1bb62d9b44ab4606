"""A sentence's words, compared with those of a glossary's term."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property

import regex

from tulkki.languages.codes import ENGLISH, base
from tulkki.languages.english_words import acts_as_verb, is_in_listed_compound
from tulkki.languages.inflection import (
    changing,
    forms_of,
    has_capital_nouns,
    is_form_of,
    lemma_of,
    undotted,
)
from tulkki.languages.quotes import STRAIGHTENED
from tulkki.languages.scripts import UNSPACED

# There is no can in can't.
_TOKEN = regex.compile(
    rf"[\w--[{UNSPACED}]]+(?:(?<=[nN])['’][tT]\b)?|[^\s\p{{Cf}}]", regex.VERSION1
)
_PLAIN = STRAIGHTENED | str.maketrans("‐‑", "--")
_LONGEST_IN_TITLE = 4  # of the words that a title leaves small

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", text).translate(_PLAIN)))


def folded(words: Iterable[str]) -> Words:
    return tuple(undotted(word.replace("İ", "i").replace("ı", "i").casefold()) for word in words)


def traces(term: str, language: str) -> set[str]:
    """A text that has the term, in any form, has one of these in its `outline`."""
    word = max(filter(str.isalnum, words_of(term)), key=len, default="")
    lemmas = {lemma for w in (word, word.lower()) for lemma in (w, lemma_of(w, language)) if lemma}
    return set(folded([word, *(form for lemma in lemmas for form in forms_of(lemma, language))]))


def outline(text: str) -> str:
    return folded([unicodedata.normalize("NFC", text)])[0]


class Wording:
    """The words of a sentence. With `any_case`, its letter case says nothing."""

    def __init__(self, text: str, language: str, any_case: bool) -> None:
        self._tokens, self._language = list(_TOKEN.finditer(text)), language
        self._words = tuple("".join(words_of(token[0])) for token in self._tokens)
        self._folded, self._any_case = folded(self._words), any_case
        self._is_shouted = any_case or text.isupper()
        self._keys: dict[int, set[str]] = {}

    def __len__(self) -> int:
        return len(self._words)

    def span(self, first: int, end: int) -> tuple[int, int]:
        return self._tokens[first].start(), self._tokens[end - 1].end()

    def keys(self, place: int, with_lemmas: bool = True) -> set[str]:
        """The folded words of terms that this word may be a form of."""
        word = self._folded[place]
        if not with_lemmas:
            return {word}
        if place not in self._keys:
            lemmas = (
                lemma_of(each, self._language)
                for each in {self._words[place].lower(), *self._readings(place)}
            )
            self._keys[place] = {word, word[:-1], word[:-2], *folded(filter(None, lemmas))}
        return self._keys[place]

    def has(self, first: int, term: Words, folded_term: Words) -> bool:
        """The term as it is written."""
        own = slice(first, first + len(term))
        is_there = first >= 0 and self._folded[own] == folded_term
        return is_there and self._fits_case(term, self._words[own])

    def resembles(self, first: int, folded_term: Words) -> bool:
        """A quick test, which every inflected term passes."""
        return 0 <= first <= len(self) - len(folded_term) and all(
            word in self.keys(place) or self._folded[place].startswith(word[:-2])
            for place, word in enumerate(folded_term, first)
        )

    def inflected(self, first: int, term: Words) -> list[str]:
        """The words here that are other forms of the term's. None unless all the rest is there."""
        changed, is_phrase = [], len(term) > 1
        changes = changing(term, self._language)
        for place, (wanted, may_change) in enumerate(zip(term, changes, strict=True), first):
            word = self._words[place]
            if self.has(place, (wanted,), folded([wanted])):
                continue
            pairs = [(reading, wanted) for reading in self._readings(place)]
            if wanted.istitle() and (is_phrase or not has_capital_nouns(self._language)):
                # A name's adjective, or a defined term: des Roten Kreuzes, all Suppliers.
                pairs.append((word.lower(), wanted.lower()))
            if not (
                may_change
                and self._fits_case((wanted,), (word,))
                and any(is_form_of(*each, self._language, is_modifier=is_phrase) for each in pairs)
            ):
                return []
            changed.append(word)
        return changed

    def is_verb(self, place: int) -> bool:
        return base(self._language) == ENGLISH and acts_as_verb(self._folded, place)

    def is_within_word(self, first: int, end: int) -> bool:
        return base(self._language) == ENGLISH and is_in_listed_compound(self._folded, first, end)

    def _readings(self, place: int) -> Words:
        """A capital within a sentence is the word's own: Windows is no form of window."""
        word = self._words[place]
        if self._is_shouted:
            return word.lower(), word.capitalize()
        is_first = not any(map(str.isalnum, self._words[:place]))
        is_first = is_first or self._words[place - 1] in ':"().!?–—'
        return (word, word.lower()) if word.istitle() and (is_first or self._is_title) else (word,)

    @cached_property
    def _is_title(self) -> bool:
        if has_capital_nouns(self._language):
            return False
        small = [word for word in self._words if word.islower()]
        is_sentence = self._words[-1] in ".!?"
        return not is_sentence and all(len(word) <= _LONGEST_IN_TITLE for word in small)

    def _fits_case(self, wanted: Words, found: Words) -> bool:
        """A term's capitals must be there: Apple is not apple. Its small letters may be either."""
        pairs = zip("".join(wanted), "".join(found), strict=False)
        return self._any_case or all(theirs.isupper() for ours, theirs in pairs if ours.isupper())
