"""Glossaries and the memory, from and to the files of other programs."""

from pathlib import Path

from tulkki.errors import UsageError
from tulkki.formats.exchange.glossary_table import glossary_bytes, read_glossary
from tulkki.formats.opening import may_hold_text
from tulkki.session.session import Session
from tulkki.text.phrases import counted
from tulkki.user.memory import StoredList, StoredPair, TextPair, variants_of
from tulkki_engine import CancelToken, replacing

Pair = tuple[str | None, str | None]
"""None is any language."""


def import_glossary(
    session: Session, path: Path, source: str, target: str, encoding: str | None = None
) -> list[str]:
    """Returns what to tell the user: the outcome, then any warnings."""
    warnings: list[str] = []
    entries = read_glossary(path, source, target, warnings.append, encoding)
    replaced = session.glossaries.change(source, target, entries)
    again = f", {replaced:,} of them in place of earlier ones" if replaced else ""
    return [f"imported {counted(len(entries), 'term')}{again}", *warnings]


def export_glossary(session: Session, path: Path, source: str, target: str) -> int:
    entries = session.glossaries.of(source, target).entries
    _save(path, glossary_bytes(entries, source, target, path.suffix), ".csv")
    return len(entries)


def import_memory(session: Session, path: Path, pair: Pair, cancel: CancelToken) -> str:
    from tulkki.formats.exchange.tmx import read_tmx  # lxml is slow to import

    units = [unit for unit in read_tmx(path, cancel) if _is_for(unit, pair)]
    added = session.memory.add_new(units)
    kept = f"; {len(units) - added:,} had one already, which is kept" if added < len(units) else ""
    return f"imported {counted(added, 'sentence')}{kept}"


def export_memory(session: Session, path: Path, pair: Pair) -> int:
    from tulkki.formats.exchange.tmx import tmx_bytes

    entries = remembered(session, pair)
    _save(path, tmx_bytes(entries), ".tmx")
    return len(entries)


def remembered(session: Session, pair: Pair) -> list[StoredPair]:
    """The oldest first."""
    return [e for e in reversed(session.memory.search(StoredList.MEMORY)) if _is_for(e.unit, pair)]


def _is_for(unit: TextPair, pair: Pair) -> bool:
    both = zip(unit[:2], pair, strict=True)
    return all(wanted is None or found in variants_of(wanted) for found, wanted in both)


def _save(path: Path, data: bytes, usual_ending: str) -> None:
    if not may_hold_text(path.suffix):
        raise UsageError(f"the export is not a {path.suffix} file; save it as {usual_ending}")
    with replacing(path) as file:
        file.write(data)
