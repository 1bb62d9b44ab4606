"""The free space on a page, and how much of it a paragraph may take."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tulkki.formats.pdf.geometry import (
    Box,
    Boxes,
    Frame,
    all_transformed,
    as_array,
    transformed,
    union,
)
from tulkki.formats.pdf.passage import Alignment, PageLayout, Passage

_DRAWING, _FIELD = -1, -2
_LEAST_MARGIN, _USUAL_MARGIN = 12, 54
_RIM_PIECES = 100


@dataclass(frozen=True)
class Room:
    """Where text may go."""

    box: Box
    intruders: Boxes
    """What it has to flow around."""


class FreeSpace:
    """Everything on the page that text must keep clear of, seen from one frame."""

    def __init__(self, page: PageLayout, frame: Frame, rows: dict[Passage, list[Box]]) -> None:
        """`rows` has each passage's lines as they stand now, in its own frame."""
        self._numbers = {passage: number for number, passage in enumerate(page.passages)}
        edges = np.vstack([page.edges, _rim(page.box)]) if frame.angle % 90 else page.edges
        parts = [all_transformed(frame.from_page, each) for each in (edges, page.fields)]
        for passage in page.passages:
            boxes = as_array(rows[passage])
            if passage.frame != frame:
                boxes = all_transformed(passage.frame.to_page, boxes)
                boxes = all_transformed(frame.from_page, boxes)
            parts.append(boxes)
        self._boxes = np.vstack(parts)
        owners = [_DRAWING, _FIELD, *range(len(page.passages))]
        self._owners = np.repeat(owners, [len(part) for part in parts])
        self.sheet = sheet = transformed(frame.from_page, page.box)
        own = [each for each in page.passages if each.frame == frame]
        text = union(each.box for each in own)
        self._justified = [each.box.right for each in own if each.alignment == "justified"]
        margin = max(text.left - sheet.left, _LEAST_MARGIN)
        is_set = any(len(each.rows) > 2 and each.box.right > text.right - each.size for each in own)
        right = (
            text.right if is_set else max(text.right, sheet.right - min(margin, 2 * _USUAL_MARGIN))
        )
        foot = min(_USUAL_MARGIN, 0.07 * sheet.height)
        self.margins = Box(text.left, text.top, right, max(text.bottom, sheet.bottom - foot))
        body = max((each.box.bottom for each in own if not each.is_furniture), default=text.bottom)
        feet = [each.box.top - 0.3 * each.size for each in own if each.box.top >= body]
        self._foot = min(feet, default=self.margins.bottom)
        """A column ends above the page's number, even one that is not beneath it."""

    def take(self, passage: Passage, rows: Sequence[Box]) -> None:
        kept = self._owners != self._numbers[passage]
        self._boxes = np.vstack([self._boxes[kept], as_array(rows)])
        self._owners = np.append(self._owners[kept], [self._numbers[passage]] * len(rows))

    def is_clear(self, passages: Sequence[Passage]) -> bool:
        """Whether nothing else is within the box around them."""
        box = union(each.box for each in passages)
        return not _core(box, passages[0].size).touches(self._others(passages)[0]).any()

    def is_tied(self, passage: Passage) -> bool:
        """Whether it belongs with something beside it: a cell, a page number, a check box."""
        boxes, owners = self._others([passage])
        row, size = passage.rows[0], passage.size
        beside = _core(row, size)._replace(left=row.left - 3 * size, right=row.right + 3 * size)
        is_small = (boxes[:, 3] - boxes[:, 1] < 2 * size) & (owners == _DRAWING)
        if (beside.touches(boxes) & (is_small | (owners == _FIELD))).any():
            return True
        is_level = (owners >= 0) & (abs(boxes[:, 3] - row.bottom) < 0.15 * size)
        for number in set(owners[is_level].tolist()):
            own = boxes[owners == number]
            is_first = abs(own[0, 3] - row.bottom) < 0.15 * size
            is_short = own[:, 2].max() - own[:, 0].min() < 12 * size and len(own) < 4
            if is_first and is_short:
                return True
        return False

    def alignment(self, passage: Passage) -> Alignment:
        """A lone line shows it by where it stands between its bounds."""
        if passage.alignment == "start" and len(passage.rows) == 2:
            is_full = any(abs(right - passage.rows[0].right) < 0.3 for right in self._justified)
            return "justified" if is_full else "start"
        if passage.marker and passage.alignment != "justified":
            return "start"
        if passage.alignment:
            return passage.alignment
        box, size = passage.box, passage.size
        boxes, owners = self._others([passage])
        is_text = owners >= 0
        flush = is_text & (abs(boxes[:, 0] - box.left) < 0.3) & (abs(boxes[:, 2] - box.right) > 1)
        near = abs(boxes[:, 1] - box.top) < 5 * size
        left, right = self._sides(
            box, size, boxes[~is_text], np.zeros((~is_text).sum()), self.margins
        )
        before, after = box.left - left, right - box.right
        if (
            passage.marker
            or (flush & near).any()
            or (box.left < self.margins.left + 0.5 and flush.any())
        ):
            return "start"
        is_cell = left > self.margins.left or right < self.margins.right
        if abs(before - after) < 0.35 * size and before > (0.1 if is_cell else 1) * size:
            return "centre"
        shifted = is_text & near & (abs(boxes[:, 0] - box.left) > 1)
        is_centred = (shifted & (abs(boxes[:, 0] + boxes[:, 2] - 2 * box.middle) < 0.4)).any()
        if is_centred or (abs(box.middle - self.sheet.middle) < 0.3 * size and before > size):
            return "centre"
        is_ranged = (shifted & (abs(boxes[:, 2] - box.right) < 0.2)).sum() > 1
        return (
            "end"
            if before > 2 * size and (is_ranged or (after < 0.8 * size and before > 3 * after))
            else "start"
        )

    def rooms(self, passages: Sequence[Passage], alignment: Alignment) -> list[Room]:
        """In the order to try them: a line grows sideways first, and a paragraph downwards."""
        box, size = union(each.box for each in passages), passages[0].size
        boxes, owners = self._others(passages)
        inside = _core(box, size).touches(boxes)
        intruding = inside.copy()
        for row in (row for each in passages for row in each.rows) if inside.any() else ():
            intruding &= ~_core(row, size).touches(boxes)  # what the source lay over is no bound
        intruders, boxes, is_text = boxes[intruding], boxes[~inside], owners[~inside] >= 0
        left, right = self._sides(
            box, size, boxes, np.where(is_text, 1.2, 0.3) * size, self.margins
        )
        is_line = all(len(each.rows) == 1 for each in passages)
        is_label = box.width < 14 * size and sum(len(each.rows) for each in passages) < 9
        most = self.sheet.width if is_line or is_label else 0.25 * box.width
        before, after = (max(0, min(most, each)) for each in (box.left - left, right - box.right))
        if alignment == "centre":
            before = after = min(before, after)
        elif alignment == "end":
            after = 0
        else:
            before = 0
        wide = box._replace(left=box.left - before, right=box.right + after)
        rise = size if len(passages) == 1 and is_label else 0
        choices = (wide, box) if is_line or is_label else (box, wide)
        return [
            Room(self._heightened(each, size, boxes, is_text, rise), intruders) for each in choices
        ]

    def _others(self, passages: Sequence[Passage]) -> tuple[Boxes, Boxes]:
        kept = ~np.isin(self._owners, [self._numbers[each] for each in passages])
        return self._boxes[kept], self._owners[kept]

    @staticmethod
    def _sides(
        box: Box, size: float, boxes: Boxes, pads: Boxes, limits: Box
    ) -> tuple[float, float]:
        core = _core(box, size)
        level = (boxes[:, 1] < core.bottom) & (boxes[:, 3] > core.top)
        left = (boxes[:, 2] + pads)[level & (boxes[:, 2] <= core.left)]
        right = (boxes[:, 0] - pads)[level & (boxes[:, 0] >= core.right)]
        # A cell's rule may be outside the margins that the text keeps.
        lefts = left.max() if len(left) and left.max() > limits.left - 6 * size else limits.left
        rights = (
            right.min() if len(right) and right.min() < limits.right + 6 * size else limits.right
        )
        return float(lefts), float(rights)

    def _heightened(
        self, box: Box, size: float, boxes: Boxes, is_text: NDArray[np.bool_], rise: float
    ) -> Box:
        core, pads = _core(box, size), np.where(is_text, 0.25, 0.08) * size
        across = (boxes[:, 0] < box.right - 0.1) & (boxes[:, 2] > box.left + 0.1)
        over = (boxes[:, 3] + pads)[across & (boxes[:, 3] <= core.top)]
        pads = np.maximum(pads, np.minimum(0.4 * (boxes[:, 1] - box.bottom), 0.6 * size))
        under = (boxes[:, 1] - pads)[across & (boxes[:, 1] >= core.bottom)]
        top = over.max(initial=max(box.top - rise, self.sheet.top))
        bottom = under.min(initial=self._foot if box.top < self._foot else self.margins.bottom)
        return box._replace(top=min(box.top, float(top)), bottom=max(box.bottom, float(bottom)))


def _rim(sheet: Box) -> Boxes:
    """In short pieces, which keep their places in a slanted frame."""
    left, top, right, bottom = sheet
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    sides = (np.linspace(start, end, _RIM_PIECES) for start, end in pairwise(corners))
    points = np.vstack(list(sides))
    return np.hstack([np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])])


def _core(box: Box, size: float) -> Box:
    """Lines that are set tight share a little of their boxes."""
    inset = min(0.1 * size, box.width / 3)
    return Box(box.left + inset, box.top + 0.15 * size, box.right - inset, box.bottom - 0.15 * size)
