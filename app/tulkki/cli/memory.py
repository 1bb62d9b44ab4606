"""List, import and export the translation memory, or the part of it for some languages."""

import argparse

from tulkki.cli.exchange import add_actions
from tulkki.cli.output import say
from tulkki.cli.phrases import counted
from tulkki.cli.results import print_table
from tulkki.messages import moment
from tulkki.session import Session, exchange
from tulkki.session.origins import origin_text
from tulkki.session.request import named_pair
from tulkki_engine import CancelToken


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = add_actions(parser, "TMX")
    actions["list"].add_argument("--long", action="store_true", help="with dates and origins")
    replacing = "let the file's translations take the place of those that are stored"
    actions["import"].add_argument("--replace", action="store_true", help=replacing)


def run(session: Session, given: argparse.Namespace) -> None:
    memory, pair = session.memory, named_pair(given.source, given.target)
    if given.action == "import":
        outcome, *notes = exchange.import_memory(
            memory, given.file, pair, CancelToken(), given.replace
        )
        print(outcome, flush=True)
        for note in notes:
            say(note)
    elif given.action == "export":
        print(f"exported {counted(exchange.export_memory(memory, given.file, pair), 'sentence')}")
    elif not (entries := exchange.remembered(memory, pair)):
        say("no sentences")
    elif given.long:
        print_table([(*e.unit, moment(e.changed), origin_text(e.origin)) for e in entries])
    else:
        print_table([entry.unit for entry in entries])
