"""A paragraph's passages as one text to translate, and its translation shared out among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

import regex

from tulkki.formats.inline import Blocks
from tulkki.formats.pdf.passage import Passage
from tulkki.formats.runs import Role, Run
from tulkki.languages.scripts import UNSPACED
from tulkki.text.document import Links
from tulkki.text.paragraphs import joinable

_COMPOUND = regex.compile(r"(?<![\p{L}-])\p{L}{1,40}(?:-\p{L}{1,40})+")
_BROKEN_ADDRESS = regex.compile(r"(?:://|www\.|@)(?:\S*[/_=-])?$|(?:://|www\.|@)\S*\.$|\S[–/]$")
_BREAK = regex.compile(rf"(?<= )|(?<=[{UNSPACED}])(?=[{UNSPACED}])|$")


class Prose:
    """A paragraph, whole across lines, columns and pages."""

    def __init__(self, passages: Sequence[Passage], blocks: Blocks, compounds: set[str]) -> None:
        self.passages = passages
        lines = [line for passage in passages for line in passage.lines]
        self.runs = list(_merged(_unwrapped(lines, compounds)))
        self._block = blocks.add(self.runs) if passages[0].is_prose else None

    def translated(
        self, translations: Sequence[str], links: Callable[[int], Links]
    ) -> list[Run] | None:
        """None if it stays as it is."""
        return self._block.translated(translations, links) if self._block else None

    def shared_out(self, runs: Sequence[Run]) -> list[list[Run]]:
        """To each passage, as large a share as it had of the source."""
        if len(self.passages) == 1:
            return [list(runs)]
        letters = [
            each
            for run in runs
            for each in ([Run(letter, run.style) for letter in run.text] or [run])
        ]
        text = "".join(each.text or "\0" for each in letters)
        breaks = [match.start() for match in _BREAK.finditer(text)]
        ends = list(accumulate(len(passage.text) for passage in self.passages))
        cuts = [min(breaks, key=lambda at: abs(at - len(text) * end / ends[-1])) for end in ends]
        return [list(_merged(letters[a:b])) for a, b in zip([0, *cuts], cuts, strict=False)]


def compounds_in(passages: Sequence[Passage]) -> set[str]:
    """A word that has a hyphen within a line keeps it at the end of one."""
    texts = (each.text.lower() for each in passages if "-" in each.text)
    return {word for text in texts for word in _COMPOUND.findall(text)}


def text_of(runs: Sequence[Run]) -> str:
    return "".join(run.text or (run.source.text if run.source else "") for run in runs)


def _unwrapped(lines: Sequence[list[Run]], compounds: set[str]) -> list[Run]:
    runs: list[Run] = []
    for line in lines:
        if runs and line:
            last, following = runs[-1], text_of(line) or " "
            before = "".join(run.text or " " for run in runs[-8:])[-400:]  # it may span lines
            is_address = _BROKEN_ADDRESS.search(before) and not (
                last.text.endswith(".") and following[0].isupper()
            )
            if not last.text:
                runs.append(Run(" ", last.style[:1]))
            elif not is_address:
                runs[-1] = replace(last, text=joinable(last.text, following, compounds))
        runs += line
    return [replace(run, text=run.text.replace("\xad", "")) for run in runs]


def _merged(runs: Sequence[Run]) -> Iterator[Run]:
    for (role, style), group in groupby(runs, lambda run: (run.role, run.style)):
        alike = list(group)
        yield from [Run("".join(run.text for run in alike), style)] if role is Role.TEXT else alike
