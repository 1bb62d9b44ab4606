"""A program's message. Whatever its translation says, the program can still use it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.accelerators import Accelerator, without_accelerator
from tulkki.formats.localisation.syntax import (
    PLACEHOLDER,
    UNNUMBERED,
    Code,
    Piece,
    as_runs,
    tags_in,
    with_choices,
)
from tulkki.formats.runs import Role, Run, Wrapper, nested
from tulkki.text.document import Links
from tulkki.text.protection import protected_spans

_OPENS_A_TAG = re.compile(r"<(?=[A-Za-z/!])")


@dataclass(frozen=True)
class Dialect:
    """How a message is written."""

    escape: Callable[[str], str] = str
    """For the file that it is in."""
    markers: str = ""
    """Of accelerators."""
    doubled: str = ""
    """The signs that its program reads as themselves only if they are written twice."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """Numbers to show the model in the place of placeholders."""


class Message:
    """Placeholders that the pipeline protects stay in sight, so that it keeps them in order."""

    def __init__(self, pieces: Sequence[Piece], blocks: Blocks, dialect: Dialect) -> None:
        self._dialect = dialect
        self._accelerator: Accelerator | None = None
        self._shown: list[tuple[str, str]] = []
        """As the model sees each, and as the file has it."""
        self._ordered: list[str] = []
        self._has_tags = False
        self._runs = list(as_runs(list(filter(None, self._read(pieces)))))
        self._block = blocks.add(self._runs)

    @property
    def has_words(self) -> bool:
        return self._block is not None

    def written(self, translations: Sequence[str], links: Callable[[int], Links]) -> str:
        """As the file has it. Takes the whole document's translations."""
        runs = (self._block and self._block.translated(translations, links)) or self._runs
        runs = self._in_order(list(self._with_placeholders(runs)))
        places = [n for n, run in enumerate(runs) if run.role is Role.TEXT]
        texts = [self._literal(runs[n].text) for n in places]
        if self._accelerator and texts:
            texts = self._accelerator.placed(texts)
        for place, text in zip(places, texts, strict=True):
            runs[place] = replace(runs[place], text=text)
        return "".join(self._markup(runs))

    def _read(self, pieces: Sequence[Piece]) -> Iterator[Piece]:
        for piece in with_choices(pieces):
            for part in tags_in(piece, self._dialect.escape) if isinstance(piece, str) else [piece]:
                if isinstance(part, Code):
                    self._has_tags |= part is not piece and part.role is not Role.WORD
                    yield part
                    continue
                if not self._accelerator:
                    part, self._accelerator = without_accelerator(part, self._dialect.markers)
                yield from self._read_text(part)

    def _read_text(self, text: str) -> Iterator[Piece]:
        doubles = "".join(f"{re.escape(sign * 2)}|" for sign in self._dialect.doubled)
        position, spans = 0, None
        for match in re.finditer(doubles + PLACEHOLDER.pattern, text):
            yield text[position : match.start()]
            found, position = match[0], match.end()
            if len(found) == 2 and found[0] == found[1]:
                yield found[0]
                continue
            markup = self._dialect.escape(found)
            if UNNUMBERED.fullmatch(found):
                self._ordered.append(markup)
            spans = protected_spans(text) if spans is None else spans
            is_protected = any(s.start <= match.start() and position <= s.end for s in spans)
            if is_protected or found in self._dialect.examples:
                self._shown.append((self._dialect.examples.get(found, found), markup))
                yield self._shown[-1][0]
            else:
                yield Code(markup)
        yield text[position:]

    def _with_placeholders(self, runs: Sequence[Run]) -> Iterator[Run]:
        """Each one that was shown comes back exactly once: at the end, if it was lost."""
        waiting = Counter(shown for shown, _ in self._shown)
        markups = dict(self._shown)
        names = sorted(markups, key=len, reverse=True)
        pattern = "|".join(rf"(?<!\d){n}(?!\d)" if n.isdigit() else re.escape(n) for n in names)
        last = max((n for n, run in enumerate(runs) if run.text.strip()), default=len(runs) - 1)
        for number, run in enumerate(runs):
            position = 0
            for match in re.finditer(pattern, run.text) if pattern else ():
                if waiting[match[0]]:
                    waiting[match[0]] -= 1
                    yield Run(run.text[position : match.start()], run.style)
                    yield Run("", run.style, Role.WORD, markups[match[0]])
                    position = match.end()
            rest = run.text[position:]
            if number == last and waiting.total():
                yield Run(rest.rstrip(), run.style)
                for shown in waiting.elements():
                    yield from (Run(" ", run.style), Run("", run.style, Role.WORD, markups[shown]))
                rest = rest[len(rest.rstrip()) :]
            yield replace(run, text=rest)

    def _in_order(self, runs: list[Run]) -> list[Run]:
        ordered = iter(self._ordered)
        return [
            replace(run, source=next(ordered, run.source)) if run.source in self._ordered else run
            for run in runs
        ]

    def _literal(self, text: str) -> str:
        for sign in self._dialect.doubled:
            text = text.replace(sign, sign * 2)
        return _OPENS_A_TAG.sub("&lt;", text) if self._has_tags else text

    def _markup(self, runs: Sequence[Run]) -> Iterator[str]:
        """Every pair of codes is written once, even if its words were parted or are gone."""
        seen, repeated = set[Wrapper](), set[Wrapper]()
        for closed, opened, run in nested(runs):
            yield from (each.source[1] for each in closed if each not in repeated)
            repeated.update(closed)
            yield from (each.source[0] for each in opened if each not in repeated)
            seen.update(opened)
            if run:
                yield self._dialect.escape(run.text) if run.role is Role.TEXT else run.source
        for wrapper in dict.fromkeys(each for run in self._runs for each in run.style):
            if wrapper not in seen:
                yield "".join(wrapper.source)
