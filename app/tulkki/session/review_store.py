"""The reviews that are kept: an SQLite file each, which only the user can read."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tulkki.editing.review import Review
from tulkki.editing.rows import Row, Rows, RowState
from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat, set_aside
from tulkki.translation.checks import Flag
from tulkki.user.memory import Remembered

FORMAT = 1
OPEN_MARK = ".open"
"""A file with this ending stands beside each review that the user has not closed."""
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS review (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS rows (position INTEGER PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@dataclass(frozen=True)
class ReviewRecord:
    """What a review is of, and how far it has come. A password is never kept."""

    path: str
    source: str
    target: str
    profile: str = ""
    encoding: str | None = None
    plain_text: bool = False
    columns: Sequence[str] = ()
    side_by_side: bool = False
    copy: str = ""
    """Where the translation was saved."""
    copy_digest: str = ""
    is_saved: bool = True
    """That copy has all of the user's changes."""
    is_partial: bool = False
    """The rows are those of the document's beginning."""
    confirmed: int = 0
    total: int = 0
    changed: float = 0
    current: int = 0
    """The row that the user was at."""

    @property
    def name(self) -> str:
        key = json.dumps([self.path, self.source, self.target, self.profile])
        return hashlib.sha256(key.encode()).hexdigest()[:32]


class ReviewStore:
    """Each write is one transaction, so a kill leaves the review as it was just before."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def records(self) -> list[ReviewRecord]:
        """The newest first. One that can't be read is reported when its file is reviewed again."""
        records = []
        for path in self._folder.glob("?" * 32 + ".sqlite"):
            with suppress(StoreError), _transaction(path, sets_aside=False) as connection:
                if record := _value(connection, "record"):
                    records.append(ReviewRecord(**record))
        return sorted(records, key=lambda each: -each.changed)

    def read(self, name: str) -> tuple[ReviewRecord, Review] | None:
        if not (path := self._path(name)).exists():
            return None
        with _transaction(path) as connection:
            if not (record := _value(connection, "record")):
                return None
            rows: Rows = []
            for position, value in connection.execute("SELECT * FROM rows ORDER BY position"):
                if position != len(rows):
                    raise ValueError(position)
                rows.append(row := _row(*json.loads(value)))
                rows += [None] * (len(row.sentences) - 1)
            unplaced = [_row(*each) for each in _value(connection, "unplaced") or ()]
            return ReviewRecord(**record), Review(rows, unplaced)

    def write(
        self,
        record: ReviewRecord,
        rows: Mapping[int, Row | None],
        unplaced: Sequence[Row] | None = None,
    ) -> None:
        """With `unplaced`, the rows are all that there are."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path := self._path(record.name), os.O_CREAT | os.O_WRONLY, 0o600))
        with _transaction(path) as connection:
            values: dict[str, object] = {"record": asdict(record)}
            if unplaced is not None:
                values["unplaced"] = unplaced
                connection.execute("DELETE FROM rows")
            connection.executemany(
                "REPLACE INTO review VALUES (?, ?)", [(k, json.dumps(v)) for k, v in values.items()]
            )
            connection.executemany(
                "DELETE FROM rows WHERE position = ?", [(n,) for n in rows if not rows[n]]
            )
            connection.executemany(
                "REPLACE INTO rows VALUES (?, ?)",
                [(n, json.dumps(row)) for n, row in rows.items() if row],
            )

    def mark(self, name: str, is_open: bool) -> None:
        mark = self._path(name).with_suffix(OPEN_MARK)
        if is_open:
            mark.touch(0o600)
        else:
            mark.unlink(missing_ok=True)

    def left_open(self) -> list[ReviewRecord]:
        marked = {path.stem for path in self._folder.glob("*" + OPEN_MARK)}
        return [each for each in self.records() if each.name in marked]

    def delete(self, name: str) -> None:
        for path in self._folder.glob(f"{name}.*"):
            path.unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.sqlite"


@contextmanager
def _transaction(path: Path, sets_aside: bool = True) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise NewerFormat(tr("this review was made by a newer Tulkki"))
            if not version:
                connection.executescript(_SCHEMA)
            connection.execute("PRAGMA secure_delete = ON")
            with connection:
                yield connection
    except (sqlite3.Error, ValueError, TypeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _DAMAGE and sets_aside:
            cause = tr(
                "the review was damaged, and has been set aside as {path}", path=set_aside(path)
            )
        else:
            cause = tr("{path} can't be used: {cause}", path=path, cause=error)
        raise StoreError(cause) from None


def _value(connection: sqlite3.Connection, name: str) -> Any:
    found = connection.execute("SELECT value FROM review WHERE name = ?", [name]).fetchone()
    return found and json.loads(found[0])


def _row(
    sentences: list[str],
    text: str,
    state: str,
    flags: list[str],
    via: list[str],
    is_checked: bool,
    is_accepted: bool,
    stored: tuple[str, bool] | None,
) -> Row:
    return Row(
        tuple(sentences),
        text,
        RowState(state),
        tuple(map(Flag, flags)),
        tuple(via),
        is_checked,
        is_accepted,
        stored and Remembered(*stored),
    )
