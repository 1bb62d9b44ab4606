"""Standard error: warnings and progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from tqdm import tqdm

Report = Callable[[int, int], None]


def say(message: str) -> None:
    printable = "".join(char if char.isprintable() else " " for char in message)
    tqdm.write(f"tulkki: {printable}", file=sys.stderr)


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
