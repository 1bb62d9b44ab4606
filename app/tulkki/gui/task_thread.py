"""A thread that performs tasks in turn and reports to the main thread."""

import queue
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QThread, Signal

Report = Callable[[Any, Any], None]


class TaskThread(QThread):
    """Tasks have a `cancel` token. Connect only methods of QObjects: a lambda would run here."""

    progressed = Signal(object, object, object)
    """The task, and the two values that it reported."""
    ended = Signal(object, object)
    """The task, and its exception or None."""

    def __init__(self, perform: Callable[[Any, Report], None]) -> None:
        super().__init__()
        self._perform = perform
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.start()

    def add(self, task: object) -> None:
        self._tasks.put(task)

    def stop(self) -> None:
        """Cancel the tasks first."""
        self._tasks.put(None)
        self.wait()

    def run(self) -> None:
        while self._perform_next():
            pass

    def _perform_next(self) -> bool:
        if (task := self._tasks.get()) is None:
            return False
        try:
            task.cancel.check()
            self._perform(task, partial(self.progressed.emit, task))
        except Exception as error:  # the window shows it, and the thread lives on
            self.ended.emit(task, error)
        else:
            self.ended.emit(task, None)
        return True
