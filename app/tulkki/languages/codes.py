"""Language codes and names. Tulkki's own code for a language is its BCP 47 tag."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from tulkki import messages
from tulkki.errors import UsageError
from tulkki.languages.scripts import UNSPACED_LANGUAGES
from tulkki.messages import tr, tr_count

ENGLISH = "en"


@dataclass(frozen=True)
class Language:
    """A language's code, its names and its direction of writing."""

    code: str
    name: str
    own_name: str
    other_names: list[str]
    spellings: list[str]
    """How models write it, the best target token first."""
    rtl: bool


@cache
def _table() -> Any:
    return json.loads(files("tulkki_resources").joinpath("languages.json").read_bytes())


@cache
def all_languages() -> dict[str, Language]:
    return {code: Language(code, **row) for code, row in _table()["languages"].items()}


def _key(text: str) -> str:
    return text.strip().casefold().replace("_", "-")


@cache
def _by_key() -> dict[str, str]:
    languages = all_languages().values()
    # Later entries win: a code outranks a name, and an English name a language's own.
    keys = {_key(each.own_name): each.code for each in languages if each.own_name}
    keys |= {_key(name): each.code for each in languages for name in (each.name, *each.other_names)}
    keys |= {_key(code): each.code for each in languages for code in (each.code, *each.spellings)}
    return keys


def find(text: str) -> str | None:
    """The code for `de`, `deu`, `de-DE` or `German`, in any letter case."""
    key = _key(text)
    while key and key not in _by_key():
        key = key.rpartition("-")[0]
    return _by_key().get(key)


def require(text: str) -> str:
    if code := find(text):
        return code
    raise UsageError(
        tr("unknown language {text!r}; give a code such as de, or a name such as German", text=text)
    )


def name(code: str) -> str:
    """In the language of the interface."""
    interface = messages.current()
    return (interface and interface.language_name(code)) or english_name(code)


def english_name(code: str) -> str:
    language = all_languages().get(code)
    return language.name if language else code


def base(code: str) -> str:
    """Without script or region. A model that reads one variant reads them all."""
    return code.partition("-")[0]


def is_right_to_left(code: str) -> bool:
    return code in all_languages() and all_languages()[code].rtl


def uses_spaces(code: str) -> bool:
    return base(code) not in UNSPACED_LANGUAGES


def token_for(code: str, tokens: Collection[str]) -> str | None:
    """Which of a model's target tokens asks for this language."""
    spellings = all_languages()[code].spellings if code in all_languages() else [code]
    return next((spelling for spelling in spellings if spelling in tokens), None)


def list_names(codes: Collection[str], most: int = 3) -> str:
    names = [name(code) for code in codes]
    many = tr_count("{n} language", "{n} languages", len(names))
    return ", ".join(names) if len(names) <= most else many


def pair_key(source: str, target: str) -> str:
    """How stored files name a direction."""
    return f"{source}>{target}"


def common() -> frozenset[str]:
    """The languages that have a recommended model to or from English."""
    return frozenset(_table()["common"])


def pair_name(source: str, target: str) -> str:
    return f"{name(source)} {messages.arrow()} {name(target)}"


def script_of(code: str) -> str:
    """As ISO 15924 names it: the one in the code, else the language's usual one, else Latin."""
    from babel.core import get_global  # slow to import

    parts = [*code.split("-"), *get_global("likely_subtags").get(base(code), "").split("_")]
    return next((part for part in parts if len(part) == 4), "Latn")
