"""Translating text as it arrives."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from io import BufferedIOBase
from typing import cast

from tulkki.cli.output import job_progress, say, warn
from tulkki.cli.results import Write, json_line, report_flags
from tulkki.errors import UsageError
from tulkki.formats.encoding import arriving_lines
from tulkki.languages.scripts import has_letters
from tulkki.session import Session, TranslatedSegment
from tulkki.session.request import TranslationRequest
from tulkki.text.pieces import whole_paragraphs
from tulkki.translation.plan import Plan
from tulkki_engine import CancelToken


def standard_input(encoding: str | None) -> Iterator[str]:
    if sys.stdin is None:
        raise UsageError("give TEXT or --input: standard input is closed")
    if sys.stdin.isatty():
        say("type or paste the text; an empty line translates it, and Ctrl+D ends")
    return lines_of(cast(BufferedIOBase, sys.stdin.buffer), "standard input", encoding)


def lines_of(stream: BufferedIOBase, name: str, encoding: str | None) -> Iterator[str]:
    for decoded in arriving_lines(stream, name, encoding):
        if decoded.guessed:
            say(f"read {name} as {decoded.guessed}; if that is wrong, give --encoding")
        yield decoded.text


@dataclass
class TextCommand:
    """Answers each piece at once. The first that has words decides the route for all."""

    session: Session
    request: TranslationRequest
    write: Write
    as_json: bool
    _plan: Plan | None = None
    _characters: int = 0
    _sentences: int = 0
    _is_foreign: bool = False

    def translate(self, arriving: Iterable[str]) -> None:
        request = self.request
        needs_no_words = request.raw and bool(request.source or request.models)
        for text in arriving if request.raw else whole_paragraphs(arriving):
            if not self._plan and (needs_no_words or has_letters(text)):
                self._plan = self.session.plan(request, text.strip)
            if not self._plan:
                self.write("" if self.as_json else text)
            elif request.raw:
                self._translate_lines(text, self._plan)
            else:
                self._translate_paragraphs(text, self._plan)
            self._characters += len(text)

    def _translate_lines(self, text: str, plan: Plan) -> None:
        lines = list(re.finditer(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)", text))
        results = self.session.translate_raw([line[1] for line in lines], plan, CancelToken())
        placed = (
            replace(r, start=n.start(), end=n.end(1)) for r, n in zip(results, lines, strict=True)
        )
        for segment in self._reported(placed, len(lines), plan):
            self.write("" if self.as_json else segment.text + "\n")

    def _translate_paragraphs(self, text: str, plan: Plan) -> None:
        document, job = self.session.text_job(text, self.request, plan, cancel := CancelToken())
        job = replace(job, goes_on=self._sentences > 0 and not self._is_foreign)
        if not self._sentences:
            for warning in job.warnings():
                self._is_foreign = True
                warn(warning)
        done = self._reported(job.results(job.events(cancel)), len(job.segments), plan)
        translation = document.render([segment.text for segment in done])
        self.write("" if self.as_json else translation)

    def _reported(
        self, segments: Iterable[TranslatedSegment], count: int, plan: Plan
    ) -> Iterator[TranslatedSegment]:
        """Numbered and placed within all that has come."""
        with job_progress() as progress:
            for each in segments:
                progress(each.index + 1, count)
                start, end = (self._characters + (place or 0) for place in (each.start, each.end))
                segment = replace(each, index=self._sentences, start=start, end=end)
                self._sentences += 1
                report_flags(segment)
                if self.as_json:
                    self.write(json_line(segment, self.session, plan))
                yield segment
