"""Limiting the threads of NumPy's BLAS, which the whole process shares."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limits: list[int] = []
_in_force = ExitStack()


@contextmanager
def blas_threads(limit: int | None) -> Iterator[None]:
    """Where the blocks of several threads overlap, the lowest limit holds until it is left."""
    if limit is None:
        yield
        return
    with _lock:
        _limits.append(limit)
        _apply()
    try:
        yield
    finally:
        with _lock:
            _limits.remove(limit)
            _apply()


def with_blas_threads(limit: int | None, events: Iterator[T]) -> Iterator[T]:
    """The limit holds while an event is computed, and not while the caller has it."""
    while True:
        with blas_threads(limit):
            event = next(events, None)
        if event is None:
            return
        yield event


def _apply() -> None:
    _in_force.close()
    if _limits:
        _in_force.enter_context(_controller().limit(limits=min(_limits), user_api="blas"))
