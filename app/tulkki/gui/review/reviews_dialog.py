"""The list of the reviews that are kept."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from tulkki import languages
from tulkki.gui.common.context import Context
from tulkki.gui.common.text_table import TextTable
from tulkki.gui.common.widgets import (
    STRETCH,
    button,
    column,
    confirm,
    label,
    row,
    set_size,
    while_open,
)
from tulkki.messages import moment, number, tr, tr_count
from tulkki.session.review_store import ReviewRecord, ReviewStore


class ReviewsDialog(QDialog):
    """Opens and deletes them."""

    chosen = Signal(object)
    deleting = Signal(object)
    """Before a review is deleted, so that its window can close."""

    def __init__(self, context: Context, add_file: Callable[[], object], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Reviews – Tulkki"))
        set_size(self, 860, 420)
        self._context, self._store = context, ReviewStore(context.session.home.reviews)
        self.records: list[ReviewRecord] = []
        titles = tr("Document"), tr("Folder"), tr("Languages"), tr("Confirmed"), tr("Changed")
        self.table = TextTable(tr("Reviews"), titles)
        self.open_button = button(tr("Open"), self._open, "primary")
        self.delete_button = button(tr("Delete"), self._ask_to_delete)
        adding = button(tr("Review a file…"), self.accept)
        adding.clicked.connect(lambda: add_file())
        hint = tr("A review holds the document's text, and only you can read it on this computer.")
        buttons = adding, self.delete_button, STRETCH, self.open_button
        layout = column(
            label(hint, "muted", wrap=True),
            self.table,
            row(*buttons, button(tr("Close"), self.accept)),
        )
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)
        self.table.activated.connect(self._open)
        self.table.on_delete(self._ask_to_delete)
        self._list_after([])

    def _list_after(self, deleted: list[ReviewRecord]) -> None:
        def work() -> list[ReviewRecord]:
            for record in deleted:
                self._store.delete(record.name)
            return self._store.records()

        complain = self._context.complaint(tr("There is a problem with the reviews"))
        self._context.writer.do(work, while_open(self, self._show), complain)

    def _show(self, records: list[ReviewRecord]) -> None:
        self.records = records
        self.table.show_rows([self._cells(each) for each in records])
        self.table.selectRow(0)
        self.table.setFocus()
        for each in (self.open_button, self.delete_button):
            each.setEnabled(bool(records))

    def _cells(self, record: ReviewRecord) -> tuple[str, ...]:
        path, profiles = Path(record.path), self._context.session.profiles
        pair = languages.pair_name(record.source, record.target)
        if record.profile and profiles.exists(record.profile):
            pair = f"{profiles.name_of(record.profile)}: {pair}"
        return (
            path.name,
            str(path.parent),
            pair,
            f"{number(record.confirmed)} / {number(record.total)}",
            moment(record.changed),
        )

    def _selected(self) -> list[ReviewRecord]:
        return [self.records[number] for number in self.table.selected_rows()]

    def _open(self) -> None:
        records = self._selected()
        self.accept()
        for record in records:
            self.chosen.emit(record)

    def _ask_to_delete(self) -> None:
        def delete() -> None:
            for record in records:
                self.deleting.emit(record)
            self._list_after(records)

        if records := self._selected():
            question = tr_count(
                "Delete {n} review? Saved documents and the memory stay as they are.",
                "Delete {n} reviews? Saved documents and the memory stay as they are.",
                len(records),
            )
            confirm(self, question, tr("Delete"), delete)
