"""List, create, rename and delete profiles. Each has a glossary and a memory of its own."""

import argparse

from tulkki.cli.phrases import counted
from tulkki.cli.results import print_table
from tulkki.errors import UsageError
from tulkki.session import Session
from tulkki.user.memory import StoredList
from tulkki.user.profiles import DEFAULT, Profile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    actions.add_parser("list", help="show them, with what each holds")
    creating = actions.add_parser("create", help="make an empty one")
    renaming = actions.add_parser("rename", help="give one another name")
    deleting = actions.add_parser("delete", help="delete one with its glossary and memory")
    for each in (creating, renaming, deleting):
        each.add_argument("name", metavar="NAME")
    renaming.add_argument("new_name", metavar="NEW")
    deleting.add_argument("--yes", action="store_true", help="also if it is not empty")


def run(session: Session, given: argparse.Namespace) -> None:
    profiles = session.profiles
    if given.action == "list":
        rows = [(name, _contents(profiles.get(key))) for key, name in profiles.names().items()]
        print_table([(name, contents or "empty") for name, contents in rows])
    elif given.action == "create":
        print(f"created {profiles.name_of(profiles.create(given.name))}")
    elif given.action == "rename":
        profiles.rename(key := profiles.find(given.name), given.new_name)
        print(f"renamed to {profiles.name_of(key)}")
    else:
        name = profiles.name_of(key := profiles.find(given.name))
        if key != DEFAULT and not given.yes and (contents := _contents(profiles.get(key))):
            raise UsageError(f"{name} holds {contents}; give --yes to delete it for good")
        profiles.delete(key)
        print(f"deleted {name}")


def _contents(profile: Profile) -> str:
    counts = {
        "term": sum(len(each.entries) for each in profile.glossaries.all().values()),
        "sentence": profile.memory.count(StoredList.MEMORY),
        "earlier text": profile.memory.count(StoredList.HISTORY),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)
