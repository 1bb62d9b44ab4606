"""The sentences that the user has corrected or confirmed, and the history, if that is on."""

import re
import sqlite3
import time
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tulkki import languages
from tulkki.user.database import transaction

HISTORY_ENTRIES = 1000
_REGION = re.compile("-[A-Z]{2}$")
_COLUMNS = "source_language, target_language, source, target, changed"
_SENTENCE = "source_language = ? AND target_language = ? AND source = ?"
_ACCEPTED = "is_accepted"  # a column that a file gets when a flag is first dismissed


class StoredList(StrEnum):
    """Which of the two lists is meant."""

    MEMORY = "memory"
    HISTORY = "history"


class TextPair(NamedTuple):
    """A text and its translation."""

    source_language: str
    target_language: str
    source: str
    target: str


class StoredPair(NamedTuple):
    """An entry of the memory or the history."""

    id: int
    unit: TextPair
    changed: int
    """In seconds since 1970."""


class Remembered(NamedTuple):
    """The user's own translation of a sentence."""

    text: str
    is_accepted: bool = False
    """They have dismissed what the checks say of it."""


class Memory:
    """The translation memory and the history in one file. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def recall(self, source: str, target: str, sentences: Iterable[str]) -> dict[str, Remembered]:
        """Each on one line, since a line break means something in most kinds of document."""
        if not self._path.exists():
            return {}
        pairs, found = _pairs(source, target), {}
        with transaction(self._path) as database:
            database.execute("BEGIN")  # or each query would lock the file anew
            accepted = _ACCEPTED if _has_accepted(database) else "0"
            query = f"SELECT target, {accepted} FROM memory WHERE {_SENTENCE}"
            for text in sentences:
                rows = (database.execute(query, (*pair, _key(text))).fetchone() for pair in pairs)
                if row := next(filter(None, rows), None):
                    lines = filter(None, map(str.strip, str(row[0]).splitlines()))
                    found[text] = Remembered(" ".join(lines), bool(row[1]))
        return found

    def remember(self, units: Iterable[TextPair], *, is_accepted: bool = False) -> None:
        """Each replaces what its sentence had."""
        self._insert("REPLACE", list(units), is_accepted)

    def add_new(self, units: Iterable[TextPair]) -> int:
        """Only for the sentences that have no translation yet. Returns how many those were."""
        return self._insert("IGNORE", list(units), False)

    def forget(self, sentences: Iterable[tuple[str, str, str]]) -> None:
        """Each after its two languages."""
        keys = [(*pair, _key(each[2])) for each in sentences for pair in _pairs(*each[:2])]
        with transaction(self._path) as database:
            database.executemany(f"DELETE FROM memory WHERE {_SENTENCE}", keys)

    def note_in_history(self, unit: TextPair, replacing: int | None) -> int | None:
        """Returns the entry's id, by which a later state of the same text can replace it."""
        row = (*map(_storable, unit), int(time.time()))
        newest = "SELECT id FROM history ORDER BY id DESC LIMIT ?"
        with transaction(self._path, creating=True) as database:
            database.execute("DELETE FROM history WHERE id = ?", (replacing,))
            added = database.execute(f"INSERT INTO history ({_COLUMNS}) VALUES (?,?,?,?,?)", row)
            database.execute(f"DELETE FROM history WHERE id NOT IN ({newest})", (HISTORY_ENTRIES,))
            return added.lastrowid

    def count(self, table: StoredList) -> int:
        with transaction(self._path) as database:
            return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def search(self, table: StoredList, query: str = "", most: int = -1) -> list[StoredPair]:
        """The newest first. Letter case is ignored."""
        wanted = query.casefold()
        with transaction(self._path) as database:
            database.create_function("holds", 1, lambda text: wanted in str(text).casefold())
            rows = database.execute(
                f"SELECT id, {_COLUMNS} FROM {table} WHERE holds(source) OR holds(target)"
                " ORDER BY id DESC LIMIT ?",
                (most,),
            )
            return [StoredPair(row[0], TextPair(*map(str, row[1:5])), row[5]) for row in rows]

    def erase(self, table: StoredList, ids: Iterable[int] | None = None) -> None:
        """Those entries, or all."""
        with transaction(self._path) as database:
            if ids is None:
                database.execute(f"DELETE FROM {table}")
            else:
                database.executemany(f"DELETE FROM {table} WHERE id = ?", ((n,) for n in ids))

    def _insert(self, on_conflict: str, units: list[TextPair], is_accepted: bool) -> int:
        if not units:
            return 0
        now = int(time.time())
        rows = [(*unit[:2], _key(unit.source), _storable(unit.target), now) for unit in units]
        statement = f"INSERT OR {on_conflict} INTO memory ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
        with transaction(self._path, creating=True) as database:
            added = database.executemany(statement, rows).rowcount
            if is_accepted:
                if not _has_accepted(database):
                    database.execute(f"ALTER TABLE memory ADD {_ACCEPTED} INTEGER DEFAULT 0")
                accept = f"UPDATE memory SET {_ACCEPTED} = 1 WHERE {_SENTENCE}"
                database.executemany(accept, (row[:3] for row in rows))
            return added


@cache
def variants_of(language: str) -> list[str]:
    """Itself first. A language and a regional variant, such as pt-BR, stand in for each other."""
    plain = _REGION.sub("", language)
    regional = (code for code in languages.all_languages() if _REGION.sub("", code) == language)
    return list(dict.fromkeys([language, plain, *regional]))


def _pairs(source: str, target: str) -> list[tuple[str, str]]:
    return list(product(variants_of(source), variants_of(target)))


def _has_accepted(database: sqlite3.Connection) -> bool:
    return any(row[1] == _ACCEPTED for row in database.execute("PRAGMA table_info(memory)"))


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _key(sentence: str) -> str:
    """Spacing and the way accents are encoded don't make another sentence."""
    return " ".join(unicodedata.normalize("NFC", _storable(sentence)).split())
