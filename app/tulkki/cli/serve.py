"""Translate for other programs on this computer, through LibreTranslate's and DeepL's calls."""

import argparse
import signal
import sys
import time

from tulkki.cli.exchange import add_profile
from tulkki.cli.output import say, warn
from tulkki.server.service import Service
from tulkki.session import Session
from tulkki.session.installed_pairs import InstalledPairs
from tulkki.session.selection import require_languages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--port", type=int, metavar="N", help="default: as in Preferences, or 5000; 0: any free one"
    )
    add("--key", metavar="K", help="what programs must give (default: one that Tulkki keeps)")
    add("--model", metavar="M", help="a repo id or a folder, to use instead of the installed ones")
    add_profile(parser)


def run(session: Session, given: argparse.Namespace) -> int:
    if session.settings_file.problem:
        warn(session.settings_file.problem)
    only = None
    if given.model:
        (leg,) = session.models.named_route([given.model], None, None, raw=True)
        require_languages(only := leg.models[0])
    session.models.download = None
    if not InstalledPairs(session.models, only).targets():
        warn("no model is installed, and no request downloads one; see 'tulkki models --help'")
    port = session.settings.service_port if given.port is None else given.port
    # A search gives up the interpreter at each layer, and would wait 5 ms to get it back.
    sys.setswitchinterval(0.00005)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Service(session, port, given.key, only) as service:
        try:
            print(f"Address: {service.address}", flush=True)
            if given.key is None:
                print(f"Key: {service.key}", flush=True)
            say("serving; Ctrl+C stops it")
            while True:
                time.sleep(3600)
        except KeyboardInterrupt:
            return 0
