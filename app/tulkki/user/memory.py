"""The sentences that the user has corrected or confirmed, and the history, if that is on."""

import re
import time
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from tulkki import languages
from tulkki.storage import paths
from tulkki.user.database import transaction

HISTORY_ENTRIES = 1000


class Table(StrEnum):
    MEMORY = "memory"
    HISTORY = "history"


class TextPair(NamedTuple):
    """A text and its translation."""

    source_language: str
    target_language: str
    source: str
    target: str


class StoredPair(NamedTuple):
    id: int
    unit: TextPair
    changed: int
    """In seconds since 1970."""


_REGION = re.compile("-[A-Z]{2}$")
_COLUMNS = "source_language, target_language, source, target, changed"
_SENTENCE = "source_language = ? AND target_language = ? AND source = ?"


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _key(sentence: str) -> str:
    """Spacing and the way accents are encoded don't make another sentence."""
    return " ".join(unicodedata.normalize("NFC", _storable(sentence)).split())


@cache
def _variants(language: str) -> list[str]:
    """Itself first. A language and a regional variant, such as pt-BR, stand in for each other."""
    plain = _REGION.sub("", language)
    regional = (code for code in languages.all_languages() if _REGION.sub("", code) == language)
    return list(dict.fromkeys([language, plain, *regional]))


def _pairs(source_language: str, target_language: str) -> list[tuple[str, str]]:
    return list(product(_variants(source_language), _variants(target_language)))


def recall(source_language: str, target_language: str, sentences: Iterable[str]) -> dict[str, str]:
    """Each on one line, since a line break means something in most kinds of document."""
    if not paths.memory_file().exists():
        return {}
    pairs, found = _pairs(source_language, target_language), {}
    query = f"SELECT target FROM memory WHERE {_SENTENCE}"
    with transaction() as database:
        database.execute("BEGIN")  # or each query would lock the file anew
        for text in sentences:
            rows = (database.execute(query, (*pair, _key(text))).fetchone() for pair in pairs)
            if row := next(filter(None, rows), None):
                found[text] = " ".join(filter(None, map(str.strip, str(row[0]).splitlines())))
    return found


def remember(units: Iterable[TextPair]) -> None:
    """Each replaces what its sentence had."""
    _insert("REPLACE", units)


def add_new(units: Iterable[TextPair]) -> int:
    """Only for the sentences that have no translation yet. Returns how many those were."""
    return _insert("IGNORE", units)


def _insert(on_conflict: str, units: Iterable[TextPair]) -> int:
    now = int(time.time())
    rows = ((*unit[:2], _key(unit.source), _storable(unit.target), now) for unit in units)
    statement = f"INSERT OR {on_conflict} INTO memory ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
    with transaction(creating=True) as database:
        return database.executemany(statement, rows).rowcount


def forget(sentences: Iterable[tuple[str, str, str]]) -> None:
    """Each after its two languages."""
    keys = [(*pair, _key(each[2])) for each in sentences for pair in _pairs(*each[:2])]
    with transaction() as database:
        database.executemany(f"DELETE FROM memory WHERE {_SENTENCE}", keys)


def note_in_history(unit: TextPair, replacing: int | None) -> int | None:
    """Returns the entry's id, by which a later state of the same text can replace it."""
    row = (*map(_storable, unit), int(time.time()))
    with transaction(creating=True) as database:
        database.execute("DELETE FROM history WHERE id = ?", (replacing,))
        added = database.execute(f"INSERT INTO history ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", row)
        newest = "SELECT id FROM history ORDER BY id DESC LIMIT ?"
        database.execute(f"DELETE FROM history WHERE id NOT IN ({newest})", (HISTORY_ENTRIES,))
        return added.lastrowid


def count(table: Table) -> int:
    with transaction() as database:
        return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def search(table: Table, query: str = "", most: int = -1) -> list[StoredPair]:
    """The newest first. Letter case is ignored."""
    wanted = query.casefold()
    with transaction() as database:
        database.create_function("holds", 1, lambda text: wanted in str(text).casefold())
        rows = database.execute(
            f"SELECT id, {_COLUMNS} FROM {table} WHERE holds(source) OR holds(target)"
            " ORDER BY id DESC LIMIT ?",
            (most,),
        )
        return [StoredPair(row[0], TextPair(*map(str, row[1:5])), row[5]) for row in rows]


def erase(table: Table, ids: Iterable[int] | None = None) -> None:
    """Those entries, or all."""
    with transaction() as database:
        if ids is None:
            database.execute(f"DELETE FROM {table}")
        else:
            database.executemany(f"DELETE FROM {table} WHERE id = ?", ((each,) for each in ids))
