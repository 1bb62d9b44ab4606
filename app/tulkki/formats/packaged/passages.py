"""A document's pieces of text, and the segments that they share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from tulkki import languages
from tulkki.formats.inline import Block
from tulkki.formats.package import writable
from tulkki.formats.packaged.easy_sentences import easy_sentences
from tulkki.formats.runs import Run
from tulkki.languages.scripts import has_letters
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions, Segment
from tulkki.text.plain import PlainText

_NO_GAPS = ("", "")


class Phrase(NamedTuple):
    """Text without formatting: a cell, a label, a picture's description."""

    text: str
    first_segment: int
    sentences: tuple[str, ...]
    gaps: tuple[str, ...]
    """Before each sentence and after the last, as the target language has them."""

    def translated(self, translations: Sequence[str]) -> str:
        """Never blank: to a formula, a blank cell is another thing."""
        own = translations[self.first_segment : self.first_segment + len(self.sentences)]
        if tuple(own) == self.sentences:
            return self.text
        text = "".join(map(str.__add__, self.gaps, own)) + self.gaps[-1]
        text = text if text.isprintable() else writable(text)
        return text if text.strip() else self.text


class Passages:
    """Equal texts get the same segments, so they stay equal even after a correction.

    That is how a cross-reference follows its heading, and a chart its cells.
    """

    def __init__(self, options: ReadOptions) -> None:
        self.segments: list[Segment] = []
        self.where: Where | None = None
        """Of the texts that are added next."""
        self._options = replace(options, unwrap=False)
        self._space = " " if languages.uses_spaces(options.target) else ""
        self._first_segments: dict[tuple[str, ...], int] = {}
        self._added = count()
        self._phrases: dict[str, Phrase | None] = {}
        self._limits: list[tuple[Phrase, int]] = []
        self._distinct: list[list[tuple[str, Phrase | None]]] = []

    def phrase(self, text: str) -> Phrase | None:
        """None if there is nothing in it to translate."""
        if text not in self._phrases:
            self._options.cancel.check()
            self._phrases[text] = self._new_phrase(text) if has_letters(text) else None
        return self._phrases[text]

    def block(self, runs: Sequence[Run]) -> Block | None:
        self._options.cancel.check()
        if self._options.leaves_out(next(self._added) if self.segments else 0):
            return None
        block = Block(runs, self._options, 0)
        if not block.segments:
            return None
        block.first_segment = self._first_of(tuple(each.text for each in block.segments), block)
        return block

    def adopt(self, segments: Sequence[Segment]) -> range:
        """Takes in those of a document inside this one."""
        first = len(self.segments)
        self.segments += [replace(each, paragraph=first + each.paragraph) for each in segments]
        return range(first, len(self.segments))

    def limit(self, phrase: Phrase, length: int) -> None:
        self._limits.append((phrase, length))

    def keep_distinct(self, texts: Iterable[str], beside: Iterable[str] = ()) -> None:
        """For names that must not become alike, nor like those `beside` them, which stay."""
        group = [(text, self.phrase(text)) for text in dict.fromkeys(texts)]
        self._distinct.append([*group, *((text, None) for text in beside)])

    def settled(self, translations: Sequence[str]) -> tuple[list[str], list[str]]:
        """The translations that can be used, and the texts that stay since theirs can't."""
        usable, kept = list(translations), []
        while unusable := set(self._unusable(usable)):  # one that stays may clash with another
            for phrase in sorted(unusable, key=lambda each: (each.first_segment, each.text)):
                first = phrase.first_segment
                usable[first : first + len(phrase.sentences)] = phrase.sentences
                kept.append(phrase.text)
        return usable, kept

    def _unusable(self, translations: Sequence[str]) -> Iterable[Phrase]:
        for phrase, length in self._limits:
            new = phrase.translated(translations)
            if new != phrase.text and len(new.encode("utf-16-le")) // 2 > length:
                yield phrase
        for group in self._distinct:
            names = [each.translated(translations) if each else text for text, each in group]
            counts = Counter(map(str.casefold, names))
            for name, (text, each) in zip(names, group, strict=True):
                if each and name != text and counts[name.casefold()] > 1:
                    yield each

    def _new_phrase(self, text: str) -> Phrase | None:
        if easy := easy_sentences(text, self._options.source):
            gaps = ("", *[self._space] * (len(easy) - 1), "") if len(easy) > 1 else _NO_GAPS
            return Phrase(text, self._first_of(easy), easy, gaps)
        plain = PlainText(text, self._options)
        sentences = tuple(each.text for each in plain.segments)
        if not sentences:
            return None
        return Phrase(text, self._first_of(sentences), sentences, tuple(plain.target_gaps))

    def _first_of(self, sentences: tuple[str, ...], block: Block | None = None) -> int:
        if sentences not in self._first_segments:
            first = self._first_segments[sentences] = len(self.segments)
            if block:
                self.segments += block.segments_at(first, self.where)
            else:
                self.segments += [Segment(each, first, self.where) for each in sentences]
        return self._first_segments[sentences]


def unaligned(block: Block, translations: Sequence[str]) -> list[Run] | None:
    """Its translation for measuring, without the model: formatting may be on the wrong words."""

    def no_links(index: int) -> Links:
        source = block.segments[index - block.first_segment].text
        return np.zeros((len(translations[index]), len(source)), np.float32)

    return block.translated(translations, no_links)
