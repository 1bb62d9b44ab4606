"""The glossary and the memory, for the command line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tulkki.cli.output import warn
from tulkki.errors import StoreError, describe
from tulkki.formats.exchange.glossary_table import read_glossary
from tulkki.models.routes import Leg, ends_of
from tulkki.translation.stage import Preferences
from tulkki.user import glossaries
from tulkki.user.glossary import Glossary


def with_users_words(
    preferences: Preferences, route: Sequence[Leg], file: Path | None, uses_memory: bool
) -> Preferences:
    """The file's terms outrank the stored ones."""
    pair = ends_of(route)
    try:
        entries = glossaries.load(*pair)
    except (StoreError, OSError) as error:
        warn(describe(error))
        entries = []
    if file:
        entries += read_glossary(file, *pair, warn)
    return replace(preferences, glossary=Glossary(entries), uses_memory=uses_memory)
