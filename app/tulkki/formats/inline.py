"""Text with formatting in it: translated as whole sentences, then formatted again."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, count, groupby

from tulkki.formats.runs import Role, Run, Style, look_of
from tulkki.languages.quotes import USUALLY_CLOSING
from tulkki.languages.scripts import has_letters
from tulkki.text.appearance import Stretch, Where
from tulkki.text.document import Links, ReadOptions, Segment
from tulkki.text.plain import PlainText
from tulkki.text.projection import PLACEHOLDER, place_marks, project_styles
from tulkki.text.sequences import shared_length

_CITATION = re.compile(r"[\[(]?\d[\d,–-]*[\])]?|[*†‡]+")
_SILENT_BREAK = Run("", (), Role.BREAK)


def _link_of(run: Run) -> object:
    return next((wrapper for wrapper in run.style if wrapper.kind == "link"), None)


def _prepared(runs: Sequence[Run]) -> Iterator[Run]:
    """Citations become marks that keep their text, and the links of a menu are kept apart."""
    is_menu = not any(has_letters(run.text) and not _link_of(run) for run in runs)
    previous, index, link = Run("", ()), 0, None
    while index < len(runs):
        run, end = runs[index], index
        while end < min(len(runs), index + 9) and _may_cite(runs[end], previous):
            end += 1
        follows = runs[end].text[:1] if end < len(runs) else ""
        if (
            _CITATION.fullmatch("".join(each.text for each in runs[index:end]))
            and not follows.isalpha()
        ):
            yield from (replace(each, role=Role.MARK) for each in runs[index:end])
            index = end
            continue
        if own := _link_of(run):
            touches = _link_of(previous) and previous.text[-1:].strip() and run.text[:1].strip()
            if link not in (None, own) and (is_menu or touches):
                yield _SILENT_BREAK
            link = own
        yield run
        previous, index = run, index + 1


def _may_cite(run: Run, previous: Run) -> bool:
    """Whether it has no letters, and is set off from the word or punctuation that it touches."""
    last = previous.text[-1:]
    is_set_off = run.style != previous.style[: len(run.style)]
    touches = last.isalpha() or (
        last != "" and last in ".,;:!?)" + USUALLY_CLOSING and not previous.text[-2:-1].isdigit()
    )
    return (
        run.role is Role.TEXT
        and is_set_off
        and touches
        and not re.search(r"[^\W\d]|[\s.]", run.text)
    )


def _beside_its_own(position: int, mark: Style, styles: Sequence[Style]) -> int:
    """Moves a mark into the link or emphasis that it was in, and out of any other."""
    depth = 0
    for level, wrapper in enumerate(mark):
        if wrapper.kind != "format":
            inside = [n for n, style in enumerate(styles) if wrapper in style[level : level + 1]]
            if inside:
                position, depth = min(max(position, inside[0]), inside[-1] + 1), level + 1
    while 0 < position < len(styles):
        shared = shared_length(styles[position - 1], styles[position])
        if all(wrapper.kind == "format" for wrapper in styles[position][depth:shared]):
            break
        position += 1
    return position


class Block:
    """A paragraph's runs. `_owners` holds the run behind each character of `_text`."""

    def __init__(self, runs: Sequence[Run], options: ReadOptions, first_segment: int) -> None:
        self.first_segment = first_segment
        self._words: dict[str, Run] = {}
        self._marks: dict[int, list[Run]] = {}
        self._owners: list[Run] = []
        taken = PLACEHOLDER.findall("".join(run.text for run in runs))
        first_number, texts = 1 + max(map(int, taken), default=-1), []
        for run in _prepared(runs):
            text = "\n" if run.role is Role.BREAK else run.text
            if run.role is Role.WORD:
                text = f"{{_{first_number + len(self._words)}}}"  # protected like any placeholder
                self._words[text] = run
            elif run.role is Role.MARK:
                self._marks.setdefault(len(self._owners), []).append(run)
                continue
            texts.append(text)
            self._owners += [run] * len(text)
        self._text = "".join(texts)
        self._plain = PlainText(self._text, replace(options, unwrap=False))
        self.segments = self._plain.segments
        self._has_looks = any(look_of(run.style) for run in runs if run.style)

    def segments_at(self, paragraph: int, where: Where | None) -> list[Segment]:
        """As the whole document lists them."""
        return [
            Segment(
                each.text,
                paragraph,
                where,
                partial(self._stretches, n) if self._has_looks else None,
            )
            for n, each in enumerate(self.segments)
        ]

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

    def _styles(
        self, start: int, end: int, translation: str, links: Callable[[], Links]
    ) -> list[Style]:
        return project_styles(
            self._text[start:end],
            [owner.style for owner in self._owners[start:end]],
            translation,
            links,
            is_exact=lambda wrapper: wrapper.kind != "format",
            is_emphasis=lambda wrapper: wrapper.kind == "emphasis",
        )

    def _stretches(
        self, number: int, translation: str, links: Callable[[], Links]
    ) -> list[Stretch]:
        styles, stretches, end = self._styles(*self._plain.place(number), translation, links), [], 0
        for look, group in groupby(styles, look_of):
            start, end = end, end + len(list(group))
            stretches.append(Stretch(start, end, look))
        return [each for each in stretches if each.look]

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
        own = [owner.style for owner in self._owners[start:end]]
        styles = self._styles(start, end, translation, links)
        positions = [index - start for index in range(start, end + 1) if index in marks]
        found = place_marks(source, positions, translation, links)
        wanted = [
            (new, mark)
            for old, new in zip(positions, found, strict=True)
            for mark in marks.pop(start + old)
        ]
        moved = (_beside_its_own(new, mark.style, styles) for new, mark in wanted)
        placed: dict[int, list[Run]] = {}
        for new, (_, mark) in zip(accumulate(moved, max), wanted, strict=True):
            placed.setdefault(new, []).append(mark)
        for index, (character, style) in enumerate(zip(translation, styles, strict=True)):
            yield from placed.get(index, ())
            yield Run(character, style)
        # A link that found no words of its own follows the sentence, untranslated.
        present = {wrapper for style in set(styles) for wrapper in style}
        for style, group in groupby(zip(own, source, strict=True), lambda pair: pair[0]):
            if any(wrapper.kind == "link" and wrapper not in present for wrapper in style):
                yield Run(" ", styles[-1][: shared_length(styles[-1], style)])
                yield Run("".join(character for _, character in group), style)
        yield from placed.get(len(translation), ())

    def _merged(self, runs: list[Run]) -> Iterator[Run]:
        """From a run per character to a run per style, with the words' placeholders filled."""
        text = "".join(run.text if run.role is Role.TEXT and run.text else "\0" for run in runs)
        missing = dict(self._words)
        for match in PLACEHOLDER.finditer(text):
            if word := missing.pop(match[0], None):
                runs[match.start() : match.end()] = [word, *[Run("", ())] * (len(match[0]) - 1)]
        runs += missing.values()  # never lost, whatever became of their sentences
        kept = (  # a citation is text again
            replace(run, role=Role.TEXT) if run.text and run.role is not Role.TEXT else run
            for run in runs
            if run.text or run.source is not None
        )
        for (role, style), group in groupby(kept, lambda run: (run.role, run.style)):
            alike = list(group)
            yield from [Run("".join(r.text for r in alike), style)] if role is Role.TEXT else alike


class Blocks:
    """Collects a document's blocks and their segments."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.segments: list[Segment] = []
        self._added = count()
        self.where: Where | None = None
        """Of the blocks that are added next."""

    def add(self, runs: Sequence[Run]) -> Block | None:
        """None if there is nothing in them to translate."""
        self.options.cancel.check()
        if self.options.leaves_out(next(self._added) if self.segments else 0):
            return None
        block = Block(runs, self.options, len(self.segments))
        self.segments += block.segments_at(block.first_segment, self.where)
        return block if block.segments else None
