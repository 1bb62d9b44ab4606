"""The SQLite file that holds the memory and the history. It exists once something is stored."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat, set_aside
from tulkki.user.sentence_key import FOLDED_SQL, QUOTED_SQL

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Tulk")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS memory (
    id INTEGER PRIMARY KEY,
    source_language TEXT NOT NULL, target_language TEXT NOT NULL,
    source TEXT NOT NULL, target TEXT NOT NULL, changed INTEGER NOT NULL,
    UNIQUE (source_language, target_language, source)
);
CREATE TABLE IF NOT EXISTS history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_language TEXT NOT NULL, target_language TEXT NOT NULL,
    source TEXT NOT NULL, target TEXT NOT NULL, changed INTEGER NOT NULL
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
BLOCK_BITS = 9
"""Entries whose ids differ only in that many last bits have their sketches stored together."""
_LATER_COLUMNS = {
    "is_accepted": ("INTEGER", "0"),
    "origin": ("TEXT", "''"),
    "origin_file": ("TEXT", "''"),
}
_MARK_STALE = f"""
DELETE FROM sketches WHERE block = {{row}}.id >> {BLOCK_BITS};
INSERT INTO stale SELECT {{row}}.id >> {BLOCK_BITS}
    WHERE NOT EXISTS (SELECT 1 FROM stale WHERE block = {{row}}.id >> {BLOCK_BITS});
"""
# An earlier release can go on using the file: SQLite itself keeps these right, or marks them.
_EXTENSION = (
    f"CREATE INDEX quoted ON memory (source_language, target_language, {FOLDED_SQL})"
    f" WHERE {QUOTED_SQL}",
    "CREATE TABLE sketches (block INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, data BLOB NOT NULL)",
    "CREATE INDEX stamps ON sketches (stamp)",
    "CREATE TABLE stale (block INTEGER PRIMARY KEY)",
    f"INSERT INTO stale SELECT DISTINCT id >> {BLOCK_BITS} FROM memory",
    *(
        f"CREATE TRIGGER after_{event} AFTER {event} ON memory"
        f" BEGIN {_MARK_STALE.format(row=row)} END"
        for event, row in (("insert", "new"), ("update", "new"), ("delete", "old"))
    ),
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGED_SCHEMA = ("no such table", "no such column", "unsupported file format")
_BUSY_SECONDS = 3


class _Foreign(Exception):
    """A sound database, but not ours."""


@contextmanager
def transaction(path: Path, *, creating: bool = False) -> Iterator[sqlite3.Connection]:
    """Without `creating`, a missing file reads as an empty one."""
    if creating and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    try:
        location = path if path.exists() else ":memory:"
        with closing(sqlite3.connect(location, timeout=_BUSY_SECONDS)) as connection:
            _prepare(connection, path)
            with connection:
                yield connection
    except (sqlite3.Error, _Foreign) as error:
        is_corrupt = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
        if isinstance(error, _Foreign) or is_corrupt or str(error).startswith(_DAMAGED_SCHEMA):
            aside = set_aside(path)
            raise StoreError(
                tr("the memory was damaged, and has been set aside as {aside}", aside=aside)
            ) from None
        raise StoreError(tr("{path} can't be used: {cause}", path=path, cause=error)) from None


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """A file gets what later releases have added within its first such transaction."""
    with transaction(path, creating=True) as database:
        database.execute("BEGIN IMMEDIATE")
        if not is_extended(database):
            present = later_columns(database)
            for name, (kind, default) in _LATER_COLUMNS.items():
                if name not in present:
                    database.execute(f"ALTER TABLE memory ADD {name} {kind} DEFAULT {default}")
            for statement in _EXTENSION:
                database.execute(statement)
        yield database


def is_extended(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'stale'").fetchone())


def later_columns(database: sqlite3.Connection) -> list[str]:
    """What to select for each of them: its name, or its default where the file lacks it."""
    present = {row[1] for row in database.execute("PRAGMA table_info(memory)")}
    return [name if name in present else default for name, (_, default) in _LATER_COLUMNS.items()]


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    connection.text_factory = lambda data: data.decode("utf-8", "replace")
    version, owner, tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != _APPLICATION_ID:
        raise _Foreign
    if version > FORMAT:
        raise NewerFormat(
            tr(
                "{path} has format {found}, from a newer Tulkki; this one reads {known}",
                path=path,
                found=version,
                known=FORMAT,
            )
        )
    connection.execute("PRAGMA secure_delete = ON")  # what is erased is overwritten
    connection.execute("PRAGMA temp_store = MEMORY")  # no text in other files
    if not tables:
        connection.executescript(_SCHEMA)
