"""Plain text's structure: which lines are text to translate, and which of them belong together."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import regex

from tulkki.languages import quotes
from tulkki.languages.scripts import has_letters, is_unspaced, weight
from tulkki.text.fences import copied_lines
from tulkki.text.scholarly import CITATION

_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_LINE = regex.compile(rf"([^{_BREAKS}]*)(?:\r\n|[{_BREAKS}]|$)")
_LEAD = regex.compile(
    r"(?P<quotes>[\s\ufeff>]*+)"
    r"(?P<marker>(?:(?P<heading>#{1,6})\s+|\\item\s+|[•◦▪‣·●○■□➢➤►]\s*|[-*+–—]\s+(?:\[[ xX]\]\s+)?"
    r"|(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}\.){1,4}|[a-z]\.)\s+)*+)"
)
_TEX_LINE = regex.compile(r"\\(?:begin|end|label|chapter|(?:sub)*section)\b")
_CELL = regex.compile(r"[^\t]+")
_SENTENCE_END = regex.compile(rf"[.!?:…。！？][){quotes.CLOSING}]*$")
_FIELD = regex.compile(r"\p{Lu}[\w-]{0,20}: ")
_FIRST_WORD = regex.compile(r"\S{1,40}")
_HYPHENATED = regex.compile(r"(?<![\p{L}-])\p{L}{1,40}(?:-\p{L}{1,40})+")
_BROKEN_WORD = regex.compile(r"[\p{L}\d-]{1,40}[-\xad]$")
_CONJUNCTIONS = ("und ", "oder ", "bzw", "and ", "or ", "och ", "og ", "ja ", "en ", "of ")
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 240
_SURE_WRAP = 50
_NEARLY_FULL = 0.8


@dataclass(frozen=True)
class _Line:
    start: int
    text: str
    """Without its indentation, quote marks, bullet and trailing space."""
    width: int
    quote_depth: int
    starts_item: bool
    stands_alone: bool


class Paragraph:
    """Running text put together from one or more lines of the source."""

    def __init__(self, pieces: Sequence[tuple[int, str]]) -> None:
        self.text = "".join(text for _, text in pieces)
        self._origins = [origin for origin, _ in pieces]
        self._starts = list(accumulate((len(text) for _, text in pieces[:-1]), initial=0))

    def origin(self, index: int) -> int:
        """Where in the source a character of `text` stands."""
        piece = bisect_right(self._starts, index) - 1
        return self._origins[piece] + index - self._starts[piece]


def paragraphs(source: str, unwrap: bool) -> Iterator[Paragraph]:
    compounds = set(_HYPHENATED.findall(source.lower())) if unwrap and "-" in source else set()
    for _, group in groupby(_lines(source), lambda line: line and (line.quote_depth,)):
        block = [line for line in group if line]
        if not block:
            continue
        pieces: list[tuple[int, str]] = []
        joins = _joins(block) if unwrap else [False] * (len(block) - 1)
        for line, following, joined in zip(block, [*block[1:], None], [*joins, False], strict=True):
            if following and joined:
                pieces.append((line.start, joinable(line.text, following.text, compounds)))
            else:
                yield Paragraph([*pieces, (line.start, line.text)])
                pieces = []


def _lines(source: str) -> Iterator[_Line | None]:
    """None for each line that is copied: blank, without letters, code or a formula."""
    matches = list(_LINE.finditer(source))
    code = copied_lines([match[1].rstrip() for match in matches])
    for number, match in enumerate(matches):
        line = match[1].rstrip()
        lead = _LEAD.match(line)
        if not lead or number in code or not has_letters(line[lead.end() :]):
            yield None
            continue
        cells = list(_CELL.finditer(line, lead.end()))
        is_apart = len(cells) > 1 or _TEX_LINE.match(line, lead.end()) is not None
        for cell in cells:
            yield _Line(
                start=match.start() + cell.start(),
                text=cell[0],
                width=weight(line),
                quote_depth=lead["quotes"].count(">"),
                starts_item=bool(lead["marker"]) or is_apart,
                stands_alone=bool(lead["heading"]) or is_apart,
            )


def _joins(block: list[_Line]) -> list[bool]:
    """For each line but the last, whether it was broken only because the page ended."""
    page = max(line.width for line in block if line.width <= _WIDEST_WRAP or line is block[0])
    pairs = list(pairwise(block))
    possible = [
        not (
            a.stands_alone
            or b.starts_item
            or a.width > _WIDEST_WRAP
            or (_FIELD.match(b.text) and _FIELD.match(a.text))
        )
        for a, b in pairs
    ]
    full = [ok and _is_full(*pair, page) for ok, pair in zip(possible, pairs, strict=True)]
    open_ended = [not _ends_a_sentence(a) for a, _ in pairs]
    ends_a_sentence = _ends_a_sentence(block[-1])
    sure = [
        ok
        and is_open
        and (
            (b.text[0].islower() and _BROKEN_WORD.search(a.text[-41:]) is not None)
            or (b.text[0].islower() and a.width >= _NARROWEST_WRAP and (is_full or ends_a_sentence))
            or (is_full and ends_a_sentence and page >= _SURE_WRAP)
        )
        for ok, is_full, is_open, (a, b) in zip(possible, full, open_ended, pairs, strict=True)
    ]
    # A full line alone proves nothing: a list of whole sentences has them too.
    wrapped = any(sure)
    return [is_sure or (wrapped and is_full) for is_sure, is_full in zip(sure, full, strict=True)]


def _ends_a_sentence(line: _Line) -> bool:
    return _SENTENCE_END.search(CITATION.sub("", line.text[-60:])) is not None


def _is_full(line: _Line, following: _Line, page: int) -> bool:
    word = _FIRST_WORD.search(following.text)
    needed = 1 if not word or is_unspaced(word[0][0]) else len(word[0]) + 1
    return page >= _NARROWEST_WRAP and line.width + needed >= _NEARLY_FULL * page


def joinable(text: str, following: str, compounds: set[str]) -> str:
    """A line's text, ready for the next line's to be appended."""
    broken, rest = _BROKEN_WORD.search(text[-41:]), regex.match(r"\w*", following)
    if not broken or not rest or following.startswith(_CONJUNCTIONS):  # "Ein- und Ausgang"
        return text if is_unspaced(text[-1]) and is_unspaced(following[0]) else text + " "
    whole = (broken[0] + rest[0]).lower()
    is_syllable = following[0].islower() and broken[0][:-1].isalpha() and whole not in compounds
    return text[:-1] if is_syllable and following[len(rest[0]) :][:1] != "-" else text
