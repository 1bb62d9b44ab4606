"""The slow work on a review's rows: translating, checking and counting them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tulkki.editing.rows import Row, Rows, RowState
from tulkki.session.session import Session
from tulkki.text.document import Segment
from tulkki.text.projection import count_words
from tulkki.translation.check import check_own
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan
from tulkki.user.glossary import Glossary
from tulkki_engine import CancelToken

_FIRST_ROWS = 12


class RowCounts(NamedTuple):
    """Of the source."""

    words: int
    repeats: int
    near: int | None = None


def translate_rows(
    session: Session,
    rows: Mapping[int, Row],
    segments: Sequence[Segment],
    plan: Plan,
    current: int,
    cancel: CancelToken,
) -> Iterator[Translation]:
    """Those to redo come first, then a few from the `current` one on, then the rest."""
    new = sorted((n for n in rows if not rows[n].text), key=lambda index: index < current)
    for indexes, own_plan in (
        ([n for n in rows if rows[n].text], replace(plan, uses_memory=False)),
        (new[:_FIRST_ROWS], plan),
        (new[_FIRST_ROWS:], plan),
    ):
        wanted = [Segment(rows[n].source, segments[n].paragraph) for n in indexes]
        for event in session.job_of(wanted, own_plan).events(cancel) if wanted else ():
            if isinstance(event, Translation):
                yield replace(event, index=indexes[event.index], hypotheses=())


def flags_of(row: Row, pair: tuple[str, str]) -> tuple[Flag, ...]:
    return check_own(row.source, row.text, pair) if row.text.strip() else (Flag.SHORT,)


def count_rows(rows: Rows) -> RowCounts:
    sources = [row.source for row in rows if row]
    return RowCounts(sum(map(count_words, sources)), len(sources) - len(set(sources)))


def count_near_matches(session: Session, rows: Rows, plan: Plan, cancel: CancelToken) -> int:
    sources = [row.source for row in rows if row]
    found = session.near_matches(sources, plan, cancel)
    return sum(each in found for each in sources)


def rows_with_new_terms(rows: Rows, old: Glossary, new: Glossary) -> list[int]:
    """Those that are not confirmed."""
    known = set(old.entries)
    added = Glossary((entry for entry in new.entries if entry not in known), new.pair)
    if not added:
        return []
    open_rows = ((n, r) for n, r in enumerate(rows) if r and r.state is not RowState.CONFIRMED)
    return [n for n, row in open_rows if row.text and added.occurs_in(row.source)]
