"""The `tulkki` command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

from tulkki.cli import doctor, models, translate
from tulkki.cli.output import say
from tulkki.errors import EXPECTED, UsageError, describe
from tulkki.system_libraries import why_no_window
from tulkki_engine import OptionError, Options

_COMMANDS = {"translate": translate, "models": models, "doctor": doctor}
_OVERVIEW = """\
commands:
  tulkki translate   translate text, a document or standard input
  tulkki models      list, install, add, remove and verify models
  tulkki doctor      show versions, folders, the kernel and missing system libraries
"""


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
    except (OptionError, UsageError) as error:
        say(_with_flags(error) if isinstance(error, OptionError) else str(error))
        return 2
    except EXPECTED as error:
        say(describe(error))
        return 1
    return status


def _run(given: list[str]) -> int:
    if given and (command := _COMMANDS.get(given[0])):
        parser = argparse.ArgumentParser(f"tulkki {given[0]}", allow_abbrev=False)
        parser.description = command.__doc__
        command.add_arguments(parser)
        status: int = command.run(parser.parse_args(given[1:]))
        return status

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
    parser.add_argument("--clipboard", action="store_true", help="translate the clipboard's text")
    parser.add_argument("--version", action="version", version=f"Tulkki {version('tulkki')}")
    options = parser.parse_args(given)
    if options.file and options.clipboard:
        parser.error("give FILE or --clipboard, not both")
    if problem := why_no_window():
        say(problem)
        return 1
    from tulkki.gui.launch import launch

    return launch(options.file, options.model, options.clipboard)


def _with_flags(error: OptionError) -> str:
    """The engine's message, with options spelled as they are typed here."""
    if error.option == "target":
        return f"--to {error.problem}"
    names = "|".join(each.name for each in fields(Options) if "_" in each.name)
    problem = re.sub(
        rf"\b({names}|finish)\b", lambda m: "--" + m[0].replace("_", "-"), error.problem
    )
    return f"--{error.option.replace('_', '-')} {problem}"
