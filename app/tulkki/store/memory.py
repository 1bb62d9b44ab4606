"""The sentences that the user has corrected or confirmed, and the history, if that is on."""

import time
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from tulkki.store import paths
from tulkki.store.database import transaction

HISTORY_ENTRIES = 1000


class Table(StrEnum):
    MEMORY = "memory"
    HISTORY = "history"


class Unit(NamedTuple):
    """A text and its translation."""

    source_language: str
    target_language: str
    source: str
    target: str


class Stored(NamedTuple):
    id: int
    unit: Unit
    changed: int
    """In seconds since 1970."""


_COLUMNS = "source_language, target_language, source, target, changed"
_SENTENCE = "source_language = ? AND target_language = ? AND source = ?"


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _key(sentence: str) -> str:
    """Spacing and the way accents are encoded don't make another sentence."""
    return " ".join(unicodedata.normalize("NFC", _storable(sentence)).split())


def recall(source_language: str, target_language: str, sentences: Iterable[str]) -> dict[str, str]:
    if not paths.memory_file().exists():
        return {}
    query, pair = f"SELECT target FROM memory WHERE {_SENTENCE}", (source_language, target_language)
    with transaction() as database:
        database.execute("BEGIN")  # or each query would lock the file anew
        rows = (
            (text, database.execute(query, (*pair, _key(text))).fetchone()) for text in sentences
        )
        return {text: str(row[0]) for text, row in rows if row}


def remember(units: Iterable[Unit]) -> None:
    """All of them or none. Each replaces what its sentence had."""
    now = int(time.time())
    rows = ((*unit[:2], _key(unit.source), _storable(unit.target), now) for unit in units)
    with transaction(creating=True) as database:
        database.executemany(f"REPLACE INTO memory ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", rows)


def forget(sentences: Iterable[tuple[str, str, str]]) -> None:
    """Each after its two languages."""
    keys = [(source, target, _key(sentence)) for source, target, sentence in sentences]
    with transaction() as database:
        database.executemany(f"DELETE FROM memory WHERE {_SENTENCE}", keys)


def note_in_history(unit: Unit, replacing: int | None) -> int | None:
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


def search(table: Table, query: str = "", most: int = -1) -> list[Stored]:
    """The newest first. Letter case is ignored."""
    wanted = query.casefold()
    with transaction() as database:
        database.create_function("holds", 1, lambda text: wanted in str(text).casefold())
        rows = database.execute(
            f"SELECT id, {_COLUMNS} FROM {table} WHERE holds(source) OR holds(target)"
            " ORDER BY id DESC LIMIT ?",
            (most,),
        )
        return [Stored(row[0], Unit(*map(str, row[1:5])), row[5]) for row in rows]


def erase(table: Table, ids: Iterable[int] | None = None) -> None:
    """Those entries, or all."""
    with transaction() as database:
        if ids is None:
            database.execute(f"DELETE FROM {table}")
        else:
            database.executemany(f"DELETE FROM {table} WHERE id = ?", ((each,) for each in ids))
