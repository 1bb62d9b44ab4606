"""A line of text as it was read from a picture."""

import math
import re
from dataclasses import dataclass

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
_DOUBTFUL = 0.8
_WORD = re.compile(r"\S{1,30}")


@dataclass(frozen=True)
class Line:
    """Its text is empty if it is writing that could not be read."""

    text: str
    corners: tuple[Point, ...]
    """As it is read: top left, top right, bottom right, bottom left."""
    confidences: tuple[float, ...]
    """From 0 to 1, for each character."""

    @property
    def confidence(self) -> float:
        return sum(self.confidences) / max(1, len(self.confidences))

    @property
    def box(self) -> Box:
        return self.box_turned(0)

    @property
    def angle(self) -> float:
        """Of its direction, in radians, clockwise."""
        (left, top), (right, end) = self.corners[:2]
        return math.atan2(end - top, right - left)

    @property
    def length(self) -> float:
        return math.dist(*self.corners[:2])

    @property
    def height(self) -> float:
        return math.dist(*self.corners[1:3])

    def doubtful_words(self) -> list[tuple[int, int]]:
        words = (word.span() for word in _WORD.finditer(self.text))
        return [word for word in words if min(self.confidences[slice(*word)]) < _DOUBTFUL]

    def box_turned(self, angle: float) -> Box:
        """In the picture turned back by that angle."""
        xs, ys = zip(*(turned(corner, -angle) for corner in self.corners), strict=True)
        return min(xs), min(ys), max(xs), max(ys)


def turned(point: Point, angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
