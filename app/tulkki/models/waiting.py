"""Waiting that a cancel can cut short."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import TypeVar

from tulkki_engine import CancelToken

T = TypeVar("T")
_POLL_SECONDS = 0.05


def pause(seconds: float, cancel: CancelToken) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        cancel.check()
        time.sleep(_POLL_SECONDS)


def interruptible(produce: Callable[[], Generator[T]], cancel: CancelToken) -> Iterator[T]:
    """Run `produce` on a thread that can be left behind: nothing interrupts a stalled read."""
    items: queue.Queue[tuple[T] | Exception | None] = queue.Queue(maxsize=64)
    abandoned = threading.Event()

    def run() -> None:
        try:
            for item in produce():
                items.put((item,))
                if abandoned.is_set():
                    return
            items.put(None)
        except Exception as error:
            items.put(error)

    threading.Thread(target=run, name="tulkki-download", daemon=True).start()
    try:
        while True:
            cancel.check()
            try:
                item = items.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item[0]
    finally:
        abandoned.set()
        with suppress(queue.Empty):
            while True:  # frees a producer that waits for room
                items.get_nowait()
