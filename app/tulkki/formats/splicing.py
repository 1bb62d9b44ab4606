"""Changing parts of a text, and nothing else."""

from collections.abc import Iterable, Sequence

from tulkki.text.document import Segment

Edit = tuple[int, int, str]
"""From where to where, and what stands there instead."""


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """The edits may come in any order, but do not overlap."""
    parts, position = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[position:start], new]
        position = end
    return "".join(parts) + text[position:]


def is_unchanged(segments: Sequence[Segment], translations: Sequence[str]) -> bool:
    return all(each.text == text for each, text in zip(segments, translations, strict=True))
