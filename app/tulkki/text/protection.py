"""Finding the text that must come back exactly as it went in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from tulkki.languages import quotes
from tulkki.languages.detection import SAMPLE, Prose
from tulkki.languages.scripts import UNSPACED, WIDE_MARKS
from tulkki.text.identifiers import identifiers
from tulkki.text.scholarly import scholarly_marks

_IN_ADDRESS = rf"[^\s<>`{quotes.DOUBLE}{UNSPACED}\p{{Hangul}}{WIDE_MARKS}\p{{So}}]"
_NAME = r"[A-Za-z0-9_]"
_ENDINGS = (
    "com|org|net|edu|gov|io|eu|pdf|txt|docx?|xlsx?|csv|json|ya?ml|xml|html?|png|jpe?g|zip|py|md"
)
# Every repetition is bounded or anchored by a lookbehind, so that time stays linear.
_ADDRESSES = regex.compile(
    rf"(?<!{_NAME})(?:(?i:(?:https?|s?ftp|file)://|www\.|mailto:)|[A-Z]:\\|\\\\){_IN_ADDRESS}+"
    rf"|(?<![\w/.~])(?:(?:~|\.\.?)/|/[\w.-]{{1,255}}/){_IN_ADDRESS}+"
)
_WORDS = regex.compile(
    r"(?<!\p{Latin})(`{1,3})[^`\n]{1,300}\1|\{%[^{}\n]{1,200}%\}"
    rf"|(?<![[\w.%+-]--[{UNSPACED}]])[[\w.%+-]--[{UNSPACED}]]{{1,64}}"
    r"@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}"
    rf"|(?<![A-Za-z0-9_./-])[A-Za-z0-9_][A-Za-z0-9_./-]{{0,255}}\.(?:{_ENDINGS})"
    rf"(?:(?:/[A-Za-z0-9_-]{{1,255}}){{1,32}}|(?!{_NAME}))"
    r"|(?<![0-9%])%(?:[0-9]{1,2}\$|\(\w{1,64}\))?[-+#]?[0-9]{0,3}(?:\.[0-9]{1,2})?l{0,2}"
    r"[sdifuxXegcr@](?![a-z])"
    r"|\{\{[^{}\n]{1,100}\}\}"
    r"|[$%]?\{(?<!\\[a-z]{4,15}\*?\{)[\w.:!,<>\[\]%-]{0,100}\}"  # not \emph{word}
    rf"|\$[A-Z_][A-Z0-9_]{{1,64}}(?!{_NAME})"
    r"""|</?[A-Za-z][\w:-]{0,40}(?: +[\w:-]{1,40}=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+)){0,20} ?/?>""",
    regex.VERSION1,
)
_TAGS = regex.compile(
    rf"#[{UNSPACED}][\w·]{{0,40}}#"  # as Chinese sites write them
    rf"|(?<![[\w&#＃]--[{UNSPACED}]])[#＃](?=[\d_]{{0,20}}\p{{L}})\w{{1,140}}"
    rf"|(?<![[\w@.]--[{UNSPACED}]])@(?:[{UNSPACED}]\w{{0,30}}"
    rf"|(?!\d+\b)[\w--[{UNSPACED}]]{{1,64}}(?:[.@/-]{_NAME}{{1,64}}){{0,8}})",
    regex.VERSION1,
)
_PICTURES = regex.compile(
    r"(?:(?=[\p{Extended_Pictographic}\p{Regional_Indicator}★☆]|[0-9#*]\ufe0f?\u20e3)\X)+"
    r"|\([\^>;T*][_.-][\^<;T*]\)|(?<!\S)[:;]-?[()DP](?![\w)])"
    r"|\x1b\[[0-9;]{0,20}m"  # a terminal's colours
)
# Around a span these are part of it, so that they are neither lost nor set apart.
_PAIRS = {"<>", "()", "[]", *quotes.PAIRS}
_TRAILING = ".,;:!?" + quotes.CLOSING
_UNNUMBERED = regex.compile(r"%(?![0-9]+\$|\(|\{)|\{(?::[^{}]*)?\}")
_WORD = regex.compile(rf"[[\w\p{{Sc}}\p{{No}}]--[{UNSPACED}]]+|[{UNSPACED}]", regex.VERSION1)
_FLATTENED = regex.compile(r"\p{No}")  # the tokenizer would turn m² into m2


@dataclass(frozen=True)
class Span:
    """A stretch of a sentence that must stay as it is."""

    start: int
    end: int
    text: str
    is_word: bool
    """Whether the sentence's grammar needs something in its place. Emoji don't."""

    @property
    def keeps_order(self) -> bool:
        """A placeholder such as %d is filled by its position."""
        return self.is_word and _UNNUMBERED.search(self.text) is not None


def protected_spans(
    text: str, keep: tuple[str, ...] = (), unknown: Collection[str] = ()
) -> list[Span]:
    """In order and apart. `keep` are the user's terms; `unknown` what the model can't read."""
    spans: list[Span] = []
    for start, end, is_word in sorted(_found(text, keep, unknown), key=lambda s: (s[0], -s[1])):
        if spans and start <= spans[-1].end + (text[start - 1 : start] == " "):
            last = spans[-1]
            if start <= last.end or is_word == last.is_word:
                # What touches a word travels with it, so that no space can come between them.
                is_word = last.is_word or (is_word and end > last.end)
                spans[-1] = Span(last.start, max(end, last.end), "", is_word)
                continue
        spans.append(Span(start, end, "", is_word))
    return [Span(s.start, s.end, text[s.start : s.end], s.is_word) for s in spans]


def blanked(text: str, spans: list[Span], filler: str) -> str:
    """The text with every character of the spans replaced, so that offsets hold."""
    parts, position = [], 0
    for span in spans:
        parts += [text[position : span.start], filler * (span.end - span.start)]
        position = span.end
    return "".join(parts) + text[position:]


def _found(
    text: str, keep: tuple[str, ...], unknown: Collection[str]
) -> Iterator[tuple[int, int, bool]]:
    for start, end in _words(text, keep):
        around = text[start - 1 : start] + text[end : end + 1]
        if around in _PAIRS:
            is_aside = around == "()" and not _UNNUMBERED.search(text, start, end)
            yield start - 1, end + 1, not is_aside
        else:
            yield start, end, True
    yield from scholarly_marks(text)
    yield from ((*match.span(), False) for match in _PICTURES.finditer(text))
    if unknown or _FLATTENED.search(text):
        for match in _WORD.finditer(text):
            if _FLATTENED.search(match[0]) or any(char in unknown for char in match[0]):
                yield *match.span(), any(char.isalnum() for char in match[0])
        yield from ((n, n + 1, False) for n, char in enumerate(text) if char in unknown)


def _words(text: str, keep: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    for match in _ADDRESSES.finditer(text):
        yield match.start(), match.start() + len(_without_sentence_marks(match[0]))
    for pattern in (_WORDS, _TAGS, _terms(keep)) if keep else (_WORDS, _TAGS):
        yield from (match.span() for match in pattern.finditer(text))
    yield from identifiers(text)


def _without_sentence_marks(address: str) -> str:
    unopened = {end: address.count(end) - address.count(start) for start, end in ("()", "[]")}
    length = len(address)
    while length > 1 and ((last := address[length - 1]) in _TRAILING or unopened.get(last, 0) > 0):
        unopened[last] = unopened.get(last, 0) - 1
        length -= 1
    return address[:length]


@lru_cache(maxsize=4)
def _terms(keep: tuple[str, ...]) -> regex.Pattern[str]:
    edge = rf"[\w--[{UNSPACED}]]"
    return regex.compile(rf"(?<!{edge})\L<terms>(?!{edge})", regex.VERSION1, terms=keep)


def prose_of(text: str) -> Prose:
    """What of a text says which language it is in."""
    sample = text.lstrip()[:SAMPLE]
    return Prose(" ".join(blanked(sample, protected_spans(sample), " ").split()))
