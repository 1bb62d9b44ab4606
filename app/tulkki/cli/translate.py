"""Translate text, documents or standard input."""

import argparse
import csv
import os
from pathlib import Path

from tulkki.cli.documents import translate_documents
from tulkki.cli.exchange import add_profile
from tulkki.cli.output import say, warn
from tulkki.cli.results import text_destination
from tulkki.cli.search_flags import add_search_flags, typed_options
from tulkki.cli.text import TextCommand, standard_input
from tulkki.errors import UsageError
from tulkki.formats.encoding import encoding_named
from tulkki.formats.table import format_names
from tulkki.models.loaded import Runtime
from tulkki.session import Session, saving
from tulkki.session.request import TranslationRequest, named_pair
from tulkki.translation.plan import BATCH_SIZE
from tulkki_engine import Options, Translator


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TEXT] [--input FILE] [--output FILE] [--from L] [--to L] [options]"
    add = parser.add_argument
    inputs = f"a document or a folder of them (may be repeated): {format_names()}"
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    origin.add_argument("--input", type=Path, action="append", metavar="FILE", help=inputs)
    add("--output", metavar="FILE", help="a file, a folder or - (default: beside --input)")
    add("--encoding", metavar="E", help="of a text file, such as windows-1252 (default: a guess)")
    add("--columns", action="append", metavar="C", help="of a CSV or TSV file: Title,Text or 2,3")
    add("--plain-text", action="store_true", help="read --input as plain text, whatever its ending")
    add("--password", metavar="P", help="of a PDF (default: $TULKKI_PDF_PASSWORD)")
    add("--side-by-side", action="store_true", help="put each PDF page beside its translation")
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
    add_profile(parser)
    add(
        "--no-memory", action="store_true", help="don't reuse the sentences corrected in the window"
    )
    add("--precision", choices=("auto", "float32", "int8"), default="auto", help="float32 is exact")
    add("--threads", type=int, metavar="N", help="default: one per core, up to 8")
    add(
        "--batch-size",
        type=int,
        default=BATCH_SIZE,
        metavar="N",
        help="sentences at once (default: 32)",
    )
    add_search_flags(parser)


def run(session: Session, given: argparse.Namespace) -> int:
    request = _request(session, given)
    output = None if given.output is None else Path(given.output)
    if session.settings_file.problem:
        warn(session.settings_file.problem)
    if given.glossary:  # so that a wrong path costs no download
        given.glossary.open("rb").close()
        if output:
            saving.refuse_original(output, [given.glossary])
    if request.options and request.options.num_hypotheses > 1 and not given.json:
        warn("only the best hypothesis is shown without --json")
    if given.input:
        return translate_documents(session, request, given.input, given.output, given.json)
    with text_destination(output, []) as write:
        command = TextCommand(session, request, write, given.json)
        if given.text is None:
            command.translate(standard_input(request.encoding))
            return 0
        if os.path.isfile(given.text):  # noqa: PTH113 - Path refuses a text too long for a name
            say("this translates the name itself; to translate that file, give it with --input")
        has_ending = given.text.endswith("\n") and not given.raw
        command.translate([given.text if has_ending else given.text + "\n"])
    return 0


def _request(session: Session, given: argparse.Namespace) -> TranslationRequest:
    typed, keep = typed_options(given), tuple(filter(str.strip, given.keep or ()))
    options = Options(**typed) if given.raw else session.stored_options(**typed)
    models, weights = tuple(given.model or ()), _weights(given.weights)
    Translator.check_arguments(len(models) or 1, weights, given.threads, given.batch_size)
    if given.raw and (keep or given.no_unwrap or given.glossary):
        raise UsageError("--keep, --glossary and --no-unwrap have no effect under --raw")
    if given.raw and given.profile is not None:
        raise UsageError("--profile has no effect under --raw")
    if given.columns and (given.raw or not given.input):
        raise UsageError("--columns needs a table given with --input, and no --raw")
    rows = csv.reader(" ".join(each.splitlines()) for each in given.columns or ())
    return TranslationRequest(
        *named_pair(given.source, given.target),
        models,
        options=options,
        keep=keep,
        glossary=given.glossary or (),
        uses_memory=False if given.no_memory else None,
        unwrap=False if given.no_unwrap else None,
        encoding=given.encoding and encoding_named(given.encoding),
        plain_text=given.plain_text,
        password=given.password or os.environ.get("TULKKI_PDF_PASSWORD", ""),
        side_by_side=given.side_by_side,
        columns=tuple(name for row in rows for name in row if name.strip()),
        runtime=Runtime(given.precision, given.threads, weights),
        batch_size=given.batch_size,
        raw=given.raw,
    )


def _weights(typed: list[str] | None) -> tuple[float, ...] | None:
    try:
        return tuple(map(float, " ".join(typed).replace(",", " ").split())) if typed else None
    except ValueError:
        raise UsageError("--weights takes numbers; put TEXT before it") from None
