"""A file's task, which goes on only while the typing thread is idle."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from tulkki.gui.progress import thinned
from tulkki.gui.task_thread import Report
from tulkki.gui.worker import Request
from tulkki.languages import ENGLISH
from tulkki.languages.detection import detect
from tulkki.models.loaded import LoadedModels
from tulkki.session.files import FileJob, sample_of
from tulkki.text.protection import prose_of
from tulkki.translation.pipeline import Pipeline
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
    warnings: list[str] = field(default_factory=list)


def perform(task: FileTask, report: Report) -> None:
    request = task.request
    if not request.route:
        sample = sample_of(task.path, "", task.cancel)
        task.language = detect(prose_of(sample), request.expected_sources or ()) or ENGLISH
        return
    job = FileJob(task.path, request.route, request.preferences, request.unwrap, task.cancel)
    job.check_folder()
    pipeline = Pipeline(LoadedModels(request.runtime), task.warnings.append)
    job.run(pipeline, lambda data: task.saved.append(job.save_beside(data)), thinned(report))
    task.job = job
