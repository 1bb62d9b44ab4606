"""The thread that downloads and copies models, so that neither blocks translating."""

from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tulkki.gui import phrases
from tulkki.gui.progress import Pace, thinned
from tulkki.gui.task_thread import Report, TaskThread
from tulkki.models import installed
from tulkki_engine import Cancelled, CancelToken


@dataclass(eq=False)
class Task:
    model_id: str
    folder: Path | None = None
    """Copied from here instead of downloaded."""
    pair: tuple[str | None, str | None] = (None, None)
    cancel: CancelToken = field(default_factory=CancelToken)
    share: float = 0
    status: str = "Starting…"
    pace: Pace = field(default_factory=Pace)


def _perform(task: Task, report: Report) -> None:
    from tulkki.models.installing import add_folder, install  # the HTTP client is slow to import

    if task.folder:
        add_folder(task.folder, *task.pair, thinned(report), task.cancel)
    else:
        install(task.model_id, thinned(report), task.cancel)


class Installer(QObject):
    """Its signals arrive on the main thread."""

    changed = Signal()
    succeeded = Signal(str)
    failed = Signal(str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: dict[str, Task] = {}
        self._thread = TaskThread(_perform)
        self._thread.progressed.connect(self._note_progress)
        self._thread.ended.connect(self._note_end)

    def download(self, model_id: str) -> None:
        self._start(Task(model_id))

    def add_folder(self, folder: Path, source: str | None, target: str | None) -> None:
        """The languages are used only if the folder does not state its own."""
        self._start(Task(installed.local_id(folder), folder, (source, target)))

    def cancel(self, model_id: str) -> None:
        if task := self.tasks.pop(model_id, None):
            task.cancel.cancel()
            self.changed.emit()

    def stop(self) -> None:
        for task in self.tasks.values():
            task.cancel.cancel()
        self._thread.stop()

    def _start(self, task: Task) -> None:
        if task.model_id not in self.tasks:
            task.status = "Waiting for another download…" if self.tasks else task.status
            self.tasks[task.model_id] = task
            self._thread.add(task)
            self.changed.emit()

    def _note_progress(self, task: Task, done: int, total: int) -> None:
        task.share = done / total if total else 0
        task.status = f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
        if not total:
            task.status = f"{done / 1e6:,.0f} MB"
        elif done == total:
            task.status = "Checking and preparing…"
        elif rate := task.pace.per_second(done):
            task.status += f" · {rate / 1e6:.1f} MB/s · {phrases.time_left((total - done) / rate)}"
        self.changed.emit()

    def _note_end(self, task: Task, error: Exception | None) -> None:
        if self.tasks.get(task.model_id) is task:
            del self.tasks[task.model_id]
        if error is None:
            self.succeeded.emit(task.model_id)
        elif not isinstance(error, Cancelled):
            self.failed.emit(task.model_id, error)
        self.changed.emit()
