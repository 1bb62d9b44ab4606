"""From words to lines. A line ends at a gutter, a rule or a tab."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
import regex

from tulkki.formats.pdf.asides import line_numbers
from tulkki.formats.pdf.content import THIN
from tulkki.formats.pdf.geometry import Box, Boxes, as_array
from tulkki.formats.pdf.words import WORD_GAP, Word
from tulkki.languages.scripts import has_letters

ASCENT, DESCENT = 0.74, 0.22
"""A line's box, in ems above and below its baseline."""
BULLET = regex.compile(r"[•◦▪▫‣·∙●○■□◆◇❖➢➤►▶✓✔☐☒\p{Co}\ufffd]")
_DASH = regex.compile(r"[-–—*o]")
_LABEL = regex.compile(
    r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?|\[\d{1,3}\]"
)
_NOTE_MARK = regex.compile(r"\d{1,3}|[*†‡§a-z]")
_LEADER = regex.compile(r"[._…·]{4,}")
_FIGURE = regex.compile(r"[^\p{L}\d]*\d\P{L}*")
_WIDEST_SPACE = 3.0
_BAND = 4.0
_NARROW, _WIDEST_STRETCH = 22, 7
"""In ems: a column whose justified lines may have wide spaces, and the widest of those."""


@dataclass
class TextLine:
    """Words that are read one after the other."""

    words: list[Word]
    marker: Word | None = None
    """A bullet or a number, which is not among its words."""
    has_neighbour: bool = False
    """Another line has its baseline, as in a table."""
    follows_box: bool = False
    """A check box, or a bullet that is a drawing."""
    has_figure: bool = False
    """A cell on its baseline holds a number."""
    has_leader: bool = False
    """Dots lead on from its end."""

    @cached_property
    def size(self) -> float:
        sizes: Counter[float] = Counter()
        for word in self.words:
            sizes[word.size] += len(word.glyphs)
        total = sizes.total()  # small capitals and indices are smaller than their line
        return max(size for size, count in sizes.items() if count * len(sizes) * 3 >= total)

    @cached_property
    def baseline(self) -> float:
        return next(word.baseline for word in self.words if word.size == self.size)

    @cached_property
    def box(self) -> Box:
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        return Box(self.words[0].left, top, max(word.right for word in self.words), bottom)

    @cached_property
    def text(self) -> str:
        """Without raised marks."""
        plain = (word for word in self.words if not self.is_raised(word))
        return " ".join(word.text for word in plain)

    @cached_property
    def bold_share(self) -> float:
        return sum(word.glyphs[0].look.face.is_bold for word in self.words) / len(self.words)

    def is_raised(self, word: Word) -> bool:
        return word.size < 0.9 * self.size and word.baseline < self.baseline - 0.15 * self.size


def lines_of(words: Sequence[Word], edges: Boxes, leaders: Boxes) -> list[TextLine]:
    numbers = line_numbers(words)
    aside = set(map(id, numbers))
    rows = _rows([word for word in words if id(word) not in aside])
    upright = edges[(edges[:, 2] - edges[:, 0] <= THIN) & (edges[:, 3] - edges[:, 1] > 4)]
    upright = np.vstack([upright, leaders - (0, 2, 0, 0)])  # a leader parts cells as a rule does
    rules = sorted(((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in upright.tolist())
    starts = sorted(
        (word.left, word.baseline)
        for row in rows
        for before, word in zip([None, *row], row, strict=False)
        if not before or word.left - before.right > 0.6 * word.size
    )
    lines = [TextLine(part) for row in rows for part in _parts(row, rules, starts)]
    lines = _rejoined(lines, upright)
    _find_figures(lines)
    for line in lines if len(leaders) else ():
        beyond = line.box._replace(left=line.box.right, right=line.box.right + 1.5 * line.size)
        line.has_leader = bool(beyond.touches(leaders).any())
    lines += [TextLine([word]) for word in numbers]
    lines.sort(key=lambda line: line.baseline)
    for first, second in pairwise(lines):
        if second.baseline - first.baseline < 0.5 and first.box.shared_width(second.box) < 0:
            first.has_neighbour = second.has_neighbour = True
    return [_with_marker(line) for line in lines]


def _rejoined(lines: list[TextLine], rules: Boxes) -> list[TextLine]:
    """A narrow, justified line of few words has spaces as wide as a gutter.

    It shows by ending exactly where the whole line above or below it does.
    """
    lines = sorted(lines, key=lambda line: line.baseline)
    boxes, gone = as_array(line.box for line in lines), np.zeros(len(lines), bool)
    for number, line in enumerate(lines):
        box, size = line.box, line.size
        if gone[number] or len(line.words) < 2 or box.width > _NARROW * size:
            continue
        for step in (-1.2 * size, 1.2 * size):
            band = Box(
                box.left, box.top + step + 0.4 * size, box.right, box.top + step + 0.6 * size
            )
            found = (band.touches(boxes) & ~gone).nonzero()[0]
            if len(found) < 2:
                continue
            parts = sorted((lines[index] for index in found), key=lambda each: each.box.left)
            whole = TextLine([word for part in parts for word in part.words])
            if _is_stretched(parts, line) and not whole.box.grown(-1).touches(rules).any():
                lines[found[0]], boxes[found[0]], gone[found[1:]] = whole, whole.box, True
    return [line for line, is_gone in zip(lines, gone, strict=True) if not is_gone]


def _is_stretched(parts: Sequence[TextLine], model: TextLine) -> bool:
    size, words = model.size, [word for part in parts for word in part.words]
    gaps = [after.left - before.right for before, after in pairwise(words)]
    return (
        abs(parts[-1].box.right - model.box.right) < 0.05 * size
        and abs(parts[0].box.left - model.box.left) < 2.5 * size
        and max(gaps) < min(_WIDEST_STRETCH * size, min(gaps) + 0.4 * size)
        and all(part.size == size and abs(part.baseline - parts[0].baseline) < 1 for part in parts)
        and has_letters(parts[0].text)
    )


def _find_figures(lines: Sequence[TextLine]) -> None:
    for _, group in groupby(lines, lambda line: round(line.baseline)):
        if len(row := list(group)) > 1 and any(_FIGURE.fullmatch(line.text) for line in row):
            for line in row:
                line.has_figure = True


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    """Sweeps from the left, and adds each word to the nearest row that ends on its baseline."""
    rows: list[list[Word]] = []
    anchors: list[Word] = []  # of each row, the last word that is not an index
    bands: dict[int, set[int]] = defaultdict(set)
    for word in sorted(words, key=lambda word: word.left):
        best, least = len(rows), float("inf")
        band, reach = int(word.baseline / _BAND), int(word.size * 0.8 / _BAND) + 1
        for index in (i for b in range(band - reach, band + reach + 1) for i in bands.get(b, ())):
            anchor = anchors[index]
            small, large = sorted((anchor.size, word.size))
            gap, shift = word.left - rows[index][-1].right, abs(word.baseline - anchor.baseline)
            is_index = small < 0.9 * large and gap < 0.7 * large
            if (
                shift < (0.6 if is_index else 0.25) * large
                and -0.7 * large < gap < _WIDEST_SPACE * small
                and large < 2.2 * small
                and (distance := abs(gap) + 4 * shift) < least
            ):
                best, least = index, distance
        if best == len(rows):
            rows.append([])
            anchors.append(word)
        rows[best].append(word)
        if word.size >= 0.9 * anchors[best].size or abs(word.baseline - anchors[best].baseline) < 1:
            anchors[best] = word
            bands[band].add(best)
    return rows


def _parts(
    row: list[Word], rules: list[tuple[float, float, float]], starts: list[tuple[float, float]]
) -> Iterator[list[Word]]:
    gaps = [after.left - before.right for before, after in pairwise(row)]
    part = [row[0]]
    for index, (before, word) in enumerate(pairwise(row)):
        size = max(before.size, word.size)
        gap, height = gaps[index] / size, word.baseline - 0.3 * word.size
        between = rules[
            bisect_left(rules, (before.right - 0.5,)) : bisect_right(rules, (word.left + 0.5,))
        ]
        is_cut = any(top < height < bottom for _, top, bottom in between)
        is_label = len(part) == 1 and _is_marker(before, word)
        if (
            not is_cut
            and not is_label
            and gap > (0.7 if word.glyphs[0].look.face.kind == "mono" else 0.6)
        ):
            near = starts[
                bisect_left(starts, (word.left - 0.3,)) : bisect_right(starts, (word.left + 0.3,))
            ]
            aligned = sum(0.5 < abs(y - word.baseline) / size < 5 for _, y in near)
            beside = [gaps[i] for i in (index - 1, index + 1) if 0 <= i < len(gaps)]
            is_justified = any(abs(each - gaps[index]) < 0.08 * size for each in beside) or (
                before.text[-1:] in ".,:;?!" and any(each > gaps[index] / 3.2 for each in beside)
            )
            is_cut = aligned >= 3 if is_justified else (gap > 1.2 or aligned >= 2)
            if _starts_item(word, row[index + 2 : index + 3]) and gap > 0.9 and not is_justified:
                is_cut = True
        if is_cut or _LEADER.fullmatch(word.text) or _LEADER.fullmatch(before.text):
            yield part
            part = []
        part.append(word)
    yield part


def _starts_item(word: Word, following: Sequence[Word]) -> bool:
    """A list in the next column may be indented, so that no other line starts where it does."""
    return bool(following) and _is_marker(word, following[0])


def _is_marker(word: Word, following: Word) -> bool:
    text, gap = word.text, (following.left - word.right) / following.size
    if word.size < 0.9 * following.size and word.baseline < following.baseline - 0.15 * word.size:
        return _NOTE_MARK.fullmatch(text) is not None
    if BULLET.fullmatch(text):
        return gap > WORD_GAP and not BULLET.match(following.text)
    if _DASH.fullmatch(text):
        return gap > 0.6 or (text in "-*" and gap > WORD_GAP)
    return _LABEL.fullmatch(text) is not None and gap > WORD_GAP


def _with_marker(line: TextLine) -> TextLine:
    first, *rest = line.words
    if rest and (_is_marker(first, rest[0]) or _is_tabbed_number(line.words)):
        return replace(line, words=rest, marker=first)
    return line


def _is_tabbed_number(words: Sequence[Word]) -> bool:
    """A footnote's or a heading's, which is neither raised nor followed by a full stop."""
    first, *gaps = (after.left - before.right for before, after in pairwise(words[:3]))
    is_apart = first > max([0.6 * words[0].size, *(2 * gap for gap in gaps)])
    return is_apart and len(words[0].text) < 4 and words[0].text.isdecimal()
