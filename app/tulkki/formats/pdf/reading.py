"""From what a page draws to its paragraphs."""

from array import array
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any

from tulkki.formats.pdf.asides import watermarks, without_leaders
from tulkki.formats.pdf.content import Glyph, PageContent
from tulkki.formats.pdf.geometry import (
    Box,
    Boxes,
    Frame,
    all_transformed,
    as_array,
    transformed,
    union,
)
from tulkki.formats.pdf.highlights import highlights_among
from tulkki.formats.pdf.lines import TextLine, lines_of
from tulkki.formats.pdf.links import links_among, places_of
from tulkki.formats.pdf.objects import box_of, get
from tulkki.formats.pdf.order import in_reading_order
from tulkki.formats.pdf.paragraphs import paragraphs_in
from tulkki.formats.pdf.passage import PageLayout, Passage
from tulkki.formats.pdf.styling import RIGHT_TO_LEFT, Surroundings, is_underline, passage_of
from tulkki.formats.pdf.words import Word, words_of

_IN_THE_WAY = ("/Widget", "/FreeText", "/Stamp")
_MOST_UNDERLINES = 2000


def layout_of(content: PageContent, annotations: Sequence[Any]) -> PageLayout:
    layers: dict[tuple[float, bool], list[Glyph]] = defaultdict(list)
    marks = watermarks(content.glyphs)
    for glyph in content.glyphs:
        layers[glyph.look.angle, bool(marks) and glyph.look in marks].append(glyph)
    boxes = (
        box_of(get(each, "/Rect")) for each in annotations if get(each, "/Subtype") in _IN_THE_WAY
    )
    fields = [box for box in boxes if box]
    numbers = links_among(annotations)
    links = {first: places_of([annotations[n] for n in own]) for first, own in numbers.items()}
    passages: list[Passage] = []
    dots: list[Glyph] = []
    for (angle, is_watermark), glyphs in sorted(layers.items(), key=lambda pair: -len(pair[1])):
        letters, leaders = without_leaders(glyphs)
        dots += (dot for leader in leaders for dot in leader)
        if is_watermark:
            found = _passages(angle, letters, leaders, PageContent(content.box), {}, [])
            passages += (replace(each, is_watermark=True) for each in found)
        else:
            passages += _passages(angle, letters, leaders, content, links, fields)
    return PageLayout(
        content.box,
        passages,
        as_array(_edges_without({number for each in passages for number in each.paths}, content)),
        as_array(fields),
        as_array(transformed(Frame(dot.look.angle).to_page, _box(dot)) for dot in dots),
        array("i", [dot.number for dot in dots]),
        numbers,
    )


def _passages(
    angle: float,
    glyphs: list[Glyph],
    leaders: list[list[Glyph]],
    content: PageContent,
    links: dict[int, list[Box]],
    fields: list[Box],
) -> list[Passage]:
    letters = [glyph.text for glyph in glyphs if glyph.text.isalpha()]
    frame = Frame(angle, 2 * len(RIGHT_TO_LEFT.findall("".join(letters))) > len(letters))
    words, dotted = words_of(glyphs), [union(map(_box, leader)) for leader in leaders]
    if frame.is_mirrored:
        words = [_mirrored(word) for word in words]
        dotted = [box._replace(left=-box.right, right=-box.left) for box in dotted]
    matrix = frame.from_page

    def edges_without(paths: Set[int]) -> Boxes:
        around_fields = [edge for box in fields for edge in box.edges()]
        return all_transformed(matrix, as_array(_edges_without(paths, content) + around_fields))

    is_typewritten = sum(each.look.face.kind == "mono" for each in glyphs) > 0.8 * len(glyphs)
    shades = {n: (transformed(matrix, box), own) for n, (box, own) in content.shades.items()}
    highlights = highlights_among(shades, words, is_typewritten)
    lines = lines_of(words, edges_without(highlights.keys()), as_array(dotted))
    strokes = {number: transformed(matrix, box) for number, box in content.strokes.items()}
    underlines = _underlines(strokes, lines)
    surroundings = Surroundings(
        frame,
        {number: [transformed(matrix, box) for box in own] for number, own in links.items()},
        underlines,
        highlights,
        is_typewritten,
    )
    paragraphs = paragraphs_in(lines, edges_without({*highlights, *underlines}))
    return in_reading_order([passage_of(each, surroundings) for each in paragraphs])


def _underlines(strokes: dict[int, Box], lines: Sequence[TextLine]) -> dict[int, Box]:
    level = [item for item in strokes.items() if item[1].width > item[1].height][:_MOST_UNDERLINES]
    numbers, boxes = [number for number, _ in level], as_array(box for _, box in level)
    return {
        numbers[index]: strokes[numbers[index]]
        for line in lines
        for index in line.box.grown(1).touches(boxes).nonzero()[0]
        if is_underline(strokes[numbers[index]], line)
    }


def _edges_without(paths: Set[int], content: PageContent) -> list[Box]:
    shaded = {edge for n in paths & content.shades.keys() for edge in content.shades[n][0].edges()}
    rules = [box for number, box in content.strokes.items() if number not in paths]
    return [edge for edge in content.edges if edge not in shaded] + rules


def _box(dot: Glyph) -> Box:
    return Box(dot.left, dot.baseline - 0.3 * dot.look.size, dot.right, dot.baseline)


def _mirrored(word: Word) -> Word:
    word.glyphs = [each._replace(left=-each.right, right=-each.left) for each in word.glyphs[::-1]]
    word.left, word.right = -word.right, -word.left
    return word
