"""Where a translation may be saved, and who may read it there."""

import os
import stat
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from tulkki.errors import ReadOnlyFolder, UsageError
from tulkki.formats.opening import fits_ending, may_hold_text
from tulkki.formats.table import FileFormat
from tulkki.messages import tr
from tulkki_engine import replacing

_LONGEST_NAME = 255  # bytes


def refuse_original(output: Path, originals: Iterable[Path | int]) -> None:
    """Also through a link, or by another name. An int is an open file."""
    for original in originals:
        with suppress(OSError):
            if output.is_file() and os.path.samestat(output.stat(), os.stat(original)):  # noqa: PTH116
                raise UsageError(
                    tr(
                        "{output} is the input; saving there would destroy the original",
                        output=output,
                    )
                )


def refuse_unfit_ending(output: Path, kind: FileFormat | None) -> None:
    """None is bare text."""
    if not (fits_ending(kind, output.suffix) if kind else may_hold_text(output.suffix)):
        usual = (kind.saved_ending or kind.endings[0]) if kind else ".txt"
        raise UsageError(
            tr(
                "the translation is not a {suffix} file; save it as {usual}",
                suffix=output.suffix,
                usual=usual,
            )
        )


def refuse_read_only(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise ReadOnlyFolder(
            tr("the translation can't be saved in {folder}: it is read-only", folder=folder)
        )


def saving(output: Path, originals: Iterable[Path]) -> AbstractContextManager[BinaryIO]:
    """The file appears only when whole, and nobody can read it who can't read the originals."""
    mode = 0o666
    for status in (path.stat() for path in originals if path.is_file()):
        mode &= stat.S_IMODE(status.st_mode) | 0o600
        if hasattr(os, "getegid") and status.st_gid != os.getegid() and not mode & stat.S_IROTH:
            mode &= ~stat.S_IRWXG  # it will belong to another group
    return replacing(output, mode)


def name_beside(source: Path, language: str, ending: str) -> Path:
    """As name.de.ext, or name.de.2.ext and so on if that is taken."""
    for number in count(1):
        tail = f".{language or 'translated'}{f'.{number}' if number > 1 else ''}{ending}"
        stem = source.stem
        while len(os.fsencode(stem + tail)) > _LONGEST_NAME and stem:
            stem = stem[:-1]
        if not os.path.lexists(path := source.with_name(stem + tail)):
            break
    return path
