"""Glossaries and the memory, from and to the files of other programs."""

from functools import partial
from pathlib import Path

from tulkki.errors import UsageError
from tulkki.formats.exchange.glossary_entry import made_exact
from tulkki.formats.exchange.glossary_table import glossary_bytes, read_glossary
from tulkki.formats.opening import may_hold_text
from tulkki.messages import tr, tr_count
from tulkki.user.glossaries import GlossaryStore
from tulkki.user.memory import Memory, StoredList, StoredPair, TextPair, variants_of
from tulkki_engine import CancelToken, replacing

Pair = tuple[str | None, str | None]
"""None is any language."""


def import_glossary(
    store: GlossaryStore,
    path: Path,
    source: str,
    target: str,
    encoding: str | None = None,
    exact: bool = False,
) -> list[str]:
    """Returns what to tell the user: the outcome, then any warnings."""
    warnings: list[str] = []
    entries = read_glossary(path, source, target, warnings.append, encoding)
    if exact:
        entries = list(map(made_exact, entries))
    replaced = store.change(source, target, entries)
    if replaced:
        done = tr_count(
            "imported {n} term, {replaced:,} of them in place of earlier ones",
            "imported {n} terms, {replaced:,} of them in place of earlier ones",
            len(entries),
            replaced=replaced,
        )
    else:
        done = tr_count("imported {n} term", "imported {n} terms", len(entries))
    return [done, *warnings]


def export_glossary(store: GlossaryStore, path: Path, source: str, target: str) -> int:
    entries = store.of(source, target).entries
    _save(path, glossary_bytes(entries, source, target, path.suffix), ".csv")
    return len(entries)


def import_memory(
    memory: Memory, path: Path, pair: Pair, cancel: CancelToken, replaces: bool = False
) -> list[str]:
    """Returns what to tell the user: the outcome, then what was skipped."""
    from tulkki.session.memory_import import import_tmx  # lxml is slow to import

    return import_tmx(memory, path, partial(_is_for, pair=pair), replaces, cancel)


def export_memory(memory: Memory, path: Path, pair: Pair) -> int:
    from tulkki.formats.exchange.tmx import tmx_bytes

    entries = remembered(memory, pair)
    _save(path, tmx_bytes(entries), ".tmx")
    return len(entries)


def remembered(memory: Memory, pair: Pair) -> list[StoredPair]:
    """The oldest first."""
    return [e for e in reversed(memory.search(StoredList.MEMORY)) if _is_for(e.unit, pair)]


def _is_for(unit: TextPair, pair: Pair) -> bool:
    both = zip(unit[:2], pair, strict=True)
    return all(wanted is None or found in variants_of(wanted) for found, wanted in both)


def _save(path: Path, data: bytes, usual_ending: str) -> None:
    if not may_hold_text(path.suffix):
        raise UsageError(
            tr(
                "the export is not a {suffix} file; save it as {usual_ending}",
                suffix=path.suffix,
                usual_ending=usual_ending,
            )
        )
    with replacing(path) as file:
        file.write(data)
