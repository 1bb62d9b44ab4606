"""List, import and export the translation memory, or the part of it for some languages."""

import argparse

from tulkki.cli.exchange import add_actions
from tulkki.cli.output import say
from tulkki.cli.results import print_table
from tulkki.session import Session, exchange
from tulkki.session.request import named_pair
from tulkki.text.phrases import counted
from tulkki_engine import CancelToken


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_actions(parser, "TMX")


def run(session: Session, given: argparse.Namespace) -> None:
    pair = named_pair(given.source, given.target)
    if given.action == "import":
        print(exchange.import_memory(session, given.file, pair, CancelToken()))
    elif given.action == "export":
        print(f"exported {counted(exchange.export_memory(session, given.file, pair), 'sentence')}")
    elif entries := exchange.remembered(session, pair):
        print_table([entry.unit for entry in entries])
    else:
        say("no sentences")
