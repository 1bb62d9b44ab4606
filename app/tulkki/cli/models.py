"""List, install, add, remove and verify models."""

import argparse
from pathlib import Path

from tulkki import languages
from tulkki.cli.choosing import fetch
from tulkki.cli.output import byte_progress, say
from tulkki.errors import UsageError, describe
from tulkki.models import catalogue, changes, installed
from tulkki.models.catalogue import CatalogueEntry
from tulkki.storage.records import NewerFormat
from tulkki_engine import CancelToken, TulkkiError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="the installed models")
    listing.add_argument("--all", action="store_true", help="the whole catalogue")
    listing.set_defaults(action=_list)
    adding = actions.add_parser("add", help="copy in a model from a folder")
    adding.add_argument("folder", type=Path, metavar="FOLDER")
    adding.set_defaults(action=_add)
    for each, purpose in ((listing, "only models for"), (adding, "if the folder does not state")):
        each.add_argument("--from", dest="source", metavar="L", help=f"{purpose} this source")
        each.add_argument("--to", dest="target", metavar="L", help=f"{purpose} this target")
    for name, action, summary in (
        ("install", _install, "download a model, or repair a damaged one"),
        ("remove", _remove, "delete a model"),
    ):
        single = actions.add_parser(name, help=summary)
        single.add_argument("id", metavar="ID", help="such as Helsinki-NLP/opus-mt-en-de")
        single.set_defaults(action=action)
    actions.add_parser("verify", help="check every file's hash").set_defaults(action=_verify)


def run(given: argparse.Namespace) -> int:
    return given.action(given) or 0


def _pair(given: argparse.Namespace) -> tuple[str | None, str | None]:
    source, target = (text and languages.require(text) for text in (given.source, given.target))
    return source, target


def _list(given: argparse.Namespace) -> None:
    source, target = _pair(given)
    models, problems = installed.scan()
    rows = [
        [model.id, model.title, f"{installed.disk_used(model.id) / 1e6:,.0f} MB", "installed"]
        for model in models
        if catalogue.covers(model.sources, model.targets, source, target)
    ]
    if given.all:
        present = {model.id for model in models}
        rows += [
            [entry.id, entry.title, f"about {entry.megabytes} MB", _notes(entry, source, target)]
            for entry in catalogue.matching(source, target)
            if entry.id not in present
        ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    for model_id, problem in problems.items():
        say(f"{model_id} can't be used: {problem}")
    if not rows:
        say(
            "no such models" if given.all else "no models installed; see 'tulkki models list --all'"
        )


def _notes(entry: CatalogueEntry, source: str | None, target: str | None) -> str:
    pair = entry.pair_near(source, target)
    weakness = entry.weakness_for(*pair)
    notes = (entry.licence, entry.score(*pair), weakness and f"weak: {weakness}")
    return "; ".join(str(note) for note in notes if note)


def _install(given: argparse.Namespace) -> None:
    model = fetch(catalogue.full_id(given.id))
    print(f"{model.id} is installed ({model.title})")


def _add(given: argparse.Namespace) -> None:
    from tulkki.models.installing import add_folder  # the HTTP client is slow to import

    source, target = _pair(given)
    stated = installed.describe(installed.UNLISTED, given.folder, source, target)
    if not catalogue.covers(stated.sources, stated.targets, source, target):
        raise UsageError(f"{given.folder} states other languages: {stated.title}")
    with byte_progress("copying") as progress:
        model = add_folder(given.folder, source, target, progress, CancelToken())
    print(f"{model.id} is installed ({model.title})")


def _remove(given: argparse.Namespace) -> None:
    model_id = catalogue.full_id(given.id)
    changes.remove(model_id)
    print(f"{model_id} is removed")


def _remedy(model_id: str) -> str:
    try:
        installed.find(model_id)
    except NewerFormat:
        return "upgrade Tulkki, or remove it"
    except UsageError:  # a stray folder, such as a copy
        return "move that folder away"
    is_local = catalogue.publisher(model_id) == installed.LOCAL
    return "remove it and add it again" if is_local else "install it again"


def _verify(_: argparse.Namespace) -> int:
    models, problems = installed.scan()
    for model in models:
        try:
            installed.verify(model, CancelToken())
            print(f"{model.id}: ok")
        except (TulkkiError, OSError) as error:
            problems[model.id] = describe(error)
    for model_id, problem in problems.items():
        say(f"{model_id}: {problem}; {_remedy(model_id)}")
    if not models and not problems:
        say("no models installed")
    return 1 if problems else 0
