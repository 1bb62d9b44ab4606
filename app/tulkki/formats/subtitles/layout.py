"""Cutting a translation into cues, and a cue into readable lines."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from tulkki.formats.runs import Role, Run
from tulkki.languages.scripts import is_unspaced, weight

LINE_WIDTH = 42
_PAUSES = ",.;:!?…，。、！？،؛؟۔।"
_PAUSE_BONUS = 8  # characters that a cut may move to fall on punctuation


def shared_out(runs: list[Run], sizes: Sequence[int]) -> list[list[Run]]:
    """A part for each size, in proportion. With too few words, the last part stays on screen."""
    parts = _cut(runs, sizes, _PAUSE_BONUS)
    again = [run for run in parts[-1] if run.role is Role.TEXT]
    return parts + [again] * (len(sizes) - len(parts))


def wrapped(runs: list[Run], lines: int | None = None) -> list[Run]:
    """As lines of about equal length: so many, or as many as it needs."""
    width = weight("".join(run.text for run in runs))
    lines = lines or max(1, math.ceil(width / (LINE_WIDTH + 0.5)))
    first, *others = _cut(runs, [1] * lines, bonus=0)
    for line in others:
        first += [Run("\n", line[0].style if line[0].style == first[-1].style else ()), *line]
    return first


def with_stamps(runs: list[Run], stamps: Sequence[tuple[float, Run]]) -> list[Run]:
    """Each timestamp goes to the end of the word that is as far along as it was."""
    if not stamps:
        return runs
    text = "".join(run.text for run in runs)
    ends = [n for n in range(1, len(text)) if text[n].isspace() or is_unspaced(text[n - 1])]
    ends.append(len(text))
    waiting: deque[tuple[int, Run]] = deque()
    for share, stamp in stamps:
        ideal = share * len(text)
        after = bisect_right(ends, ideal)
        near = ends[max(0, after - 1) : after + 1]
        waiting.append((near[0] if ideal - near[0] <= near[-1] - ideal else near[-1], stamp))
    stamped, start = [], 0
    for run in runs:
        done = 0
        while waiting and waiting[0][0] < start + len(run.text):
            place, stamp = waiting.popleft()
            stamped += [replace(run, text=run.text[done : place - start]), stamp]
            done = place - start
        stamped.append(replace(run, text=run.text[done:]))
        start += len(run.text)
    kept = [run for run in stamped if run.text or run.role is not Role.TEXT]
    return kept + [stamp for _, stamp in waiting]


def _cut(runs: list[Run], sizes: Sequence[int], bonus: int) -> list[list[Run]]:
    text = "".join(run.text for run in runs)
    breaks = [
        index
        for index in range(len(text) - len(text.lstrip()) + 1, len(text.rstrip()))
        if not (text[index] in _PAUSES or text[index].isspace())
        and (text[index - 1] == " " or is_unspaced(text[index - 1]))
    ]
    cuts, total = [0], sum(sizes)
    for number, reached in enumerate(accumulate(sizes[:-1])):
        first, ideal = bisect_right(breaks, cuts[-1]), len(text) * reached / total
        last = max(first + 1, len(breaks) - (len(sizes) - 2 - number))  # leave each part a word
        near = min(max(bisect_right(breaks, ideal), first), last)
        if later := breaks[max(first, near - 9) : min(last, near + 9)]:
            costs = [
                abs(n - ideal) - bonus * (text[max(0, n - 2) : n].rstrip()[-1:] in _PAUSES)
                for n in later
            ]
            cuts.append(later[costs.index(min(costs))])
    return [_slice(runs, text, start, end) for start, end in pairwise([*cuts, len(text) + 1])]


def _slice(runs: list[Run], text: str, start: int, end: int) -> list[Run]:
    last = start + len(text[start:end].rstrip())
    part, position = [], 0
    for run in runs:
        if run.role is not Role.TEXT:
            if start <= position < end:
                part.append(run)
        elif piece := run.text[max(0, start - position) : max(0, last - position)]:
            part.append(replace(run, text=piece))
        position += len(run.text)
    return part
