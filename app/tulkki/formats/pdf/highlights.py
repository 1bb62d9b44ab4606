"""Telling a colour that lies behind some words from that of a cell or a box."""

from collections.abc import Mapping, Sequence

from tulkki.formats.pdf.geometry import Box, as_array
from tulkki.formats.pdf.operators import Colour
from tulkki.formats.pdf.words import Word

_TALLEST, _SNUG, _PADDED = 1.6, 0.08, 0.5
"""In ems."""
_MOST = 2000


def highlights_among(
    shades: Mapping[int, tuple[Box, Colour]], words: Sequence[Word], is_typewritten: bool
) -> dict[int, tuple[Box, Colour]]:
    """A highlight ends with its letters, or a space later. That of inline code is padded."""
    if not shades:
        return {}
    glyphs = [each for word in words for each in word.glyphs if not each.look.is_hidden]
    points = (((g.left + g.right) / 2, g.baseline - 0.3 * g.look.size) for g in glyphs)
    middles, found = as_array(Box(*point, *point) for point in points), {}
    for number, (box, colour) in list(shades.items())[:_MOST]:
        if not (own := [glyphs[index] for index in box.touches(middles).nonzero()[0]]):
            continue
        size = max(each.look.size for each in own)
        before = abs(min(each.left for each in own) - box.left) / size
        after = abs(max(each.right for each in own) - box.right) / size
        is_code = not is_typewritten and all(each.look.face.kind == "mono" for each in own)
        is_snug = max(before, after) < _PADDED and (is_code or min(before, after) < _SNUG)
        if is_snug and box.height < _TALLEST * size:
            found[number] = box, colour
    return found
