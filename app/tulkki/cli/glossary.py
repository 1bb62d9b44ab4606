"""List, import and export a glossary. Each is for one pair of languages."""

import argparse

from tulkki.cli.exchange import add_actions
from tulkki.cli.output import say, warn
from tulkki.cli.phrases import counted
from tulkki.cli.results import print_table
from tulkki.errors import UsageError
from tulkki.formats.encoding import encoding_named
from tulkki.formats.exchange.glossary_entry import EXACT, written_forms
from tulkki.session import Session, exchange
from tulkki.session.request import named_pair


def add_arguments(parser: argparse.ArgumentParser) -> None:
    importing = add_actions(parser, "CSV or TSV")["import"]
    importing.add_argument("--encoding", metavar="E", help="default: a guess")
    importing.add_argument("--exact", action="store_true", help="these terms do not inflect")


def run(session: Session, given: argparse.Namespace) -> None:
    source, target = named_pair(given.source, given.target)
    if given.action == "list":
        _list(session, source, target)
    elif not source or not target or source == target:
        raise UsageError("a glossary is for two languages; give --from and --to")
    elif given.action == "import":
        encoding = given.encoding and encoding_named(given.encoding)
        outcome, *warnings = exchange.import_glossary(
            session.glossaries, given.file, source, target, encoding, given.exact
        )
        for warning in warnings:
            warn(warning)
        print(outcome)
    else:
        count = exchange.export_glossary(session.glossaries, given.file, source, target)
        print(f"exported {counted(count, 'term')}")


def _list(session: Session, source: str | None, target: str | None) -> None:
    rows = []
    for key, glossary in session.glossaries.all().items():
        first, _, second = key.partition(">")
        if source in (None, first) and target in (None, second):
            rows += [
                (first, second, each.term, written_forms(each), EXACT if each.is_exact else "")
                for each in glossary.entries
            ]
    print_table(rows)
    if not rows:
        say("no terms")
