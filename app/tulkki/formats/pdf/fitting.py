"""Fitting translations into a page: free space first, then tighter, then smaller."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import regex

from tulkki import languages
from tulkki.formats.pdf.geometry import Box, as_array, union
from tulkki.formats.pdf.lines import ASCENT, DESCENT
from tulkki.formats.pdf.passage import Alignment, PageLayout, Passage
from tulkki.formats.pdf.prose import text_of
from tulkki.formats.pdf.shaping import Piece, pieces_of, words_to_set
from tulkki.formats.pdf.space import FreeSpace, Room
from tulkki.formats.pdf.wrapping import Chunk, chunk_of, wrapped
from tulkki.formats.runs import Run

FLOOR = 0.6
"""Of the source's size."""
_TALL = regex.compile(r"[^\p{Latin}\p{Cyrillic}\p{Greek}\p{Common}\p{Inherited}]")
_TIGHTEST_PITCH, _TALL_PITCH = 1.06, 1.25


class Setting(NamedTuple):
    """How far a translation is made to give way."""

    scale: float = 1
    squeeze: float = 1
    """Of the letters' width."""
    leading: float = 1


_SETTINGS = (
    Setting(),
    Setting(1, 0.96),
    Setting(1, 0.93, 0.95),
    *(Setting(scale / 100, 0.93, 0.93) for scale in (96, 92, 88, 84, 80)),
    *(Setting(scale / 100, 0.88, 0.85) for scale in (80, 75, 70, 65, 100 * FLOOR)),
)
_ON_ONE_LINE = 6
"""So many of them are tried before a label or a cell is given a second line."""


@dataclass(frozen=True)
class SetLine:
    """A line, and the span that it is aligned in."""

    pieces: list[Piece]
    box: Box
    baseline: float
    word_spacing: float


@dataclass(frozen=True)
class Placed:
    """A passage's translation in its place."""

    passage: Passage
    setting: Setting
    lines: list[SetLine]
    marker: Box | None
    overflow: str | None = None
    """Its whole text, if only the start has found room."""

    @property
    def rows(self) -> list[Box]:
        return [line.box for line in self.lines] + ([self.marker] if self.marker else [])


@dataclass(frozen=True)
class _Item:
    passage: Passage
    chunks: list[Chunk]
    text: str
    alignment: Alignment
    least_pitch: float

    def pitch(self, setting: Setting) -> float:
        own = self.passage.pitch
        least = self.least_pitch * self.passage.size
        is_tall = self.least_pitch == _TALL_PITCH
        return max(own * setting.leading, least if is_tall else min(own, least)) * setting.scale

    def height(self, setting: Setting, lines: int) -> float:
        first = (ASCENT + DESCENT) * self.passage.size * setting.scale
        return first + (lines - 1) * self.pitch(setting)


class PageFitter:
    """Paragraphs that follow each other in a column share its height, and so keep one size."""

    def __init__(self, page: PageLayout, language: str) -> None:
        self._page, self._language = page, language
        self._is_right_to_left = languages.is_right_to_left(language)

    def fit(self, translations: Mapping[Passage, Sequence[Run]]) -> list[Placed]:
        page, nothing = self._page, as_array([])
        marks = [each for each in page.passages if each.is_watermark]
        text = [each for each in page.passages if not each.is_watermark]
        return [
            *self._fit(replace(page, passages=marks, edges=nothing, fields=nothing), translations),
            *self._fit(replace(page, passages=text), translations),
        ]

    def _fit(self, page: PageLayout, translations: Mapping[Passage, Sequence[Run]]) -> list[Placed]:
        placed: list[Placed] = []
        rows = {passage: passage.rows for passage in page.passages}
        changed = [each for each in page.passages if each in translations]
        for frame in dict.fromkeys(passage.frame for passage in changed):
            space = FreeSpace(page, frame, rows)
            own = [each for each in changed if each.frame == frame]
            items = [self._item(each, translations[each], space) for each in own]
            for stack in list(_stacks(items, space)):
                for each in self._fit_stack(stack, space):
                    rows[each.passage] = each.rows
                    space.take(each.passage, each.rows)
                    placed.append(each)
        return placed

    def _item(self, passage: Passage, runs: Sequence[Run], space: FreeSpace) -> _Item:
        text = text_of(runs)
        chunks = [*map(chunk_of, words_to_set(runs, self._language, self._is_right_to_left))]
        pitch = _TALL_PITCH if _TALL.search(text) else _TIGHTEST_PITCH
        return _Item(passage, chunks, text, space.alignment(passage), pitch)

    def _fit_stack(self, stack: list[_Item], space: FreeSpace) -> Iterator[Placed]:
        alignment = stack[0].alignment if len(stack) == 1 else "start"
        rooms = space.rooms([item.passage for item in stack], alignment)
        first = stack[0].passage
        if len(stack) == len(first.rows) == 1 and (first.is_furniture or space.is_tied(first)):
            for setting in _SETTINGS[:_ON_ONE_LINE]:
                if (placed := self._tried(stack, rooms[0], setting)) and len(placed[0].lines) == 1:
                    yield from placed
                    return
        # Only a lone paragraph can flow around a picture.
        for setting in () if len(stack) > 1 and len(rooms[0].intruders) else _SETTINGS:
            for room in rooms:
                if placed := self._tried(stack, room, setting):
                    yield from placed
                    return
        if len(stack) > 1:
            for item in stack:
                yield from self._fit_stack([item], space)
        else:
            yield self._shortened(stack[0], rooms[0])

    def _tried(self, stack: list[_Item], room: Room, setting: Setting) -> list[Placed] | None:
        extent = union(item.passage.box for item in stack)
        spans = [_Spans(item, extent, room, setting, len(stack) == 1) for item in stack]
        broken = []
        for item, span in zip(stack, spans, strict=True):
            may_split = (setting.scale <= 0.8 and setting.squeeze < 0.9) or span.is_wide
            if (lines := wrapped(item.chunks, span.width, self._language, may_split)) is None:
                return None
            broken.append(lines)
        heights = [
            item.height(setting, len(lines)) for item, lines in zip(stack, broken, strict=True)
        ]
        tops = _tops(stack, heights, room, setting)
        if tops is None:
            return None
        return [
            self._placed(item, setting, lines, span, top)
            for item, lines, span, top in zip(stack, broken, spans, tops, strict=True)
        ]

    def _shortened(self, item: _Item, room: Room) -> Placed:
        """As many words as there is room for, and an ellipsis."""
        level = int(self._is_right_to_left)
        ellipsis = chunk_of(list(pieces_of("…", item.passage.style, None, level, self._language)))
        best, low, high = Placed(item.passage, _SETTINGS[-1], [], None), 0, len(item.chunks)
        while low < high:
            count = (low + high) // 2
            shorter = replace(item, chunks=[*item.chunks[:count], ellipsis])
            if placed := self._tried([shorter], room, _SETTINGS[-1]):
                best, low = placed[0], count + 1
            else:
                high = count
        return replace(best, overflow=item.text)

    def _placed(
        self, item: _Item, setting: Setting, lines: list[list[Chunk]], spans: "_Spans", top: float
    ) -> Placed:
        passage, factor = item.passage, setting.scale * setting.squeeze
        size, done = passage.size * setting.scale, []
        for number, chunks in enumerate(lines):
            pieces = [piece for chunk in chunks for piece in chunk.pieces]
            pieces = pieces[:-1] if chunks and chunks[-1].space else pieces
            left, right = spans.span(number)
            spare = right - left - factor * sum(piece.width for piece in pieces)
            spaces, spacing = sum(piece.text.isspace() for piece in pieces), 0.0
            if (
                item.alignment == "justified"
                and number < len(lines) - 1
                and spare < 1.5 * size * spaces
            ):
                spacing, spare = spare / spaces if spaces else 0, 0
            left += spare * {"centre": 0.5, "end": 1}.get(item.alignment, 0)
            baseline = top + ASCENT * size + number * item.pitch(setting)
            width = factor * sum(piece.width for piece in pieces) + spacing * spaces
            box = Box(left, baseline - ASCENT * size, left + width, baseline + DESCENT * size)
            done.append(SetLine(pieces, box, baseline, spacing))
        marker = None
        if passage.marker:
            left = passage.rows[0].left
            marker = done[0].box._replace(left=left, right=left + passage.marker.width * factor)
        placed = Placed(passage, setting, done, marker)
        is_turned = passage.frame.is_mirrored != self._is_right_to_left
        return _turned(placed, spans) if is_turned and not spans.flows_around else placed


class _Spans:
    """From where to where each of a paragraph's lines may run."""

    def __init__(
        self, item: _Item, extent: Box, room: Room, setting: Setting, is_alone: bool
    ) -> None:
        passage, box = item.passage, item.passage.box
        self._item, self._setting, self._intruders = item, setting, room.intruders
        self.flows_around, self.is_alone = len(room.intruders) > 0, is_alone
        self._first = passage.start
        self._rest = min((row.left for row in passage.rows[1:]), default=passage.start)
        is_inset = item.alignment == "justified" and box.right < extent.right - passage.size
        self._right = box.right if is_inset else room.box.right
        if item.alignment == "centre" and not is_alone:
            half = min(box.middle - room.box.left, room.box.right - box.middle)
            self._first = self._rest = box.middle - half
            self._right = box.middle + half
        elif item.alignment in ("centre", "end"):
            self._first = self._rest = room.box.left
        elif (
            len(passage.rows) == 1
            and not passage.marker
            and box.left - extent.left < 2 * passage.size
        ):
            self._rest = extent.left
        self.bounds = min(room.box.left, box.left), room.box.right
        self.is_wide = self._right - self._rest > 18 * passage.size

    def span(self, number: int) -> tuple[float, float]:
        left, right = self._rest if number else self._first, self._right
        if self.flows_around:
            passage = self._item.passage
            top = passage.box.top + number * self._item.pitch(self._setting)
            band = Box(
                left, top - 0.1 * passage.size, right, top + self._item.height(self._setting, 1)
            )
            own = min(passage.rows, key=lambda row: abs(row.top - top))
            for start, _, end, _ in self._intruders[band.touches(self._intruders)].tolist():
                if (start + end) / 2 > own.middle:
                    right = min(right, start - 0.4 * passage.size)
                else:
                    left = max(left, own.left, end + 0.4 * passage.size)
        return left, right

    def width(self, number: int) -> float:
        left, right = self.span(number)
        return (right - left) / (self._setting.scale * self._setting.squeeze)


def _stacks(items: Sequence[_Item], space: FreeSpace) -> Iterator[list[_Item]]:
    stack: list[_Item] = []
    is_open = False
    for item in items:
        passage = item.passage
        is_wide = passage.box.width > 14 * passage.size and len(passage.rows) > 2
        is_free = item.alignment != "end" and (is_wide or not space.is_tied(passage))
        if stack:
            last = stack[-1].passage
            gap = passage.box.top - last.box.bottom
            follows = -0.2 * last.size < gap < 2.5 * last.size and max(
                last.size, passage.size
            ) < 1.35 * min(last.size, passage.size)
            extent = union(each.passage.box for each in stack)
            if not (
                is_open
                and is_free
                and follows
                and extent.shared_width(passage.box) > 0
                and space.is_clear([*(each.passage for each in stack), passage])
            ):
                yield stack
                stack = []
        stack.append(item)
        is_open = is_free
    if stack:
        yield stack


def _tops(
    stack: Sequence[_Item], heights: Sequence[float], room: Room, setting: Setting
) -> list[float] | None:
    """Each stays on its baseline unless another pushes it. None if they are too high together."""
    boxes = [item.passage.box for item in stack]
    gaps = [(b.top - a.bottom) * setting.scale * setting.leading**3 for a, b in pairwise(boxes)]
    tops: list[float] = []
    for index, item in enumerate(stack):
        own = item.passage.box.top + ASCENT * item.passage.size * (1 - setting.scale)
        tops.append(max(own, tops[-1] + heights[index - 1] + gaps[index - 1]) if index else own)
    if len(room.intruders):  # the lines were cut for this very height
        return [boxes[0].top] if boxes[0].top + heights[0] <= room.box.bottom + 0.01 else None
    limit = room.box.bottom
    for index in reversed(range(len(stack))):
        tops[index] = min(tops[index], limit - heights[index])
        limit = tops[index] - gaps[index - 1] if index else limit
    return tops if tops[0] >= room.box.top - 0.01 else None


def _turned(placed: Placed, spans: _Spans) -> Placed:
    """For a translation that runs the other way. A label stays beside what it names."""
    left, right = spans.bounds
    if spans.is_alone and placed.lines:
        extent = union([placed.passage.box, *placed.rows])
        left, right = extent.left, extent.right

    def turned(box: Box) -> Box:
        return box._replace(left=left + right - box.right, right=left + right - box.left)

    lines = [replace(line, box=turned(line.box)) for line in placed.lines]
    return replace(placed, lines=lines, marker=placed.marker and turned(placed.marker))
