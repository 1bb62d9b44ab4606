"""The marked letter of a label, as in &File or Save _As, which a key press chooses."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from tulkki.formats.localisation.syntax import PLACEHOLDER
from tulkki.text.protection import blanked, protected_spans

_LONGEST_LABEL = 80
_SURE_MARKER = regex.compile(r"(?<!\S)([_~])\p{Lu}(?:\p{Ll}|K\b)(?![^\s]*[_~])")
_NO_LABEL = regex.compile(
    r"\b\p{Lu}{1,3}&\p{Lu}\b|\b\p{Ll}{4,}_\p{Ll}{4}|\b\p{Lu}{2,}_\p{Lu}|~\d|[/?=]\w*[&_~]"
)
_IN_BRACKETS = regex.compile(r" ?\([&_~][A-Z\d]\)")
_HAS_A_KEY = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Armenian}]")
_TAIL = regex.compile(r"[.…:：\s]*$")


@dataclass(frozen=True)
class Accelerator:
    """The sign that marks a letter, and the letter."""

    marker: str
    letter: str

    def placed(self, texts: list[str]) -> list[str]:
        """In a label's stretches of text: on the same letter if it is there, else on the first."""
        texts = [text.replace(self.marker, self.marker * 2) for text in texts]
        letters = [
            (match[0].lower() != self.letter.lower(), _is_inside_a_word(match), n, match.start())
            for n, text in enumerate(texts)
            for match in _HAS_A_KEY.finditer(blanked(text, protected_spans(text), " "))
        ]
        if letters:
            *_, number, place = min(letters)
            sign = self.marker
        else:  # as Chinese and Japanese programs have it
            number, sign = len(texts) - 1, f"({self.marker}{self.letter.upper()})"
            place = len(_TAIL.sub("", texts[-1]))
        texts[number] = texts[number][:place] + sign + texts[number][place:]
        return texts


def markers_of(messages: Iterable[str]) -> str:
    """_ and ~ are common in other uses, so they count only if some label clearly has them."""
    labels = (each for each in messages if len(each) <= _LONGEST_LABEL)
    return "&" + "".join({match[1] for each in labels if (match := _SURE_MARKER.search(each))})


def without_accelerator(text: str, markers: str) -> tuple[str, Accelerator | None]:
    if len(text) > _LONGEST_LABEL or not any(marker in text for marker in markers):
        return text, None
    words = PLACEHOLDER.sub(lambda match: "\0" * len(match[0]), text)
    for marker in sorted(markers):
        single = words.replace(marker * 2, "\0\0")
        found = [match.start() for match in regex.finditer(rf"\{marker}[^\W_]", single)]
        if len(found) != 1 or _NO_LABEL.search(single) or (marker != "&" and single.islower()):
            continue
        place = found[0]
        bracketed = _IN_BRACKETS.search(text)
        start, end = bracketed.span() if bracketed else (place, place + 1)
        plain = (text[:start] + text[end:]).replace(marker * 2, marker)
        return plain, Accelerator(marker, text[place + 1])
    return text, None


def _is_inside_a_word(match: regex.Match[str]) -> bool:
    return match.string[match.start() - 1 : match.start()].isalpha()
