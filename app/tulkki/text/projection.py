"""Carrying formatting and marks from a sentence over to its translation."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import TypeVar

import numpy as np
import regex
from numpy.typing import ArrayLike, NDArray

from tulkki.languages.scripts import UNSPACED, is_unspaced
from tulkki.text.document import Links, Range
from tulkki.text.protection import blanked, protected_spans

Layer = TypeVar("Layer", bound=Hashable)

PLACEHOLDER = regex.compile(r"\{_(\d{1,9})\}")
"""Stands in a sentence for something that is no text, such as code."""
_CHARACTER = regex.compile(r"\0+|\X")
_WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+(?:['’-][\w--[{UNSPACED}]]+)*", regex.V1)
_BELONGS = 0.4  # a word joins a stretch if this much of its attention is there


def word_ranges(text: str) -> list[Range]:
    """Protected text counts as one word."""
    return [match.span() for match in _WORD.finditer(blanked(text, protected_spans(text), "x"))]


def count_words(text: str) -> int:
    """In a script without spaces, each character counts."""
    return len(_WORD.findall(text))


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
    is_emphasis: Callable[[Layer], bool],
) -> list[tuple[Layer, ...]]:
    """A style per character: its layers, outermost first. Each stretch stays in one piece.

    A layer that `is_exact` never spreads to words that other layers, or none, had. One that
    `is_emphasis` finds a place even if it was on part of a word, or on punctuation.
    """
    if translation == source:
        return list(styles)
    if len(set(styles)) == 1:
        return [styles[0]] * len(translation)
    pair = _Pair(source, translation, links)
    projected: list[tuple[Layer, ...]] = [()] * len(translation)
    for depth in range(max(map(len, styles))):
        outer = [style[: depth + 1] for style in styles]
        usual = _usual_styles(source, outer, depth, is_exact)
        projected = [usual.get(style, style) for style in projected]
        stretches, start = [], 0
        for style, group in groupby(outer):
            stretch = (start, start := start + len(list(group)))
            if style != usual.get(style[:depth], style):
                stretches.append((style, stretch))
        waiting = Counter(style[:depth] for style, _ in stretches if style and is_exact(style[-1]))
        crowded = pair.sharing_a_word([stretch for _, stretch in stretches])
        for style, stretch in sorted(stretches, key=lambda each: each[1][1] - each[1][0]):
            around = usual[style[:depth]]
            free = [each == around for each in projected]
            if style and is_exact(style[-1]):
                waiting[style[:depth]] -= 1
            spare = waiting[style[:depth]]
            found = pair.unchanged(stretch, free)
            if not style or is_emphasis(style[-1]):
                if stretch in crowded or not pair.has_words(stretch):
                    found = found or pair.characters(stretch, free, spare)
                else:
                    found = found or pair.words(stretch, free, spare)
            elif pair.starts_a_word(stretch):  # the styled ending of 1st has no counterpart
                found = found or pair.words(stretch, free, spare)
            if found:
                projected[slice(*found)] = [style] * (found[1] - found[0])
    return projected


class _Pair:
    """A sentence and its translation: finds the counterpart of a stretch among `free` characters.

    `spare` is how many other stretches still need a place there.
    """

    def __init__(self, source: str, translation: str, links: Callable[[], Links]) -> None:
        self._source, self._translation, self._links = source, translation, cache(links)
        self._source_words, self._words = _words_apart(source), _words_apart(translation)
        self._placeholders = {each.span(): each[0] for each in PLACEHOLDER.finditer(translation)}

    def has_words(self, stretch: Range) -> bool:
        return any(start < stretch[1] and stretch[0] < end for start, end in self._source_words)

    def starts_a_word(self, stretch: Range) -> bool:
        return any(stretch[0] <= start < stretch[1] for start, _ in self._source_words)

    def sharing_a_word(self, stretches: Sequence[Range]) -> set[Range]:
        whole = {each: _whole_words(self._source_words, *each) for each in stretches}
        return {x for a, b in pairwise(stretches) if whole[a][1] > whole[b][0] for x in (a, b)}

    def unchanged(self, stretch: Range, free: Sequence[bool]) -> Range | None:
        found = _verbatim(self._source, self._source_words, *stretch, self._translation)
        return found if found and all(free[slice(*found)]) else None

    def words(self, stretch: Range, free: Sequence[bool], spare: int) -> Range | None:
        return self._best(self._words, _whole_words(self._source_words, *stretch), free, spare)

    def characters(self, stretch: Range, free: Sequence[bool], spare: int) -> Range | None:
        text = blanked(self._translation, protected_spans(self._translation), "\0")
        units = [match.span() for match in _CHARACTER.finditer(text) if match[0].strip()]
        if not self.has_words(stretch):
            own = self._source[slice(*stretch)]
            units = [unit for unit in units if self._translation[slice(*unit)] in own]
        return self._best(units, stretch, free, spare)

    def _best(
        self, units: Sequence[Range], stretch: Range, free: Sequence[bool], spare: int
    ) -> Range | None:
        if not units:
            return None
        shares = _means(self._links()[:, slice(*stretch)].sum(axis=1), units).tolist()
        usable = (_means(free, units) == 1).tolist()
        for index, (start, end) in enumerate(units):
            if placeholder := self._placeholders.get((start, end)):  # its side is known
                usable[index] &= placeholder in self._source[slice(*stretch)]
                shares[index] = len(units)
        best = best_window(shares, usable)
        if best is None:
            return None
        first, last = best
        while first < last and sum(usable) - (last + 1 - first) < spare:
            first, last = (first + 1, last) if shares[first] < shares[last] else (first, last - 1)
        return units[first][0], units[last][1]


def _means(values: ArrayLike, ranges: Sequence[Range]) -> NDArray[np.float64]:
    totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    starts, ends = np.array(ranges).T
    return np.asarray((totals[ends] - totals[starts]) / (ends - starts))


def _words_apart(text: str) -> list[Range]:
    """Each placeholder is a word of its own, whatever it touches."""
    rest = PLACEHOLDER.sub(lambda match: " " * len(match[0]), text)
    return sorted([*word_ranges(rest), *(match.span() for match in PLACEHOLDER.finditer(text))])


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
        return words[_means(aligned()[:, slice(*word)].sum(axis=1), words).argmax()][1]

    def place(position: int) -> int:
        before = bisect_left(source_words, (position,))
        if not before or not words:
            return 0
        if before < len(source_words):
            return end_of_counterpart(source_words[before - 1])
        is_last = position > source_words[-1][1] or position == len(source)
        return len(translation) if is_last else words[-1][1]

    return list(accumulate(map(place, positions), max))
