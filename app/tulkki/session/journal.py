"""The finished sentences of an unfinished file, for the next try to go on from."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from tulkki.text.document import Segment
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan

FORMAT = 1
KEPT_DAYS = 14


class Journal:
    """A line of JSON per sentence. It only saves time, so failing to write it is no error."""

    def __init__(self, folder: Path, segments: Sequence[Segment], plan: Plan) -> None:
        sentences = [(each.paragraph, each.text) for each in segments]
        # A program's own function among the options may do anything, so that run is never resumed.
        key = json.dumps(
            [version("tulkki"), plan.identity(), sentences], default=lambda _: uuid4().hex
        )
        self._path = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.v{FORMAT}.jsonl"
        self._file: TextIO | None = None

    def read(self, count: int) -> dict[int, Translation]:
        done = {}
        with suppress(OSError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError):  # the line that a kill cut short
                    match json.loads(line):
                        case [int(index), str(text), list(flags), list(via)] if 0 <= index < count:
                            done[index] = Translation(
                                index, text, tuple(map(Flag, flags)), via=tuple(map(str, via))
                            )
        return done

    def add(self, translation: Translation) -> None:
        record = [translation.index, translation.text, translation.flags, translation.via]
        with suppress(OSError):
            if self._file is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                private = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
                self._file = os.fdopen(private, "a", buffering=1, encoding="ascii")
                self._file.write("\n")
            self._file.write(json.dumps(record) + "\n")

    def close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()

    def delete(self) -> None:
        self.close()
        with suppress(OSError):
            self._path.unlink()


def forget_abandoned(folder: Path) -> None:
    """They hold the user's text, so they must not pile up."""
    for path in folder.glob("*.jsonl"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                path.unlink()
