"""The memory and the history: to read, edit, erase, import and export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QPlainTextEdit, QTabBar, QWidget

from tulkki import languages
from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.phrases import file_filter
from tulkki.gui.common.text_table import TextTable
from tulkki.gui.common.widgets import (
    STRETCH,
    button,
    column,
    confirm,
    label,
    open_dialog,
    row,
    search_box,
    set_size,
)
from tulkki.gui.dialogs.entry_dialog import EntryDialog
from tulkki.messages import moment, tr, tr_count, tr_later, translated
from tulkki.session import exchange
from tulkki.session.origins import origin_text
from tulkki.user.memory import Memory, StoredList, StoredPair
from tulkki.user.profiles import DEFAULT
from tulkki_engine import CancelToken

_MOST_SHOWN = 1000
_ORIGIN_COLUMN = 4
_SWITCHES = {
    StoredList.MEMORY: tr_later("Remember and reuse the sentences that I correct or confirm"),
    StoredList.HISTORY: tr_later("Keep a history of the texts that I translate"),
}


class MemoryDialog(QDialog):
    """Lists what is stored. The database is used on the writer's thread alone."""

    changed = Signal()
    reopened = Signal(object)

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Memory and history – Tulkki"))
        session, self._settings = context.session, context.settings
        if session.profile_key != DEFAULT:
            self.setWindowTitle(tr("Memory and history of {name} – Tulkki", name=session.profile))
        set_size(self, 1000, 560)
        self._profile = partial(session.profiles.get, session.profile_key)
        self._writer = context.writer
        self._shown: list[StoredPair] = []
        self._listing, self._importing = CancelToken(), CancelToken()
        self._tasks, self._is_closing = 0, False
        self.tabs = QTabBar()
        self.tabs.setAccessibleName(tr("What is stored"))
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        for table in StoredList:
            self.tabs.addTab(tr("Memory") if table is StoredList.MEMORY else tr("History"))
        self.switch, self.search = QCheckBox(), search_box(tr("Search"))
        titles = tr("Text"), tr("Translation"), tr("Languages"), tr("Saved"), tr("Origin")
        self.table = TextTable(tr("Stored text"), titles)
        self.detail = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.detail.setMaximumHeight(90)
        self.detail.setAccessibleName(tr("The selected entry"))
        self.count, self.message = label(style="muted"), label(wrap=True)
        self.open_button = button(tr("Open"), self._reopen)
        self.edit_button = button(tr("Edit…"), self.edit_selected)
        self.replaces = QCheckBox(tr("Imports replace what is stored"))
        self.erase_button = button(tr("Erase"), self._erase_selected)
        self.erase_all_button = button(tr("Erase all…"), self._ask_to_erase_all)
        self._files = (
            button(tr("Import…"), self._ask_to_import),
            button(tr("Export…"), self._ask_to_export),
        )
        erasing = self.erase_button, self.erase_all_button
        actions = self.open_button, self.edit_button, *erasing, *self._files
        layout = column(
            self.tabs,
            row(self.switch, STRETCH, self.replaces),
            row(self.search, self.count, grow=self.search),
            self.table,
            self.detail,
            self.message,
            row(*actions, STRETCH, button(tr("Close"), self.accept)),
            grow=self.table,
        )
        layout.setContentsMargins(18, 14, 18, 16)
        layout.setSpacing(9)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._show_tab)
        self.switch.clicked.connect(self._set_switch)
        self.search.textChanged.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.activated.connect(self._activate)
        self.table.on_delete(self._erase_selected)
        self._show_tab()
        self.search.setFocus()

    def import_file(self, path: Path) -> None:
        replaces, cancel = self.replaces.isChecked(), self._importing

        def work() -> str:
            lines = exchange.import_memory(self._memory, path, (None, None), cancel, replaces)
            return " ".join(map(phrases.sentence, lines))

        self._perform(tr("Importing…"), work)

    def export_file(self, path: Path) -> None:
        def work() -> str:
            exchange.export_memory(self._memory, path, (None, None))
            return tr("Saved as {name}.", name=path.name)

        self._perform(tr("Exporting…"), work)

    def edit_selected(self) -> EntryDialog | None:
        if len(chosen := self._selected()) != 1:
            return None
        dialog = EntryDialog(chosen[0], lambda: self._memory, self._writer, self)
        dialog.accepted.connect(self._note_edited)
        return open_dialog(dialog)

    def done(self, result: int) -> None:
        """Closing stops an import, but waits for anything that has been promised, like erasing."""
        self._is_closing = True
        self._listing.cancel()
        self._importing.cancel()
        if not self._tasks:
            super().done(result)

    @property
    def _table(self) -> StoredList:
        return list(StoredList)[self.tabs.currentIndex()]

    @property
    def _memory(self) -> Memory:
        return self._profile().memory

    def _perform(self, doing: str, work: Callable[[], str]) -> None:
        self._say(doing)
        self._tasks += 1
        self._writer.do(work, self._note_done, lambda error: self._note_done(describe(error)))

    def _note_done(self, outcome: str) -> None:
        self._say(phrases.sentence(outcome))
        self._tasks -= 1
        self.changed.emit()
        (self.accept if self._is_closing else self._list)()

    def _note_edited(self) -> None:
        self._say(tr("The entry is saved."))
        self.changed.emit()
        self._list()

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def _show_tab(self) -> None:
        is_memory = self._table == StoredList.MEMORY
        self.switch.setText(translated(_SWITCHES[self._table]))
        self.switch.setChecked(self._settings.memory if is_memory else self._settings.history)
        self.open_button.setVisible(not is_memory)
        self.table.setColumnHidden(_ORIGIN_COLUMN, not is_memory)
        for each in (self.edit_button, self.replaces, *self._files):
            each.setVisible(is_memory)
        self._say("")
        self._fill(([], 0))
        self._list()

    def _set_switch(self, is_on: bool) -> None:
        if self._table == StoredList.MEMORY:
            self._settings.memory = is_on
        else:
            self._settings.history = is_on
        self.changed.emit()

    def _list(self) -> None:
        table, query = self._table, self.search.text().strip()
        self._listing.cancel()
        self._listing = self._writer.ask(
            lambda _: [(self._memory.search(table, query, _MOST_SHOWN), self._memory.count(table))],
            self._fill,
            lambda error: self._say(phrases.sentence(describe(error))) if error else None,
        )

    def _fill(self, found: tuple[list[StoredPair], int]) -> None:
        self._shown, total = found
        self.table.show_rows(list(map(_cells, self._shown)))
        if (shown := len(self._shown)) < total:
            self.count.setText(
                tr_count("{shown:,} of {n} stored", "{shown:,} of {n} stored", total, shown=shown)
            )
        else:
            self.count.setText(tr_count("{n} stored", "{n} stored", total))
        self.erase_all_button.setEnabled(total > 0)
        self._show_selected()

    def _selected(self) -> list[StoredPair]:
        return [self._shown[number] for number in self.table.selected_rows()]

    def _show_selected(self) -> None:
        chosen = self._selected()
        self.erase_button.setEnabled(bool(chosen))
        self.open_button.setEnabled(len(chosen) == 1)
        self.edit_button.setEnabled(len(chosen) == 1)
        self.detail.setVisible(len(chosen) == 1)
        self.detail.setPlainText("\n".join(chosen[0].unit[2:]) if len(chosen) == 1 else "")

    def _activate(self) -> None:
        (self._reopen if self._table == StoredList.HISTORY else self.edit_selected)()

    def _reopen(self) -> None:
        if self._table == StoredList.HISTORY and (chosen := self._selected()):
            self.reopened.emit(chosen[0].unit)
            self.accept()

    def _erase(self, ids: list[int] | None) -> None:
        table = self._table

        def work() -> str:
            self._memory.erase(table, ids)
            return tr("Erased.")

        self._perform(tr("Erasing…"), work)

    def _erase_selected(self) -> None:
        ids = [entry.id for entry in self._selected()]
        if len(ids) > 1:
            confirm(
                self,
                tr_count("Erase {n} entry for good?", "Erase {n} entries for good?", len(ids)),
                tr("Erase"),
                lambda: self._erase(ids),
            )
        elif ids:
            self._erase(ids)

    def _ask_to_erase_all(self) -> None:
        confirm(
            self,
            tr("Erase the whole memory for good?")
            if self._table == StoredList.MEMORY
            else tr("Erase the whole history for good?"),
            tr("Erase"),
            lambda: self._erase(None),
        )

    def _ask_to_import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Import a memory"), "", _kinds())[0]:
            self.import_file(Path(name))

    def _ask_to_export(self) -> None:
        if name := QFileDialog.getSaveFileName(
            self, tr("Export the memory"), "memory.tmx", _kinds()
        )[0]:
            self.export_file(Path(name))


def _cells(entry: StoredPair) -> tuple[str, ...]:
    pair = languages.pair_name(*entry.unit[:2])
    return *entry.unit[2:], pair, moment(entry.changed), origin_text(entry.origin)


def _kinds() -> str:
    return file_filter(tr("Translation memories"), [".tmx"])
