"""Editing one entry of the memory."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from tulkki import languages
from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.common.mirroring import isolated
from tulkki.gui.common.qt_text import raw_text, set_language
from tulkki.gui.common.widgets import STRETCH, button, column, label, row, set_keys, set_size
from tulkki.gui.common.worker import Worker
from tulkki.messages import moment, tr
from tulkki.session.origins import origin_text
from tulkki.user.memory import Memory, StoredPair


class EntryDialog(QDialog):
    """It is accepted once the change is stored, so a refusal loses nothing that was typed."""

    def __init__(
        self, entry: StoredPair, memory: Callable[[], Memory], writer: Worker, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Edit the entry – Tulkki"))
        set_size(self, 620, 340)
        self._entry, self._memory, self._writer = entry, memory, writer
        self.source, self.target = (
            QPlainTextEdit(text, tabChangesFocus=True) for text in entry.unit[2:]
        )
        names = [languages.name(code) for code in entry.unit[:2]]
        for field, code in zip((self.source, self.target), entry.unit[:2], strict=True):
            field.setAccessibleName(languages.name(code))
            set_language(field.document(), code)
        about = f"{isolated(origin_text(entry.origin))} · {moment(entry.changed)}"
        self.message = label(about, "muted", wrap=True)
        self.save_button = button(tr("Save"), self._save, "primary")
        set_keys(self.save_button, tr("Save"), "Ctrl+Return")
        layout = column(
            label(names[0]),
            self.source,
            label(names[1]),
            self.target,
            self.message,
            row(STRETCH, self.save_button, button(tr("Cancel"), self.reject)),
        )
        layout.setContentsMargins(18, 14, 18, 16)
        self.setLayout(layout)
        self.target.setFocus()

    def reject(self) -> None:
        if self.save_button.isEnabled():  # or it is being stored
            super().reject()

    def _save(self) -> None:
        texts = _text_of(self.source), _text_of(self.target)
        if texts == self._entry.unit[2:]:
            self.reject()
            return
        self.save_button.setEnabled(False)
        self._writer.do(
            lambda: self._memory().edit(self._entry, *texts), lambda _: self.accept(), self._refuse
        )

    def _refuse(self, error: Exception) -> None:
        self.save_button.setEnabled(True)
        self.message.setText(phrases.sentence(describe(error)))


def _text_of(field: QPlainTextEdit) -> str:
    """`toPlainText` would turn no-break spaces into plain ones."""
    cursor = field.textCursor()
    cursor.select(cursor.SelectionType.Document)
    return raw_text(cursor)
