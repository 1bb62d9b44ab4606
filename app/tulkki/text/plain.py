"""Plain text, pasted or from a file."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tulkki import languages
from tulkki.languages.scripts import has_letters
from tulkki.text.document import Range, ReadOptions, Segment
from tulkki.text.paragraphs import Paragraph, paragraphs
from tulkki.text.sentences import split_sentences

_LONGEST_KEPT = 4000


@lru_cache(maxsize=8192)
def _split_again(paragraph: str, language: str, keep: tuple[str, ...]) -> list[Range]:
    """Each key pressed in a long text brings all of its other paragraphs once more."""
    return list(split_sentences(paragraph, language, keep))


class PlainText:
    """Text cut into sentences: exactly `gaps[0] + originals[0] + gaps[1] + ... + gaps[-1]`."""

    def __init__(self, source: str, options: ReadOptions) -> None:
        self.source = source
        self.segments: list[Segment] = []
        self.originals: list[str] = []
        self.gaps: list[str] = []
        self.target_gaps: list[str] = []
        """The same, but with the sentences of a paragraph joined as the target language does."""
        self.starts: list[int] = []
        self._places: list[tuple[Paragraph, int]] = []
        space = " " if languages.uses_spaces(options.target) else ""
        position = 0
        for number, paragraph in enumerate(paragraphs(source, options.unwrap)):
            if options.leaves_out(number):
                continue
            previous_end = None
            split = _split_again if len(paragraph.text) < _LONGEST_KEPT else split_sentences
            for start, end in split(paragraph.text, options.source, options.keep):
                options.cancel.check()
                if not has_letters(paragraph.text[start:end]):
                    continue
                first, last = paragraph.origin(start), paragraph.origin(end - 1) + 1
                gap = between = source[position:first]
                if previous_end is not None:
                    between = paragraph.text[previous_end:start]
                    between = between if between.strip() else space and (between or space)
                self.segments.append(Segment(paragraph.text[start:end], number))
                self.originals.append(source[first:last])
                self.starts.append(first)
                self._places.append((paragraph, start))
                self.gaps.append(gap)
                self.target_gaps.append(between)
                position, previous_end = last, end
        self.gaps.append(source[position:])
        self.target_gaps.append(source[position:])

    def origin(self, index: int, offset: int) -> int:
        """Where in the source a character of a segment stands."""
        paragraph, start = self._places[index]
        return paragraph.origin(start + offset)

    def place(self, index: int) -> Range:
        """Where in the source a segment stands."""
        return self.starts[index], self.starts[index] + len(self.originals[index])

    def written(self, index: int, translation: str) -> str:
        return self.originals[index] if translation == self.segments[index].text else translation

    def render(self, translations: Sequence[str], new_gaps: Mapping[int, str] = {}) -> str:
        """What was not translated keeps its own line breaks and spacing."""
        parts, previous_same = [], True
        for index, (segment, text) in enumerate(zip(self.segments, translations, strict=True)):
            same = text == segment.text
            gaps = self.gaps if same and previous_same else self.target_gaps
            parts += [new_gaps.get(index, gaps[index]), self.written(index, text)]
            previous_same = same
        return "".join(parts) + new_gaps.get(len(self.segments), self.gaps[-1])
