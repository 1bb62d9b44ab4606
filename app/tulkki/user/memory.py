"""The sentences that the user has corrected or confirmed, and the history, if that is on."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tulkki import languages
from tulkki.errors import StoreError, UsageError
from tulkki.messages import tr
from tulkki.user.database import is_extended, later_columns, transaction, writing
from tulkki.user.entries import (
    DatedPair,
    ImportOutcome,
    NearMatch,
    Origin,
    OriginKind,
    Remembered,
    StoredList,
    StoredPair,
    TextPair,
)
from tulkki.user.sentence_key import (
    FOLDED_SQL,
    QUOTED_SQL,
    folded,
    has_quotes,
    identity_of,
    key_of,
    storable,
)
from tulkki_engine import CancelToken

if TYPE_CHECKING:
    from tulkki.user.near_index import NearIndex

__all__ = ["Memory", "NearMatch", "Origin", "Remembered", "StoredList", "StoredPair", "TextPair"]

HISTORY_ENTRIES = 1000
LEAST_SIMILARITY = 0.7
_REGION = re.compile("-[A-Z]{2}$")
_COLUMNS = "source_language, target_language, source, target, changed"
_PAIR = "source_language = ? AND target_language = ?"
_INSERT = (
    f"INSERT INTO memory ({_COLUMNS}, origin, origin_file, is_accepted) VALUES (?,?,?,?,?,?,?,?)"
)
_DELETE = "DELETE FROM memory WHERE id = ?"
_BLOCKS_AT_ONCE = 20  # so that the file is never locked for long
_LOOK_UPS_AT_ONCE = 20  # likewise
_IMPORT_CACHE_KB = 100_000  # the sources go all over their index
_CORRECTED = Origin(OriginKind.CORRECTED)

Pair = tuple[str, str]


class Memory:
    """The translation memory and the history in one file. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def recall(self, source: str, target: str, sentences: Iterable[str]) -> dict[str, Remembered]:
        found = self.recall_in_order(source, target, sentences)
        return {text: remembered for text, (_, remembered) in found.items()}

    def recall_in_order(
        self, source: str, target: str, sentences: Iterable[str]
    ) -> dict[str, tuple[int, Remembered]]:
        """Each after a number that is higher for what was stored later."""
        if not self._path.exists():
            return {}
        self._extend()
        found = {}
        with transaction(self._path) as database:
            database.execute("BEGIN")  # or each query would lock the file anew
            pairs, accepted = _stored_pairs(database, source, target), later_columns(database)[0]
            for text in sentences if pairs else ():
                rows = (_same(database, pair, key_of(text), accepted) for pair in pairs)
                for number, _, own, is_accepted in next(filter(None, rows), [])[:1]:
                    found[text] = number, Remembered(_one_line(own), bool(is_accepted))
        return found

    def near(
        self, source: str, target: str, sentences: Iterable[str], cancel: CancelToken | None = None
    ) -> dict[str, NearMatch]:
        """The best entry for each sentence that has one, other than its own."""
        if not self._path.exists():
            return {}
        from tulkki.user.near_index import candidates

        self.prepare_index(cancel := cancel or CancelToken())
        texts, found = list(dict.fromkeys(sentences)), {}
        for start in range(0, len(texts), _LOOK_UPS_AT_ONCE):
            with transaction(self._path) as database:
                database.execute("BEGIN")
                if not (pairs := _stored_pairs(database, source, target)):
                    break
                sketches = self._index.read(database, self._path.stat().st_mtime_ns)
                for text in texts[start : start + _LOOK_UPS_AT_ONCE]:
                    cancel.check()
                    likely = candidates(sketches, pairs, key := key_of(text), LEAST_SIMILARITY)
                    if match := _best(database, pairs, key, likely):
                        found[text] = match
        return found

    def prepare_index(self, cancel: CancelToken) -> None:
        """After an import, or an earlier release's use of the file. It can stop at any point."""
        from tulkki.user.near_index import renew_stale

        self._extend()
        with transaction(self._path) as database:
            is_due = is_extended(database) and database.execute("SELECT 1 FROM stale").fetchone()
        with self._if_writable():
            while is_due:
                cancel.check()
                with writing(self._path) as database:
                    is_due = not renew_stale(database, _BLOCKS_AT_ONCE)

    def remember(
        self, units: Iterable[TextPair], *, is_accepted: bool = False, origin: Origin = _CORRECTED
    ) -> None:
        """Each replaces what its sentence had."""
        if not (units := list(units)):
            return
        with writing(self._path) as database:
            for unit in units:
                _put(database, DatedPair(unit), origin, _rivals(database, unit), is_accepted)

    def take_in(
        self, entries: Iterable[DatedPair], origin: Origin, replaces: bool, cancel: CancelToken
    ) -> list[ImportOutcome]:
        """All of them or none. What is there stays, unless it `replaces`."""
        outcomes = []
        with writing(self._path) as database:
            database.execute(f"PRAGMA cache_size = -{_IMPORT_CACHE_KB}")
            for entry in entries:
                cancel.check()
                if not (rivals := _rivals(database, entry.unit)):
                    outcome = ImportOutcome.ADDED
                elif rivals[0][2] == storable(entry.unit.target):
                    outcome = ImportOutcome.KNOWN
                else:
                    outcome = ImportOutcome.REPLACED if replaces else ImportOutcome.KEPT
                if outcome in (ImportOutcome.ADDED, ImportOutcome.REPLACED):
                    _put(database, entry, origin, rivals)
                outcomes.append(outcome)
        return outcomes

    def edit(self, entry: StoredPair, source: str, target: str) -> None:
        """It becomes the newest, and keeps the name of the file that it came from."""
        if not source.strip() or not target.strip():
            raise UsageError(tr("an entry needs both a text and a translation"))
        unit = entry.unit._replace(source=source, target=target.strip())
        with writing(self._path) as database:
            own = [row for row in _rivals(database, entry.unit) if row[1] == entry.unit.source]
            if (rivals := _rivals(database, unit)) and not set(own) & set(rivals):
                raise UsageError(tr("the memory has another entry for that text"))
            _put(
                database,
                DatedPair(unit),
                Origin(OriginKind.EDITED, entry.origin.file),
                own + rivals,
            )

    def forget(self, sentences: Iterable[tuple[str, str, str]]) -> None:
        """Each after its two languages."""
        with transaction(self._path) as database:
            for source, target, text in sentences:
                for pair in _pairs(source, target):
                    rows = _same(database, pair, key_of(text))
                    database.executemany(_DELETE, (row[:1] for row in rows))

    def note_in_history(self, unit: TextPair, replacing: int | None) -> int | None:
        """Returns the entry's id, by which a later state of the same text can replace it."""
        row = (*map(storable, unit), int(time.time()))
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
        """The newest first. Letter case and the kind of quote are ignored."""
        fold = folded if has_quotes(query) else str
        wanted = fold(query.casefold())
        with transaction(self._path) as database:
            database.create_function("holds", 1, lambda text: wanted in fold(str(text).casefold()))
            origin = (
                ", ".join(later_columns(database)[1:]) if table == StoredList.MEMORY else "'', ''"
            )
            rows = database.execute(
                f"SELECT id, {_COLUMNS}, {origin} FROM {table}"
                " WHERE ? = '' OR holds(source) OR holds(target) ORDER BY id DESC LIMIT ?",
                (wanted, most),
            )
            return list(map(_entry, rows))

    def erase(self, table: StoredList, ids: Iterable[int] | None = None) -> None:
        """Those entries, or all."""
        with transaction(self._path) as database:
            if ids is None:
                database.execute(f"DELETE FROM {table}")
            else:
                database.executemany(f"DELETE FROM {table} WHERE id = ?", ((n,) for n in ids))

    def _extend(self) -> None:
        """Without its index, each sentence with a quote would be compared with every entry."""
        with transaction(self._path) as database:
            is_due = self._path.exists() and not is_extended(database)
        if is_due:
            with self._if_writable(), writing(self._path):
                pass

    @contextmanager
    def _if_writable(self) -> Iterator[None]:
        """For what only saves time. Damage is still reported."""
        try:
            yield
        except StoreError:
            if not self._path.exists():
                raise

    @cached_property
    def _index(self) -> "NearIndex":
        from tulkki.user.near_index import NearIndex

        return NearIndex()


@cache
def variants_of(language: str) -> list[str]:
    """Itself first. A language and a regional variant, such as pt-BR, stand in for each other."""
    plain = _REGION.sub("", language)
    regional = (code for code in languages.all_languages() if _REGION.sub("", code) == language)
    return list(dict.fromkeys([language, plain, *regional]))


def _pairs(source: str, target: str) -> list[Pair]:
    return list(product(variants_of(source), variants_of(target)))


def _stored_pairs(database: sqlite3.Connection, source: str, target: str) -> list[Pair]:
    query = f"SELECT 1 FROM memory WHERE {_PAIR}"
    return [pair for pair in _pairs(source, target) if database.execute(query, pair).fetchone()]


def _same(database: sqlite3.Connection, pair: Pair, key: str, more: str = "0") -> list[Any]:
    """Rows of id, source, target and `more`: the one that has it to the letter, then the newest."""
    query = f"SELECT id, source, target, {more} FROM memory WHERE {_PAIR} AND "
    if not has_quotes(key):
        return database.execute(f"{query} source = ?", (*pair, key)).fetchall()
    rows = database.execute(f"{query} {QUOTED_SQL} AND {FOLDED_SQL} = ?", (*pair, folded(key)))
    alike = (row for row in rows if identity_of(str(row[1])) == identity_of(key))
    return sorted(alike, key=lambda row: (row[1] != key, -row[0]))


def _rivals(database: sqlite3.Connection, unit: TextPair) -> list[Any]:
    return _same(database, unit[:2], key_of(unit.source))


def _put(
    database: sqlite3.Connection,
    entry: DatedPair,
    origin: Origin,
    rivals: Sequence[Any],
    is_accepted: bool = False,
) -> None:
    unit, changed = entry.unit, int(time.time()) if entry.changed is None else entry.changed
    for row in rivals:
        database.execute(_DELETE, row[:1])
    texts = key_of(unit.source), storable(unit.target)
    database.execute(_INSERT, (*unit[:2], *texts, changed, *map(storable, origin), is_accepted))


def _best(
    database: sqlite3.Connection, pairs: list[Pair], key: str, likely: Iterable[tuple[int, float]]
) -> NearMatch | None:
    from tulkki.user.similarity import ComparedSentence

    origin = ", ".join(later_columns(database)[1:])
    query = f"SELECT id, {_COLUMNS}, {origin} FROM memory WHERE id = ?"
    sentence, best = ComparedSentence(key), None
    for number, bound in likely:
        if best and round(bound, 6) <= best.similarity:
            break
        for _, unit, changed, source in map(_entry, database.execute(query, (number,))):
            is_own = identity_of(unit.source) == identity_of(key)
            share = 0 if is_own or unit[:2] not in pairs else sentence.similarity(unit.source)
            if share > best.similarity if best else share >= LEAST_SIMILARITY:
                best = NearMatch(unit.source, _one_line(unit.target), share, source, changed)
    return best


def _entry(row: Sequence[Any]) -> StoredPair:
    return StoredPair(row[0], TextPair(*map(str, row[1:5])), row[5], Origin(*map(str, row[6:])))


def _one_line(text: object) -> str:
    """Since a line break means something in most kinds of document."""
    return " ".join(filter(None, map(str.strip, str(text).splitlines())))
