"""Markdown. markdown-it finds the blocks. It gives no positions inside them, so we scan those."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from html import unescape
from itertools import accumulate, pairwise
from typing import Any, Literal

from markdown_it import MarkdownIt

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import MAX_DEPTH, Role, Run, Style, Wrapper, as_markup, check_depth
from tulkki.text.document import Links, Reading
from tulkki.text.scripts import has_letters
from tulkki_engine import InputError

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\r?\n(?=#|[\w.-]+ ?[:=]|\[)(?s:.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|$)"
)
_INLINE = re.compile(
    r"(?P<hard>(?: {2,80}|\\)\n|(?:\A|\n)(?::::|!!!|\?\?\?)[^\n]*\n?|\n\[\^[^\]\s]{1,64}\]:\s)"
    r"|(?P<soft> ?\n)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<entity>&#?\w{1,32};)"
    r"|(?P<word>(?<!`)(?P<ticks>`{1,8})(?!`)(?s:.{1,2000}?)(?<!`)(?P=ticks)(?!`)"
    r"|<\w[\w+.-]{0,64}[:@][^\s<>]{1,2000}>|\b(?:https?://|www\.)[^\s<>\]]{0,2000}[^\s<>\].,;:!?)*_]"
    r"|\$\$(?s:.{1,2000}?)\$\$|\[\[[^\[\]\n]{1,200}\]\]|\{\{[^{}\n]{1,300}\}\}"
    r"|<(?P<tag>code|kbd|samp|var)>(?s:.{0,2000}?)</(?P=tag)>"
    r"|\$(?=[^\s\d$])[^$\n]{1,300}(?<=\S)\$)"
    r"|(?P<lead>\A(?:\[\^[^\]\s]{1,64}\]:|\[[ xX]\]|\[![A-Z]{1,12}\])\s)"
    r"|(?P<mark>\[\^[^\]\s]{1,64}\]|<!--(?s:.{0,2000}?)-->"
    r"|</?[A-Za-z][^<>]{0,2000}>|\{#[\w-]{1,200}\})"
    r"|(?P<open>!?\[)"
    r"|(?P<close>\](?:\((?:[^()\\]|\\.|\([^()]{0,500}\)){0,2000}\)|\[[^\[\]]{0,200}\])?)"
    r"|(?P<emphasis>\*{1,3}|_{1,3}|~~)"
)
_SPECIAL = re.compile(r"[\\`*\[\]<|]|~(?=~)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_STARTS_A_BLOCK = re.compile(r"^(\d{1,9})?((?(1)[.)](?=\s)|(?:[#+-]+(?=\s)|>)))")


class Markdown:
    def __init__(self, data: bytes, reading: Reading) -> None:
        self._source, blocks = decode(data, reading.encoding), Blocks(reading)
        self.encoding = self._source.guessed
        text = self._source.text
        if front := _FRONT_MATTER.match(text):
            text = re.sub(r"[^\r\n]", " ", front[0]) + text[front.end() :]
        lines = list(accumulate(map(len, _LINE.findall(text)), initial=0))
        parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 5}).enable("table")
        found: dict[str, Any] = {}
        self._blocks: list[tuple[int, int, Block]] = []
        skipped, position = [], 0
        # Or a one-word footnote would be taken for a link's address.
        footnotes_hidden = re.sub(r"(?m)^(\[\^[^\]\s]{1,64}\]):", "\\1\ue000", text)
        for token in parser.disable("inline").parse(footnotes_hidden, found):
            if token.level > MAX_DEPTH:
                raise InputError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
            if token.type == "html_block" and has_letters(re.sub(r"<[^<>]*>", "", token.content)):
                skipped.append("HTML blocks")
            if token.type != "inline" or not token.map or not token.content:
                continue
            spans = _locate(
                token.content, footnotes_hidden, lines[token.map[0] : token.map[1] + 1], position
            )
            if spans is None:
                skipped.append("a paragraph that could not be located")
                continue
            content = "\n".join(text[start:end] for start, end in spans)
            line_ends = [text[a[1] : b[0]] for a, b in pairwise(spans)]
            position = spans[-1][1]
            if block := blocks.add(list(_runs(content, line_ends, found.get("references", {})))):
                self._blocks.append((spans[0][0], position, block))
        self.segments, self.skipped = blocks.segments, list(dict.fromkeys(skipped))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        text, parts, position = self._source.text, [], 0
        for start, end, block in self._blocks:
            if runs := block.translated(translations, links):
                new = as_markup(runs, lambda words: _SPECIAL.sub(r"\\\g<0>", words))
                if not _STARTS_A_BLOCK.match(text[start:end]):
                    new = _STARTS_A_BLOCK.sub(r"\1\\\2", new)
                parts += [text[position:start], new]
                position = end
        return self._source.encode("".join(parts) + text[position:])


def _locate(
    content: str, text: str, lines: list[int], earliest: int
) -> list[tuple[int, int]] | None:
    """Where each line of an inline token stands in the source, after its container's marks."""
    spans = []
    for line, start, end in zip(content.split("\n"), lines, lines[1:], strict=False):
        for written in (line.lstrip(), line.lstrip().replace("|", "\\|")):
            is_cell = "|" in text[start:end] and "\n" not in content
            search = text.find if is_cell else text.rfind
            if (first := search(written, max(start, earliest), end)) >= 0:
                spans.append((first, first + len(written)))
                break
        else:
            return None
    return spans


def _pairs(content: str, references: Collection[str]) -> dict[int, tuple[int, int, str]]:
    """By where each emphasis or link opens: where its text starts and ends, and how it closes."""
    pairs: dict[int, tuple[int, int, str]] = {}
    opened: list[tuple[int, str]] = []
    for match in _INLINE.finditer(content):
        start, mark = match.start(), match[0]
        if match.lastgroup == "open":
            opened.append((start, mark))
        elif match.lastgroup == "close" and any(m.endswith("[") for _, m in opened[-MAX_DEPTH:]):
            while not opened[-1][1].endswith("["):
                opened.pop()
            first, bracket = opened.pop()
            label = content[first + len(bracket) : start]
            if mark not in ("]", "][]") or " ".join(label.upper().split()) in references:
                pairs[first] = (first + len(bracket), start, mark)
        elif match.lastgroup == "emphasis":
            before, after = content[start - 1 : start] or " ", content[match.end() :][:1] or " "
            if mark[0] == "_" and before.isalnum() and after.isalnum():
                continue
            while mark and opened and mark.startswith(opened[-1][1]) and not before.isspace():
                first, closer = opened.pop()
                pairs[first] = (first + len(closer), start, closer)
                start, mark = start + len(closer), mark[len(closer) :]
            if mark and not after.isspace():
                opened += (
                    [(start, mark)] if len(mark) < 3 else [(start, mark[0]), (start + 1, mark[1:])]
                )
    return pairs


def _runs(content: str, line_ends: list[str], references: Collection[str]) -> Iterator[Run]:
    pairs, breaks = _pairs(content, references), iter(line_ends)
    closers: list[tuple[int, str]] = []
    style: Style = ()
    position = 0
    while position < len(content):
        if closers and position >= closers[-1][0]:
            position += len(closers.pop()[1])
            style = style[:-1]
        elif position in pairs:
            first, last, closer = pairs[position]
            closers.append((last, closer))
            kind: Literal["link", "format"] = "link" if closer[0] == "]" else "format"
            if closer in ("]", "][]"):  # its text is its label, and is about to change
                closer = f"][{content[first:last]}]"
            style = check_depth(
                (*style, Wrapper(position, (content[position:first], closer), kind))
            )
            position = first
            if first == last:
                yield Run("", style, Role.MARK, "")
        elif (match := _INLINE.match(content, position)) and match.lastgroup not in (
            "open",
            "close",
            "emphasis",
        ):
            written = re.sub("\n", lambda _: next(breaks, "\n"), match[0])
            yield _run_of(match, written, style)
            position = match.end()
        else:
            yield Run(content[position], style)
            position += 1


def _run_of(match: re.Match[str], written: str, style: Style) -> Run:
    kind = match.lastgroup or ""
    if kind in ("soft", "escaped", "entity"):
        return Run(" " if kind == "soft" else match["escaped"] or unescape(written), style)
    is_break = kind in ("hard", "lead") or written.lower().startswith("<br")
    return Run(
        "", style, Role.BREAK if is_break else Role.WORD if kind == "word" else Role.MARK, written
    )
