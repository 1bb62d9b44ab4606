"""The documents in a folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tulkki import languages
from tulkki.errors import describe
from tulkki.formats.table import BY_ENDING, PICTURE
from tulkki.messages import tr_count

_TRANSLATION = re.compile(r"(?P<stem>.+)\.(?P<language>[\w-]{2,12}?)(?:\.\d+)?")
_PASSED_OVER = (".", "~$")  # hidden, or an office program's lock


def documents_in(
    folder: Path, warn: Callable[[str], object], outside: Path | None = None
) -> Iterator[Path]:
    """At any depth, by name. Not what is hidden, under `outside`, or an earlier translation."""
    others, avoided = 0, outside and outside.resolve()
    for parent, folders, names in os.walk(folder, onerror=lambda error: warn(describe(error))):
        here = Path(parent)
        visible = (name for name in folders if not name.startswith(_PASSED_OVER))
        folders[:] = sorted(name for name in visible if (here / name).resolve() != avoided)
        paths = sorted(here / name for name in names if not name.startswith(_PASSED_OVER))
        stems = {path.stem for path in paths}
        for path in paths:
            # Most pictures in a folder are not there to be read.
            if BY_ENDING.get(path.suffix.lower(), PICTURE) is PICTURE or not path.is_file():
                others += 1
            elif not _is_translation(path.stem, stems):
                yield path
    if others:
        warn(
            tr_count(
                "passed over {n} file in {folder}: pictures, or of no format that is translated",
                "passed over {n} files in {folder}: pictures, or of no format that is translated",
                others,
                folder=folder,
            )
        )


def _is_translation(stem: str, neighbours: set[str]) -> bool:
    """Named as Tulkki names one, beside its original."""
    named = _TRANSLATION.fullmatch(stem)
    if not named or named["stem"] not in neighbours:
        return False
    return named["language"] in languages.all_languages()
