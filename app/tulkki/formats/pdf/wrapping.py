"""Breaking a paragraph's words into lines."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from tulkki.formats.pdf.shaping import Piece, pieces_of

_HYPHENATED = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]{2}")
_ADDRESS = regex.compile(r"[./@]\w")
_SYLLABLE = regex.compile(
    r"(?<=\p{L}\p{L})(?<![cs])(?=(?:sch|ch|[^\Waeiouyäöü])[aeiouyäöü]\p{L}{2})"
)


class Chunk(NamedTuple):
    """Pieces that stay on one line."""

    pieces: Sequence[Piece]
    width: float
    space: float
    """After it. A line that ends here does without."""


def chunk_of(pieces: Sequence[Piece]) -> Chunk:
    space = pieces[-1].width if pieces and pieces[-1].text.isspace() else 0
    return Chunk(pieces, sum(piece.width for piece in pieces) - space, space)


def wrapped(
    chunks: Sequence[Chunk], width_of: Callable[[int], float], language: str, may_split: bool
) -> list[list[Chunk]] | None:
    """None if some word is wider than its line."""
    lines: list[list[Chunk]] = [[]]
    left, waiting = width_of(0), list(reversed(chunks))
    while waiting:
        chunk = waiting.pop()
        if chunk.width <= left + 0.01:
            lines[-1].append(chunk)
            left -= chunk.width + chunk.space
        elif lines[-1]:
            waiting.append(chunk)
            left = width_of(len(lines))
            lines.append([])
        elif may_split and (halves := _split(chunk, left, language)):
            lines[-1].append(halves[0])
            waiting.append(halves[1])
            left = -1
        else:
            return None
    return lines


def _split(chunk: Chunk, width: float, language: str) -> tuple[Chunk, Chunk] | None:
    """Before a syllable if that wastes little, and else after the last letter that fits."""
    for index, piece in enumerate(chunk.pieces):
        if piece.width <= width:
            width -= piece.width
            continue
        before, after = list(chunk.pieces[:index]), list(chunk.pieces[index + 1 :])
        for cut in _cuts(piece.text, int(len(piece.text) * width / piece.width) + 2):
            is_word = _HYPHENATED.fullmatch(piece.text[cut - 1 : cut + 1])
            hyphen = "-" if is_word and not _ADDRESS.search(piece.text) else ""
            head, tail = (
                list(pieces_of(text, piece.style, piece.link, piece.level, language))
                for text in (piece.text[:cut] + hyphen, piece.text[cut:])
            )
            if sum(each.width for each in head) <= width:
                return chunk_of(before + head), chunk_of(tail + after)
        return (chunk_of(before), chunk_of([piece, *after])) if before else None
    return None


def _cuts(text: str, most: int) -> Iterator[int]:
    for pattern, least in ((_SYLLABLE, most // 2), (regex.compile(r"\X\K"), 1)):
        places = (match.end() for match in pattern.finditer(text[: most + 6]))
        yield from reversed([at for at in places if max(least, 1) <= at <= most and at < len(text)])
