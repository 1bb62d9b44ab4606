"""From glyphs, in the order of their drawing, to words."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from tulkki.formats.pdf.content import Glyph

WORD_GAP = 0.14
"""In ems. Kerning stays below it, and the tightest space above."""
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)


@dataclass(slots=True)
class Word:
    """Glyphs that touch, on one baseline."""

    glyphs: list[Glyph]
    left: float
    right: float
    baseline: float
    size: float
    silent: list[int]
    """The numbers of glyphs that go with it and say nothing: spaces, accents, overprinting."""
    ends_in_space: bool = False

    @property
    def text(self) -> str:
        return "".join([glyph.text for glyph in self.glyphs])


def words_of(glyphs: Iterable[Glyph]) -> list[Word]:
    words: list[Word] = []
    word = None
    for glyph in glyphs:
        size = glyph.look.size
        if glyph.text.isspace():
            if word:
                word.silent.append(glyph.number)
                word.ends_in_space = True
        elif word and _takes_accent(word, glyph):
            continue
        elif (
            word
            and abs(glyph.baseline - word.baseline) < 0.12 * size
            and 0.6 < size / word.size < 1.6
            and glyph.left - word.right < (0.04 if word.ends_in_space else WORD_GAP) * size
            and glyph.left > word.glyphs[-1].left - 0.3 * size
        ):
            word.glyphs.append(glyph)
            word.right, word.size = max(word.right, glyph.right), max(word.size, size)
            word.ends_in_space = False
        else:
            words.append(word := Word([glyph], glyph.left, glyph.right, glyph.baseline, size, []))
    return _without_overprinting(words)


def _takes_accent(word: Word, glyph: Glyph) -> bool:
    """TeX draws an accent and its letter one over the other."""
    last = word.glyphs[-1]
    if glyph.text not in _ACCENTS and last.text not in _ACCENTS:
        return False
    accent, letter = (glyph, last) if glyph.text in _ACCENTS else (last, glyph)
    is_over = letter.left < (accent.left + accent.right) / 2 < letter.right
    if not is_over or not letter.text.isalpha() or letter.look.face.is_math:
        return False
    text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + _ACCENTS[accent.text])
    word.glyphs[-1], word.right = letter._replace(text=text), letter.right
    word.baseline = letter.baseline
    word.silent.append(accent.number)
    return True


def _without_overprinting(words: list[Word]) -> list[Word]:
    """A word that is drawn twice, for weight or for a shadow, is read once."""
    seen: dict[str, list[Word]] = {}
    kept = []
    for word in words:
        alike = seen.setdefault(word.text, [])
        for other in alike[-50:]:
            if abs(other.left - word.left) + abs(other.baseline - word.baseline) < 0.2 * word.size:
                other.silent += [*word.silent, *(glyph.number for glyph in word.glyphs)]
                break
        else:
            alike.append(word)
            kept.append(word)
    return kept
