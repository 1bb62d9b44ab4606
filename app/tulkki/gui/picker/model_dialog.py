"""The model picker."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.language_button import LanguageButton
from tulkki.gui.common.widgets import (
    STRETCH,
    ProgressLine,
    button,
    column,
    confirm,
    label,
    row,
    search_box,
    set_size,
    while_open,
)
from tulkki.gui.picker.installer import Installer
from tulkki.gui.picker.model_cards import ModelCards
from tulkki.gui.picker.model_rows import ModelRow, model_rows
from tulkki.messages import arrow, tr, tr_later, translated
from tulkki.models import changes, installed

_COLUMNS = {
    tr_later("Model"): 270,
    tr_later("Languages"): 215,
    tr_later("Size"): 90,
    tr_later("Score on its own test set"): 245,
    "": 110,
}
_SHOWN = (tr_later("All models"), tr_later("Installed"), tr_later("Available"))


class ModelDialog(QDialog):
    """A few cards for a pair, or the full list of models to use, download or remove."""

    def __init__(self, context: Context, installer: Installer, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Models – Tulkki"))
        set_size(self, 1000, 500)
        self._context, self._installer, self._home = context, installer, context.session.home
        self._selection = selection = context.selection
        self._source, self._target = selection.source or "", selection.target
        self._before_adding: set[str] | None = None
        """The models that there were, until the one from a folder has come and is selected."""
        self.rows: list[ModelRow] = []
        self._fetching: set[str] = set()
        self._wants_list = bool(installed.scan(self._home)[1])  # only the list shows damaged ones

        anything = "", tr("Any language")
        self.search = search_box(tr("Search all models"))
        self.source_filter = LanguageButton(tr("From"), selection.favourites, anything)
        self.target_filter = LanguageButton(
            tr("To"), selection.favourites, anything, context.session.models.can_write
        )
        self.shown = QComboBox()
        self.shown.addItems([*map(translated, _SHOWN)])
        self.shown.setAccessibleName(tr("Show"))
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName(tr("Models"))
        self.table.setHeaderLabels([*map(translated, _COLUMNS)])
        for number, width in enumerate(_COLUMNS.values()):
            self.table.setColumnWidth(number, width)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.name, self.details = label(style="heading"), label(wrap=True)
        self.activity, self.progress = label(style="muted", wrap=True), ProgressLine()
        self.disk = label(style="muted")
        self.download_button = button(tr("Download"), self._download, "primary")
        self.use_button = button(tr("Use"), self._use, "primary")
        self.cancel_button = button(tr("Cancel download"), self._cancel)
        self.remove_button = button(tr("Remove"), self._ask_to_remove)
        self.cards, self._list = ModelCards(context, installer), QWidget()
        self.view_button = button("", self._switch_view)
        self._lay_out()

        self.search.textEdited.connect(self._search_everything)
        self.source_filter.chosen.connect(self._filter_source)
        self.target_filter.chosen.connect(self._filter_target)
        self.shown.currentIndexChanged.connect(self._fill)
        self.table.currentItemChanged.connect(self._show_selected)
        self.table.itemActivated.connect(self._activate)
        context.changed.connect(self._fill)
        installer.changed.connect(self._note_activity)
        installer.failed.connect(self._note_failure)
        self._fill()

    def _lay_out(self) -> None:
        about = column(self.name, self.details)
        about.setSpacing(3)
        filters = (self.source_filter, label(arrow()), self.target_filter, self.shown)
        actions = (self.remove_button, self.cancel_button, self.download_button, self.use_button)
        add, close = (
            button(tr("Add folder…"), self._ask_for_folder),
            button(tr("Close"), self.accept),
        )
        listed = column(self.table, row(about, *actions, grow=about), grow=self.table)
        listed.setContentsMargins(0, 0, 0, 0)
        self._list.setLayout(listed)
        views = column(self.cards, self._list)
        layout = column(
            row(self.search, *filters, grow=self.search),
            views,
            self.activity,
            self.progress,
            row(self.view_button, add, self.disk, STRETCH, close),
            grow=views,
        )
        layout.setSpacing(12)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)

    @property
    def selected(self) -> ModelRow | None:
        number = self.table.currentIndex().row()
        return self.rows[number] if 0 <= number < len(self.rows) else None

    def add_folder(self, folder: Path) -> None:
        self.activity.clear()
        self._source = self._target = ""
        self._wants_list = True
        self.search.clear()
        self.shown.setCurrentIndex(1)
        self._before_adding = {each.id for each in self._context.session.models.installed}
        self._installer.add_folder(folder, self._selection.source, self._selection.target)

    def _switch_view(self) -> None:
        self._wants_list = self._list.isHidden()
        if not self._wants_list:
            self.search.clear()
            if not self.cards.cards:
                self._source, self._target = self._selection.source or "", self._selection.target
        self._fill()

    def _search_everything(self, query: str) -> None:
        self._wants_list = True
        if len(query) == 1:  # a new search is not narrowed by the window's pair
            self._source = self._target = ""
        self._fill()

    def _filter_source(self, code: str) -> None:
        self._source = code
        self._fill()

    def _filter_target(self, code: str) -> None:
        self._target = code
        self._fill()

    def _fill(self) -> None:
        self.source_filter.show_language(self._source)
        self.target_filter.show_language(self._target)
        previous, shown = self.selected, self.shown.currentIndex()
        pair, problems = (self._source or None, self._target or None), installed.scan(self._home)[1]
        rows = model_rows(
            self._home,
            self._context.session.models.installed,
            *pair,
            self.search.text(),
            problems,
            self._context.settings.prefers_firefox,
        )
        self.table.clear()
        self.rows = [each for each in rows if shown != (2 if each.is_here else 1)]
        self.table.addTopLevelItems([QTreeWidgetItem(self._cells(each)) for each in self.rows])
        wanted = {previous.id} if previous else set()
        if self._before_adding is not None:
            here = {each.id for each in self._context.session.models.installed}
            if added := here - self._before_adding:
                wanted, self._before_adding = added, None
        same = (n for n, each in enumerate(self.rows) if each.id in wanted)
        if item := self.table.topLevelItem(next(same, 0)):
            self.table.setCurrentItem(item)
        self.disk.setText(
            tr(
                "Models take {size} on this computer",
                size=phrases.size(installed.disk_used(self._home)),
            )
        )
        self._show_selected()
        self.cards.show_pair(self._source, self._target)
        has_cards = bool(self.cards.cards)
        is_list = self._wants_list or not has_cards
        for widget in (self._list, self.shown):
            widget.setVisible(is_list)
        self.cards.setVisible(not is_list)
        self.view_button.setText(tr("Suggested models") if is_list else tr("All models"))
        self.view_button.setEnabled(has_cards or self._selection.offer is not None)

    def _cells(self, each: ModelRow) -> list[str]:
        state = tr("Downloading") if each.id in self._installer.tasks else each.note
        if each.model:
            in_use = any(each.model in leg.models for leg in self._selection.route)
            state = tr("In use") if in_use else tr("Installed")
        return [phrases.short_name(each.id), each.title, each.size, each.score, state]

    def _show_selected(self) -> None:
        each = self.selected
        self.name.setText(each.id if each else tr("No model matches"))
        self.details.setText(each.details if each else "")
        is_coming = bool(each and each.id in self._installer.tasks)
        self.use_button.setVisible(bool(each and each.model))
        # A cancelled download takes room too.
        takes_room = bool(each and (each.is_here or installed.disk_used(self._home, each.id)))
        self.remove_button.setVisible(takes_room and not is_coming)
        self.cancel_button.setVisible(is_coming)
        self.download_button.setVisible(bool(each and each.can_be_downloaded) and not is_coming)

    def _note_activity(self) -> None:
        task = next(iter(self._installer.tasks.values()), None)
        if task:
            self.activity.setText(f"{phrases.short_name(task.model_id)}: {task.status}")
        elif self.progress.isVisibleTo(self):
            self.activity.clear()
        self.progress.show_share(task.share if task else None)
        if self._fetching != self._installer.tasks.keys():
            self._fetching = set(self._installer.tasks)
            self._fill()

    def _note_failure(self, _model_id: str, error: Exception) -> None:
        self.progress.show_share(None)
        self.activity.setText(phrases.sentence(describe(error)))

    def _activate(self) -> None:
        (self._use if self.selected and self.selected.model else self._download)()

    def _download(self) -> None:
        if self.selected and self.selected.can_be_downloaded:
            self._installer.download(self.selected.id)

    def _cancel(self) -> None:
        if self.selected:
            self._installer.cancel(self.selected.id)

    def _use(self) -> None:
        if self.selected and self.selected.model:
            self._selection.use(self.selected.model)
            self.accept()

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a model's folder")):
            self.add_folder(Path(folder))

    def _ask_to_remove(self) -> None:
        if each := self.selected:
            question = tr("Remove {name} from this computer?", name=each.id)
            confirm(self, question, tr("Remove"), partial(self._remove, each.id))

    def _remove(self, model_id: str) -> None:
        def note_failure(error: Exception) -> None:
            self._note_failure(model_id, error)
            self._selection.rescan()

        remove = partial(changes.remove, self._home, model_id)
        self._context.writer.do(
            remove, lambda _: self._selection.rescan(), while_open(self, note_failure)
        )
