"""Where a paragraph's sentences end, and where to cut one that is too long."""

from collections.abc import Iterator

import regex

from tulkki.languages import base, quotes
from tulkki.languages.scripts import weight
from tulkki.text.document import Range
from tulkki.text.protection import blanked, protected_spans
from tulkki.text.sentence_rules import possible_ends

MAX_WEIGHT = 400  # beyond about 60 words, models start to leave things out
_WINDOW = 2000  # the rules slow down faster than linearly
_FILLER = "Ẍ"  # reads as a capital letter, and is in no real text
_CLOSER = "⟧"  # for what clings to the end of a sentence, as a closing quote does
_CLOSING = quotes.STRAIGHT + quotes.USUALLY_CLOSING
_CLINGING = regex.compile(rf"(?<=[.!?…。！？][){_CLOSING}]{{0,2}})(?:[[}}]|~?\\(?:cite|label))")
_LONE_FILLER = regex.compile(rf"(?<!{_FILLER}){_FILLER}(?=\.)")
_UNCUTTABLE = regex.compile(rf"{_FILLER}+|{_CLOSER}+|.\p{{M}}{{0,8}}", regex.DOTALL)
_ORDINALS_HAVE_DOTS = {
    "de",
    "da",
    "nb",
    "nn",
    "fi",
    "et",
    "cs",
    "sk",
    "sl",
    "hr",
    "hu",
    "pl",
    "tr",
    "is",
}
_QUOTES = str.maketrans(dict.fromkeys(quotes.DOUBLE + _CLOSER, " "))
_CLOSERS = regex.compile(
    rf"[.!?…。！？)\]）⟧{_CLOSING}]*"
    # What opens a quotation elsewhere closes it in German, and French sets its mark apart.
    rf"(?:(?:[{quotes.CLOSING}]|[ \xa0\u202f][»›])(?!\w))?⟧*"
)
_AFTER_STOP = regex.compile(rf"(?<=[.!?…])[{quotes.CLOSING}](?!\w)")
_IDEOGRAPHIC_END = regex.compile(r"[。！？]|(?:។|(?<=\p{Hangul})\.)(?= )")
_INITIAL = regex.compile(r"(?<![\w'’])(?:[^\P{Lu}I]|Mme|Mlle|MM|Sra?|Dra?|Prof|St)\.$")
_ORDINAL = regex.compile(r"(?<![\d.,:])\d{1,2}\.$")
_LOWERCASE_NEXT = regex.compile(r"\s*[\p{Ll},;:]")
_CUTS = [
    regex.compile(each, regex.REVERSE)
    for each in (r"[;:](?=\s)|[；：]", r"[,—–](?=\s)|[，、،]", r"\S(?=\s)")
]


def split_sentences(text: str, language: str, keep: tuple[str, ...] = ()) -> Iterator[Range]:
    """Ranges that cover everything but the white space between them."""
    spans = protected_spans(text, keep)
    clinging = [span for span in spans if _CLINGING.match(text, span.start)]
    masked = blanked(blanked(text, spans, _FILLER), clinging, _CLOSER)
    # Or an emoji before a full stop would read as an initial.
    masked = _LONE_FILLER.sub("%", masked)
    code, start = base(language), 0
    for end in (*_ends(masked, code), len(text)):
        if end == len(text) or (end > start and _is_real_end(masked, start, end, code)):
            yield from _cut(masked, start, end, MAX_WEIGHT)
            start = end


def cut_shorter(text: str, keep: tuple[str, ...] = ()) -> list[Range]:
    """For a sentence that turns out to have too many tokens."""
    masked = blanked(text, protected_spans(text, keep), _FILLER)
    return list(_cut(masked, 0, len(text), max(3, weight(text) // 2)))


def _ends(text: str, language: str) -> list[int]:
    ends = [match.end() for match in _IDEOGRAPHIC_END.finditer(text)]
    start = 0
    while start < len(text):
        # The rules never split inside a quotation, however long it is.
        window = _AFTER_STOP.sub(" ", text[start : start + _WINDOW]).translate(_QUOTES)
        found = [start + end for end in possible_ends(window, language)]
        ends += found
        if len(window) < _WINDOW:
            break
        start = max(found[-1] if found else 0, start + _WINDOW // 2)
    closed = (_CLOSERS.match(text, end) for end in ends)
    return sorted({match.end() for match in closed if match and match.end() < len(text)})


def _is_real_end(text: str, start: int, end: int, language: str) -> bool:
    before = text[max(start, end - 8) : end]
    if not (text[end].isspace() or _IDEOGRAPHIC_END.search(before) or not before[-1].isascii()):
        return False
    if _INITIAL.search(before) or (language in _ORDINALS_HAVE_DOTS and _ORDINAL.search(before)):
        return False
    return before[-1] in ".!?。！？" or not _LOWERCASE_NEXT.match(text, end)  # "Why?" she asked.


def _cut(text: str, start: int, end: int, limit: int) -> Iterator[Range]:
    while end > start and text[end - 1].isspace():
        end -= 1
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        window = text[start : min(end, start + limit)]
        room = max(1, len(window) * limit // weight(window))
        stop = end if start + room >= end else _best_cut(text, start, start + min(room, limit), end)
        yield start, stop
        start = stop


def _best_cut(text: str, start: int, most: int, end: int) -> int:
    for pattern in _CUTS:
        earliest = start if pattern is _CUTS[-1] else start + (most - start) // 3
        if (match := pattern.search(text, earliest, most + 1)) and match.end() <= most:
            return match.end()
    # No space at all: cut between characters, but not within a protected span or a cluster.
    whole = _UNCUTTABLE.match(text, most - 1, end)
    return whole.end() if whole else most
