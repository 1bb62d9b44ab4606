"""Translated runs as Markdown that parses back into the same runs.

A delimiter of emphasis counts only if it touches its text, and if it touches punctuation there, it
needs space or punctuation on its other side. Chinese and Japanese have no spaces to offer.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product
from typing import Literal

import regex
from markdown_it.token import Token

from tulkki.formats.runs import Role, Run, Wrapper, nested

_SPECIAL = r"[\\`*\[\]<|]|~(?=~|$)|^~|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
_SPECIAL_IN_DIALECTS = re.compile(r"\\([$#@^~={}:])")
_STARTS_A_BLOCK = re.compile(
    r"\A(\d{1,9}(?=[.)](?:\s|$))|(?=(?:#+|[+:]|-+|=+)(?:\s|$)|>|:::|!!!|\?\?\?|///))"
)
_CLOSES_A_HEADING = re.compile(r"(?<!\S)(?=#+\Z)")
_INVISIBLE = re.compile(r"[\n\r\xa0]|\A\t")
_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]")
_ADDRESS = re.compile(r"https?://|www\.")
_TAGS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "s"}


@dataclass
class _Piece:
    kind: Literal["text", "markup", "break", "open", "close"]
    text: str
    emphasis: object = None
    """The same for the two delimiters of a pair."""

    @property
    def is_delimiter(self) -> bool:
        return self.emphasis is not None


def as_markdown(runs: Sequence[Run], source: str, parse: Callable[[str], list[Token]]) -> str:
    """`source` is the paragraph that they replace."""
    escaped = sorted(set(_SPECIAL_IN_DIALECTS.findall(source)))
    special = re.compile("|".join([_SPECIAL, *map(re.escape, escaped)]))
    pieces = _with_edges_outside(list(_pieces(runs)))
    wanted = [(_TAGS[each.text], each.kind == "open") for each in pieces if each.is_delimiter]
    for alternates, is_strict in product((False, True), repeat=2):
        text = _joined(_flanked(_with_delimiters_chosen(pieces, alternates), is_strict), special)
        if not wanted or list(_emphasis_in(parse(text))) == wanted:
            return text
    return _joined(list(map(_as_html, pieces)), special)


def _pieces(runs: Sequence[Run]) -> Iterator[_Piece]:
    """Text and other pieces in turn, with text first and last, though it may be empty."""
    yield (text := _Piece("text", ""))
    for closed, opened, run in nested(runs):
        others = [_side(each, "close") for each in closed]
        others += [_side(each, "open") for each in opened]
        if run and run.role is not Role.TEXT and run.source:
            ends_a_line = run.source[0] in " \\"
            others.append(_Piece("break" if ends_a_line else "markup", run.source))
        for other in others:
            yield other
            yield (text := _Piece("text", ""))
        if run and run.role is Role.TEXT:
            text.text += run.text


def _side(wrapper: Wrapper, kind: Literal["open", "close"]) -> _Piece:
    text = wrapper.source[0 if kind == "open" else 1]
    return _Piece(kind, text, wrapper.key) if wrapper.kind == "emphasis" else _Piece("markup", text)


def _is_letter(character: str) -> bool:
    """To CommonMark, whatever is neither space nor punctuation."""
    return bool(character.strip()) and not _PUNCTUATION.match(character)


def _edges(pieces: list[_Piece]) -> Iterator[tuple[_Piece, _Piece, bool]]:
    """For delimiters that open, or close, together: the texts around them, and if they open."""
    shown = [(index, piece) for index, piece in enumerate(pieces) if piece.text]
    for kind, group in groupby(shown, lambda each: each[1].kind):
        if kind in ("open", "close"):
            indices = [index for index, _ in group]
            yield pieces[indices[0] - 1], pieces[indices[-1] + 1], kind == "open"


def _with_edges_outside(pieces: list[_Piece]) -> list[_Piece]:
    """Moves out of the emphasis any space at its edge, and punctuation that would undo it."""
    for before, after, opens in _edges(pieces):
        inner, outer = (after.text, before.text[::-1]) if opens else (before.text[::-1], after.text)
        count = len(inner) - len(inner.lstrip())
        if not count and _is_letter(outer[:1]):
            count = next((n for n, character in enumerate(inner) if _is_letter(character)), 0)
        if opens:
            before.text, after.text = before.text + after.text[:count], after.text[count:]
        elif count:
            before.text, after.text = before.text[:-count], before.text[-count:] + after.text
    return pieces


def _with_delimiters_chosen(pieces: list[_Piece], alternates: bool) -> list[_Piece]:
    """A star where an underscore would be in a word. Those that touch differ if `alternates`."""
    chosen = {piece.emphasis: piece.text[0] for piece in pieces if piece.is_delimiter}
    for index, piece in enumerate(pieces):
        if piece.is_delimiter and piece.text[0] == "_":
            outer = pieces[index - 1].text[-1:] if piece.kind == "open" else pieces[index + 1].text
            if _is_letter(outer[:1]):
                chosen[piece.emphasis] = "*"
    if alternates:
        delimiters = [piece for piece in pieces if piece.is_delimiter and piece.text != "~~"]
        for previous, piece in pairwise(delimiters):
            if piece.kind == "open":
                chosen[piece.emphasis] = "_" if chosen[previous.emphasis] == "*" else "*"
    return [
        replace(piece, text=chosen[piece.emphasis] * len(piece.text))
        if piece.is_delimiter
        else replace(piece)
        for piece in pieces
    ]


def _flanked(pieces: list[_Piece], is_strict: bool) -> list[_Piece]:
    """A letter that still undoes a delimiter becomes a reference, which counts as punctuation.

    If `is_strict`, so does any letter that would let a delimiter both open and close.
    """
    result: list[_Piece] = []
    for index, piece in enumerate(pieces):
        if not piece.is_delimiter:
            result.append(piece)
            continue
        step = 1 if piece.kind == "open" else -1
        inner, outer = pieces[index + step], pieces[index - step]
        if not inner.text and pieces[index + 2 * step].text[:1] == piece.text[0]:
            inner = pieces[min(max(index + 3 * step, 0), len(pieces) - 1)]  # one run of delimiters
        inside, outside = inner.text[:1], outer.text[-1:]
        if piece.kind == "close":
            inside, outside = inner.text[-1:], outer.text[:1]
        may_touch_a_letter = _is_letter(inside) and piece.text[0] != "_" and not is_strict
        if may_touch_a_letter or not _is_letter(outside):
            result.append(piece)
        elif piece.kind == "open":
            outer.text = outer.text[:-1]
            result += [_Piece("markup", _reference(outside)), piece]
        else:
            outer.text = outer.text[1:]
            result += [piece, _Piece("markup", _reference(outside))]
    return result


def _as_html(piece: _Piece) -> _Piece:
    if not piece.is_delimiter:
        return piece
    slash = "/" if piece.kind == "close" else ""
    return _Piece("markup", f"<{slash}{_TAGS[piece.text]}>")


def _reference(character: str) -> str:
    return "&nbsp;" if character == "\xa0" else f"&#{ord(character)};"


def _joined(pieces: list[_Piece], special: re.Pattern[str]) -> str:
    parts = []
    edge = _Piece("break", "")
    shown = [edge, *(piece for piece in pieces if piece.text), edge]
    for previous, piece, following in zip(shown, shown[1:], shown[2:], strict=False):
        text = piece.text
        if piece.kind == "text":
            text = text.lstrip(" ") if previous.kind == "break" else text
            text = text.rstrip(" ") if following is edge else text
            text = _INVISIBLE.sub(lambda m: _reference(m[0]), special.sub(r"\\\g<0>", text))
            if previous.kind == "break":
                text = _STARTS_A_BLOCK.sub(r"\1\\", text)
            if following is edge:
                text = _CLOSES_A_HEADING.sub(r"\\", text)
            if following.text.startswith("[") and text.endswith("!"):
                text = text[:-1] + "\\!"
        if previous.kind == "markup" and _would_swallow(previous.text, text):
            parts.append(" ")
        parts.append(text)
    return "".join(parts)


def _would_swallow(markup: str, following: str) -> bool:
    if _ADDRESS.match(markup):
        return following[:1].isalnum() or not following[:1].isascii()
    return markup.endswith("`") and following.startswith("`")


def _emphasis_in(tokens: Sequence[Token]) -> Iterator[tuple[str, bool]]:
    for token in tokens:
        yield from _emphasis_in(token.children or ())
        if token.tag in _TAGS.values():
            yield token.tag, token.nesting == 1
