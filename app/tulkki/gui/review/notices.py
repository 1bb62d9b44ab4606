"""What a review has to tell: problems, a changed source, new terms, and where it was saved."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit

from tulkki.errors import PasswordNeeded
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.phrases import cause_of, sentence
from tulkki.gui.common.saved_files import open_elsewhere
from tulkki.gui.common.widgets import open_dialog
from tulkki.gui.review.saver import ReviewSaver
from tulkki.gui.review.work import ReviewWork
from tulkki.messages import tr, tr_count, translated
from tulkki.session.review_jobs import rows_with_new_terms
from tulkki.session.reviewed_file import SavedCopy
from tulkki.user.glossary import Glossary


class ReviewNotices(Banner):
    """The banner above the rows."""

    answered = Signal()
    other_place_wanted = Signal()

    def __init__(self, work: ReviewWork, saver: ReviewSaver) -> None:
        super().__init__()
        self._work, self._saver = work, saver
        self._untold = ""
        """Of a changed source that saving has found, whose own notice would hide it."""
        work.failed.connect(self._show_failure)
        work.carried_over.connect(self._show_carried_over)
        work.keeper.failed.connect(self._show_keeping_failure)
        saver.saved.connect(self._show_saved)
        saver.failed.connect(self._show_saving_failure)

    def dismiss(self) -> None:
        self.hide()
        self.answered.emit()

    def offer_new_terms(self) -> None:
        """If the glossary has changed, the rows that it bears on can be translated again."""
        work, review = self._work, self._work.review
        if not (plan := work.plan):
            return

        def find() -> tuple[Glossary, list[int]]:
            work.context.writer.idle.wait()
            glossary = work.context.session.glossaries_of(plan).of(*plan.pair)
            return glossary, rows_with_new_terms(list(review.rows), plan.glossary, glossary)

        def redo(indexes: list[int]) -> None:
            if work.review is review:
                work.apply(review.translate_again(indexes))
            self.dismiss()

        def offer(found: tuple[Glossary, list[int]]) -> None:
            glossary, indexes = found
            if work.plan is not plan or glossary == plan.glossary:
                return
            work.plan = replace(plan, glossary=glossary)
            work.translate()
            if indexes:
                count = len(indexes)
                self.say(
                    tr("The glossary has changed"),
                    tr_count(
                        "{n} row that is not confirmed has a new term.",
                        "{n} rows that are not confirmed have a new term.",
                        count,
                    ),
                    (tr("Translate them again"), partial(redo, indexes)),
                    other=(tr("Leave them"), self.dismiss),
                )
                self.button.setFocus()

        work.assistant.do(find, offer)

    def _show_failure(self, error: Exception) -> None:
        def again() -> None:
            self.dismiss()
            self._work.open()

        action = tr("Try again"), again
        if isinstance(error, PasswordNeeded):
            action = tr("Unlock…"), self._ask_password
        self.say(tr("The document can't be translated"), cause_of(error), action, problem=True)

    def _ask_password(self) -> None:
        def unlock(password: str) -> None:
            self._work.password = password
            self.dismiss()
            self._work.open()

        dialog = QInputDialog(self.window())
        dialog.setWindowTitle("Tulkki")
        dialog.setLabelText(tr("Password"))
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
        dialog.textValueSelected.connect(unlock)
        open_dialog(dialog)

    def _show_carried_over(self) -> None:
        detail = tr("Your corrections were carried over to the sentences that are still there.")
        if count := len(self._work.review.unplaced):
            detail += " " + tr_count(
                "{n} correction has no sentence now; it is kept in case that comes back.",
                "{n} corrections have no sentence now; they are kept in case those come back.",
                count,
            )
        heading = tr("The source file has changed")
        if self._saver.is_wanted or self._saver.is_saving:
            self._untold = f"{sentence(heading)} {detail}"
        self.say(heading, detail, self._dismissal(), quiet=True)

    def _show_keeping_failure(self, error: Exception) -> None:
        def again() -> None:
            self.dismiss()
            self._work.keeper.keep(insists=True)

        self.say(
            tr("Your work can't be kept"), cause_of(error), (tr("Try again"), again), problem=True
        )

    def _show_saved(self, copy: SavedCopy) -> None:
        file, notes = self._work.file, [*map(sentence, copy.notes)]
        if copy.spared:
            spared = tr(
                "{name} was changed elsewhere, and is left as it is.", name=copy.spared.name
            )
            notes.insert(0, spared)
        untold, self._untold = self._untold, ""
        if untold:
            notes.insert(0, untold)
        if file:
            notes += map(sentence, file.warnings)
            notes += (tr("Not translated: {kind}.", kind=translated(kind)) for kind in file.skipped)
        self.say(
            tr("Saved as {name}", name=copy.path.name),
            " ".join(notes) or str(copy.path.parent),
            (tr("Open"), partial(open_elsewhere, copy.path)),
            other=self._dismissal(),
            problem=bool(copy.spared or untold),
            quiet=True,
        )

    def _show_saving_failure(self, error: Exception) -> None:
        elsewhere = tr("Save as…"), self.other_place_wanted.emit
        self.say(tr("The document was not saved"), cause_of(error), elsewhere, problem=True)

    def _dismissal(self) -> tuple[str, Callable[[], None]]:
        return tr("Dismiss"), self.dismiss
