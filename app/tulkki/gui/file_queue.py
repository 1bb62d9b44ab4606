"""The files being translated: a row each, under the panes."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFrame, QPlainTextEdit, QScrollArea, QWidget

from tulkki import languages
from tulkki.errors import describe
from tulkki.gui import phrases
from tulkki.gui.choice import Choice
from tulkki.gui.file_task import FileTask, YieldingToken, perform
from tulkki.gui.installer import Installer
from tulkki.gui.progress import Pace
from tulkki.gui.task_thread import TaskThread
from tulkki.gui.widgets import STRETCH, ProgressLine, button, column, label, row, set_size
from tulkki.gui.worker import Request
from tulkki.models.routes import Leg
from tulkki.translation.checks import REASONS

_MOST_HEIGHT = 190


class FileRow(QFrame):
    """It keeps the languages and preferences that were chosen when its file was added."""

    def __init__(self, path: Path, request: Request, target: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.path, self.request, self.target = path, request, target
        self.task: FileTask | None = None
        self.needed: list[str] = []
        self.summary = ""
        self.pace = Pace()
        self.status, self.progress = label(style="muted", wrap=True), ProgressLine()
        self.summary_button = button("Summary", self.show_summary)
        self.action_button = button("", lambda: self._action())
        self.close_button = button("Cancel", self._close)
        self._action: Callable[[], object] = lambda: None
        words = column(label(path.name, "heading", wrap=True), self.status, self.progress)
        words.setSpacing(2)
        layout = row(words, self.summary_button, self.action_button, self.close_button, grow=words)
        layout.setContentsMargins(14, 8, 10, 8)
        self.setLayout(layout)

    def say(
        self,
        status: str,
        action: tuple[str, Callable[[], object]] | None = None,
        share: float | None = None,
    ) -> None:
        self.status.setText(status)
        self.progress.show_share(share)
        self.summary_button.setVisible(bool(self.summary))
        self.action_button.setVisible(action is not None)
        self.close_button.setText("Cancel" if self.task else "Dismiss")
        if action:
            self.action_button.setText(action[0])
            self._action = action[1]

    def show_summary(self) -> QDialog:
        dialog = QDialog(self.window())
        dialog.setWindowTitle("Summary – Tulkki")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = QPlainTextEdit(self.summary, readOnly=True)
        text.setAccessibleName("Sentences to check")
        dialog.setLayout(column(text, row(STRETCH, button("Close", dialog.accept))))
        set_size(dialog, 720, 480)
        dialog.show()
        return dialog

    def _close(self) -> None:
        if self.task:
            self.task.cancel.cancel()
        else:
            self.close()


class FileQueue(QScrollArea):
    def __init__(
        self, choice: Choice, installer: Installer, typing_is_idle: threading.Event
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Files")
        self._choice, self._installer, self._idle = choice, installer, typing_is_idle
        self.rows: list[FileRow] = []
        self._list = column()
        self._list.setContentsMargins(0, 0, 0, 0)
        holder = QWidget()
        holder.setLayout(self._list)
        self.setWidget(holder)
        self.hide()
        self._worker = TaskThread(perform)
        self._worker.progressed.connect(self._note_progress)
        self._worker.ended.connect(self._note_end)
        choice.changed.connect(self._retry_waiting)
        installer.changed.connect(self._retry_waiting)

    def add(self, path: Path, request: Request) -> FileRow:
        source = None if self._choice.detects else request.source
        entry = FileRow(path, replace(request, text="", source=source), self._choice.target)
        entry.close_button.clicked.connect(self._tidy)
        self.rows.append(entry)
        self._list.insertWidget(0, entry)
        entry.show()
        self._start(entry)
        self._tidy()
        return entry

    def stop(self) -> None:
        for task in (entry.task for entry in self.rows if entry.task):
            task.cancel.cancel()
        self._worker.stop()

    def _tidy(self) -> None:
        for entry in [entry for entry in self.rows if entry.isHidden()]:
            self.rows.remove(entry)
            self._list.removeWidget(entry)
            entry.deleteLater()
        self.setFixedHeight(min(_MOST_HEIGHT, 70 * len(self.rows)))
        self.setVisible(bool(self.rows))

    def _start(self, entry: FileRow) -> None:
        route: tuple[Leg, ...] = ()
        source, entry.needed = entry.request.source, []
        if source:
            itinerary = self._choice.route_between(source, entry.target)
            pair = f"{languages.name(source)} → {languages.name(entry.target)}"
            if itinerary is None:
                entry.say(f"There is no model to be had for {pair}.")
                return
            if itinerary.missing:
                entry.needed = [each.id for each in itinerary.missing]
                size = phrases.size(sum(each.megabytes for each in itinerary.missing) * 1e6)
                download = (f"Download (about {size})", lambda: self._download(entry))
                task = next(filter(None, map(self._installer.tasks.get, entry.needed)), None)
                waiting = f"Getting a model: {task.status}" if task else f"{pair} needs a model."
                entry.say(waiting, None if task else download)
                return
            route = itinerary.legs
        glossary = self._choice.glossaries.of(source or "", entry.target)
        preferences = replace(entry.request.preferences, glossary=glossary)
        request = replace(entry.request, route=route, preferences=preferences)
        entry.task, entry.pace = (
            FileTask(entry.path, request, YieldingToken(self._idle)),
            Pace(),
        )
        entry.say("Waiting…")
        self._worker.add(entry.task)

    def _download(self, entry: FileRow) -> None:
        for model_id in entry.needed:
            self._installer.download(model_id)

    def _retry_waiting(self) -> None:
        for entry in (entry for entry in self.rows if entry.needed):
            self._start(entry)

    def _note_progress(self, task: FileTask, done: int, total: int) -> None:
        for entry in (entry for entry in self.rows if entry.task is task):
            status = "Putting it together…" if done == total else f"Translating… {done / total:.0%}"
            if done < total and (rate := entry.pace.per_second(done)):
                status += f" · {phrases.time_left((total - done) / rate)}"
            entry.say(status, share=done / total)

    def _note_end(self, task: FileTask, error: Exception | None) -> None:
        for entry in [entry for entry in self.rows if entry.task is task]:
            entry.task = None
            if task.job:
                _show_result(entry, task)
            elif task.cancel.cancelled:
                entry.say("Cancelled.", ("Go on", partial(self._start, entry)))
            elif error:
                entry.say(
                    phrases.sentence(describe(error)),
                    ("Try again", partial(self._start, entry)),
                )
            else:
                entry.request = replace(entry.request, source=task.language)
                self._start(entry)


def _show_result(entry: FileRow, task: FileTask) -> None:
    assert task.job
    document, flagged, saved = task.job.document, task.job.flagged, task.saved[0]
    notes = [f"Not translated: {kind}." for kind in document.skipped]
    notes += map(phrases.sentence, task.warnings)
    doubts = [
        "\n".join(
            [*(REASONS[flag] for flag in each.flags), document.segments[each.index].text, each.text]
        )
        for each in flagged
    ]
    entry.summary = "\n\n".join(notes + doubts)
    count = [f"{len(flagged):,} of {len(document.segments):,} sentences to check."] * bool(flagged)
    url = QUrl.fromLocalFile(saved.absolute())
    entry.say(
        " ".join([f"Saved as {saved.name}.", *count, *notes]),
        ("Open", partial(QDesktopServices.openUrl, url)),
    )
