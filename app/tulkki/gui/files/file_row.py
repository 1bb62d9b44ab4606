"""One document's row: what is happening to it, and what can be done next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFrame, QLineEdit, QPlainTextEdit

from tulkki.formats.encoding import USUAL_ENCODINGS, encoding_named
from tulkki.formats.table import BY_ENDING, PLAIN_TEXT
from tulkki.gui.common import phrases
from tulkki.gui.common.mirroring import set_margins
from tulkki.gui.common.progress import Pace
from tulkki.gui.common.saved_files import open_elsewhere
from tulkki.gui.common.widgets import (
    STRETCH,
    ProgressLine,
    button,
    column,
    label,
    row,
    set_direction,
    set_size,
)
from tulkki.gui.files.file_languages import FileLanguages
from tulkki.messages import tr, tr_count, translated
from tulkki.session import FileReport
from tulkki.session.request import TranslationRequest
from tulkki.session.selection import LanguageSelection
from tulkki.text.document import Segment
from tulkki.translation.checks import REASONS
from tulkki_engine import CancelToken

if TYPE_CHECKING:
    from tulkki.session.reviewed_file import SavedCopy


class FileRow(QFrame):
    """Shows a document. It keeps the preferences that were chosen when that was added."""

    encoding_chosen = Signal(str)
    columns_wanted = Signal()
    review_wanted = Signal()

    def __init__(
        self, path: Path, request: TranslationRequest, selection: LanguageSelection
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.path, self.request = path, request
        self.cancel: CancelToken | None = None
        """Of its task, while it has one."""
        self.needed: list[str] = []
        self.is_detected = self.is_approved = False
        """Its language has been found; the user has said to translate it."""
        self.languages = FileLanguages(selection)
        self.summary = ""
        self.report: FileReport | None = None
        self.beginning: Sequence[Segment] = ()
        """Of a long document, for a review to show while it reads the rest."""
        self.is_in_review = False
        self.chosen_output: Path | None = None
        """Until the translation has been saved there."""
        self._saved: tuple[Path, int] | None = None
        self._pace = Pace()
        self.status, self.progress = label(style="muted", wrap=True), ProgressLine()
        self.encoding = QComboBox()
        self.encoding.hide()
        self.encoding.setAccessibleName(tr("Encoding"))
        self.encoding.setToolTip(
            tr("The file's encoding is a guess. If letters look wrong, choose it")
        )
        self.encoding.activated.connect(
            lambda: self.encoding_chosen.emit(self.encoding.currentData())
        )
        self.columns_button = button(tr("Columns"), self.columns_wanted.emit)
        if not BY_ENDING.get(path.suffix.lower(), PLAIN_TEXT).has_columns:
            self.columns_button.hide()
        self.side_by_side = QCheckBox(tr("Side by side"))
        self.side_by_side.setToolTip(tr("Put each original page beside its translation"))
        self.side_by_side.toggled.connect(self._set_side_by_side)
        self.password = QLineEdit(
            placeholderText=tr("Password"), echoMode=QLineEdit.EchoMode.Password
        )
        self.password.setAccessibleName(tr("Password"))
        self.password.returnPressed.connect(lambda: self._action())
        self.password.hide()
        if path.suffix.lower() != ".pdf":
            self.side_by_side.hide()
        self.summary_button = button(tr("Summary"), self.show_summary)
        self.review_button = button(tr("Review"), self.review_wanted.emit)
        self.review_button.setToolTip(tr("Correct the translation sentence by sentence"))
        self.review_button.hide()
        self.action_button = button("", lambda: self._action())
        self.close_button = button(tr("Cancel"), self._close)
        self._action: Callable[[], object] = lambda: None
        words = column(label(path.name, "heading", wrap=True), self.status, self.progress)
        words.setSpacing(2)
        buttons = self.columns_button, self.summary_button, self.review_button, self.action_button
        choices = row(self.encoding, self.password, self.side_by_side, STRETCH)
        controls = row(STRETCH, *buttons, self.close_button)
        self._layout = row(words, self.languages, choices, controls, grow=words)
        set_margins(self._layout, 14, 8, 10, 8)
        self.setLayout(self._layout)

    def set_narrow(self, is_narrow: bool) -> None:
        set_direction(self._layout, is_narrow)

    @property
    def own_output(self) -> Path | None:
        """What it saved before, if nobody has changed that since."""
        path, stamp = self._saved or (None, 0)
        return path if path and path.exists() and path.stat().st_mtime_ns == stamp else None

    def say(
        self,
        status: str,
        action: tuple[str, Callable[[], object]] | None = None,
        share: float | None = None,
    ) -> None:
        self.status.setText(status)
        self.progress.show_share(share)
        if self.is_approved:
            self.languages.hide()
        self.password.hide()
        self.side_by_side.setEnabled(not self.cancel and not self._saved)
        self.encoding.setEnabled(not self.cancel)
        self.columns_button.setEnabled(not self.cancel)
        self.summary_button.setVisible(bool(self.summary))
        self.action_button.setVisible(action is not None)
        self.close_button.setText(tr("Cancel") if self.cancel else tr("Dismiss"))
        if action:
            self.action_button.setText(action[0])
            self._action = action[1]
            if self.window().focusWidget() is self:
                self.action_button.setFocus()

    def ask_password(self, again: Callable[[], object]) -> None:
        def unlock() -> None:
            self.request = replace(self.request, password=self.password.text())
            self.password.clear()
            again()

        cause = (
            tr("That password does not open it.") if self.request.password else tr("It is locked.")
        )
        self.say(cause, (tr("Unlock"), unlock))
        self.password.show()
        self.password.setFocus()

    def show_summary(self) -> QDialog:
        dialog = QDialog(self.window())
        dialog.setWindowTitle(tr("Summary – Tulkki"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = QPlainTextEdit(self.summary, readOnly=True)
        text.setAccessibleName(tr("Sentences to check"))
        dialog.setLayout(column(text, row(STRETCH, button(tr("Close"), dialog.accept))))
        set_size(dialog, 720, 480)
        dialog.show()
        return dialog

    def show_progress(self, done: int, total: int) -> None:
        status = (
            tr("Putting it together…")
            if done == total
            else tr("Translating… {share:.0%}", share=done / total)
        )
        if done < total and (rate := self._pace.per_second(done)):
            status += f" · {phrases.time_left((total - done) / rate)}"
        self.say(status, share=done / total)

    def show_report(self, report: FileReport) -> None:
        self.report, self._saved = report, (report.path, report.path.stat().st_mtime_ns)
        self.chosen_output = None
        flagged = [segment for segment in report.segments if segment.flags]
        notes = [*map(phrases.sentence, report.notes)]
        notes += [tr("Not translated: {kind}.", kind=translated(kind)) for kind in report.skipped]
        doubts = [
            "\n".join([*(translated(REASONS[flag]) for flag in s.flags), s.source, s.text])
            for s in flagged
        ]
        self.summary = "\n\n".join(notes + doubts)
        if flagged:
            notes.insert(
                0,
                tr_count(
                    "{count:,} of {n} sentence to check.",
                    "{count:,} of {n} sentences to check.",
                    len(report.segments),
                    count=len(flagged),
                ),
            )
        if report.encoding:
            self._offer_encodings(report.encoding)
        opening = partial(open_elsewhere, report.path)
        self.say(
            " ".join([tr("Saved as {name}.", name=report.path.name), *notes]), (tr("Open"), opening)
        )

    def show_copy(self, copy: "SavedCopy") -> None:
        """One that a review has saved. Translating again must not write over it."""
        self._saved, self.summary, self.report, self.chosen_output = None, "", None, None
        opening = tr("Open"), partial(open_elsewhere, copy.path)
        self.say(tr("Reviewed, and saved as {name}.", name=copy.path.name), opening)

    def _offer_encodings(self, guessed: str) -> None:
        names = {encoding_named(name): name for name in (guessed, *USUAL_ENCODINGS)}
        self.encoding.clear()
        for code, name in names.items():
            self.encoding.addItem(name, code)
        self.encoding.show()

    def _set_side_by_side(self, is_on: bool) -> None:
        self.request = replace(self.request, side_by_side=is_on)

    def _close(self) -> None:
        if self.cancel:
            self.cancel.cancel()
        else:
            self.close()
