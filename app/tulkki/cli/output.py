"""Standard error: errors, warnings and progress."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from tulkki.errors import AlreadyInTarget, PasswordNeeded, ReadOnlyFolder, TargetNeeded, describe
from tulkki.user.profiles import UnknownProfile
from tulkki_engine import OptionError, Options

Report = Callable[[int, int], None]


def printable(text: str) -> str:
    """On one line, and without the codes that steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]", " ", text)


def say(message: str) -> None:
    tqdm.write(f"tulkki: {printable(message)}", file=sys.stderr)


def explained(error: BaseException) -> str:
    """An error's line, with options spelled as they are typed here."""
    if isinstance(error, TargetNeeded):
        return f"{error} with --to"
    if isinstance(error, PasswordNeeded):
        return f"{error}; give the right one with --password"
    if isinstance(error, ReadOnlyFolder):
        return f"{error}; give another place with --output"
    if isinstance(error, AlreadyInTarget):
        return f"{error}; give --from"
    if isinstance(error, UnknownProfile):
        return f"{error}; `tulkki profiles create NAME` makes one"
    if not isinstance(error, OptionError):
        return describe(error)
    if error.option == "target":
        return f"--to {error.problem}"
    names = "|".join(each.name for each in fields(Options) if "_" in each.name)
    problem = re.sub(rf"\b({names}|finish)\b", lambda name: _flag(name[0]), error.problem)
    return f"{_flag(error.option)} {problem}"


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def warn(message: str) -> None:
    say(f"warning: {message}")


def byte_progress(label: str) -> AbstractContextManager[Report]:
    interval = 0.1 if sys.stderr.isatty() else 5.0
    return _progress(desc=label, unit="B", unit_scale=True, mininterval=interval)


def job_progress() -> AbstractContextManager[Report]:
    """Shown on a terminal only, and only for a job that takes a while."""
    return _progress(
        bar_format="{l_bar}{bar}| {remaining} left", delay=2, leave=False, disable=None
    )


@contextmanager
def _progress(**style: Any) -> Iterator[Report]:
    """The bar appears with the first report, so a refused download shows none."""
    bars: list[tqdm[Any]] = []

    def report(done: int, total: int) -> None:
        if not bars:
            bars.append(tqdm(total=total, initial=done, **style))
        bars[0].update(done - bars[0].n)

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()
