"""Text with formatting in it: translated as whole sentences, then formatted again."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from itertools import groupby
from typing import Any

from tulkki.formats.plain import PlainText
from tulkki.text.document import Links, Reading, Segment
from tulkki.text.projection import place_marks, project_styles
from tulkki_engine import InputError
from tulkki_engine.arrays import shared_length

Style = tuple["Wrapper", ...]
MAX_DEPTH = 64


@dataclass(frozen=True)
class Wrapper:
    """Something that encloses text, such as bold or a link. Equal keys format alike."""

    key: Hashable
    source: Any = field(compare=False)
    """Whatever the format needs to write it again."""


class Role(Enum):
    TEXT = "text"
    WORD = "word"
    """Stands in the sentence like a word, but is not translated: code, a page number."""
    MARK = "mark"
    """Takes no part in the sentence: an image, a bookmark, a footnote's number."""
    BREAK = "break"
    """Ends the sentence: a line break, a tab."""


@dataclass(frozen=True)
class Run:
    text: str
    style: Style
    role: Role = Role.TEXT
    source: Any = None
    """For anything but text: whatever the format needs to write it again."""


def check_depth(style: Style) -> Style:
    if len(style) > MAX_DEPTH:
        raise InputError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
    return style


class Block:
    """A paragraph's runs. `_owners` holds the run behind each character of `_text`."""

    def __init__(self, runs: Sequence[Run], reading: Reading, first_segment: int) -> None:
        self.first_segment = first_segment
        self._words: dict[str, Run] = {}
        self._marks: dict[int, list[Run]] = {}
        self._owners: list[Run] = []
        own_text, texts = "".join(run.text for run in runs), []
        self._fence = next(fence for n in range(1, 99) if "{" + (fence := "_" * n) not in own_text)
        for run in runs:
            text = "\n" if run.role is Role.BREAK else run.text
            if run.role is Role.WORD:
                text = f"{{{self._fence}{len(self._words)}}}"  # protected like any placeholder
                self._words[text] = run
            elif run.role is Role.MARK:
                self._marks.setdefault(len(self._owners), []).append(run)
            texts.append(text)
            self._owners += [run] * len(text)
        self._text = "".join(texts)
        self._plain = PlainText(self._text, replace(reading, unwrap=False))
        self.segments = self._plain.segments

    def translated(
        self, translations: Sequence[str], links: Callable[[int], Links]
    ) -> list[Run] | None:
        """Takes the whole document's translations. None if this block is unchanged."""
        plain, first = self._plain, self.first_segment
        own = translations[first : first + len(self.segments)]
        if all(text == segment.text for text, segment in zip(own, self.segments, strict=True)):
            return None
        runs: list[Run] = []
        marks, position = dict(self._marks), 0
        for number, translation in enumerate(own):
            start = position + len(plain.gaps[number])
            if plain.target_gaps[number] == plain.gaps[number]:
                runs += self._copied(position, start, marks)
            else:
                runs += self._copied(position, start, marks, keep_text=False)
                runs.append(Run(plain.target_gaps[number], self._owners[start - 1].style))
            position = start + len(plain.originals[number])
            runs += self._sentence(
                start, position, translation, partial(links, first + number), marks
            )
        runs += self._copied(position, len(self._text), marks)
        return list(self._merged([*runs, *marks.pop(len(self._text), ())]))

    def _copied(
        self, start: int, end: int, marks: dict[int, list[Run]], keep_text: bool = True
    ) -> Iterator[Run]:
        for index in range(start, end):
            yield from marks.pop(index, ())
            owner = self._owners[index]
            if keep_text:
                yield owner if owner.role is Role.BREAK else Run(self._text[index], owner.style)

    def _sentence(
        self,
        start: int,
        end: int,
        translation: str,
        links: Callable[[], Links],
        marks: dict[int, list[Run]],
    ) -> Iterator[Run]:
        source = self._text[start:end]
        styles = project_styles(
            source, [o.style for o in self._owners[start:end]], translation, links
        )
        positions = [index - start for index in range(start, end + 1) if index in marks]
        placed: dict[int, list[Run]] = {}
        for old, new in zip(
            positions, place_marks(source, positions, translation, links), strict=True
        ):
            placed.setdefault(new, []).extend(marks.pop(start + old))
        for index, (character, style) in enumerate(zip(translation, styles, strict=True)):
            yield from placed.get(index, ())
            yield Run(character, style)
        yield from placed.get(len(translation), ())

    def _merged(self, runs: list[Run]) -> Iterator[Run]:
        """From a run per character to a run per style, with the words' placeholders filled."""
        text = "".join(run.text if run.role is Role.TEXT and run.text else "\0" for run in runs)
        for placeholder, word in self._words.items():
            start = text.find(placeholder)
            if start < 0:  # never lost, whatever became of its sentence
                runs.append(word)
            else:
                runs[start : start + len(placeholder)] = [
                    word,
                    *[Run("", ())] * (len(placeholder) - 1),
                ]
        kept = (run for run in runs if run.text or run.role is not Role.TEXT)
        for (role, style), group in groupby(kept, lambda run: (run.role, run.style)):
            alike = list(group)
            yield from [Run("".join(r.text for r in alike), style)] if role is Role.TEXT else alike


class Blocks:
    """Collects a document's blocks and their segments."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.segments: list[Segment] = []

    def add(self, runs: Sequence[Run]) -> Block | None:
        """None if there is nothing in them to translate."""
        self.reading.cancel.check()
        block = Block(runs, self.reading, len(self.segments))
        self.segments += [Segment(each.text, block.first_segment) for each in block.segments]
        return block if block.segments else None


def nested(
    runs: Sequence[Run],
) -> Iterator[tuple[Sequence[Wrapper], Sequence[Wrapper], Run | None]]:
    """Before each run, and after the last: the wrappers to close, innermost first, and to open."""
    current: Style = ()
    for run in (*runs, None):
        style = run.style if run else ()
        shared = shared_length(current, style)
        yield current[shared:][::-1], style[shared:], run
        current = style


def as_markup(runs: Sequence[Run], escape: Callable[[str], str]) -> str:
    """For formats where a wrapper's source is its two tags, and another run's is its text."""
    parts = []
    for closed, opened, run in nested(runs):
        parts += [str(each.source[1]) for each in closed] + [str(each.source[0]) for each in opened]
        if run:
            parts.append(escape(run.text) if run.role is Role.TEXT else str(run.source))
    return "".join(parts)
