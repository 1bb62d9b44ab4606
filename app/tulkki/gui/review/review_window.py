"""The review window: the rows, the current one in two panes, and their commands."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMessageBox, QSplitter, QWidget

from tulkki import languages
from tulkki.gui.common import widgets
from tulkki.gui.common.context import Context
from tulkki.gui.common.mirroring import keep_edge
from tulkki.gui.common.saved_files import ask_where_to_save
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import button, card, column, menu_command, open_dialog, row
from tulkki.gui.dialogs.glossary_dialog import GlossaryDialog
from tulkki.gui.review import names
from tulkki.gui.review.commands import RowCommands
from tulkki.gui.review.keys import review_keys
from tulkki.gui.review.looks import RowLooks
from tulkki.gui.review.notices import ReviewNotices
from tulkki.gui.review.page_preview import PagePreview
from tulkki.gui.review.row_panes import RowEditor, RowPanes
from tulkki.gui.review.row_table import RowTable
from tulkki.gui.review.saver import ReviewSaver
from tulkki.gui.review.summary import summary_of
from tulkki.gui.review.work import ReviewWork
from tulkki.gui.tools.editing_tools import EditingTools
from tulkki.messages import tr
from tulkki.session.review_store import ReviewRecord
from tulkki.session.reviewed_file import SavedCopy

_COUNTING_MS, _SAYING_MS = 150, 5000
_PANE_ZOOM = 0.85
_ROW_COMMANDS = "confirm", "join", "split", "copy_source", "forget", "dismiss"
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class ReviewWindow(QWidget):
    """One document in one pair of languages."""

    closed = Signal()

    def __init__(self, context: Context, record: ReviewRecord) -> None:
        super().__init__()
        self.work = work = ReviewWork(context, record, self)
        self.saver, looks = ReviewSaver(work), RowLooks(work)
        self.table, self.panes = RowTable(work, looks), RowPanes(work, looks)
        self.source, self.output = self.panes.source, self.panes.output
        self.editor = RowEditor(self.panes)
        self.commands = RowCommands(self.table, self.panes, self.editor)
        self.finder = self.commands.finder
        self.notices, self.preview = ReviewNotices(work, self.saver), PagePreview(work)
        self.about_row, self.counts = widgets.status_label(), widgets.status_label()
        self.message = widgets.label(style="accent")
        self.progress = widgets.ProgressLine()
        self.save_button = button(tr("Save"), self.save, "primary")
        self.confirm_button = button(tr("Confirm"), self.commands.confirm)
        self.confirm_button.setToolTip(review_keys()["confirm"][0] + " (↵)")
        self.menu = QMenu(self)
        self.menu.setAccessibleName(tr("Menu"))
        self.menu_button = widgets.icon_button("menu", tr("Menu"), "F10", self._open_menu)
        self._is_leaving = self._closes_once_saved = False
        self._counting = QTimer(self, singleShot=True, interval=_COUNTING_MS)
        self._saying = QTimer(self, singleShot=True, interval=_SAYING_MS)
        self._lay_out()
        self._add_commands()
        self._connect()
        self.setWindowIcon(icon("tulkki"))
        self._show_counts()
        widgets.set_size(self, 1180, 760)
        self.output.setFocus()

    def save(self, chosen: Path | None = None) -> None:
        self.saver.save(chosen)
        if self.saver.is_wanted:
            self.message.setText(tr("It will be saved once all the rows are translated."))
        elif self.saver.is_saving:
            self.message.setText(tr("Saving…"))

    def save_as(self) -> None:
        if file := self.work.file:
            record = self.work.keeper.record
            usual = self.work.path.with_suffix(f".{record.target}{file.ending}")
            if record.copy and record.copy.endswith(file.ending):  # a picture's may be its text
                usual = Path(record.copy)
            if chosen := ask_where_to_save(self, usual, file.ending):
                self.save(chosen)

    def open_glossary(self) -> GlossaryDialog | None:
        work, record = self.work, self.work.keeper.record
        if not work.context.session.profiles.exists(record.profile):
            return None
        pair, term = (record.source, record.target), self.tools.selected_term()
        dialog = GlossaryDialog(work.context, pair, term, self, record.profile)
        dialog.finished.connect(self.notices.offer_new_terms)
        return open_dialog(dialog)

    def leave(self, comes_back: bool) -> None:
        """Without a question. If it `comes_back`, the next start offers to go on with it."""
        if not self._is_leaving:
            self._is_leaving = True
            self.hide()
            self.panes.show(None)  # which makes the tools drop what they have asked for
            self.work.close(comes_back)
            self.closed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        keeper = self.work.keeper
        event.ignore()
        if self.saver.is_saving:
            self._closes_once_saved = True
        elif keeper.is_saved and not self.saver.is_wanted:
            self.leave(comes_back=False)
        else:
            self._ask_to_save(keeper.is_failing)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.work.reread_if_changed()
            self.notices.offer_new_terms()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A row has no line breaks, so Enter is free to confirm it."""
        is_pressed = event.type() == QEvent.Type.KeyPress
        if not (is_pressed and isinstance(event, QKeyEvent) and event.key() in _ENTER):
            return False
        if watched is self.output:
            self.commands.confirm()
        else:
            self.output.setFocus()
        return True

    def _lay_out(self) -> None:
        finder, zoom = self.finder, self.work.context.settings.zoom
        for pane in (self.source, self.output):
            pane.set_zoom(round(zoom * _PANE_ZOOM))
        cards = row(card("quietCard", self.source), card("card", self.output))
        foot = row(self.about_row, self.message, self.confirm_button, grow=self.about_row)
        lower, below = QWidget(), column(cards, foot, grow=cards)
        below.setContentsMargins(0, 0, 0, 0)
        lower.setLayout(below)
        across, down = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for splitter, first, second, sizes in (
            (down, self.table, lower, [520, 170]),
            (across, down, self.preview, [720, 420]),
        ):
            splitter.addWidget(first)
            splitter.addWidget(second)
            splitter.setSizes(sizes)
            splitter.setHandleWidth(10)
            splitter.setChildrenCollapsible(False)
        keep_edge(across)
        top = row(finder.kind, finder.words, self.save_button, self.menu_button, grow=finder.words)
        layout = column(top, finder, self.notices, across, self.progress, self.counts, grow=across)
        layout.setContentsMargins(18, 12, 18, 10)
        layout.setSpacing(8)
        self.setLayout(layout)
        self.tools = EditingTools(
            self.source, self.output, self.panes, self.editor, self.open_glossary
        )
        below.insertWidget(1, self.tools.match_card)
        replacing = finder.new, finder.one_button, finder.all_button, finder.case, finder.whole
        order: tuple[QWidget, ...] = (finder.kind, finder.words, *replacing, self.save_button)
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def _add_commands(self) -> None:
        commands, editor = self.commands, self.editor
        groups: list[dict[str, Callable[[], object]]] = [
            {
                "confirm": commands.confirm,
                "next_flag": commands.next_flag,
                "previous_flag": partial(commands.next_flag, backward=True),
                "next_row": partial(self.table.step, 1),
                "previous_row": partial(self.table.step, -1),
                "switch": self._switch,
            },
            {
                "join": commands.join,
                "split": commands.split,
                "copy_source": commands.copy_source,
                "forget": editor.forget,
                "dismiss": editor.dismiss_flags,
                "undo": editor.undo,
                "redo": editor.redo,
            },
            {
                "find": self._find,
                "filter": self.finder.offer_kinds,
                "glossary": self.open_glossary,
            },
            {"save": self.save, "save_as": self.save_as, "close": self.close},
        ]
        keys = review_keys()
        for group in groups:
            self.menu.addSeparator()
            for name, action in group.items():
                command = menu_command(keys[name][0], self, keys[name][1])
                command.triggered.connect(lambda _=False, action=action: action())
                self.menu.addAction(command)
                self.addAction(command)  # so that its keys work while the menu is closed
                if name in _ROW_COMMANDS:
                    self.table.addAction(command)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for sequence, other in (("Ctrl+H", self._find), ("Esc", self._back_to_editor)):
            QShortcut(QKeySequence(sequence), self).activated.connect(other)

    def _connect(self) -> None:
        work = self.work
        self.table.moved.connect(self._show_current)
        self.table.doubleClicked.connect(lambda _: self.output.setFocus())
        self.finder.words.returnPressed.connect(self.commands.next_found)
        self.commands.said.connect(self._say)
        self._saying.timeout.connect(self.message.clear)
        self.notices.answered.connect(self.output.setFocus)
        self.notices.other_place_wanted.connect(self.save_as)
        self.saver.saved.connect(self._note_saved)
        self.saver.failed.connect(self._stay_open)
        self._counting.timeout.connect(self._show_counts)
        work.changed.connect(self._note_changes)
        work.failed.connect(self._stay_open)
        work.carried_over.connect(self._stay_open)
        for watched in (self.table, self.output):
            watched.installEventFilter(self)

    def _show_current(self) -> None:
        if (index := self.table.current) is not None:
            self.work.keeper.current = index
        if index != self.panes.index and self._saying.isActive():
            self.message.clear()  # it was about the other row
        self.panes.show(index)
        self.preview.draw_soon()
        self._note_changes([index])

    def _note_changes(self, indexes: list[int | None]) -> None:
        index, current = self.panes.index, self.panes.row
        if index in indexes:
            parts: tuple[str, ...] = ()
            if current and index is not None:
                place, state = self.table.place(index), names.state_name(current.state)
                parts = state, place, *names.reasons(current).splitlines()
            self.about_row.setText(" · ".join(filter(None, parts)))
            self.output.setAccessibleDescription(self.about_row.text())
        if not self._counting.isActive():
            self._counting.start()

    def _show_counts(self) -> None:
        work, record = self.work, self.work.keeper.record
        summary, share = summary_of(work, len(self.table.shown))
        self.counts.setText(summary)
        self.progress.show_share(share)
        parts = [work.path.name, languages.pair_name(record.source, record.target)]
        if record.profile and work.context.session.profiles.exists(record.profile):
            parts.append(work.context.session.profiles.name_of(record.profile))
        self.setWindowTitle(("" if work.keeper.is_saved else "• ") + " – ".join([*parts, "Tulkki"]))

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._saying.start()

    def _note_saved(self, copy: SavedCopy) -> None:
        self.message.clear()
        self._show_counts()
        if copy.spared:  # or nobody would learn of the new name
            self._stay_open()
        elif self._closes_once_saved and not self.saver.is_wanted:
            self._closes_once_saved = False
            self.close()

    def _stay_open(self) -> None:
        self._closes_once_saved = False
        self.message.clear()

    def _ask_to_save(self, is_failing: bool) -> None:
        def save() -> None:
            self._closes_once_saved = True
            self.save()

        question = tr("The saved document lacks your latest changes. The review itself is kept.")
        if is_failing:
            question = tr("Your latest changes can't be kept. Closing without saving loses them.")
        box, role = QMessageBox(self, text=question), QMessageBox.ButtonRole
        box.setWindowTitle("Tulkki")
        box.setDefaultButton(saving := box.addButton(tr("Save"), role.AcceptRole))
        saving.clicked.connect(save)
        leaving = box.addButton(tr("Close without saving"), role.DestructiveRole)
        leaving.clicked.connect(lambda: self.leave(comes_back=False))
        box.addButton(tr("Cancel"), role.RejectRole)
        open_dialog(box)

    def _switch(self) -> None:
        (self.table if self.output.hasFocus() else self.output).setFocus()

    def _find(self) -> None:
        if selected := self.output.selected() or self.source.selected():
            self.finder.words.setText(selected)
        self.finder.words.setFocus()
        self.finder.words.selectAll()

    def _back_to_editor(self) -> None:
        self.notices.hide()
        if self.finder.words.text():
            self.finder.words.clear()
            self.finder.settle()
        self.output.setFocus()

    def _open_menu(self) -> None:
        widgets.open_menu(self.menu, self.menu_button)
