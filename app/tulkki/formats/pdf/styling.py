"""From a paragraph's glyphs to runs: prose with its styles, and what is kept as it is drawn."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import regex

from tulkki.formats.pdf.content import Glyph
from tulkki.formats.pdf.geometry import Box, Frame, union
from tulkki.formats.pdf.lines import BULLET, TextLine
from tulkki.formats.pdf.operators import Colour
from tulkki.formats.pdf.passage import Alignment, Passage, TextStyle, Verbatim
from tulkki.formats.pdf.words import WORD_GAP, Word
from tulkki.formats.runs import Role, Run, Style, Wrapper
from tulkki.languages.scripts import is_unspaced
from tulkki.text.appearance import Look

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"[\p{Bidi_Class=L}\d]")
_SYMBOL = regex.compile(r"[\p{Co}\ufffd\p{Emoji_Presentation}\U0001d400-\U0001d7ff]")
_OPERAND = regex.compile(r"[\d=+−<>()\[\]/|]+[.,]?|(?:log|ln|exp|sin|cos|tan|max|min|lim)\(?")
_CODE = regex.compile(r"[{}=<>_\\#$]|\w\(|;$")
_ORDINAL = regex.compile(r"st|nd|rd|th|er|re|e|ème")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Surroundings:
    """What a page has besides its glyphs, in one frame."""

    frame: Frame
    links: dict[int, list[Box]]
    """The places of each annotation that marks some words."""
    underlines: dict[int, Box]
    highlights: dict[int, tuple[Box, Colour]]
    is_typewritten: bool
    """Then a fixed width is no sign of code."""


class _Letter(NamedTuple):
    text: str
    style: Style
    role: Role
    glyph: Glyph | None
    """None for a space."""


def passage_of(lines: Sequence[TextLine], around: Surroundings) -> Passage:
    paths: set[int] = set()
    is_pictured = lines[0].words[0].glyphs[0].look.is_hidden
    size, runs = median(line.size for line in lines), []
    for line in lines:
        own = {n: box for n, box in around.underlines.items() if is_underline(box, line)}
        paths.update(own, _highlights_on(line, around))
        found = _runs(line, around, list(own.values()))
        runs.append([_resized(run, size) if is_pictured else run for run in found])
    styles: Counter[TextStyle] = Counter()
    for run in (run for line in runs for run in line):
        styles[style_of(run)] += len(run.text)
    prose = " ".join("".join(run.text for run in line) for line in runs)
    first, rows = lines[0], [line.box for line in lines]
    words = [word for line in lines for word in line.words]
    box, marker = union(rows), None
    if first.marker:
        words.append(first.marker)
        box = box._replace(left=min(box.left, first.marker.left))
        text = BULLET.sub("•", first.marker.text)
        marker = _verbatim(text, first.marker.glyphs, first, around.frame, [])
        rows[0] = rows[0]._replace(left=first.marker.left)
    steps = [below.baseline - above.baseline for above, below in pairwise(lines)]
    return Passage(
        around.frame,
        rows,
        box,
        styles.most_common(1)[0][0]._replace(size=size, rise=0),
        median(steps) if steps else 1.15 * size,
        "start" if first.follows_box or (is_pictured and len(rows) > 3) else _alignment(rows, size),
        runs,
        prose,
        marker,
        first.box.left,
        _is_prose(prose, runs, around),
        array("i", [n for w in words for n in (*w.silent, *(g.number for g in w.glyphs))]),
        paths,
        is_pictured,
    )


def style_of(run: Run) -> TextStyle:
    style: TextStyle = run.style[0].source
    return style


def link_of(run: Run) -> int | None:
    """The number of the annotation that marks it."""
    link: int | None = run.style[1].source if len(run.style) > 1 else None
    return link


def is_underline(stroke: Box, line: TextLine) -> bool:
    """Or the bar of a fraction. A table's rule is longer than the words above it."""
    box, slack = line.box, 0.35 * line.size
    is_within = box.left - slack < stroke.left and stroke.right < box.right + slack
    return (
        is_within
        and box.top < stroke.top < line.baseline + 0.25 * line.size
        and stroke.width > stroke.height
    )


def _highlights_on(line: TextLine, around: Surroundings) -> dict[int, tuple[Box, Colour]]:
    return {
        number: (box, colour)
        for number, (box, colour) in around.highlights.items()
        if box.top < line.baseline - 0.3 * line.size < box.bottom and box.shared_width(line.box) > 0
    }


@lru_cache(maxsize=1024)
def _style(style: TextStyle, link: int | None) -> Style:
    look = Look.BOLD if style.face.is_bold else Look.PLAIN
    outer = Wrapper(style, style, look=look | Look.ITALIC if style.face.is_italic else look)
    return (outer,) if link is None else (outer, Wrapper(link, link, "link"))


def _resized(run: Run, size: float) -> Run:
    """The sizes of a picture's lines are guesses, so a paragraph takes one for all."""
    return replace(run, style=_style(style_of(run)._replace(size=size, rise=0), link_of(run)))


def _runs(line: TextLine, around: Surroundings, strokes: list[Box]) -> Iterator[Run]:
    letters = list(_letters(line, around, strokes))
    letters = _in_logical_order(letters, around.frame.is_mirrored)
    for role, group in groupby(letters, lambda letter: letter.role):
        alike = list(group)
        if role is Role.TEXT:
            for style, same in groupby(alike, lambda letter: letter.style):
                yield Run("".join([letter.text for letter in same]), style)
            continue
        text = "".join(letter.text for letter in alike)
        if role is Role.MARK:
            text = text.translate(_RAISED) if regex.fullmatch(r"[\d,*†‡ ]+", text) else f"[{text}]"
        glyphs = [letter.glyph for letter in alike if letter.glyph]
        yield Run("", alike[0].style, role, _verbatim(text, glyphs, line, around.frame, strokes))


def _letters(line: TextLine, around: Surroundings, strokes: list[Box]) -> Iterator[_Letter]:
    links = [
        (number, box)
        for number, boxes in around.links.items()
        for box in boxes
        if box.top < line.baseline - 0.3 * line.size < box.bottom
    ]
    under = [box for box in strokes if box.top >= line.baseline - 0.05 * line.size]
    through = [box for box in strokes if 0.1 < (line.baseline - box.top) / line.size < 0.5]
    shades = _highlights_on(line, around).values()
    roles = _roles(line, around)
    last: _Letter | None = None
    style: Style = ()
    for index, (word, role) in enumerate(zip(line.words, roles, strict=True)):
        look = None
        for glyph in word.glyphs:
            if links or strokes or shades or glyph.look is not look:
                look, middle = glyph.look, (glyph.left + glyph.right) / 2
                link = next((n for n, box in links if box.left < middle < box.right), None)
                is_underlined = any(box.left < middle < box.right for box in under)
                is_struck = role is Role.TEXT and any(b.left < middle < b.right for b in through)
                shade = next((own for box, own in shades if box.left < middle < box.right), None)
                own = TextStyle(
                    look.face,
                    look.size,
                    look.colour,
                    is_underlined,
                    0,
                    is_struck,
                    shade,
                    look.opacity,
                )
                if role is not Role.TEXT or _ORDINAL.fullmatch(word.text):
                    own = own._replace(size=line.size)
                elif (
                    abs(rise := line.baseline - word.baseline) > 0.1 * line.size
                    and word.size < line.size
                ):
                    own = own._replace(rise=round(rise, 1))
                style = _style(own, link)
            letter = _Letter(glyph.text, style, role, glyph)
            if last and glyph is word.glyphs[0] and _is_spaced(line.words[index - 1], word, role):
                is_inside = last.role is role is Role.WORD
                plainer = min(last.style, style, key=_marking)
                yield _Letter(" ", plainer, Role.WORD if is_inside else Role.TEXT, None)
            if role is Role.WORD and glyph is word.glyphs[-1] and _is_punctuation(glyph, word):
                letter = letter._replace(role=Role.TEXT)
            yield (last := letter)


def _marking(style: Style) -> tuple[int, int]:
    own: TextStyle = style[0].source
    return len(style), own.is_underlined + own.is_struck + bool(own.highlight)


def _is_punctuation(glyph: Glyph, word: Word) -> bool:
    """After a formula or code, it is the sentence's."""
    face = glyph.look.face
    return glyph.text in (".", ",", ";", ":") and not face.is_math and face.kind != "mono"


def _is_spaced(before: Word, word: Word, role: Role) -> bool:
    gap = (word.left - before.right) / max(word.size, before.size)
    if role is Role.MARK or (
        is_unspaced(before.text[-1:]) and is_unspaced(word.text[:1]) and not before.ends_in_space
    ):
        return False
    return gap > WORD_GAP or (before.ends_in_space and gap > 0.04)


def _roles(line: TextLine, around: Surroundings) -> list[Role]:
    roles: list[Role] = []
    for index, word in enumerate(line.words):
        looks, text = {glyph.look for glyph in word.glyphs}, word.text
        is_index = (
            word.size < 0.9 * line.size and abs(word.baseline - line.baseline) > 0.1 * line.size
        )
        is_code = not around.is_typewritten and any(look.face.kind == "mono" for look in looks)
        is_math = any(look.face.is_math for look in looks) and not regex.search(r"[a-z]{4}", text)
        if any(look.is_hidden for look in looks):
            roles.append(Role.TEXT)
        elif "⁄" in text:  # a fraction, whose numerator is no footnote's mark
            roles[-1:] = [Role.WORD if each is Role.MARK else each for each in roles[-1:]]
            roles.append(Role.WORD)
        elif is_code or is_math or _SYMBOL.search(text):
            roles.append(Role.WORD)
        elif (
            not is_index
            or regex.fullmatch(r"\p{L}{4,}", text)
            or (index and _ORDINAL.fullmatch(text) and line.words[index - 1].text[-1:].isdigit())
        ):
            roles.append(Role.TEXT)
        elif index and (
            not line.is_raised(word)
            or roles[-1] is Role.WORD
            or regex.fullmatch(r"\p{L}", line.words[index - 1].text)
        ):
            roles[-1:] = Role.WORD, Role.WORD  # an index, and what it belongs to
        else:
            roles.append(Role.MARK)
    # Digits and signs are set in the text's font, even within a formula.
    for order in (range(1, len(roles)), range(len(roles) - 2, -1, -1)):
        for index in order:
            is_beside = roles[index - order.step] is Role.WORD and roles[index] is Role.TEXT
            if is_beside and _OPERAND.fullmatch(line.words[index].text):
                roles[index] = Role.WORD
    return roles


def _in_logical_order(letters: list[_Letter], is_mirrored: bool) -> list[_Letter]:
    """Turns round each stretch that runs against its frame."""
    against, along = (
        (_LEFT_TO_RIGHT, RIGHT_TO_LEFT) if is_mirrored else (RIGHT_TO_LEFT, _LEFT_TO_RIGHT)
    )
    if not against.search("".join([letter.text for letter in letters])):
        return letters
    kinds = "".join(
        "a"
        if against.match(each.text)
        else "b"
        if along.match(each.text)
        else " "
        if each.text == " "
        else "."
        for each in letters
    )
    for match in regex.finditer(r"a(?:[a .]*a)?", kinds):
        letters[match.start() : match.end()] = letters[match.start() : match.end()][::-1]
    return letters


def _verbatim(
    text: str, glyphs: Sequence[Glyph], line: TextLine, frame: Frame, strokes: list[Box]
) -> Verbatim:
    left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
    moved = tuple(
        glyph._replace(
            left=right - glyph.right if frame.is_mirrored else glyph.left - left,
            baseline=glyph.baseline - line.baseline,
        )
        for glyph in glyphs
    )
    bars = tuple(
        Box(box.left - left, box.top - line.baseline, box.right - left, box.bottom - line.baseline)
        for box in strokes
        if left < box.middle < right and box.top < line.baseline
    )
    return Verbatim(unicodedata.normalize("NFC", text), moved, right - left, bars)


def _alignment(rows: Sequence[Box], size: float) -> Alignment | None:
    def spread(values: Sequence[float]) -> float:
        return (max(values) - min(values)) / size

    if len(rows) == 1:
        return None
    lefts, rights = [row.left for row in rows], [row.right for row in rows]
    full = sorted(rights[:-1])[len(rows) // 6 :]  # a formula or an address may leave a line short
    if len(rows) > 2 and spread(full) < 0.12 and spread(lefts[1:]) < 0.12:
        return "justified"
    if spread(lefts) > 0.15 and spread([row.middle for row in rows]) < (
        0.08 if len(rows) == 2 else 0.2
    ):
        return "centre"
    is_ragged = 2 * sum(abs(a - b) > 0.5 * size for a, b in pairwise(lefts)) >= len(lefts)
    if spread(lefts) > 3 and spread(rights) < 0.12 and is_ragged:
        return "end"
    return "start"


def _is_prose(prose: str, lines: list[list[Run]], around: Surroundings) -> bool:
    if around.is_typewritten and len(_CODE.findall(prose)) >= max(1, len(prose) / 40):
        return False
    if any(run.role is Role.WORD for line in lines for run in line) or "=" in prose:
        return regex.search(r"\p{L}{3}|\p{Lo}", prose) is not None
    return regex.search(r"\p{L}\p{M}*\p{L}|\p{Lo}", prose) is not None
