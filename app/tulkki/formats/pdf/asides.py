"""What stands on a line without being part of its sentence: line numbers, and leaders."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from tulkki.formats.pdf.content import Glyph
from tulkki.formats.pdf.words import Word

_DOTS = frozenset(".…·")
_LEAST_LEADER = 5  # an ellipsis that ends a sentence has four dots
_LEAST_COUNT, _STEPS = 3, (1, 2, 3, 4, 5, 10)
_APART = 0.6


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
