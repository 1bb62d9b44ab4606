"""Waiting for another program without holding up the window."""

import time
from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Yields whenever it has to wait."""
_STEP_MS = 5


def until(condition: Callable[[], object], seconds: float) -> Steps[bool]:
    """Whether it came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        yield
    return True


class StepRunner(QObject):
    """Runs each set of steps to its end before the next, since they share the clipboard."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Steps[None]] = deque()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def run(self, steps: Steps[None]) -> None:
        self._waiting.append(steps)
        if len(self._waiting) == 1:
            self._timer.start(0)

    def stop(self) -> None:
        self._timer.stop()
        while self._waiting:
            self._waiting.popleft().close()

    def _advance(self) -> None:
        has_ended = True
        try:
            has_ended = next(self._waiting[0], True) or False
        finally:
            if has_ended:
                self._waiting.popleft()
            if self._waiting:
                self._timer.start(_STEP_MS)
