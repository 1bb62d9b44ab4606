"""Carrying formatting and marks from a sentence over to its translation."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import TypeVar

import numpy as np
import regex

from tulkki.text.document import Links, Range
from tulkki.text.protection import blanked, protected_spans
from tulkki.text.scripts import UNSPACED, is_unspaced

Layer = TypeVar("Layer", bound=Hashable)

_WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+(?:['’-][\w--[{UNSPACED}]]+)*", regex.V1)
_BELONGS = 0.4  # a word joins a stretch if this much of its attention is there


def word_ranges(text: str) -> list[Range]:
    """Protected text counts as one word."""
    return [match.span() for match in _WORD.finditer(blanked(text, protected_spans(text), "x"))]


def share_of(links: Links, word: Range, source: Range) -> float:
    """How much of a translation's word comes from those characters of the source."""
    return float(links[slice(*word), slice(*source)].sum(axis=1).mean())


def word_at(text: str, offset: int, *, nearest: bool = False) -> Range | None:
    words = word_ranges(text)
    inside = [word for word in words if word[0] <= offset <= word[1]]
    if inside or not nearest:
        return inside[-1] if inside else None
    return min(words, key=lambda word: abs(word[0] - offset), default=None)


def project_styles(
    source: str,
    styles: Sequence[tuple[Layer, ...]],
    translation: str,
    links: Callable[[], Links],
    is_exact: Callable[[Layer], bool],
) -> list[tuple[Layer, ...]]:
    """A style per character: its layers, outermost first. Each stretch stays in one piece.

    A layer that `is_exact` never spreads to words that other layers, or none, had.
    """
    if translation == source:
        return list(styles)
    if len(set(styles)) == 1:
        return [styles[0]] * len(translation)
    source_words, words, aligned = word_ranges(source), word_ranges(translation), cache(links)
    projected: list[tuple[Layer, ...]] = [()] * len(translation)

    def place(start: int, end: int, around: tuple[Layer, ...]) -> Range | None:
        found = _verbatim(source, source_words, start, end, translation)
        if found and set(projected[slice(*found)]) == {around}:
            return found
        if not any(start <= first < end for first, _ in source_words):
            return None  # a word's styled ending, as in 1st, has no counterpart
        start, end = _whole_words(source_words, start, end)
        shares = [share_of(aligned(), word, (start, end)) for word in words]
        best = best_window(shares, [set(projected[slice(*word)]) == {around} for word in words])
        return best and (words[best[0]][0], words[best[1]][1])

    for depth in range(max(map(len, styles))):
        outer = [style[: depth + 1] for style in styles]
        usual = _usual_styles(source, outer, depth, is_exact)
        projected = [usual.get(style, style) for style in projected]
        stretches, start = [], 0
        for style, group in groupby(outer):
            stretches.append((style, start, start := start + len(list(group))))
        for style, start, end in sorted(stretches, key=lambda each: each[2] - each[1]):
            around = usual.get(style[:depth], style)
            if style != around and (found := place(start, end, around)):
                projected[slice(*found)] = [style] * (found[1] - found[0])
    return projected


def _usual_styles(
    source: str, styles: Sequence[tuple[Layer, ...]], depth: int, is_exact: Callable[[Layer], bool]
) -> dict[tuple[Layer, ...], tuple[Layer, ...]]:
    """For each style `depth` deep, what is inside it by default: nothing, else the commonest."""
    counts = Counter(styles)
    bare = {s for s, char in zip(styles, source, strict=True) if len(s) == depth and char.isalnum()}
    inside = [style for style in counts if len(style) >= depth]
    siblings = Counter(style[:depth] for style in inside)
    loose = (s for s in inside if siblings[s[:depth]] == 1 or not any(map(is_exact, s[depth:])))
    ranked = sorted(loose, key=lambda style: (style in bare, counts[style]))
    return {parent: parent for parent in siblings} | {style[:depth]: style for style in ranked}


def _whole_words(words: Sequence[Range], start: int, end: int) -> Range:
    touched = [word for word in words if word[0] < end and start < word[1]]
    return (touched[0][0], touched[-1][1]) if touched else (start, end)


def _verbatim(
    source: str, words: Sequence[Range], start: int, end: int, translation: str
) -> Range | None:
    """Where the stretch is, if its words came through unchanged and can't be mistaken."""
    first, last = _whole_words(words, start, end)
    text = source[first:last]
    found = translation.find(text)
    if not text.strip() or source.count(text) != 1 or translation.count(text) != 1:
        return None
    neighbours = translation[found - 1 : found] + translation[found + len(text) :][:1]
    if text[0].isalnum() and any(each.isalnum() and not is_unspaced(each) for each in neighbours):
        return None
    return found + max(start, first) - first, found + min(end, last) - first


def best_window(shares: Sequence[float], free: Sequence[bool]) -> Range | None:
    """The first and last of the neighbouring free words that belong most; at least one word."""
    best, best_gain, gain, first = None, -np.inf, 0.0, 0
    for index, (share, is_free) in enumerate(zip(shares, free, strict=True)):
        if gain <= 0 or not is_free:
            gain, first = 0.0, index
        if is_free:
            gain += share - _BELONGS
            if gain > best_gain:
                best, best_gain = (first, index), gain
    return best


def place_marks(
    source: str, positions: Sequence[int], translation: str, links: Callable[[], Links]
) -> list[int]:
    """Each goes after the word that it followed. Their order is kept, since they may be pairs."""
    if translation == source or not positions:
        return list(positions)
    source_words, words, aligned = word_ranges(source), word_ranges(translation), cache(links)

    @cache
    def end_of_counterpart(word: Range) -> int:
        totals = np.concatenate([[0], np.cumsum(aligned()[:, slice(*word)].sum(axis=1))])
        starts, ends = np.array(words).T
        return int(ends[((totals[ends] - totals[starts]) / (ends - starts)).argmax()])

    def place(position: int) -> int:
        before = bisect_left(source_words, (position,))
        if not before or not words:
            return 0
        if before < len(source_words):
            return end_of_counterpart(source_words[before - 1])
        is_last = position > source_words[-1][1] or position == len(source)
        return len(translation) if is_last else words[-1][1]

    return list(accumulate(map(place, positions), max))
