"""Translate text, a file or standard input."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tulkki.cli.choosing import best_route, detected_source, named_route
from tulkki.cli.output import say, sentence_progress
from tulkki.cli.search_flags import add_search_flags, options_from
from tulkki.errors import UsageError
from tulkki.formats.encoding import read_file, read_stream
from tulkki.formats.plain import PlainText
from tulkki.store import languages
from tulkki.store.loaded import LoadedModels, Runtime
from tulkki.store.routes import Leg
from tulkki.text.checks import REASONS
from tulkki.text.detection import detect
from tulkki.text.events import Translation
from tulkki.text.pipeline import Pipeline
from tulkki.text.raw import translate_lines
from tulkki.text.scripts import has_letters
from tulkki.text.stage import Preferences
from tulkki_engine import CancelToken, Hypothesis
from tulkki_engine.atomic import replacing
from tulkki_engine.options import whole
from tulkki_engine.translator import MAX_BATCH_SIZE, MAX_THREADS, checked_weights

Write = Callable[[str], object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TEXT] [--input FILE] [--output FILE] [--from L] [--to L] [options]"
    add = parser.add_argument
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    origin.add_argument("--input", type=Path, metavar="FILE", help="a plain text file")
    add("--output", type=Path, metavar="FILE", help="write here, in UTF-8")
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
    add("--precision", choices=("auto", "float32", "int8"), default="auto", help="float32 is exact")
    add("--threads", type=int, metavar="N", help="default: one per core, up to 8")
    add("--batch-size", type=int, default=32, metavar="N", help="sentences at once (default: 32)")
    add_search_flags(parser)


def run(given: argparse.Namespace) -> int:
    keep = tuple(filter(str.strip, given.keep or ()))
    batch_size = whole(1, MAX_BATCH_SIZE)("batch_size", given.batch_size)
    preferences = Preferences(options_from(given), keep, batch_size)
    models = LoadedModels(_runtime(given))
    source = given.source if given.source not in (None, "auto") else None
    source = source and languages.require(source)
    if not given.model and not given.target:
        raise UsageError("say which language to translate into with --to")
    target = given.target and languages.require(given.target)
    if given.raw and (keep or given.no_unwrap):
        raise UsageError("--keep and --no-unwrap have no effect under --raw")

    with _destination(given.output) as write:
        route = named_route(given.model, source, target, given.raw) if given.model else ()
        text = _read(given, route[0].source if route else source)
        if not has_letters(text) and not (given.raw and (route or source)):
            write("" if given.json else text + "\n" * (given.text is not None))
            return 0
        route = route or best_route(source or detected_source(text, target), target)
        if given.raw:
            _run_raw(text, route, models, preferences, given, write)
        else:
            route = (replace(route[0], source=route[0].source or detect(text) or ""), *route[1:])
            _run_document(text, route, models, preferences, given, write)
    return 0


def _runtime(given: argparse.Namespace) -> Runtime:
    weights = None
    if given.weights:
        try:
            typed = [float(each) for each in " ".join(given.weights).replace(",", " ").split()]
        except ValueError:
            raise UsageError("--weights takes numbers; put TEXT before it") from None
        weights = checked_weights(typed, len(given.model or [None]))
    if given.threads is not None:
        whole(1, MAX_THREADS)("threads", given.threads)
    return Runtime(given.precision, given.threads, weights)


def _read(given: argparse.Namespace, source: str | None) -> str:
    if given.text is not None:
        return str(given.text)
    if given.input:
        return read_file(given.input, source)
    if sys.stdin.isatty():
        say("type or paste the text, then press Ctrl+D")
    return read_stream(sys.stdin.buffer, "standard input", source)


@contextmanager
def _destination(path: Path | None) -> Iterator[Write]:
    """A file is opened first, so that a bad path costs no work, and appears only when whole."""
    if path is None:
        yield sys.stdout.write
        return
    is_ordinary = path.is_file() or not path.exists()  # not a pipe or /dev/null
    with replacing(path.resolve()) if is_ordinary else path.open("wb") as file:
        yield lambda text: file.write(text.encode("utf-8", "replace"))


def _run_raw(
    text: str,
    route: Sequence[Leg],
    models: LoadedModels,
    preferences: Preferences,
    given: argparse.Namespace,
    write: Write,
) -> None:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if given.text is None and not lines[-1]:
        lines.pop()
    translations = translate_lines(lines, route, models, preferences, CancelToken())
    for line, translation in zip(lines, _in_order(translations, len(lines)), strict=True):
        write((_as_json(line, translation) if given.json else translation.text) + "\n")


def _run_document(
    text: str,
    route: Sequence[Leg],
    models: LoadedModels,
    preferences: Preferences,
    given: argparse.Namespace,
    write: Write,
) -> None:
    document = PlainText(
        text, route[0].source, route[-1].target, unwrap=not given.no_unwrap, keep=preferences.keep
    )
    segments, texts = document.segments, []
    events = Pipeline(models).translate(segments, route, preferences, CancelToken(), drafts=False)
    finished = (event for event in events if isinstance(event, Translation))
    for segment, translation in zip(segments, _in_order(finished, len(segments)), strict=True):
        texts.append(translation.text)
        if given.json:
            write(_as_json(segment.text, translation) + "\n")
    if not given.json:
        write(document.render(texts) + "\n" * (given.text is not None and text[-1] != "\n"))


def _in_order(translations: Iterator[Translation], count: int) -> Iterator[Translation]:
    """Also shows progress, and warns of flags. A warning gives a number, never the text."""
    early, position = {}, 0
    with sentence_progress(count) as progress:
        for translation in translations:
            progress.update()
            early[translation.index] = translation
            while ready := early.pop(position, None):
                position += 1
                for flag in ready.flags:
                    say(f"warning: sentence {position}: {REASONS[flag]}")
                yield ready


def _as_json(source: str, translation: Translation) -> str:
    record = {"source": source, "text": translation.text, "flags": translation.flags}
    hypotheses = [_hypothesis_record(each) for each in translation.hypotheses]
    return json.dumps(record | {"hypotheses": hypotheses}, ensure_ascii=False)


def _hypothesis_record(hypothesis: Hypothesis) -> dict[str, Any]:
    names = ("text", "score", "tokens", "ids", "token_scores", "member_scores", "reason")
    record = {name: getattr(hypothesis, name) for name in names}
    for name, table in (("attention", hypothesis.attention), ("logits", hypothesis.logits)):
        if (
            table is not None
        ):  # JSON has no -inf, which is the logit of a token not on the shortlist
            record[name] = np.where(np.isfinite(table), table.astype(object), None).tolist()  # type: ignore[call-overload]
    return record
