"""List, install, add, remove and verify models."""

import argparse
import json
from pathlib import Path

from tulkki.cli.output import byte_progress, say
from tulkki.cli.results import print_table
from tulkki.errors import UsageError, describe
from tulkki.models import catalogue, changes, installed
from tulkki.models.catalogue import CatalogueEntry
from tulkki.models.installed import InstalledModel
from tulkki.session import Session
from tulkki.session.request import named_pair
from tulkki.storage.records import NewerFormat
from tulkki_engine import CancelToken, TulkkiError

_Row = tuple[dict[str, object], list[str]]
"""A model as JSON, and as cells."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="the installed models")
    listing.add_argument("--all", action="store_true", help="the whole catalogue")
    listing.add_argument("--json", action="store_true", help="one JSON object a line")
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


def run(session: Session, given: argparse.Namespace) -> int:
    return given.action(session, given) or 0


def _list(session: Session, given: argparse.Namespace) -> None:
    source, target = named_pair(given.source, given.target)
    models, problems = installed.scan(session.home)
    models = [m for m in models if catalogue.covers(m.sources, m.targets, source, target)]
    present = {model.id for model in models}
    entries = (
        catalogue.matching(source, target, session.settings.prefers_firefox) if given.all else []
    )
    rows = [_installed_row(session, model) for model in models]
    rows += [_offered_row(e, source, target) for e in entries if e.id not in present]
    if given.json:
        for record, _ in rows:
            print(json.dumps(record, ensure_ascii=False))
    else:
        print_table([cells for _, cells in rows])
    for model_id, problem in problems.items():
        say(f"{model_id} can't be used: {problem}")
    if not rows:
        say(
            "no such models" if given.all else "no models installed; see 'tulkki models list --all'"
        )


def _record(model: InstalledModel | CatalogueEntry, megabytes: int) -> dict[str, object]:
    entry = catalogue.entries().get(model.id)
    return {
        "id": model.id,
        "sources": list(model.sources),
        "targets": list(model.targets),
        "installed": isinstance(model, InstalledModel),
        "megabytes": megabytes,
        "licence": (entry and entry.licence) or None,
    }


def _installed_row(session: Session, model: InstalledModel) -> _Row:
    megabytes = round(installed.disk_used(session.home, model.id) / 1e6)
    return _record(model, megabytes), [model.id, model.title, f"{megabytes:,} MB", "installed"]


def _offered_row(entry: CatalogueEntry, source: str | None, target: str | None) -> _Row:
    pair = entry.pair_near(source, target)
    weakness = entry.weakness_for(*pair)
    notes = (entry.licence, entry.score(*pair), weakness and f"weak: {weakness}")
    said = "; ".join(str(note) for note in notes if note)
    return _record(entry, entry.megabytes), [
        entry.id,
        entry.title,
        f"about {entry.megabytes} MB",
        said,
    ]


def _install(session: Session, given: argparse.Namespace) -> None:
    assert session.models.download
    model = session.models.download(catalogue.full_id(given.id))
    print(f"{model.id} is installed ({model.title})")


def _add(session: Session, given: argparse.Namespace) -> None:
    source, target = named_pair(given.source, given.target)
    stated = installed.describe(installed.UNLISTED, given.folder, source, target)
    if not catalogue.covers(stated.sources, stated.targets, source, target):
        raise UsageError(f"{given.folder} states other languages: {stated.title}")
    with byte_progress("copying") as progress:
        model = session.models.add_folder(given.folder, (source, target), progress, CancelToken())
    print(f"{model.id} is installed ({model.title})")


def _remove(session: Session, given: argparse.Namespace) -> None:
    model_id = catalogue.full_id(given.id)
    changes.remove(session.home, model_id)
    print(f"{model_id} is removed")


def _remedy(session: Session, model_id: str) -> str:
    try:
        installed.find(session.home, model_id)
    except NewerFormat:
        return "upgrade Tulkki, or remove it"
    except UsageError:  # a stray folder, such as a copy
        return "move that folder away"
    is_local = catalogue.publisher(model_id) == installed.LOCAL
    return "remove it and add it again" if is_local else "install it again"


def _verify(session: Session, _: argparse.Namespace) -> int:
    models, problems = installed.scan(session.home)
    for model in models:
        try:
            installed.verify(model, CancelToken())
            print(f"{model.id}: ok")
        except (TulkkiError, OSError) as error:
            problems[model.id] = describe(error)
    for model_id, problem in problems.items():
        say(f"{model_id}: {problem}; {_remedy(session, model_id)}")
    if not models and not problems:
        say("no models installed")
    return 1 if problems else 0
