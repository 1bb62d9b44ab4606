"""Limiting the threads of NumPy's BLAS, which the whole process shares."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_controller = cache(ThreadpoolController)
_limiting = threading.Lock()


@contextmanager
def blas_threads(limit: int | None) -> Iterator[None]:
    """One thread limits at a time: a second would take the first's limit for the one to restore."""
    if limit is None or not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _controller().limit(limits=limit, user_api="blas"):
            yield
    finally:
        _limiting.release()


def with_blas_threads(limit: int | None, events: Iterator[T]) -> Iterator[T]:
    """The limit holds while an event is computed, and not while the caller has it."""
    while True:
        with blas_threads(limit):
            event = next(events, None)
        if event is None:
            return
        yield event
