"""The line of counts under a review."""

from tulkki.editing.rows import RowState
from tulkki.gui.review.work import ReviewWork
from tulkki.messages import number, tr, tr_count


def summary_of(work: ReviewWork, shown: int) -> tuple[str, float | None]:
    """With the share that is translated, while that goes on."""
    states = work.review.states()
    if not (total := states.total()) or (work.is_reading and work.keeper.record.is_partial):
        return (tr("Reading the document…"), 0) if work.is_reading else ("", None)
    done = number(states[RowState.CONFIRMED])
    parts = [
        tr_count("{done} of {n} row confirmed", "{done} of {n} rows confirmed", total, done=done)
    ]
    if shown < total:
        parts.append(tr_count("{n} shown", "{n} shown", shown))
    if flagged := sum(1 for row in work.review.rows if row and row.flags):
        parts.append(tr_count("{n} to check", "{n} to check", flagged))
    if counts := work.counts:
        parts.append(tr_count("{n} word", "{n} words", counts.words))
        parts.append(tr_count("{n} repeat", "{n} repeats", counts.repeats))
    parts.append(tr_count("{n} from memory", "{n} from memory", states[RowState.MEMORY]))
    if counts and counts.near is not None:
        parts.append(tr_count("{n} near match", "{n} near matches", counts.near))
    waiting = states[RowState.WAITING]
    return " · ".join(parts), 1 - waiting / total if waiting and work.is_busy else None
