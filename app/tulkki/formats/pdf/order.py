"""The order in which a page is read, and the paragraphs that go on in another column or page."""

from collections import Counter
from collections.abc import Sequence

import regex

from tulkki.formats.pdf.geometry import transformed, union
from tulkki.formats.pdf.paragraphs import SENTENCE_END
from tulkki.formats.pdf.passage import PageLayout, Passage

_MARGIN = 0.13
"""The share of a page's height, at its head and foot, where running heads are looked for."""
_CAPTION = regex.compile(r"\p{Lu}\p{L}+\.? \d[\d.-]*[.:]")
_WIDE_MARGIN = 0.2
"""For one that comes back, and has nothing beyond it."""
_CELL, _NARROWEST_COLUMN = 12, 7
"""Widths in ems."""
_DEEPEST = 40


def in_reading_order(passages: list[Passage], depth: int = 0) -> list[Passage]:
    """Cuts at the white space that runs right through: columns first, unless they are a table's."""
    if len(passages) < 2 or depth > _DEEPEST:
        return passages
    parts = _cut(passages, 0)
    bands = _cut(passages, 1)
    if len(bands) > 1 and len(parts) > 1 and _is_table(parts, bands):
        parts = bands
    elif len(bands) > 1:
        joined = _joined_columns(bands)
        # A table above three columns may happen to have a gap over one of their gutters.
        if len(parts) == 1 or max(map(_count_columns, joined)) > _count_columns(passages):
            parts = joined
    if len(parts) == 1:
        return sorted(passages, key=lambda each: (round(each.box.top / 3), each.box.left))
    return [each for part in parts for each in in_reading_order(part, depth + 1)]


def _cut(passages: Sequence[Passage], axis: int) -> list[list[Passage]]:
    parts: list[list[Passage]] = []
    end = float("-inf")
    for passage in sorted(passages, key=lambda each: each.box[axis]):
        if passage.box[axis] > end - 0.5:
            parts.append([])
        parts[-1].append(passage)
        end = max(end, passage.box[axis + 2])
    return parts


def _is_text_column(column: Sequence[Passage]) -> bool:
    return any(map(_is_running_text, column))


def _is_running_text(passage: Passage) -> bool:
    """The narrower it is, the more lines it takes to tell it from a cell."""
    rows, ems = len(passage.rows), passage.box.width / passage.size
    is_long = rows > 8 or (rows > 4 and passage.alignment == "justified")
    return (rows > 2 and ems > _CELL) or (is_long and ems > _NARROWEST_COLUMN)


def _is_table(columns: list[list[Passage]], bands: list[list[Passage]]) -> bool:
    if sum(map(_is_text_column, columns)) < 2:
        return True
    level = sum(
        len(band) == len(columns) and max(p.box.top for p in band) - band[0].box.top < 2
        for band in bands
    )
    return level > 2 and level > 0.7 * len(bands)


def _count_columns(passages: Sequence[Passage]) -> int:
    return sum(map(_is_text_column, _cut(passages, 0)))


def _is_like_heading(passage: Passage) -> bool:
    return len(passage.rows) == 1 and not SENTENCE_END.search(passage.text)


def _joined_columns(bands: list[list[Passage]]) -> list[list[Passage]]:
    """Two columns may happen to have a gap at the same height."""
    joined = [bands[0]]
    for band, following in zip(bands[1:], [*bands[2:], []], strict=True):
        # A heading may be short, but it belongs with what runs across below it.
        is_heading = len(band) == 1 and _is_like_heading(band[0])
        together = joined[-1] + band + (following if is_heading else [])
        if _count_columns(together) >= max(2, *map(_count_columns, (joined[-1], band))):
            joined[-1] = joined[-1] + band
        else:
            joined.append(band)
        while len(joined) > 1 and _is_top_of(joined[-2], joined[-1]):
            joined[-2:] = [joined[-2] + joined[-1]]
    return joined


def _is_top_of(band: list[Passage], columns: list[Passage]) -> bool:
    """One column may start a few lines above the others."""
    gap = min(each.box.top for each in columns) - max(each.box.bottom for each in band)
    is_close = gap < 1.5 * band[0].size
    return is_close and _count_columns(band + columns) >= _count_columns(columns) > 1


def mark_furniture(pages: Sequence[PageLayout]) -> None:
    """What stands apart at a page's head or foot, or comes back there on other pages."""
    outer = []
    for page in pages:
        for passage in page.passages:
            sheet = transformed(passage.frame.from_page, page.box)
            distance = min(passage.box.bottom - sheet.top, sheet.bottom - passage.box.top)
            share = (distance - passage.size) / sheet.height
            if share > _WIDE_MARGIN or len(passage.rows) > 2:
                continue
            others = [each for each in page.passages if each.frame == passage.frame]
            if share < _MARGIN or _is_outermost(passage, others):
                outer.append((passage, (regex.sub(r"\d+", "", passage.text), round(distance / 4))))
                passage.is_furniture = share < _MARGIN and _is_label(passage, others)
    counts = Counter(key for _, key in outer)
    for passage, key in outer:
        passage.is_furniture |= counts[key] > 1
    for page in pages:
        _set_furniture_apart(page)


def _is_outermost(passage: Passage, others: Sequence[Passage]) -> bool:
    is_first = all(each.box.bottom > passage.box.top for each in others)
    return is_first or all(each.box.top < passage.box.bottom for each in others)


def _is_label(passage: Passage, others: Sequence[Passage]) -> bool:
    """A paragraph's first line may be alone at a page's foot, but it fills its column."""
    box = passage.box
    return (
        _is_like_heading(passage)
        and not passage.text[:1].islower()
        and not any(
            len(each.rows) > 1
            and each.size == passage.size
            and 0 < box.top - each.box.bottom + 1 < 1.5 * each.size
            and box.shared_width(each.box) > 0.75 * each.box.width
            for each in others
        )
    )


def _set_furniture_apart(page: PageLayout) -> None:
    """A head that stands over one column is still read before all of them."""
    body = [each for each in page.passages if not each.is_furniture]
    if body:
        frame = body[0].frame
        extent = union(each.box for each in body if each.frame == frame)
        page.passages.sort(
            key=lambda each: (
                2
                if each.frame != frame
                else (each.box.top >= extent.bottom) - (each.box.bottom <= extent.top)
            )
        )


def chains_of(pages: Sequence[PageLayout]) -> list[list[Passage]]:
    """Each paragraph's passages. Footnotes are smaller, so each size has its own loose end."""
    chains: list[list[Passage]] = []
    loose: dict[object, tuple[int, list[Passage]]] = {}
    for number, page in enumerate(pages):
        for passage in page.passages:
            if not passage.is_prose or passage.is_furniture or _CAPTION.match(passage.text):
                chains.append([passage])
                continue
            key = None if passage.is_pictured else round(passage.size), passage.style.face.is_bold
            last_page, chain = loose.get(key, (number, []))
            if (
                chain
                and number - last_page < 2
                and _goes_on(chain[-1], passage, number > last_page)
            ):
                chain.append(passage)
            else:
                chains.append(chain := [passage])
            loose[key] = number, chain
    return chains


def _goes_on(last: Passage, passage: Passage, is_new_page: bool) -> bool:
    if passage.marker or SENTENCE_END.search(last.text[-9:]):
        return False
    is_lower = passage.text[:1].islower()
    least = _NARROWEST_COLUMN if is_lower or _is_running_text(last) else _CELL
    if last.box.width < least * last.size:
        return False
    is_new_column = (
        passage.frame == last.frame
        and passage.box.left > last.box.right
        and passage.box.top < last.rows[-1].top - last.size
        and passage.box.top < last.box.top + 1
    )
    is_full = last.rows[-1].width > (0.4 if is_lower else 0.7) * last.box.width
    if not is_full or not (is_new_page or is_new_column):
        return False
    if len(passage.rows) > 1 and passage.box.width < min(0.5 * last.box.width, _CELL * last.size):
        return False
    is_level = not is_new_page and abs(passage.box.top - last.box.top) < 1
    if is_level and len(last.rows) < 6:  # the cells of a row
        return False
    is_indented = passage.start > passage.box.left + 0.5 * passage.size
    is_long = len(last.rows) > 1 or last.box.width > 16 * last.size
    return is_lower or (is_long and not is_indented and not _is_like_heading(passage))
