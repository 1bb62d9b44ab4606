"""The memory and the history: to read, erase, import and export."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QPlainTextEdit, QTabBar, QWidget

from tulkki import languages
from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.text_table import TextTable
from tulkki.gui.common.widgets import (
    STRETCH,
    button,
    column,
    confirm,
    label,
    row,
    search_box,
    set_size,
)
from tulkki.session import exchange
from tulkki.user.memory import StoredList, StoredPair
from tulkki_engine import CancelToken

_MOST_SHOWN = 1000
_KINDS = "Translation memories (*.tmx);;All files (*)"
_SWITCHES = {
    StoredList.MEMORY: "Remember and reuse the sentences that I correct or confirm",
    StoredList.HISTORY: "Keep a history of the texts that I translate",
}


class MemoryDialog(QDialog):
    """Lists what is stored. The database is used on the writer's thread alone."""

    changed = Signal()
    reopened = Signal(object)

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Memory and history – Tulkki")
        set_size(self, 900, 560)
        self._session, self._settings = context.session, context.settings
        self._writer = context.writer
        self._shown: list[StoredPair] = []
        self._listing, self._importing = CancelToken(), CancelToken()
        self._tasks, self._is_closing = 0, False
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("What is stored")
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        for table in StoredList:
            self.tabs.addTab(table.capitalize())
        self.switch, self.search = QCheckBox(), search_box("Search")
        self.table = TextTable("Stored text", ("Text", "Translation", "Languages", "Saved"))
        self.detail = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.detail.setMaximumHeight(90)
        self.detail.setAccessibleName("The selected entry")
        self.count, self.message = label(style="muted"), label(wrap=True)
        self.open_button = button("Open", self._reopen)
        self.erase_button = button("Erase", self._erase_selected)
        self.erase_all_button = button("Erase all…", self._ask_to_erase_all)
        self._files = button("Import…", self._ask_to_import), button("Export…", self._ask_to_export)
        actions = self.open_button, self.erase_button, self.erase_all_button, *self._files
        layout = column(
            self.tabs,
            self.switch,
            row(self.search, self.count, grow=self.search),
            self.table,
            self.detail,
            self.message,
            row(*actions, STRETCH, button("Close", self.accept)),
            grow=self.table,
        )
        layout.setContentsMargins(18, 14, 18, 16)
        layout.setSpacing(9)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._show_tab)
        self.switch.clicked.connect(self._set_switch)
        self.search.textChanged.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.activated.connect(self._reopen)
        self.table.on_delete(self._erase_selected)
        self._show_tab()

    def import_file(self, path: Path) -> None:
        work = partial(exchange.import_memory, self._session, path, (None, None), self._importing)
        self._perform("Importing…", work)

    def export_file(self, path: Path) -> None:
        def work() -> str:
            exchange.export_memory(self._session, path, (None, None))
            return f"Saved as {path.name}."

        self._perform("Exporting…", work)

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

    def _perform(self, doing: str, work: Callable[[], str]) -> None:
        self._say(doing)
        self._tasks += 1
        self._writer.do(work, self._note_done, lambda error: self._note_done(describe(error)))

    def _note_done(self, outcome: str) -> None:
        self._say(phrases.sentence(outcome))
        self._tasks -= 1
        self.changed.emit()
        (self.accept if self._is_closing else self._list)()

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def _show_tab(self) -> None:
        is_memory = self._table == StoredList.MEMORY
        self.switch.setText(_SWITCHES[self._table])
        self.switch.setChecked(self._settings.memory if is_memory else self._settings.history)
        self.open_button.setVisible(not is_memory)
        for each in self._files:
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

        memory = self._session.memory
        self._listing.cancel()
        self._listing = self._writer.ask(
            lambda _: [(memory.search(table, query, _MOST_SHOWN), memory.count(table))],
            self._fill,
            lambda error: self._say(phrases.sentence(describe(error))) if error else None,
        )

    def _fill(self, found: tuple[list[StoredPair], int]) -> None:
        self._shown, total = found
        self.table.show_rows(list(map(_cells, self._shown)))
        some = f"{len(self._shown):,} of " if len(self._shown) < total else ""
        self.count.setText(f"{some}{total:,} stored")
        self.erase_all_button.setEnabled(total > 0)
        self._show_selected()

    def _selected(self) -> list[StoredPair]:
        return [self._shown[number] for number in self.table.selected_rows()]

    def _show_selected(self) -> None:
        chosen = self._selected()
        self.erase_button.setEnabled(bool(chosen))
        self.open_button.setEnabled(len(chosen) == 1)
        self.detail.setVisible(len(chosen) == 1)
        self.detail.setPlainText("\n".join(chosen[0].unit[2:]) if len(chosen) == 1 else "")

    def _reopen(self) -> None:
        if self._table == StoredList.HISTORY and (chosen := self._selected()):
            self.reopened.emit(chosen[0].unit)
            self.accept()

    def _erase(self, ids: list[int] | None) -> None:
        table = self._table

        def work() -> str:
            self._session.memory.erase(table, ids)
            return "Erased."

        self._perform("Erasing…", work)

    def _erase_selected(self) -> None:
        ids = [entry.id for entry in self._selected()]
        if len(ids) > 1:
            confirm(
                self, f"Erase {len(ids):,} entries for good?", "Erase", lambda: self._erase(ids)
            )
        elif ids:
            self._erase(ids)

    def _ask_to_erase_all(self) -> None:
        confirm(
            self, f"Erase the whole {self._table} for good?", "Erase", lambda: self._erase(None)
        )

    def _ask_to_import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Import a memory", "", _KINDS)[0]:
            self.import_file(Path(name))

    def _ask_to_export(self) -> None:
        if name := QFileDialog.getSaveFileName(self, "Export the memory", "memory.tmx", _KINDS)[0]:
            self.export_file(Path(name))


def _cells(entry: StoredPair) -> tuple[str, ...]:
    pair = languages.pair_name(*entry.unit[:2])
    return *entry.unit[2:], pair, time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.changed))
