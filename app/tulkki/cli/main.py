"""The `tulkki` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from tulkki.cli.output import byte_progress, explained, say, warn
from tulkki.errors import EXPECTED, UsageError
from tulkki.models.installed import InstalledModel
from tulkki.models.recognisers import Recogniser
from tulkki.session import Session
from tulkki.storage.fault_log import log_fault
from tulkki.storage.home import find_home
from tulkki.system_libraries import why_no_window
from tulkki_engine import CancelToken, OptionError

_COMMANDS = {
    "translate": "translate text, documents or standard input",
    "models": "list, install, add, remove and verify models",
    "glossary": "list, import and export a glossary",
    "memory": "list, import and export the translation memory",
    "profiles": "list, create, rename and delete profiles",
    "serve": "translate for other programs, as LibreTranslate and DeepL do",
    "doctor": "show versions, folders, the kernel and missing system libraries",
}
"""Each is a module here, with `add_arguments` and `run`."""
_WITHOUT_WINDOW = {
    "popup": "translate the selected text in a small window by the pointer",
    "capture": "capture a part of the screen, and translate its text",
    "background": "start without a window, to wait for the shortcuts",
}
_OVERVIEW = "commands:\n" + "".join(f"  tulkki {n:<12}{use}\n" for n, use in _COMMANDS.items())


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if sys.stdout is None or sys.stderr is None:  # a windowed program on Windows has neither
        nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, any language can be written
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        status = _run(given)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except EXPECTED as error:
        say(explained(error))
        return 2 if isinstance(error, OptionError | UsageError) else 1
    except Exception as error:
        log_fault(log := find_home().fault_log, error)
        say(
            f"Tulkki ran into a fault of its own ({type(error).__name__}); the details are in {log}"
        )
        return 1
    return status


def _run(given: list[str]) -> int:
    if given and given[0] in _COMMANDS:
        return _run_command(given[0], given[1:])

    parser = argparse.ArgumentParser(
        "tulkki",
        description="A private translator. With no command, it opens the window.",
        epilog=_OVERVIEW,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a document to translate"
    )
    parser.add_argument("--model", metavar="M", help="use this repo id or folder")
    starts = parser.add_mutually_exclusive_group()
    starts.add_argument("--clipboard", action="store_true", help="translate the clipboard's text")
    for name, use in _WITHOUT_WINDOW.items():
        starts.add_argument(f"--{name}", dest="start", action="store_const", const=name, help=use)
    parser.add_argument("--version", action="version", version=f"Tulkki {version('tulkki')}")
    options = parser.parse_args(given)
    if options.file and (options.clipboard or options.start):
        parser.error(f"give FILE or --{options.start or 'clipboard'}, not both")
    if problem := why_no_window():
        say(problem)
        return 1
    from tulkki.gui.launch import launch

    return launch(options.file, options.model, options.clipboard, options.start or "")


def _run_command(name: str, given: list[str]) -> int:
    command = import_module(f"tulkki.cli.{name}")
    parser = argparse.ArgumentParser(
        f"tulkki {name}", description=command.__doc__, allow_abbrev=False
    )
    command.add_arguments(parser)
    arguments = parser.parse_args(given)

    def download(model_id: str) -> InstalledModel | Recogniser:
        with byte_progress(model_id) as progress:
            return session.models.install(model_id, progress, CancelToken())

    with Session(profile=getattr(arguments, "profile", None)) as session:
        session.warn, session.models.tell, session.models.download = warn, say, download
        return command.run(session, arguments) or 0
