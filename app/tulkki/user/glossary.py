"""A glossary, and finding its terms in a sentence."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import regex

from tulkki.languages.quotes import STRAIGHTENED
from tulkki.languages.scripts import UNSPACED
from tulkki_engine import Request, Term

_TOKEN = regex.compile(rf"[\w--[{UNSPACED}]]+|[^\s\p{{Cf}}]", regex.VERSION1)
_PLAIN = STRAIGHTENED | str.maketrans("‐‑", "--")


MAX_ENTRIES = 100_000
MAX_TERM_CHARS = 200
MAX_FORMS = 50


class GlossaryEntry(NamedTuple):
    """A term, and how it is to be translated."""

    term: str
    forms: tuple[str, ...]
    """The allowed translations. None at all means that the term is not translated."""


def merged(entries: Iterable[GlossaryEntry]) -> list[GlossaryEntry]:
    """A term that is listed twice is allowed the forms of both rows."""
    forms: dict[str, dict[str, None]] = {}
    for entry in entries:
        forms.setdefault(entry.term, {}).update(dict.fromkeys(entry.forms or [entry.term]))
    return [GlossaryEntry(term, () if list(f) == [term] else tuple(f)) for term, f in forms.items()]


class TermMatch(NamedTuple):
    """A term as it was found in a sentence."""

    term: Term
    is_kept: bool
    """It is not to be translated, so its one form is the text itself."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", text).translate(_PLAIN)))


def _folded(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word.replace("İ", "i").replace("ı", "i").casefold() for word in words)


def _fits_case(wanted: tuple[str, ...], found: tuple[str, ...]) -> bool:
    """A term's capitals must be there: Apple is not apple. Its small letters may be either."""
    pairs = zip("".join(wanted), "".join(found), strict=False)
    return all(theirs.isupper() for ours, theirs in pairs if ours.isupper())


class Glossary:
    """The terms for a language pair. Immutable. Of two entries for one term, the later counts."""

    def __init__(self, entries: Iterable[GlossaryEntry] = ()) -> None:
        self.entries = tuple(entries)

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def find(self, text: str, *, any_case: bool = False) -> list[TermMatch]:
        """Whole words, from the left, the longest first."""
        tokens = list(_TOKEN.finditer(text)) if self.entries else []
        words = tuple("".join(_words(token[0])) for token in tokens)
        folded, matches, first = _folded(words), [], 0
        while first < len(words):
            count = 1
            for wanted, key, entry in self._by_first_word.get(folded[first], ()):
                own = slice(first, first + len(key))
                if folded[own] == key and (any_case or _fits_case(wanted, words[own])):
                    count = len(key)
                    start, end = tokens[first].start(), tokens[first + count - 1].end()
                    forms = entry.forms or (entry.term if any_case else text[start:end],)
                    matches.append(TermMatch(Term(start, end, forms), not entry.forms))
                    break
            first += count
        return matches[: Request.MAX_TERMS]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.entries).encode()).hexdigest()

    @cached_property
    def _by_first_word(
        self,
    ) -> dict[str, list[tuple[tuple[str, ...], tuple[str, ...], GlossaryEntry]]]:
        latest = {words: entry for entry in self.entries if (words := _words(entry.term))}
        index: dict[str, list[tuple[tuple[str, ...], tuple[str, ...], GlossaryEntry]]] = {}
        # In code point order capitals come first, so the more particular term wins.
        for words in sorted(latest, key=lambda each: (-len(each), each)):
            key = _folded(words)
            index.setdefault(key[0], []).append((words, key, latest[words]))
        return index
