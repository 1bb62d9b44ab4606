"""Which columns of a glossary its header names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tulkki import languages
from tulkki.formats.exchange.glossary_entry import tidy
from tulkki.languages import base

_TERM = r"(terms?|text|words?|phrases?|strings?|forms?|value|entry)"
_LANGUAGE = r"(language|lang)"
# Matched against a title without its spaces. The second is used only if the first fits no column.
_SOURCE_TITLES = (
    rf"(source|src|original)({_LANGUAGE}?{_TERM})?|{_TERM}(source|src|original)|terms?|word|from"
    r"|(quell|ausgangs)(begriff|text|wort)|begriff|quelle|terme(source)?|término|(lähde)?termi",
    rf"(source|src|original){_LANGUAGE}|(quell|ausgangs)sprache|languesource|lähdekieli",
)
_TARGET_TITLES = (
    rf"(target|tgt|trg|translations?|translated|(allowed)?forms?)({_LANGUAGE}?{_TERM})?\d*"
    rf"|{_TERM}(target|tgt|trg|translation)|to|übersetzung|ziel(begriff|text|wort)?"
    r"|traduction|termecible|traducción|käännös|kohdetermi",
    rf"(target|tgt|trg){_LANGUAGE}|zielsprache|languecible|kohdekieli",
)
_EXACT_TITLE = re.compile(r"(is|keep)?exact(match|forms?|only)?\??|exakt|exacto|tarkka")
_FILLER = re.compile(r"(terms?|text|words?|translations?|source|target)|:", re.IGNORECASE)
_LONGEST_TITLE = 80


class Columns(NamedTuple):
    """Where the terms and their translations stand, and how many cells a row may have."""

    source: int
    targets: list[int]
    width: int
    exact: int | None = None
    """The column that says which terms do not inflect."""


def language_named(title: str) -> str | None:
    """In `de`, `German`, `German term`, `GermanTerm`, `term_de` or `Term (de-DE)`."""
    if len(title) > _LONGEST_TITLE:
        return None
    before, _, inside = tidy(title).partition("(")
    spellings = [tidy(title), inside.rstrip(")"), before]
    bare = _FILLER.sub("", before).strip(" _.-")
    # A code is also a word, or part of one, unless it is set off as code is: not "word it".
    if len(bare) > 3 or re.search(r"\w[_.]\w|[a-z] ?[A-Z]{2}|[a-z][A-Z]|[A-Z] [A-Z][a-z]", before):
        spellings.append(bare)
    return next(filter(None, map(languages.find, spellings)), None)


def is_exact_title(title: str) -> bool:
    return _EXACT_TITLE.fullmatch(title.strip().casefold()) is not None


def columns_named(cells: Sequence[str], source: str, target: str) -> Columns | None:
    named = list(map(language_named, cells))
    titles = {
        n: re.sub(r"\(.*\)|[\s:*_.#-]", "", tidy(cell)).casefold()
        for n, cell in enumerate(cells)
        if len(cell) <= _LONGEST_TITLE and not ("(" in cell and named[n])
    }

    def columns(language: str, patterns: Sequence[str]) -> list[int]:
        kin = [n for n, code in enumerate(named) if code and base(code) == base(language)]
        exact = [n for n in kin if named[n] == language]
        titled = ([n for n in titles if re.fullmatch(each, titles[n])] for each in patterns)
        return exact or kin or next(filter(None, titled), [])

    sources, targets = columns(source, _SOURCE_TITLES), columns(target, _TARGET_TITLES)
    targets = [column for column in targets if column not in sources[:1]]
    switch = next((n for n in titles if is_exact_title(titles[n])), None)
    return Columns(sources[0], targets, len(cells), switch) if sources and targets else None
