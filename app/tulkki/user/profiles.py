"""Profiles: a glossary and a memory for each client or subject.

What must outlast a renaming refers to a profile by its key, which is also its folder's name.
"""

import re
import secrets
import shutil
import unicodedata
from pathlib import Path
from typing import NamedTuple

import regex

from tulkki.errors import StoreError, UsageError
from tulkki.messages import tr
from tulkki.storage.home import Home
from tulkki.storage.records import NewerFormat, read_record, write_record
from tulkki.user.glossaries import GlossaryStore
from tulkki.user.memory import Memory

FORMAT = 1
DEFAULT = ""
"""The key of the profile that is always there."""
DEFAULT_NAME = "Default"
MAX_NAME_CHARS = 60
_KEY = re.compile("[0-9a-f]{16}")
_INVISIBLE = regex.compile(r"(?!(?<=\S)[\u200c\u200d]\S)\p{Cf}")  # but joiners within a word
_RECORD = "profile.json"


class UnknownProfile(UsageError):
    """No profile has that name, or it has been deleted."""


class Profile(NamedTuple):
    """The stores of one profile."""

    key: str
    memory: Memory
    glossaries: GlossaryStore


class Profiles:
    """Those of one home. It looks at the disk each time, since another process may change them."""

    def __init__(self, home: Home) -> None:
        self._home = home
        default = Profile(DEFAULT, Memory(home.memory_file), GlossaryStore(home.glossaries_file))
        self._opened = {DEFAULT: default}

    def names(self) -> dict[str, str]:
        """By key: the default, then the rest by name."""
        keys = (path.parent.name for path in self._home.profiles.glob(f"*/{_RECORD}"))
        found = [(key, self.name_of(key)) for key in keys if _KEY.fullmatch(key)]
        return {DEFAULT: DEFAULT_NAME} | dict(sorted(found, key=lambda each: _folded(each[1])))

    def name_of(self, key: str) -> str:
        """One whose name can't be read goes by its key, so that its words stay within reach."""
        if key == DEFAULT:
            return DEFAULT_NAME
        try:
            return _checked(str(read_record(self._record(key), FORMAT).get("name", key)))
        except (StoreError, UsageError, OSError):
            return key

    def exists(self, key: str) -> bool:
        return key == DEFAULT or bool(_KEY.fullmatch(key) and self._record(key).exists())

    def find(self, name: str) -> str:
        """Its key. Letter case and spacing don't count."""
        names = self.names()
        for key, known in names.items():
            if _folded(known) == _folded(name):
                return key
        message = tr(
            "there is no profile called “{name}”; the profiles are: {names}",
            name=name,
            names=", ".join(names.values()),
        )
        raise UnknownProfile(message)

    def get(self, key: str) -> Profile:
        if not self.exists(key):
            raise UnknownProfile(tr("the profile that this belongs to has been deleted"))
        if key not in self._opened:
            folder, home = self._home.profiles / key, self._home
            memory = Memory(folder / home.memory_file.name)
            glossaries = GlossaryStore(folder / home.glossaries_file.name)
            self._opened.setdefault(key, Profile(key, memory, glossaries))
        return self._opened[key]

    def create(self, name: str) -> str:
        """Returns its key."""
        key = secrets.token_hex(8)
        name = self._free(name, key)
        (self._home.profiles / key).mkdir(0o700, parents=True)
        write_record(self._record(key), FORMAT, {"name": name})
        return key

    def rename(self, key: str, name: str) -> None:
        self._refuse_default(key)
        try:
            record = read_record(self._record(key), FORMAT)
        except NewerFormat:
            raise
        except StoreError:
            record = {}
        write_record(self._record(key), FORMAT, record | {"name": self._free(name, key)})

    def delete(self, key: str) -> None:
        """Its words go first, so that a kill never leaves them where nothing lists them."""
        self._refuse_default(key)
        folder = self._home.profiles / key
        for path in folder.iterdir():
            if path.name != _RECORD and not path.is_dir():
                path.unlink()
        shutil.rmtree(folder)
        self._opened.pop(key, None)

    def _record(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise UnknownProfile(tr("the profile that this belongs to has been deleted"))
        return self._home.profiles / key / _RECORD

    def _refuse_default(self, key: str) -> None:
        if self.get(key).key == DEFAULT:
            raise UsageError(tr("the default profile can't be renamed or deleted"))

    def _free(self, name: str, key: str) -> str:
        name = _checked(name)
        for other, known in self.names().items():
            if other != key and _folded(known) == _folded(name):
                raise UsageError(tr("there is a profile called “{name}” already", name=known))
        return name


def _checked(name: str) -> str:
    name = _tidied(name)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise UsageError(tr("a profile's name needs 1 to {most} characters", most=MAX_NAME_CHARS))
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise UsageError(tr("a profile's name can't have control characters"))
    return name


def _folded(name: str) -> str:
    return _tidied(name).casefold()


def _tidied(name: str) -> str:
    """Without what can't be seen, so that no two names look the same."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())
