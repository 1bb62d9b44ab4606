"""Reading the HTML that a browser, a mail or a word processor puts on the clipboard."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from tulkki.formats.web.formatted_text import FormattedText, HtmlLook
from tulkki.formats.web.html_elements import Element, elements_of
from tulkki.formats.web.html_tokens import SPACE, Token, tokenize
from tulkki.formats.web.pasted_blocks import CELLS, Blocks, Structure, separator
from tulkki.formats.web.pasted_styles import (
    Style,
    inline_within,
    is_unseen,
    keeps_spacing,
    style_of,
)

MAX_HTML_CHARS, MAX_TEXT_CHARS, MAX_TAGS = 5_000_000, 100_000, 40_000
_SPACES = re.compile(f"[{SPACE}]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\u2063\ufdd0\ufdd1\ufeff\ufffc\ud800-\udfff]")
_LINE_ENDS = re.compile("\r\n?|[\u2028\u2029]")
# Mail and chat programs draw an emoji as a picture, with the character as its description.
_EMOJI = regex.compile(r"(?=\P{ASCII})[\p{Extended_Pictographic}\p{Emoji_Component}]{1,16}")
_MARKER_TOKENS = 40


def read_html(html: str, has_plain_text: bool = True) -> FormattedText | None:
    """None if it is over a limit, or if it has no formatting and its plain text is better."""
    if len(html) > MAX_HTML_CHARS or html.count("<") > MAX_TAGS:
        return None
    found = _Reader(list(tokenize(html))).read()
    tags = {tag.name for look in set(found.looks) for tag in (*look.blocks, *look.inline)}
    is_fit = found.text.strip() and len(found.text) <= MAX_TEXT_CHARS
    return found if is_fit and (tags - {"p", "div", "pre"} or not has_plain_text) else None


class _Open(NamedTuple):
    end: int
    look: HtmlLook
    keeps_spacing: bool
    holds_boxes: bool = False


class _Reader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._elements = tokens, elements_of(tokens)
        self._structure = Structure()
        self._runs: list[tuple[str, HtmlLook]] = []
        self._blocks: Blocks | None = None
        self._space: HtmlLook | None = None
        self._breaks = self._empty_lines = 0
        """They and the space are written only if more text follows."""

    def read(self) -> FormattedText:
        stack, index = [_Open(len(self._tokens) + 1, HtmlLook(), False)], 0
        while index <= len(self._tokens):
            while stack[-1].end <= index:
                self._close(stack.pop().look)
            token = self._tokens[index] if index < len(self._tokens) else Token("other", "")
            if token.kind == "text":
                self._add_text(token.text, stack[-1])
            elif token.name == "br":
                self._breaks += 1
                self._empty_lines += stack[-1].look.blocks != self._blocks
            elif token.name == "hr":
                self._breaks = max(self._breaks, 1)
            elif token.name == "img" and _EMOJI.fullmatch(alt := token.attributes.get("alt", "")):
                self._add_text(alt, stack[-1])
            elif token.kind == "start":
                if opened := self._open(index, self._elements[index], stack[-1]):
                    stack.append(opened)
                else:
                    index = max(index, self._elements[index].end - 1)
            index += 1
        return FormattedText.of(self._runs)

    def _open(self, index: int, element: Element, outer: _Open) -> _Open | None:
        tag = self._tokens[index]
        style = style_of(tag)
        if is_unseen(tag, style) or element.kept_as == "icon":
            return None
        if _is_word_marker(style):  # a list writes its own, but a heading's is part of its text
            if not any(each.name == "li" for each in outer.look.blocks):
                self._add_text(self._word_marker(index) + " ", outer)
            return None
        blocks = None
        if tag.name == "p" and (item := style.get("mso-list")):
            blocks = self._structure.word_item(item, self._word_marker(index), outer.look.blocks)
        blocks = blocks or self._structure.within(tag, style, outer.look.blocks, outer.holds_boxes)
        look = HtmlLook(blocks, inline_within(tag, style, outer.look.inline))
        spacing = keeps_spacing(tag, style, outer.keeps_spacing)
        return _Open(element.end, look, spacing, style.get("display") in ("flex", "grid"))

    def _word_marker(self, start: int) -> str:
        for index in range(start, min(self._elements[start].end, start + _MARKER_TOKENS)):
            if _is_word_marker(style_of(self._tokens[index])):
                inside = self._tokens[
                    index : min(self._elements[index].end, index + _MARKER_TOKENS)
                ]
                return "".join(each.text for each in inside if each.kind == "text").strip()
        return ""

    def _close(self, look: HtmlLook) -> None:
        """An empty cell gets a space, to have a character that stands for it."""
        is_cell = look.blocks and look.blocks[-1].name in CELLS
        if is_cell and look.blocks[-1] not in (self._blocks or ()):
            self._write(" ", HtmlLook(look.blocks))

    def _add_text(self, text: str, within: _Open) -> None:
        text, look = _LINE_ENDS.sub("\n", _CONTROLS.sub("", text)), within.look
        is_blank = not text.strip()
        if is_blank and look.blocks != self._blocks:  # between blocks, or an empty paragraph
            return
        if within.keeps_spacing:
            self._write(text, look)
            return
        text = _SPACES.sub(" ", text)
        if text.startswith(" "):
            self._space = self._space or look
        if text.strip(" "):
            self._write(text.strip(" "), look)
            self._space = look if text.endswith(" ") else None

    def _write(self, text: str, look: HtmlLook) -> None:
        bare = HtmlLook(look.blocks)
        if look.blocks != self._blocks:
            between = "" if self._blocks is None else separator(self._blocks, look.blocks)
            if between == "\n" and all(tag.name == "div" for tag in look.blocks):
                between += "\n" * self._empty_lines
            self._runs.append((between + self._structure.marker(look.blocks), bare))
        elif self._breaks:
            self._runs.append(("\n" * self._breaks, bare))
        elif self._space:
            self._runs.append((" ", HtmlLook(look.blocks, self._space.inline)))
        self._runs.append((text, look))
        self._blocks, self._space = look.blocks, None
        self._breaks = self._empty_lines = 0


def _is_word_marker(style: Style) -> bool:
    return style.get("mso-list") == "ignore"
