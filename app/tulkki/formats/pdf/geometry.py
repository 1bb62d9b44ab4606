"""Boxes, matrices, and the frame in which a text runs from left to right."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = tuple[float, ...]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
Boxes = NDArray[np.float64]
"""A row for each box."""


class Box(NamedTuple):
    """`top` is the smaller y: the upper edge in a frame, but the lower one in a page's space."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def shared_width(self, other: "Box") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def edges(self) -> list["Box"]:
        left, top, right, bottom = self
        across = [Box(left, y, right, y) for y in (top, bottom)]
        return across + [Box(x, top, x, bottom) for x in (left, right)]

    def touches(self, boxes: Boxes) -> NDArray[np.bool_]:
        across = (boxes[:, 0] < self.right) & (boxes[:, 2] > self.left)
        return across & (boxes[:, 1] < self.bottom) & (boxes[:, 3] > self.top)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def around(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def as_array(boxes: Iterable[Box]) -> Boxes:
    return np.array(list(boxes), np.float64).reshape(-1, 4)


def multiply(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    p, q, r, s, _, _ = second
    return (a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, *apply(second, e, f))


def apply(matrix: Matrix, x: float, y: float) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def transformed(matrix: Matrix, box: Box) -> Box:
    return around(apply(matrix, x, y) for x in box[::2] for y in box[1::2])


class Frame(NamedTuple):
    """Coordinates in which lines run towards greater x, and follow each other towards greater y."""

    angle: float
    """Of the baseline on the page, in degrees."""
    is_mirrored: bool = False
    """So that right-to-left text is laid out like any other."""

    @property
    def to_page(self) -> Matrix:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return (-cos, -sin, sin, -cos, 0, 0) if self.is_mirrored else (cos, sin, sin, -cos, 0, 0)

    @property
    def from_page(self) -> Matrix:
        a, b, c, d, _, _ = self.to_page
        return a, c, b, d, 0, 0


def all_transformed(matrix: Matrix, boxes: Boxes) -> Boxes:
    corners = boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2)
    moved = corners @ np.array(matrix[:4]).reshape(2, 2) + matrix[4:]
    return np.hstack([moved.min(axis=1), moved.max(axis=1)])
