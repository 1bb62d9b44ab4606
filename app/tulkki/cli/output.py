"""Standard error: warnings and progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


def say(message: str) -> None:
    printable = "".join(char if char.isprintable() else " " for char in message)
    tqdm.write(f"tulkki: {printable}", file=sys.stderr)


@contextmanager
def byte_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """The bar appears with the first report, so a refused download shows none."""
    bars: list[tqdm[Any]] = []
    interval = 0.1 if sys.stderr.isatty() else 5.0

    def report(done: int, total: int) -> None:
        if not bars:
            bars.append(
                tqdm(
                    desc=label,
                    total=total,
                    initial=done,
                    unit="B",
                    unit_scale=True,
                    mininterval=interval,
                )
            )
        bars[0].update(done - bars[0].n)

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()


def sentence_progress(total: int) -> "tqdm[Any]":
    """Shown on a terminal only, and only for a job that takes a while."""
    return tqdm(total=total, unit=" sentences", delay=2, leave=False, disable=None)
