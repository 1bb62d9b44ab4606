"""Comparing two wordings word by word."""

import regex

from tulkki.languages.scripts import UNSPACED
from tulkki.text.sequences import shared_length

_WORD = regex.compile(rf"\s*(?:[\w--[{UNSPACED}]]+|\S)", regex.VERSION1)
_CONTEXT_WORDS = 4


def words_of(text: str) -> list[str]:
    """Each with the space before it. A punctuation mark is a word of its own."""
    return _WORD.findall(text)


def first_word(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else text


def shared_ending(first: str, second: str) -> int:
    """The length of the whole words that both end with."""
    length = 0
    for ours, theirs in zip(words_of(first)[::-1], words_of(second)[::-1], strict=False):
        if ours != theirs:
            return length + len(ours.strip()) if ours.strip() == theirs.strip() else length
        length += len(ours)
    return length


def difference(current: str, other: str) -> tuple[str, str, str]:
    """`other` cut into what differs and a few words on either side."""
    ours, theirs = words_of(current), words_of(other)
    head = shared_length(ours, theirs)
    tail = len(theirs) - shared_length(ours[head:][::-1], theirs[head:][::-1])
    if head == tail:  # words were only taken out, so show those around the place
        head, tail = max(0, head - 1), tail + 1
    first, last = max(0, head - _CONTEXT_WORDS), tail + _CONTEXT_WORDS
    before, middle, after = map("".join, (theirs[first:head], theirs[head:tail], theirs[tail:last]))
    return f"…{before}" if first else before, middle, f"{after} …" if last < len(theirs) else after
