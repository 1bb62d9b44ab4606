"""What stands on a line without being part of its sentence: line numbers, leaders, watermarks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from tulkki.formats.pdf.content import Glyph, Look
from tulkki.formats.pdf.geometry import Box, Frame, all_transformed, as_array
from tulkki.formats.pdf.words import Word

_DOTS = frozenset(".…·")
_LEAST_LEADER = 5  # an ellipsis that ends a sentence has four dots
_LEAST_COUNT, _STEPS = 3, (1, 2, 3, 4, 5, 10)
_APART = 0.6
_LARGE, _MOST_LARGE = 2, 500


def watermarks(glyphs: Sequence[Glyph]) -> set[Look]:
    """The looks of large letters that lie across small ones."""
    usual = median(each.look.size for each in glyphs) if glyphs else 0
    large = [each for each in glyphs if each.look.size > _LARGE * usual and each.text.strip()]
    small = (each for each in glyphs if each.look.size <= _LARGE * usual and each.text.strip())
    if not large or len(large) > _MOST_LARGE:
        return set()
    points, crossed = as_array(Box(*each.middle * 2) for each in small), Counter[Look]()
    for angle, group in groupby(large, lambda each: each.look.angle):
        seen = all_transformed(Frame(angle).from_page, points)
        for _, left, right, baseline, look, _ in group:
            body = Box(left, baseline - 0.5 * look.size, right, baseline)
            crossed[look] += bool(body.touches(seen).any()) and not look.is_hidden
    return {look for look, count in crossed.items() if count > 1}


def without_leaders(glyphs: Sequence[Glyph]) -> tuple[list[Glyph], list[list[Glyph]]]:
    """And the rows of dots, such as those of a table of contents. A scan's can't be erased."""
    kept: list[Glyph] = []
    leaders = []
    for is_dots, group in groupby(glyphs, lambda each: each.text in _DOTS or each.text == " "):
        run = list(group)
        if is_dots and len(run) >= _LEAST_LEADER and not run[0].look.is_hidden:
            for _, level in groupby(run, lambda each: round(each.baseline)):
                row = list(level)
                if len(dots := [each for each in row if each.text != " "]) >= _LEAST_LEADER:
                    leaders.append(dots)
                else:
                    kept += row
        else:
            kept += run
    return kept, leaders


def line_numbers(words: Sequence[Word]) -> list[Word]:
    """Numbers that count down a margin or a gutter in even steps, clear of their lines."""
    columns: dict[tuple[int, int], list[Word]] = defaultdict(list)
    for word in words:
        if len(word.glyphs) < 5 and word.text.isdecimal():
            columns[0, round(word.left)].append(word)
            columns[1, round(word.right)].append(word)
    runs = [run for column in columns.values() for run in _counting(column)]
    if not runs:
        return []
    lefts, rights, baselines = np.array([(w.left, w.right, w.baseline) for w in words]).T

    def is_apart(word: Word) -> bool:
        reach = _APART * word.size
        is_near = (lefts < word.right + reach) & (rights > word.left - reach)
        return int((is_near & (abs(baselines - word.baseline) < word.size * 0.7)).sum()) == 1

    found = (word for run in runs if 2 * sum(map(is_apart, run)) >= len(run) for word in run)
    return list({id(word): word for word in found}.values())


def _counting(column: list[Word]) -> Iterator[list[Word]]:
    pairs = pairwise(sorted(column, key=lambda word: word.baseline))
    for step, group in groupby(pairs, lambda pair: int(pair[1].text) - int(pair[0].text)):
        own = list(group)
        if step in _STEPS and len(own) >= _LEAST_COUNT - 1:
            yield [own[0][0], *(lower for _, lower in own)]
