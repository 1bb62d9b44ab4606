"""A glossary's terms in a sentence, in its translation, and on the way through English."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tulkki.languages.scripts import weight
from tulkki.text.document import Links
from tulkki.text.projection import best_window, share_of, word_ranges
from tulkki.text.protection import protected_spans
from tulkki.translation.checks import SHORT_RATIO
from tulkki.user.glossary import Glossary, GlossaryEntry, TermMatch
from tulkki_engine import Term

_SHORTEST_REST = 12


def matches_in(text: str, glossary: Glossary, keep: tuple[str, ...]) -> list[TermMatch]:
    """A word inside an address, code or the like is no term."""
    matches = glossary.find(text)
    spans = protected_spans(text, keep) if matches else []
    return [
        match
        for match in matches
        if not any(
            span.start <= match.term.start
            and match.term.end <= span.end
            and (span.text in keep or len(span.text) > match.term.end - match.term.start)
            for span in spans
        )
    ]


def lacking(matches: Sequence[TermMatch], translation: str) -> list[TermMatch]:
    terms = [match.term for match in matches]
    if translation.isupper():
        terms = [_shouted(term) for term in terms]
    missing = Term.unmet(terms, translation)
    return [match for match, term in zip(matches, terms, strict=True) if term in missing]


def _shouted(term: Term) -> Term:
    def upper(spellings: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(str.upper, spellings))

    inflections = tuple(tuple(map(upper, phrase)) for phrase in term.inflections)
    return replace(term, forms=upper(term.forms), inflections=inflections)


def crowds_out(source: str, matches: Sequence[TermMatch], translation: str) -> bool:
    """A long term can hide from the usual check that little else was written."""
    if not matches:
        return False
    rest = weight(source) - sum(weight(source[term.start : term.end]) for term, _ in matches)
    terms = sum(min(map(weight, term.forms)) for term, _ in matches)
    return rest >= _SHORTEST_REST and weight(translation) - terms < SHORT_RATIO * rest


def carried(matches: Sequence[TermMatch], english: str, links: Links) -> list[GlossaryEntry]:
    """The same terms, named by the words that they became on the way through English."""
    words = word_ranges(english)
    free, entries = np.ones(len(words), bool), []
    for term, _ in matches:
        shares = [share_of(links, w, (term.start, term.end)) for w in words]
        # Only the words that belong most: an article often attends to its noun as well.
        most = max([*shares, 1e-6])
        if best := best_window([share / most - 0.3 for share in shares], free.tolist()):
            free[best[0] : best[1] + 1] = False
            became = english[words[best[0]][0] : words[best[1]][1]]
            entries.append(GlossaryEntry(became, term.forms, is_exact=not term.inflections))
    return entries
