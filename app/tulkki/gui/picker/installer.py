"""The thread that downloads and copies models, so that neither blocks translating."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.progress import Pace, thinned
from tulkki.messages import tr
from tulkki.models import installed
from tulkki_engine import Cancelled, CancelToken


@dataclass(eq=False)
class Download:
    """A model on its way here."""

    model_id: str
    folder: Path | None = None
    """Copied from here instead of downloaded."""
    pair: tuple[str | None, str | None] = (None, None)
    cancel: CancelToken = field(default_factory=CancelToken)
    share: float = 0
    status: str = field(default_factory=lambda: tr("Starting…"))
    pace: Pace = field(default_factory=Pace)


class Installer(QObject):
    """Fetches models one at a time."""

    changed = Signal()
    succeeded = Signal(str)
    failed = Signal(str, object)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.tasks: dict[str, Download] = {}
        self._models, self._worker = context.session.models, context.new_worker()

    def download(self, *model_ids: str) -> None:
        for model_id in model_ids:
            self._start(Download(model_id))

    def add_folder(self, folder: Path, source: str | None, target: str | None) -> None:
        """The languages are used only if the folder does not state its own."""
        self._start(Download(installed.local_id(folder), folder, (source, target)))

    def cancel(self, model_id: str) -> None:
        if task := self.tasks.pop(model_id, None):
            task.cancel.cancel()
            self.changed.emit()

    def stop(self) -> None:
        for task in self.tasks.values():
            task.cancel.cancel()

    def _start(self, task: Download) -> None:
        if task.model_id not in self.tasks:
            task.status = tr("Waiting for another download…") if self.tasks else task.status
            self.tasks[task.model_id] = task
            self._worker.do(
                partial(self._perform, task),
                lambda _: self._note_end(task, None),
                partial(self._note_end, task),
            )
            self.changed.emit()

    def _perform(self, task: Download) -> None:
        task.cancel.check()
        progress = thinned(self._worker.relay(partial(self._note_progress, task)))
        if task.folder:
            self._models.add_folder(task.folder, task.pair, progress, task.cancel)
        else:
            self._models.install(task.model_id, progress, task.cancel)

    def _note_progress(self, task: Download, done: int, total: int) -> None:
        task.share = done / total if total else 0
        task.status = tr("{done:,.0f} of {total:,.0f} MB", done=done / 1e6, total=total / 1e6)
        if not total:
            task.status = tr("{done:,.0f} MB", done=done / 1e6)
        elif done == total:
            task.status = tr("Checking and preparing…")
        elif rate := task.pace.per_second(done):
            speed = tr("{rate:.1f} MB/s", rate=rate / 1e6)
            task.status += f" · {speed} · {phrases.time_left((total - done) / rate)}"
        self.changed.emit()

    def _note_end(self, task: Download, error: Exception | None) -> None:
        if self.tasks.get(task.model_id) is task:
            del self.tasks[task.model_id]
        if error is None:
            self.succeeded.emit(task.model_id)
        elif not isinstance(error, Cancelled):
            self.failed.emit(task.model_id, error)
        self.changed.emit()
