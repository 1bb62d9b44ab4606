"""Runs the editing tools' searches beside the main job, so that neither waits for the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from tulkki.gui.task_thread import Report, TaskThread
from tulkki_engine import Cancelled, CancelToken, InputError

T = TypeVar("T")


@dataclass(eq=False)
class _Question:
    work: Callable[[CancelToken], Iterable[Any]]
    on_news: Callable[[Any], object]
    on_end: Callable[[Exception | None], object] | None
    cancel: CancelToken = field(default_factory=CancelToken)


def _answer(question: _Question, report: Report) -> None:
    for news in question.work(question.cancel):
        report(news, None)


class Assistant(QObject):
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open: set[_Question] = set()
        self._thread = TaskThread(_answer)
        self._thread.progressed.connect(self._deliver)
        self._thread.ended.connect(self._end)

    @property
    def is_busy(self) -> bool:
        return bool(self._open)

    def ask(
        self,
        work: Callable[[CancelToken], Iterable[T]],
        on_news: Callable[[T], object],
        on_end: Callable[[Exception | None], object] | None = None,
    ) -> CancelToken:
        """The callbacks run on the main thread, and never once the token is cancelled."""
        question = _Question(work, on_news, on_end)
        self._open.add(question)
        self._thread.add(question)
        return question.cancel

    def stop(self) -> None:
        for question in self._open:
            question.cancel.cancel()
        self._thread.stop()

    def _deliver(self, question: _Question, news: object, _: None) -> None:
        if not question.cancel.cancelled:
            question.on_news(news)

    def _end(self, question: _Question, error: Exception | None) -> None:
        self._open.discard(question)
        if question.on_end and not question.cancel.cancelled:
            question.on_end(error)
        # A sentence too long for one pass simply gets no help.
        if error and not isinstance(error, Cancelled | InputError):
            self.failed.emit(error)
