"""The thread that translates files, one at a time, whenever the typing thread is idle."""

import queue
import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QThread, Signal

from tulkki.files.job import FileJob, sample_of
from tulkki.gui.progress import thinned
from tulkki.gui.worker import Request
from tulkki.store.languages import ENGLISH
from tulkki.store.loaded import LoadedModels
from tulkki.text.detection import detect
from tulkki.text.pipeline import Pipeline
from tulkki_engine import CancelToken


class YieldingToken(CancelToken):
    """Checked at every decoder step, so waiting here gives typing the whole processor."""

    def __init__(self, may_run: threading.Event) -> None:
        super().__init__()
        self._may_run = may_run

    def check(self) -> None:
        while not self.cancelled and not self._may_run.wait(0.02):
            pass
        super().check()


@dataclass(eq=False)
class FileTask:
    """Without a route in its request, the task is only to detect the language."""

    path: Path
    request: Request
    cancel: CancelToken
    language: str | None = None
    job: FileJob | None = None
    saved: list[Path] = field(default_factory=list)
    error: Exception | None = None


class FileWorker(QThread):
    progressed = Signal(object, object, object)
    ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.tasks: queue.Queue[FileTask | None] = queue.Queue()

    def run(self) -> None:
        while task := self.tasks.get():
            try:
                self._perform(task)
            except Exception as error:  # the window shows it, and the thread lives on
                task.error = error
            self.ended.emit(task)

    def _perform(self, task: FileTask) -> None:
        request = task.request
        task.cancel.check()
        if not request.route:
            sample = sample_of(task.path, "", task.cancel)
            task.language = detect(sample, request.expected_sources or ()) or ENGLISH
            return

        report = thinned(partial(self.progressed.emit, task))

        job = FileJob(task.path, request.route, request.preferences, request.unwrap, task.cancel)
        job.check_folder()
        pipeline = Pipeline(LoadedModels(request.runtime))
        job.run(pipeline, lambda data: task.saved.append(job.save_beside(data)), report)
        task.job = job
