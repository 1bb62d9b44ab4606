"""Sharing a translator's threads between whole batches and the parts of one operation."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Cores:
    """Each busy worker has one, and the kernel may spread an operation over those left idle."""

    def __init__(self, count: int) -> None:
        self.count = self.per_operation = count
        self._busy = 0
        self._lock = threading.Lock()

    @contextmanager
    def one_taken(self) -> Iterator[None]:
        self._change(1)
        try:
            yield
        finally:
            self._change(-1)

    def _change(self, workers: int) -> None:
        with self._lock:
            self._busy += workers
            self.per_operation = max(1, min(self.count, self.count + 1 - self._busy))
