"""Which lines belong together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

import numpy as np
import regex

from tulkki.formats.pdf.content import THIN
from tulkki.formats.pdf.geometry import Box, Boxes
from tulkki.formats.pdf.lines import BULLET, TextLine
from tulkki.languages import quotes
from tulkki.languages.scripts import has_letters, is_unspaced

SENTENCE_END = regex.compile(rf"[.!?:…。！？؟।][])\s{quotes.CLOSING}]*$")
_GOES_ON = regex.compile(r"(?:\p{L}[-\xad]|[,，、/&])$")
_ABBREVIATION = regex.compile(r"\b(?:\p{L}\.){2,}$")
_FIELD = regex.compile(r"\p{Lu}[\p{L} -]{0,30}:( |$)")
_REAL_WORD = regex.compile(r"(?!log|exp|sin|cos|tan|max|min|lim)\p{L}{3}|\p{Lo}")
_WIDEST_PITCH = 2.7
_NARROW = 13
"""In ems. A column that is narrower is more likely a table's than a text's."""


def paragraphs_in(lines: Sequence[TextLine], edges: Boxes) -> Iterator[list[TextLine]]:
    level = edges[edges[:, 3] - edges[:, 1] <= THIN]
    _find_drawn_bullets(lines, edges)
    piles = [(pile, _wrapping_steps(pile)) for pile in _piles(lines, level)]
    usual: dict[float, list[float]] = defaultdict(list)
    for pile, wrapped in piles:
        usual[pile[0].size] += wrapped
    for pile, wrapped in piles:
        steps = [below.baseline - above.baseline for above, below in pairwise(pile)]
        is_cell = _is_ruled_off(pile, level)
        pitch = median_low(wrapped) if wrapped else min([*steps, 1.4 * pile[0].size])
        if len(wrapped) == 1 and len(alike := usual[pile[0].size]) > 5:  # one step proves little
            pitch = min(pitch, 1.1 * median_low(alike))
        paragraph = [pile[0]]
        for index, (line, step) in enumerate(zip(pile[1:], steps, strict=True)):
            near = pile[max(0, index - 3) : index + 4]
            is_near = step < (1.5 if _runs_on(pile[index], line) else 1.2) * pitch
            if is_near and _continues(paragraph, line, near, bool(wrapped), is_cell):
                paragraph.append(_without_marker(line))
            else:
                yield paragraph
                paragraph = [line]
        yield paragraph


def _wrapping_steps(pile: list[TextLine]) -> list[float]:
    return [b.baseline - a.baseline for a, b in pairwise(pile) if _runs_on(a, b)]


def _find_drawn_bullets(lines: Sequence[TextLine], edges: Boxes) -> None:
    for line in lines:
        left, top, _, bottom = line.box
        near = edges[Box(left - 2.5 * line.size, top, left, bottom).touches(edges)]
        around = line.box.grown(0.3 * line.size)
        is_within = (near[:, 1] > around.top) & (near[:, 3] < around.bottom)
        sides = near[is_within & (near[:, 3] - near[:, 1] > 0.1 * line.size)]
        line.follows_box = len(sides) > 1 and float(np.ptp(sides[:, ::2])) > THIN


def _piles(lines: Sequence[TextLine], rules: Boxes) -> list[list[TextLine]]:
    """Lines of one size that stand under each other, with nothing between them."""
    piles: list[list[TextLine]] = []
    reachable: list[list[TextLine]] = []
    for line in lines:
        reachable = [
            p for p in reachable if line.baseline - p[-1].baseline < _WIDEST_PITCH * p[-1].size
        ]
        above = [pile for pile in reachable if pile[-1].box.shared_width(_extent(line)) > 0]
        pile = max(above, key=lambda pile: pile[-1].baseline, default=None)
        reachable = [each for each in reachable if not any(each is other for other in above)]
        is_alone = pile and sum(pile[-1].baseline - p[-1].baseline < 1 for p in above) == 1
        if pile and is_alone and _is_next(pile[-1], line, rules):
            pile.append(line)
        else:
            piles.append(pile := [line])
        reachable.append(pile)
    return piles


def _extent(line: TextLine) -> Box:
    """A paragraph's short last line may end before its indented first one starts."""
    return (
        line.box._replace(right=max(line.box.right, line.box.left + 2.5 * line.size))
        if not line.has_neighbour or line.text.endswith(".")
        else line.box
    )


def _is_next(above: TextLine, line: TextLine, rules: Boxes) -> bool:
    if line.baseline - above.baseline < 0.7 * line.size:
        return False
    is_aside = above.box.left - line.box.left > 5 * line.size and above.box.right > line.box.right
    if is_aside and line.baseline - above.baseline > 1.8 * line.size:  # such as a running head
        return False
    tolerance = 0.3 if _runs_on(above, line) else 0.07
    if line.words[0].glyphs[0].look.is_hidden:  # its size is a guess
        tolerance += 0.25
    if abs(above.size - line.size) > tolerance * line.size and not _shares_size(above, line):
        return False
    left, right = max(above.box.left, line.box.left), min(above.box.right, line.box.right)
    middle = (left + right) / 2
    return not Box(middle, above.baseline, middle, line.box.top + 1).touches(rules).any()


def _shares_size(above: TextLine, line: TextLine) -> bool:
    last, first = above.words[-1], line.words[0]
    return last.size == first.size and not above.is_raised(last)


def _is_ruled_off(pile: list[TextLine], rules: Boxes) -> bool:
    first, last = pile[0], pile[-1]
    over = Box(
        first.box.middle, first.baseline - 2.5 * first.size, first.box.middle, first.baseline
    )
    under = Box(last.box.middle, last.baseline, last.box.middle, last.baseline + 6 * last.size)
    is_short = (
        len(pile) <= 8 and sum(line.has_neighbour and len(line.words) == 1 for line in pile) < 4
    )
    long = rules[rules[:, 2] - rules[:, 0] >= max(line.box.width for line in pile)]
    return is_short and bool(over.touches(long).any() and under.touches(long).any())


def _runs_on(above: TextLine, line: TextLine) -> bool:
    """Whether the words themselves show that the sentence goes on."""
    if line.marker or not has_letters(above.text):
        return False
    if _GOES_ON.search(above.text):
        return len(above.words) > 2 or not above.text.endswith(",")  # which may be a greeting
    is_lone_word = len(above.words) == 1 and above.has_neighbour and line.has_neighbour
    has_ended = SENTENCE_END.search(above.text) and not _ABBREVIATION.search(above.text)
    return line.text[:1].islower() and not has_ended and not is_lone_word


def _continues(
    paragraph: list[TextLine], line: TextLine, near: list[TextLine], wraps: bool, is_cell: bool
) -> bool:
    above, size = paragraph[-1], line.size
    if line.follows_box or above.has_leader or _are_rows(above, line):
        return False
    if (_is_formula(above) and len(paragraph) == 1) or (
        _is_formula(line) and line.box.left > above.box.left + 1.5 * size
    ):
        return False
    has_ended = SENTENCE_END.search(above.text) is not None
    first = line.marker or line.words[0]
    is_centred = abs(above.box.middle - line.box.middle) < 0.15 * size
    shift = first.left - above.box.left
    width = max(each.box.right for each in near) - min(each.box.left for each in near)
    spare = max(each.box.right for each in near) - above.box.right
    if abs(shift) > 0.5 * size and (is_centred or abs(above.box.right - line.box.right) < 0.5):
        spare = width - above.box.width if is_centred and len(paragraph) == 1 else spare
    needed = size if is_unspaced(first.text[:1] or " ") else first.right - first.left
    is_full = spare < needed + 0.6 * size + 0.05 * width
    if _is_code(above) != _is_code(line) and not (is_full and abs(shift) < 0.5 * size):
        return False
    if line.marker:  # or a number that the wrapping has put first
        is_number = not BULLET.match(first.text) and first.size >= 0.9 * size
        is_open = not has_ended and not regex.search(r"(;|\b(and|or))$", above.text)
        is_flush = abs(shift) < 0.2 * size and not paragraph[0].marker and wraps
        return is_number and is_open and is_full and is_flush and above.bold_share < 1
    if _runs_on(above, line) and (is_full or spare < 0.5 * width or is_cell):
        return True
    if abs(above.bold_share - line.bold_share) == 1 or not has_letters(above.text + line.text):
        return False
    if _FIELD.match(line.text) and (has_ended or _FIELD.match(paragraph[0].text)):
        return False
    is_indented = abs(shift) > 0.5 * size and not is_centred
    if is_indented and (len(paragraph) > 1 or (shift > 0 and has_ended and not above.marker)):
        return is_full and not has_ended and wraps
    if is_cell and not has_ended and line.text[:1].islower():
        return True
    if not is_full and not (is_centred and abs(shift) > 0.5 * size and above.bold_share == 1):
        return False
    are_entries = all(len(each.words) == 1 and each.has_neighbour for each in (above, line))
    if wraps or (is_cell and not has_ended and (above.bold_share == 1 or not are_entries)):
        return regex.search(r"\w", line.text) is not None
    is_title = is_centred and above.bold_share == 1 and not line.has_neighbour
    is_caseless = not line.text[:1].isupper() and line.text[:1].isalpha()
    is_whole = above.bold_share == 1 or SENTENCE_END.search(line.text) is not None
    is_wide = width > _NARROW * size and (len(above.words) > (2 if is_whole else 4) or is_caseless)
    return (is_caseless or not has_ended) and (is_wide or is_title)


def _are_rows(above: TextLine, line: TextLine) -> bool:
    """Short entries of a table, each with its own number beside it."""
    are_entries = line.has_leader or max(len(above.words), len(line.words)) < 4
    return are_entries and above.has_figure and line.has_figure and not _GOES_ON.search(above.text)


def _is_formula(line: TextLine) -> bool:
    """Or a storey of one, such as a fraction's lower half."""
    if _REAL_WORD.search(line.text):
        return False
    faces = (glyph.look.face for word in line.words for glyph in word.glyphs)
    return "=" in line.text or any(face.is_math or face.is_italic for face in faces)


def _is_code(line: TextLine) -> bool:
    return all(word.glyphs[0].look.face.kind == "mono" for word in line.words)


def _without_marker(line: TextLine) -> TextLine:
    return replace(line, words=[line.marker, *line.words], marker=None) if line.marker else line
