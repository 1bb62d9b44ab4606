"""Stopping a job from another thread."""

import threading

from tulkki_engine.errors import Cancelled


class CancelToken:
    """Give one to a job; `cancel()` from any thread makes the job raise `Cancelled`."""

    def __init__(self) -> None:
        self._flag = threading.Event()

    def cancel(self) -> None:
        self._flag.set()

    @property
    def cancelled(self) -> bool:
        return self._flag.is_set()

    def check(self) -> None:
        """Raise `Cancelled` if the token is set."""
        if self._flag.is_set():
            raise Cancelled("cancelled")
