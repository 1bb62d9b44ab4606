"""From runs to pieces: words that are shaped in a font, and that a line may end after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import regex
import uharfbuzz as hb

from tulkki import languages
from tulkki.formats.fonts import FontFile, font_runs, open_font
from tulkki.formats.pdf.passage import TextStyle, Verbatim
from tulkki.formats.pdf.source_fonts import Typeface
from tulkki.formats.pdf.styling import RIGHT_TO_LEFT, link_of, style_of
from tulkki.formats.runs import Run

_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}ー、。，．：；！？」』）]"
_BREAK = regex.compile(
    r"(?<= )(?![ :;!?»])(?<!« )|(?<=\w\w[-–/])(?=\w\w)|(?<=[—\u200b་])"
    rf"|(?:(?<={_IDEOGRAPH})|(?={_IDEOGRAPH}|[「『（]))(?<![\p{{Ps}}\p{{Pi}}])"
    r"(?![\p{Pe}\p{Pf}\p{Po}\p{M} ーっゃゅょッャュョ\ufffc])"
    # Thai and Lao have no spaces, but these vowels start a syllable, and those end one.
    r"|(?<=[\p{Thai}\p{Lao}])(?<![เ-ไເ-ໄ])(?=[เ-ไເ-ໄ])|(?<=[ะำະຳ])(?=[ก-ฮກ-ຮ](?!์))"
)
_CONTROL = regex.compile(r"[\p{Cc}\u2028\u2029]")
_OBJECT = "\ufffc"


class ShapedGlyph(NamedTuple):
    """Its measures are in ems."""

    id: int
    advance: float
    x: float
    y: float


class Cluster(NamedTuple):
    """Letters, and the glyphs that show them together."""

    text: str
    glyphs: tuple[ShapedGlyph, ...]


@dataclass(frozen=True, eq=False)
class Shaped:
    """Text in one font and direction. Its clusters go from left to right."""

    font: FontFile
    clusters: tuple[Cluster, ...]
    width: float


class Piece(NamedTuple):
    """Its width is in points, before any fitting."""

    text: str
    content: Shaped | Verbatim
    style: TextStyle
    link: int | None
    level: int
    """Odd if it runs from right to left."""
    width: float


def words_to_set(runs: Sequence[Run], language: str, is_right_to_left: bool) -> list[list[Piece]]:
    """A line may end after each list."""
    owners = [run for run in runs for _ in run.text or _OBJECT]
    text = _CONTROL.sub(" ", "".join(run.text or _OBJECT for run in runs))
    levels = _levels(text, is_right_to_left)
    breaks = {match.start() for match in _BREAK.finditer(text)}
    cuts = {0, *breaks, *accumulate(len(run.text) or 1 for run in runs)}
    cuts.update(at for match in regex.finditer(" +", text) for at in match.span())
    cuts.update(accumulate(len(list(group)) for _, group in groupby(levels)))
    words: list[list[Piece]] = []
    for start, end in pairwise(sorted(cuts)):
        if start in breaks or not words:
            words.append([])
        run, level = owners[start], levels[start]
        style, link = style_of(run), link_of(run)
        if style.rise and text[start:end].isspace():  # small raised text's space is too narrow
            style = style._replace(size=max(style_of(each).size for each in runs), rise=0)
        if run.text:
            words[-1] += pieces_of(text[start:end], style, link, level, language)
        else:
            words[-1].append(Piece("", run.source, style, link, level, run.source.width))
    return words


def pieces_of(
    text: str, style: TextStyle, link: int | None, level: int, language: str
) -> Iterator[Piece]:
    for part, shaped in _shaped(text, style.face, level % 2 == 1, language):
        yield Piece(part, shaped, style, link, level, shaped.width * style.size)


def in_visual_order(pieces: Sequence[Piece]) -> list[Piece]:
    """Rule L2 of Unicode's bidirectional algorithm."""
    ordered = list(pieces)
    for level in range(max((piece.level for piece in pieces), default=0), 0, -1):
        groups = groupby([(piece.level >= level, piece) for piece in ordered], itemgetter(0))
        ordered = [
            each for turns, group in groups for _, each in list(group)[:: -1 if turns else 1]
        ]
    return ordered


def _levels(text: str, is_right_to_left: bool) -> list[int]:
    levels = [int(is_right_to_left)] * len(text)
    if is_right_to_left or RIGHT_TO_LEFT.search(text):
        from fpdf.bidi import BidiParagraph
        from fpdf.enums import TextDirection

        direction = TextDirection.RTL if is_right_to_left else TextDirection.LTR
        # A joiner would be left out, and so take no level.
        paragraph = BidiParagraph(regex.sub("[\u200b-\u200d]", "\u0300", text), direction)
        for each in paragraph.get_characters_with_embedding_level():
            levels[each.character_index] = each.embedding_level
    return levels


@lru_cache(maxsize=8192)
def _shaped(
    text: str, face: Typeface, is_right_to_left: bool, language: str
) -> list[tuple[str, Shaped]]:
    parts = font_runs(
        text,
        bold=face.is_bold,
        italic=face.is_italic,
        kind=face.kind,
        language=language,
        family="" if face.is_math else face.family,
    )
    return [(part, _shape(part, font, is_right_to_left, language)) for part, font in parts]


def forget_words() -> None:
    _shaped.cache_clear()


def _shape(text: str, file: FontFile, is_right_to_left: bool, language: str) -> Shaped:
    font, buffer = open_font(file), hb.Buffer()
    buffer.add_codepoints([*map(ord, text)])
    buffer.direction = "rtl" if is_right_to_left else "ltr"
    buffer.language = languages.base(language) or "und"
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    buffer.guess_segment_properties()
    hb.shape(font, buffer, {"liga": False})  # so that a search finds "fi"
    em, infos = font.face.upem, buffer.glyph_infos
    starts = sorted({info.cluster for info in infos})
    ends = dict(zip(starts, [*starts[1:], len(text)], strict=False))
    pairs = zip(infos, buffer.glyph_positions or (), strict=True)
    clusters = tuple(
        Cluster(
            text[start : ends[start]],
            tuple(
                ShapedGlyph(info.codepoint, at.x_advance / em, at.x_offset / em, at.y_offset / em)
                for info, at in group
            ),
        )
        for start, group in groupby(pairs, lambda pair: pair[0].cluster)
    )
    return Shaped(file, clusters, sum(g.advance for each in clusters for g in each.glyphs))
