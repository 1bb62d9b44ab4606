"""Comparing two texts, or two lists."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """The length of what both begin with."""
    return sum(takewhile(bool, map(eq, first, second)))
