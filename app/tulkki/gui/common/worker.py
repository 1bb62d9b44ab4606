"""The window's one kind of thread."""

import queue
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal

from tulkki.errors import EXPECTED
from tulkki_engine import CancelToken

T = TypeVar("T")
P = ParamSpec("P")
OnEnd = Callable[[Exception | None], object]


def _ignore(*_: Any) -> None:
    """For an outcome that nobody waits for."""


class Worker(QThread):
    """Does tasks in turn, and calls back on the main thread. It starts with its first task."""

    faulted = Signal(object)
    """With an error that is Tulkki's own fault."""
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.idle = threading.Event()
        """For another thread to wait on."""
        self.idle.set()
        self._tasks: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._adding = threading.Lock()
        self._open: list[CancelToken] = []
        self._is_stopped = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        """Until the last callback has run."""
        return bool(self._open)

    def ask(
        self,
        work: Callable[[CancelToken], Iterable[T]],
        on_news: Callable[[T], object],
        on_end: OnEnd = _ignore,
    ) -> CancelToken:
        """For an answer that may go out of date: no callback runs once the token is cancelled."""
        cancel = CancelToken()

        def unless_cancelled(callback: Callable[[Any], object], value: object) -> None:
            if not cancel.cancelled:
                callback(value)

        def answer() -> None:
            cancel.check()
            for news in work(cancel):
                self.relay(unless_cancelled)(on_news, news)

        self._add(answer, partial(unless_cancelled, on_end), cancel)
        return cancel

    def do(
        self,
        action: Callable[[], T],
        on_done: Callable[[T], object] = _ignore,
        on_error: Callable[[Exception], object] = _ignore,
    ) -> None:
        """For what has been promised: it is done even if the window closes meanwhile."""
        results: list[T] = []
        self._add(
            lambda: results.append(action()),
            lambda error: on_error(error) if error else on_done(results[0]),
            CancelToken(),
        )

    def relay(self, callback: Callable[P, object]) -> Callable[P, None]:
        """The callback, made fit to be called by a task."""
        return lambda *values, **named: self._posted.emit(partial(callback, *values, **named))

    def stop(self) -> None:
        self._is_stopped = True
        for cancel in self._open:
            cancel.cancel()
        self._tasks.put(None)
        self.wait()

    def run(self) -> None:
        while task := self._tasks.get():
            task()
            del task  # it may hold a model
            with self._adding:
                if self._tasks.empty():
                    self.idle.set()
        self.idle.set()

    def _add(self, action: Callable[[], object], on_end: OnEnd, cancel: CancelToken) -> None:
        def end(error: Exception | None) -> None:
            self._open.remove(cancel)
            if error and not isinstance(error, EXPECTED):
                self.faulted.emit(error)
            on_end(error)

        def task() -> None:
            try:
                action()
            except Exception as error:  # the window shows it, and the thread lives on
                self.relay(end)(error)
            else:
                self.relay(end)(None)

        if not self._is_stopped:
            self._open.append(cancel)
            with self._adding:
                self.idle.clear()
                self._tasks.put(task)
            self.start()

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._is_stopped:
            call()
