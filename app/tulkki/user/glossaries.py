"""The user's glossaries, one per language pair, in one file."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tulkki.errors import StoreError
from tulkki.languages import pair_key
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat, read_record, set_aside, write_record
from tulkki.user.glossary import MAX_ENTRIES, Glossary, GlossaryEntry

FORMAT = 2
_EXACT = "exact"


class GlossaryStore:
    """Reads its file when that has changed. It raises StoreError once if the file was damaged."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read: tuple[object, dict[str, Glossary]] = None, {}

    def all(self) -> dict[str, Glossary]:
        """By `pair_key`."""
        stamp = None
        with suppress(OSError):
            status = self._path.stat()
            stamp = status.st_mtime_ns, status.st_size, status.st_ino
        if stamp != self._read[0]:
            pairs = self._record()["pairs"].items()
            self._read = stamp, {pair: _glossary(pair, rows) for pair, rows in pairs}
        return self._read[1]

    def of(self, source: str, target: str) -> Glossary:
        return self.all().get(pair_key(source, target), Glossary((), (source, target)))

    def change(
        self,
        source: str,
        target: str,
        added: Sequence[GlossaryEntry],
        removed: Sequence[GlossaryEntry] = (),
    ) -> int:
        """Returns how many of the added terms took the place of an earlier one."""
        record, pair = self._record(), pair_key(source, target)
        earlier = _entries(record["pairs"].get(pair, []))
        gone = {entry.term for entry in (*added, *removed)}
        kept = (each for each in earlier if each.term not in gone)
        record["pairs"][pair] = list(map(_row, [*kept, *added]))
        if len(record["pairs"][pair]) > MAX_ENTRIES:
            raise StoreError(tr("a glossary can hold at most {limit:,} terms", limit=MAX_ENTRIES))
        write_record(self._path, FORMAT, record)
        self._read = None, {}
        return len({entry.term for entry in added} & {entry.term for entry in earlier})

    def _record(self) -> dict[str, Any]:
        try:
            record = read_record(self._path, FORMAT)
            pairs = record.get("pairs")
            if isinstance(pairs, dict) and all(map(_is_glossary, pairs.values())):
                return record
        except (FileNotFoundError, NotADirectoryError):
            return {"pairs": {}}
        except NewerFormat:
            raise
        except StoreError:
            pass
        aside = set_aside(self._path)
        raise StoreError(
            tr("the glossaries were damaged, and have been set aside as {aside}", aside=aside)
        )


def _glossary(pair: str, rows: list[Any]) -> Glossary:
    source, _, target = pair.partition(">")
    return Glossary(_entries(rows), (source, target))


def _row(entry: GlossaryEntry) -> list[object]:
    return [entry.term, entry.forms, _EXACT] if entry.is_exact else [entry.term, entry.forms]


def _entries(rows: list[Any]) -> list[GlossaryEntry]:
    return [GlossaryEntry(term, tuple(forms), bool(exact)) for term, forms, *exact in rows]


def _is_glossary(rows: object) -> bool:
    def is_entry(row: object) -> bool:
        match row:
            case [term, list(forms), *switch] if switch in ([], [_EXACT]):
                return all(isinstance(text, str) and text.strip() for text in (term, *forms))
        return False

    return isinstance(rows, list) and all(map(is_entry, rows))
