"""The language that a file says its translations are in."""

import re
from collections.abc import Iterable
from itertools import islice

from tulkki import languages
from tulkki.languages.detection import other_language
from tulkki.messages import tr
from tulkki.text.protection import prose_of
from tulkki_engine import InputError

_SAMPLED_TRANSLATIONS = 100


def language_of(stated: str) -> str | None:
    """Takes gettext's names too, such as de_DE.UTF-8 and sr@latin."""
    return languages.find(re.sub(r"[.@].*", "", stated.replace("@latin", "-Latn")))


def is_stated(stated: str, target: str) -> bool:
    """pt fits pt-BR, but one script does not fit another."""
    found = language_of(stated) or ""
    return found == target or languages.base(found) == target or found == languages.base(target)


def seemingly_mixed(stated: str, translations: Iterable[str], target: str) -> list[str]:
    """For the list of what is left, if the file names no language. A guess refuses nothing."""
    words = prose_of(" ".join(islice(translations, _SAMPLED_TRANSLATIONS)))
    if target and not language_of(stated) and (found := other_language(words, target)):
        return [
            tr(
                "the existing translations, which seem to be in {language}",
                language=languages.name(found),
            )
        ]
    return []


def check_no_mixing(stated: str, target: str) -> None:
    """For a file that has translations already."""
    if target and (found := language_of(stated)) and not is_stated(stated, target):
        name = languages.name(found)
        raise InputError(
            tr(
                "it holds translations into {stated}, which would be mixed with {language}; "
                "translate it into {stated}, or start from its template",
                stated=name,
                language=languages.name(target),
            )
        )
