"""The arguments that `tulkki glossary` and `tulkki memory` share."""

import argparse
from pathlib import Path


def add_profile(parser: argparse.ArgumentParser) -> None:
    purpose = "whose glossary and memory to use; see `tulkki profiles` (default: Default)"
    parser.add_argument("--profile", metavar="NAME", help=purpose)


def add_actions(parser: argparse.ArgumentParser, kind: str) -> dict[str, argparse.ArgumentParser]:
    """`list`, `import` and `export`, for files of that kind."""
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    parsers = {
        "list": actions.add_parser("list", help="show what is stored"),
        "import": actions.add_parser("import", help=f"add the entries of a {kind} file"),
        "export": actions.add_parser("export", help=f"save as a {kind} file"),
    }
    for name, each in parsers.items():
        if name != "list":
            each.add_argument("file", type=Path, metavar="FILE")
        each.add_argument("--from", dest="source", metavar="L", help="the source language")
        each.add_argument("--to", dest="target", metavar="L", help="the target language")
        add_profile(each)
    return parsers
