"""A sentence as the model should see it, and the way back from the model's answer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import regex

from tulkki.languages import base, quotes
from tulkki.languages.scripts import LETTER, has_letters
from tulkki.text.protection import Span, blanked, protected_spans

STAND_INS = (
    ("Tom", "John", "Bob", "Jim", "Ken", "Mike", "Paul", "Peter"),
    ("50", "30", "40", "60", "70", "80", "90", "25", "35"),
)
"""Each kind is tried in turn; `benchmarks/text_layer.py` compares them."""

_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x2060, 0xFEFF, 0x200E, 0x200F])
_PLAIN = _INVISIBLE | quotes.STRAIGHTENED
_JOINERS = {"\u200c", "\u200d"}  # part of ordinary words in Persian and Hindi
_SHORTEST_SHOUT = 6
# Not : ; ! ? « », which French sets apart.
_TOUCHING = r"""[\p{Latin}\d]{1,20}|[][()<>"'/=*_|-]"""
_TOUCHING_BEFORE = regex.compile(_TOUCHING, regex.REVERSE)
_TOUCHING_AFTER = regex.compile(_TOUCHING)


def _alone(marker: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?<![\p{{Latin}}\d]){marker}(?![\p{{Latin}}\d])")


def _with_capital(text: str) -> str:
    return LETTER.sub(lambda letter: letter[0].upper()[0], text, count=1)


@dataclass(frozen=True)
class Masked:
    """A sentence with stand-ins in the place of the text that must stay as it is."""

    text: str
    stand_ins: dict[str, Span]
    """By the marker that takes each span's place in `text`."""
    removed: list[tuple[int, Span]]
    """Spans with no marker, and where in `text` they stood."""
    original: str
    is_shouted: bool

    def keeps_stand_ins(self, translation: str) -> bool:
        """Each exactly once, and unnumbered placeholders in their order."""
        places = []
        for marker, span in self.stand_ins.items():
            found = list(_alone(marker).finditer(translation))
            if len(found) != 1 or translation.count(marker) != 1:  # not even inflected
                return False
            if span.keeps_order:
                places.append(found[0].start())
        return places == sorted(places)

    def cased(self, translation: str, target: str) -> str:
        if not self.is_shouted:
            return translation
        return (translation.replace("i", "İ") if target in ("tr", "az") else translation).upper()

    def unmasked(self, translation: str, target: str) -> str:
        """With each marker's own text back, but without the spans that have no marker."""
        shown, position = "", 0
        for start, end, original in sorted(self.marker_places(translation)):
            shown += self.cased(translation[position:start], target) + original
            position = end
        return shown + self.cased(translation[position:], target)

    def before_broken_marker(self, draft: str) -> str:
        """As much of a draft as can be shown: not half a marker, nor an inflected one."""
        for marker in self.stand_ins:
            halves = "|".join(marker[:length] for length in range(1, len(marker)))
            broken = rf"(?<![\p{{Latin}}\d])(?:(?:{halves})$|{marker}[\p{{Latin}}\d])"
            if found := regex.search(broken, draft):
                draft = draft[: found.start()]
        return draft

    def after(self, written: str) -> tuple[str, "Masked"]:
        """A translation's beginning as the model would write it, and what is still to come."""
        coming, removed = {}, []
        pieces = [written]  # text and markers by turns
        for marker, span in [*self.stand_ins.items(), *(("", span) for _, span in self.removed)]:
            place = next((n for n in range(0, len(pieces), 2) if span.text in pieces[n]), None)
            if place is not None:
                before, _, following = pieces[place].partition(span.text)
                pieces[place : place + 1] = [before, marker, following]
            elif marker:
                coming[marker] = span
            else:
                removed += [each for each in self.removed if each[1] is span]
        if self.is_shouted:
            pieces[::2] = [piece.lower() for piece in pieces[::2]]
            pieces[0] = _with_capital(pieces[0])
        return "".join(pieces), replace(self, stand_ins=coming, removed=removed)

    def marker_places(self, translation: str, skip: int = 0) -> list[tuple[int, int, str]]:
        found = ((_alone(m).search(translation, skip), span) for m, span in self.stand_ins.items())
        return [
            (*self._with_gained_spaces(translation, *match.span(), span, skip), span.text)
            for match, span in found
            if match
        ]

    def _with_gained_spaces(
        self, translation: str, start: int, end: int, span: Span, skip: int
    ) -> tuple[int, int]:
        """A marker's place, and any space that parts it from what its span touched."""
        before = _TOUCHING_BEFORE.match(self.original, 0, span.start)
        after = _TOUCHING_AFTER.match(self.original, span.end)
        lead = "" if span.text.startswith("~") else before and before[0]  # ~ is TeX's space
        if lead is not None and translation.endswith(f"{lead} ", skip, start):
            start -= 1
        if after and translation.startswith(" ", end):
            following = _TOUCHING_AFTER.match(translation, end + 1)
            if following and following[0] == after[0]:
                end += 1
        return start, end


class ProtectedSentence:
    """Finds what to protect once; `masked` then gives the input for each attempt."""

    def __init__(
        self,
        text: str,
        language: str,
        keep: tuple[str, ...],
        unknown_characters: Callable[[str], Collection[str]],
    ) -> None:
        self.text, self._language = text, language
        spans = protected_spans(text, keep)
        words = blanked(text, spans, " ")
        self.has_words = has_letters(words)
        self._is_shouted = words.isupper() and sum(map(str.isalpha, words)) >= _SHORTEST_SHOUT
        if unknown := set(unknown_characters(self._plain(words))) - _JOINERS:
            unknown |= {char.upper() for char in unknown if self._is_shouted}
            unknown |= {char for char in text if char.translate(_PLAIN) in unknown}
            spans = protected_spans(text, keep, unknown)
        self._spans = spans
        self.is_readable = has_letters(blanked(text, spans, " "))

    def masked(self, attempt: int) -> Masked:
        """When the stand-ins run out, the spans are simply taken out."""
        kind = STAND_INS[attempt] if attempt < len(STAND_INS) else ()
        markers = (
            marker for marker in kind if marker not in self.text and marker.upper() not in self.text
        )
        text, position, stand_ins, removed = "", 0, {}, []
        for span in self._spans:
            text = (text + self._plain(self.text[position : span.start])).lstrip()
            position = span.end
            following = self.text[position : position + 1]
            if span.is_word and (marker := next(markers, None)):
                stand_ins[marker] = span
                text += f" {marker}" if text[-1:].isalnum() else marker
            else:
                text = text.rstrip()
                removed.append((len(text), span))
            if text and following.isalnum():
                text += " "
        text = (text + self._plain(self.text[position:])).lstrip()
        if self._is_shouted:
            text = _with_capital(text)
        return Masked(text, stand_ins, removed, self.text, self._is_shouted)

    def _plain(self, text: str) -> str:
        text = text.translate(_PLAIN)
        if not self._is_shouted:
            return text
        if base(self._language) in ("tr", "az"):
            return text.replace("I", "ı").replace("İ", "i").lower()
        return regex.sub(r"\bi\b", "I", text.lower()) if self._language == "en" else text.lower()
