"""From a picture's lines to its paragraphs, in reading order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import regex

from tulkki.formats.pictures.lines import Box, Line, around, turned
from tulkki.text.document import Range
from tulkki.text.paragraphs import joinable

_WORD = regex.compile(r"\S{1,30}")
_ITEM = regex.compile(r"[•·▪*–-] |\(?\d{1,2}[.)] |\(?[a-z]\) ")
_REAL_WORD = regex.compile(r"\p{L}\p{M}*\p{L}|\p{Lo}|\d")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}:][\p{Pe}\p{Pf}\"']*$")
_SHORTEST_WRAP = 7  # heights of a line; what is shorter is a label


@dataclass(frozen=True)
class TextBlock:
    """A paragraph, a heading or a label."""

    lines: tuple[Line, ...]
    angle: float

    @property
    def box(self) -> Box:
        return around([line.box for line in self.lines])

    @property
    def frame(self) -> Box:
        """Its box in the picture turned back by `angle`."""
        return around([line.box_turned(self.angle) for line in self.lines])

    @property
    def text(self) -> str:
        return "".join(self._pieces())

    def doubtful_words(self) -> Iterator[Range]:
        start = 0
        for line, piece in zip(self.lines, self._pieces(), strict=True):
            yield from ((start + a, start + min(b, len(piece))) for a, b in line.doubtful_words())
            start += len(piece)

    def _pieces(self) -> list[str]:
        texts = [line.text.rstrip() for line in self.lines]
        return [
            *(joinable(text, following, set()) for text, following in pairwise(texts)),
            texts[-1],
        ]


def paragraphs_of(lines: Sequence[Line]) -> list[TextBlock]:
    """Of the lines that could be read. Those across the main direction come last, each alone."""
    if not (readable := [line for line in lines if line.text]):
        return []
    longest = sorted(readable, key=lambda line: -line.length)[: (len(readable) + 1) // 2]
    main = longest[0].angle
    angle = main + median(_between(line.angle, main) for line in longest)
    if abs(angle) * longest[0].length < 0.2 * longest[0].height:  # no more than a box's own error
        angle = 0
    along = [line for line in readable if abs(_between(line.angle, angle)) < 0.3]
    blocks = [TextBlock(tuple(own), angle) for own in _grouped(_with_markers(along, angle), angle)]
    across = [TextBlock((line,), line.angle) for line in readable if line not in along]
    return [*_in_reading_order(blocks), *across]


def _between(angle: float, other: float) -> float:
    return math.remainder(angle - other, math.tau)


def _with_markers(lines: list[Line], angle: float) -> list[Line]:
    """An item's number may be found apart from its words."""
    boxes = {line: line.box_turned(angle) for line in lines}
    for marker in (line for line in lines if _ITEM.fullmatch(line.text.strip() + " ")):
        if marker not in boxes:
            continue
        _, top, right, bottom = boxes[marker]
        beside = (
            line
            for line, box in boxes.items()
            if -0.5 < (box[0] - right) / line.height < 1.5 and box[1] < (top + bottom) / 2 < box[3]
        )
        if item := next((line for line in beside if line is not marker), None):
            start = boxes.pop(marker)[0]
            _, top, right, bottom = boxes.pop(item)
            corners = (start, top), (right, top), (right, bottom), (start, bottom)
            whole = Line(
                f"{marker.text} {item.text}",
                tuple(turned(corner, angle) for corner in corners),
                (*marker.confidences, 1, *item.confidences),
            )
            boxes[whole] = start, top, right, bottom
    return list(boxes)


def _grouped(lines: list[Line], angle: float) -> list[list[Line]]:
    """Each line goes on from the one right above it, if that was broken for want of room."""
    boxes = {line: line.box_turned(angle) for line in lines}
    stacks: list[list[Line]] = []
    for line in sorted(lines, key=lambda each: boxes[each][1]):
        above = (stack for stack in stacks[::-1] if _is_below(stack[-1], line, boxes))
        if stack := next(above, None):
            stack.append(line)
        else:
            stacks.append([line])
    groups = []
    for stack in stacks:
        width = max(line.length for line in stack)
        groups.append([stack[0]])
        for upper, lower in pairwise(stack):
            indent = boxes[lower][0] - boxes[upper][0]
            is_new = indent > 0.7 * lower.height and _is_indented(upper, lower, indent)
            if _is_wrapped(upper, lower, width) and not is_new:
                groups[-1].append(lower)
            else:
                groups.append([lower])
    return groups


def _is_below(upper: Line, lower: Line, boxes: dict[Line, Box]) -> bool:
    ours, theirs, height = boxes[upper], boxes[lower], (upper.height + lower.height) / 2
    pitch = (theirs[1] + theirs[3] - ours[1] - ours[3]) / 2
    overlap = min(ours[2], theirs[2]) - max(ours[0], theirs[0])
    is_alike = 0.6 < upper.height / lower.height < 1.65
    return (
        is_alike and 0.5 < pitch / height < 1.6 and overlap > 0.6 * min(upper.length, lower.length)
    )


def _is_indented(upper: Line, lower: Line, indent: float) -> bool:
    """As a paragraph's first line is, or a formula. An item's later lines hang."""
    has_ended = _SENTENCE_END.search(upper.text) is not None
    is_formula = indent > 2 * lower.height and not _REAL_WORD.search(lower.text)
    return is_formula or (has_ended and not _ITEM.match(upper.text))


def _is_wrapped(upper: Line, lower: Line, width: float) -> bool:
    first_word = _WORD.search(lower.text)
    needed = lower.length * (len(first_word[0]) + 1 if first_word else 1) / len(lower.text)
    is_full = upper.length + needed > 0.9 * width
    if _ITEM.match(lower.text):
        return False
    if lower.text[0].islower() and not _SENTENCE_END.search(upper.text):
        return upper.length > (_SHORTEST_WRAP / 2 if is_full else _SHORTEST_WRAP) * upper.height
    return is_full and upper.length > 2 * _SHORTEST_WRAP * upper.height


def _in_reading_order(blocks: list[TextBlock]) -> list[TextBlock]:
    """Cut at the widest gap that runs right across or right down, again and again."""
    frames = {block: block.frame for block in blocks}
    ordered, waiting = [], [blocks]
    while waiting:
        group = waiting.pop()
        gap, parts = max((_widest_gap(group, frames, axis) for axis in (1, 0)), key=lambda e: e[0])
        if gap > -math.inf:
            waiting += parts[::-1]
        else:
            ordered += group
    return ordered


def _widest_gap(
    group: list[TextBlock], frames: dict[TextBlock, Box], axis: int
) -> tuple[float, list[list[TextBlock]]]:
    """A negative gap is an overlap, so that boxes which touch still get an order."""
    ordered = sorted(group, key=lambda block: frames[block][axis])
    widest, place, reach = -math.inf, 0, -math.inf
    for number, (block, following) in enumerate(pairwise(ordered), 1):
        reach = max(reach, frames[block][axis + 2])
        if (gap := frames[following][axis] - reach) > widest:
            widest, place = gap, number
    return widest, [ordered[:place], ordered[place:]]
