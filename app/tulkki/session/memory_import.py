"""Takes a TMX file into the memory, and accounts for each of its units."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path

from tulkki.formats.exchange.tmx import TmxContents, read_tmx
from tulkki.languages.scripts import weight
from tulkki.messages import tr_count
from tulkki.session.recall import sentences_of
from tulkki.user.entries import DatedPair, ImportOutcome, Origin, OriginKind, TextPair
from tulkki.user.memory import Memory
from tulkki.user.sentence_key import folded, identity_of, key_of
from tulkki_engine import CancelToken

_MAY_BE_SEVERAL = re.compile(r"[.!?…។]\W*\s\W*\w|[。！？]\W*\w")
_UNEVEN = 2.0  # a sentence's length against its translation's, relative to the whole unit's
_MOST_NAMED = 5


def import_tmx(
    memory: Memory,
    path: Path,
    is_wanted: Callable[[TextPair], bool],
    replaces: bool,
    cancel: CancelToken,
) -> list[str]:
    """Returns what to tell the user: the outcome, then what was skipped."""
    contents = read_tmx(path, cancel)
    wanted = [entry for entry in contents.entries if is_wanted(entry.unit)]
    distinct = _newest(wanted)
    entries = list(_by_sentence(distinct, cancel))
    origin = Origin(OriginKind.IMPORTED, path.name)
    counts = Counter(memory.take_in(entries, origin, replaces, cancel) if entries else ())
    memory.prepare_index(cancel)
    imported = counts[ImportOutcome.ADDED] + counts[ImportOutcome.REPLACED]
    unwanted, repeated = len(contents.entries) - len(wanted), len(wanted) - len(distinct)
    return [
        tr_count("imported {n} sentence", "imported {n} sentences", imported),
        *_of_memory(counts),
        *_of_file(contents, unwanted, repeated),
    ]


def _identity(unit: TextPair) -> Hashable:
    return *unit[:2], identity_of(key_of(unit.source))


def _newest(entries: Iterable[DatedPair]) -> list[DatedPair]:
    """Of those for one text. Without dates, the first."""
    newest: dict[Hashable, DatedPair] = {}
    for entry in entries:
        earlier = newest.setdefault(key := _identity(entry.unit), entry)
        if (entry.changed or 0) > (earlier.changed or 0):
            newest[key] = entry
    return list(newest.values())


def _by_sentence(entries: list[DatedPair], cancel: CancelToken) -> Iterator[DatedPair]:
    """A unit of several sentences is cut where they pair off, so that each is found alone too.

    It stays whole if one of them has another translation in the file, and then comes last.
    """
    wordings = {_identity(each.unit): each.unit.target for each in entries}
    whole = []
    for entry in entries:
        cancel.check()
        if not _MAY_BE_SEVERAL.search(entry.unit.source):
            yield entry
            continue
        parts = _paired_off(entry.unit)
        new = {_identity(part): part for part in parts if _identity(part) not in wordings}
        wordings |= {key: part.target for key, part in new.items()}
        yield from (entry._replace(unit=part) for part in new.values())
        if not parts or any(folded(wordings[_identity(p)]) != folded(p.target) for p in parts):
            whole.append(entry)
    yield from whole


def _paired_off(unit: TextPair) -> list[TextPair]:
    if not _MAY_BE_SEVERAL.search(unit.target):
        return []
    sources = sentences_of(unit.source, unit.source_language)
    targets = sentences_of(unit.target, unit.target_language) if len(sources) > 1 else []
    if len(sources) != len(targets):
        return []
    usual = weight(unit.target) / weight(unit.source)
    pairs = list(zip(sources, targets, strict=True))
    is_even = all(1 / _UNEVEN < weight(t) / weight(s) / usual < _UNEVEN for s, t in pairs)
    return [TextPair(*unit[:2], *pair) for pair in pairs] if is_even else []


def _of_memory(counts: Counter[ImportOutcome]) -> Iterator[str]:
    if n := counts[ImportOutcome.REPLACED]:
        yield tr_count("{n} replaced another translation", "{n} replaced other translations", n)
    if n := counts[ImportOutcome.KEPT]:
        yield tr_count(
            "skipped {n} that has another translation in the memory, which is kept",
            "skipped {n} that have other translations in the memory, which are kept",
            n,
        )
    if n := counts[ImportOutcome.KNOWN]:
        yield tr_count("skipped {n} that is there already", "skipped {n} that are there already", n)


def _of_file(contents: TmxContents, unwanted: int, repeated: int) -> Iterator[str]:
    if repeated:
        yield tr_count(
            "skipped {n} repeat within the file", "skipped {n} repeats within the file", repeated
        )
    if unwanted:
        yield tr_count(
            "skipped {n} for other languages than were asked for",
            "skipped {n} for other languages than were asked for",
            unwanted,
        )
    if contents.incomplete:
        yield tr_count(
            "skipped {n} unit without a text or a translation, on line {line}",
            "skipped {n} units without a text or a translation, the first on line {line}",
            len(contents.incomplete),
            line=contents.incomplete[0],
        )
    if unknown := contents.unknown_languages:
        yield tr_count(
            "skipped {n} text in a language that Tulkki does not know: {codes}",
            "skipped {n} texts in languages that Tulkki does not know: {codes}",
            unknown.total(),
            codes=", ".join(code for code, _ in unknown.most_common(_MOST_NAMED)),
        )
