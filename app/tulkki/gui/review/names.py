"""What states, places and filters are called."""

from tulkki.editing.finding import RowKind
from tulkki.editing.rows import Row, RowState
from tulkki.messages import tr, translated
from tulkki.text.appearance import Where
from tulkki.translation.checks import REASONS


def state_name(state: RowState) -> str:
    return {
        RowState.WAITING: tr("Waiting"),
        RowState.MACHINE: tr("Machine"),
        RowState.MEMORY: tr("From memory"),
        RowState.EDITED: tr("Edited"),
        RowState.CONFIRMED: tr("Confirmed"),
    }[state]


def reasons(row: Row) -> str:
    return "\n".join(translated(REASONS[flag]) for flag in row.flags)


def place_name(where: Where | None, paragraph: int) -> str:
    if where is None:
        return tr("Paragraph {number}", number=paragraph)
    return {
        "page": tr("Page {number}", number=where.label),
        "slide": tr("Slide {number}", number=where.label),
        "notes": tr("Notes of slide {number}", number=where.label),
        "template": tr("Slide layout"),
        "header": tr("Header"),
        "footer": tr("Footer"),
        "footnotes": tr("Footnote"),
        "endnotes": tr("Endnote"),
        "comments": tr("Comment"),
        "graphics": tr("Chart or drawing"),
    }.get(where.kind, where.label)


def row_kinds() -> dict[RowKind, str]:
    states = {state: state_name(state) for state in RowState if state is not RowState.WAITING}
    kinds: dict[RowKind, str] = {
        "all": tr("All rows"),
        "open": tr("Not confirmed"),
        "flagged": tr("With a warning"),
    }
    kinds.update(states.items())
    kinds.update((flag, translated(reason)) for flag, reason in REASONS.items())
    return kinds
