"""From what a page draws to its paragraphs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tulkki.formats.pdf.content import Glyph, PageContent
from tulkki.formats.pdf.geometry import Box, Frame, all_transformed, around, as_array, transformed
from tulkki.formats.pdf.lines import lines_of
from tulkki.formats.pdf.objects import MALFORMED, box_of, get, items_of
from tulkki.formats.pdf.order import in_reading_order
from tulkki.formats.pdf.paragraphs import paragraphs_in
from tulkki.formats.pdf.passage import PageLayout, Passage
from tulkki.formats.pdf.styling import RIGHT_TO_LEFT, Surroundings, is_underline, passage_of
from tulkki.formats.pdf.words import Word, words_of

_ON_WORDS = ("/Link", "/Highlight", "/Underline", "/StrikeOut", "/Squiggly")
_IN_THE_WAY = ("/Widget", "/FreeText", "/Stamp")
_MOST_UNDERLINES = 2000


def layout_of(content: PageContent, annotations: Sequence[Any]) -> PageLayout:
    by_angle: dict[float, list[Glyph]] = defaultdict(list)
    for glyph in content.glyphs:
        by_angle[glyph.look.angle].append(glyph)
    boxes = (
        box_of(get(each, "/Rect")) for each in annotations if get(each, "/Subtype") in _IN_THE_WAY
    )
    fields = [box for box in boxes if box]
    links = {
        n: _places(each) for n, each in enumerate(annotations) if get(each, "/Subtype") in _ON_WORDS
    }
    passages = []
    for angle, glyphs in sorted(by_angle.items(), key=lambda pair: -len(pair[1])):
        passages += _passages(angle, glyphs, content, links, fields)
    underlines = {number for passage in passages for number in passage.underlines}
    rules = [box for number, box in content.strokes.items() if number not in underlines]
    return PageLayout(content.box, passages, as_array(content.edges + rules), as_array(fields))


def _passages(
    angle: float,
    glyphs: list[Glyph],
    content: PageContent,
    links: dict[int, list[Box]],
    fields: list[Box],
) -> list[Passage]:
    letters = [glyph.text for glyph in glyphs if glyph.text.isalpha()]
    frame = Frame(angle, 2 * len(RIGHT_TO_LEFT.findall("".join(letters))) > len(letters))
    words = words_of(glyphs)
    if frame.is_mirrored:
        words = [_mirrored(word) for word in words]
    matrix = frame.from_page
    strokes = {number: transformed(matrix, box) for number, box in content.strokes.items()}
    edges = content.edges + [edge for box in fields for edge in box.edges()]
    lines = lines_of(words, all_transformed(matrix, as_array([*edges, *content.strokes.values()])))
    level = [item for item in strokes.items() if item[1].width > item[1].height][:_MOST_UNDERLINES]
    numbers, boxes = [number for number, _ in level], as_array(box for _, box in level)
    underlines = {
        numbers[index]: strokes[numbers[index]]
        for line in lines
        for index in line.box.grown(1).touches(boxes).nonzero()[0]
        if is_underline(strokes[numbers[index]], line)
    }
    rules = edges + [box for number, box in content.strokes.items() if number not in underlines]
    fixed = sum(glyph.look.face.kind == "mono" for glyph in glyphs)
    surroundings = Surroundings(
        frame,
        {number: [transformed(matrix, box) for box in own] for number, own in links.items()},
        underlines,
        fixed > 0.8 * len(glyphs),
    )
    paragraphs = paragraphs_in(lines, all_transformed(matrix, as_array(rules)))
    return in_reading_order([passage_of(each, surroundings) for each in paragraphs])


def _mirrored(word: Word) -> Word:
    word.glyphs = [each._replace(left=-each.right, right=-each.left) for each in word.glyphs[::-1]]
    word.left, word.right = -word.right, -word.left
    return word


def _places(annotation: Any) -> list[Box]:
    try:
        numbers = [float(each) for each in items_of(get(annotation, "/QuadPoints"))]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
    except MALFORMED:
        points = []
    whole = box_of(get(annotation, "/Rect"))
    return [around(points[at : at + 4]) for at in range(0, len(points), 4)] or (
        [whole] if whole else []
    )
