"""Translate text, a document or standard input."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tulkki import languages
from tulkki.cli.choosing import best_route, detected_source, named_route
from tulkki.cli.output import job_progress, say, warn
from tulkki.cli.results import Write, destination, json_line, utf8
from tulkki.cli.search_flags import add_search_flags, options_from
from tulkki.cli.users_words import with_users_words
from tulkki.errors import UsageError
from tulkki.formats.encoding import read_text
from tulkki.formats.table import format_names
from tulkki.languages.detection import detect
from tulkki.languages.scripts import has_letters
from tulkki.models.loaded import LoadedModels, Runtime
from tulkki.models.routes import Leg, ends_of
from tulkki.session.files import FileJob, sample_of
from tulkki.text.document import ReadOptions, Segment
from tulkki.text.plain import PlainText
from tulkki.text.protection import prose_of
from tulkki.translation.checks import REASONS
from tulkki.translation.events import Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.raw import translate_lines
from tulkki.translation.stage import Preferences
from tulkki_engine import CancelToken, Translator


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TEXT] [--input FILE] [--output FILE] [--from L] [--to L] [options]"
    add = parser.add_argument
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    origin.add_argument("--input", type=Path, metavar="FILE", help=format_names())
    add("--output", type=Path, metavar="FILE", help="- is standard output; default: beside --input")
    add("--from", dest="source", metavar="L", help="de, deu, de-DE or German; default: detect")
    add("--to", dest="target", metavar="L", help="needed unless the model writes one language")
    add(
        "--model",
        action="append",
        metavar="M",
        help="a repo id or a folder; several are an ensemble",
    )
    add("--weights", nargs="+", metavar="X", help="one per model, such as 0.7,0.3")
    add("--raw", action="store_true", help="one line in, one line out: no splitting or checks")
    add("--json", action="store_true", help="one JSON object a line, one per segment")
    add("--no-unwrap", action="store_true", help="never join hard-wrapped lines")
    add("--keep", action="append", metavar="TEXT", help="never translate this (may be repeated)")
    add("--glossary", type=Path, metavar="FILE", help="CSV or TSV terms, besides the stored ones")
    add(
        "--no-memory", action="store_true", help="don't reuse the sentences corrected in the window"
    )
    add("--precision", choices=("auto", "float32", "int8"), default="auto", help="float32 is exact")
    add("--threads", type=int, metavar="N", help="default: one per core, up to 8")
    add("--batch-size", type=int, default=32, metavar="N", help="sentences at once (default: 32)")
    add_search_flags(parser)


def run(given: argparse.Namespace) -> int:
    keep = tuple(filter(str.strip, given.keep or ()))
    batch_size = given.batch_size
    preferences = Preferences(options_from(given), keep, batch_size)
    models = LoadedModels(_runtime(given))
    source = given.source if given.source not in (None, "auto") else None
    source = source and languages.require(source)
    if not given.model and not given.target:
        raise UsageError("say which language to translate into with --to")
    target = given.target and languages.require(given.target)
    if given.raw and (keep or given.no_unwrap or given.glossary):
        raise UsageError("--keep, --glossary and --no-unwrap have no effect under --raw")
    if given.glossary:  # so that a wrong path costs no download
        given.glossary.open("rb").close()
    if preferences.options.num_hypotheses > 1 and not given.json:
        warn("only the best hypothesis is shown without --json")

    with destination(given.output) as write:
        route = named_route(given.model, source, target, given.raw) if given.model else ()
        source = route[0].source if route else source
        is_document = given.input and not given.raw
        if is_document:  # read before any download, so that a bad file is refused at once
            text = "" if route and source else sample_of(given.input, source or "", CancelToken())
        else:
            text = _read(given, source)
            if not has_letters(text) and not (given.raw and (route or source)):
                write(b"" if given.json else utf8(text + "\n" * (given.text is not None)))
                return 0
        route = route or best_route(source or detected_source(text, target), target)
        if not route[0].source and not given.raw:
            route = (replace(route[0], source=detect(prose_of(text)) or ""),)
        if not given.raw:
            preferences = with_users_words(preferences, route, given.glossary, not given.no_memory)
        command = _Command(given, route, models, preferences, write)
        if is_document:
            command.translate_file(given.input)
        else:
            (command.translate_lines if given.raw else command.translate_text)(text)
    return 0


def _runtime(given: argparse.Namespace) -> Runtime:
    weights = None
    if given.weights:
        try:
            weights = tuple(map(float, " ".join(given.weights).replace(",", " ").split()))
        except ValueError:
            raise UsageError("--weights takes numbers; put TEXT before it") from None
    Translator.check_arguments(len(given.model or [None]), weights, given.threads, given.batch_size)
    return Runtime(given.precision, given.threads, weights)


def _read(given: argparse.Namespace, source: str | None) -> str:
    if given.text is not None:
        return str(given.text)
    if given.input:
        with given.input.open("rb") as file:
            return read_text(file, str(given.input), None)
    if sys.stdin is None:
        raise UsageError("give TEXT or --input: standard input is closed")
    if sys.stdin.isatty():
        say("type or paste the text, then press Ctrl+D")
    return read_text(sys.stdin.buffer, "standard input", None)


@dataclass(frozen=True)
class _Command:
    given: argparse.Namespace
    route: Sequence[Leg]
    models: LoadedModels
    preferences: Preferences
    write: Write

    def translate_lines(self, text: str) -> None:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if self.given.text is None and not lines[-1]:
            lines.pop()
        done = translate_lines(lines, self.route, self.models, self.preferences, CancelToken())
        for line, each in zip(lines, _in_order(done, lines), strict=True):
            self.write(json_line(line, each) if self.given.json else utf8(each.text + "\n"))

    def translate_text(self, text: str) -> None:
        pair = ends_of(self.route)
        document = PlainText(
            text, ReadOptions(*pair, not self.given.no_unwrap, self.preferences.keep)
        )
        texts = self._translate(document.segments)
        if not self.given.json:
            ending = "\n" * (self.given.text is not None and text[-1] != "\n")
            self.write(utf8(document.render(texts) + ending))

    def translate_file(self, path: Path) -> None:
        given, write = self.given, self.write
        job = FileJob(path, self.route, self.preferences, not given.no_unwrap, CancelToken())
        if given.json:
            self._translate(job.document.segments)
        else:
            if given.output is None:
                job.check_folder()
                write = lambda data: print(job.save_beside(data))  # noqa: E731
            with job_progress() as progress:
                job.run(Pipeline(self.models, warn), write, progress)
            for translation in job.flagged:
                _report_flags(translation, job.document.segments[translation.index].text)
        for kind in job.document.skipped:
            warn(f"not translated: {kind}")

    def _translate(self, segments: Sequence[Segment]) -> list[str]:
        events = Pipeline(self.models, warn).translate(
            segments, self.route, self.preferences, CancelToken(), drafts=False
        )
        done = (event for event in events if isinstance(event, Translation))
        sources, texts = [segment.text for segment in segments], []
        for source, translation in zip(sources, _in_order(done, sources), strict=True):
            texts.append(translation.text)
            if self.given.json:
                self.write(json_line(source, translation))
        return texts


def _in_order(translations: Iterator[Translation], sources: Sequence[str]) -> Iterator[Translation]:
    """Also shows progress, and warns of flags."""
    early, position = {}, 0
    with job_progress() as progress:
        for done, translation in enumerate(translations, 1):
            progress(done, len(sources))
            early[translation.index] = translation
            while ready := early.pop(position, None):
                _report_flags(ready, sources[position])
                position += 1
                yield ready


def _report_flags(translation: Translation, source: str) -> None:
    """The sentence is quoted only on a terminal, so that it never lands in a log."""
    quoted = f" ({source[:50]}{'…' * (len(source) > 50)})" * sys.stderr.isatty()
    for flag in translation.flags:
        warn(f"sentence {translation.index + 1}{quoted}: {REASONS[flag]}")
