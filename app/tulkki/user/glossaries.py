"""The user's glossaries, one per language pair, in one file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tulkki.errors import StoreError
from tulkki.languages import pair_key
from tulkki.storage import paths
from tulkki.storage.records import NewerFormat, read_record, set_aside, write_record

FORMAT = 1
MAX_ENTRIES = 100_000
MAX_TERM_CHARS = 200
MAX_FORMS = 50


class GlossaryEntry(NamedTuple):
    term: str
    forms: tuple[str, ...]
    """The allowed translations. None at all means that the term is not translated."""


def merged(entries: Iterable[GlossaryEntry]) -> list[GlossaryEntry]:
    """A term that is listed twice is allowed the forms of both rows."""
    forms: dict[str, dict[str, None]] = {}
    for entry in entries:
        forms.setdefault(entry.term, {}).update(dict.fromkeys(entry.forms or [entry.term]))
    return [GlossaryEntry(term, () if list(f) == [term] else tuple(f)) for term, f in forms.items()]


def load(source: str, target: str) -> list[GlossaryEntry]:
    """Raises StoreError once if the file was damaged, having set it aside."""
    return [
        GlossaryEntry(term, tuple(forms))
        for term, forms in _read()["pairs"].get(pair_key(source, target), [])
    ]


def save(source: str, target: str, entries: Iterable[GlossaryEntry]) -> None:
    record, rows = _read(), list(entries)
    if len(rows) > MAX_ENTRIES:
        raise StoreError(f"a glossary can hold at most {MAX_ENTRIES:,} terms")
    record["pairs"][pair_key(source, target)] = rows
    write_record(paths.glossaries_file(), FORMAT, record)


def _read() -> dict[str, Any]:
    path = paths.glossaries_file()
    try:
        record = read_record(path, FORMAT)
        pairs = record.get("pairs")
        if isinstance(pairs, dict) and all(map(_is_glossary, pairs.values())):
            return record
    except (FileNotFoundError, NotADirectoryError):
        return {"pairs": {}}
    except NewerFormat:
        raise
    except StoreError:
        pass
    raise StoreError(f"the glossaries were damaged, and have been set aside as {set_aside(path)}")


def _is_glossary(rows: object) -> bool:
    def is_entry(row: object) -> bool:
        match row:
            case [term, list(forms)]:
                return all(isinstance(text, str) and text.strip() for text in (term, *forms))
        return False

    return isinstance(rows, list) and all(map(is_entry, rows))
