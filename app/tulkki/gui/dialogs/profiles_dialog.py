"""The profiles: to choose, create, rename and delete."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.mirroring import isolated
from tulkki.gui.common.widgets import (
    STRETCH,
    button,
    column,
    confirm,
    label,
    row,
    search_box,
    set_size,
    while_open,
)
from tulkki.messages import tr
from tulkki.user.profiles import DEFAULT, MAX_NAME_CHARS


class ProfilesDialog(QDialog):
    """Changes go through the writer's thread, behind whatever is still to be stored."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Profiles – Tulkki"))
        set_size(self, 480, 400)
        self._context, self._profiles = context, context.session.profiles
        self._names: dict[str, str] = {}
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Profiles"))
        self.name = search_box(tr("Name of a client or subject"))
        self.name.setMaxLength(MAX_NAME_CHARS)
        self.create_button = button(tr("Create"), self._create)
        self.rename_button = button(tr("Rename"), self._rename)
        self.delete_button = button(tr("Delete…"), self._ask_to_delete)
        self.use_button = button(tr("Use"), self._use, "primary")
        self.message = label(wrap=True)
        about = tr("Each profile has a glossary, a memory and a history of its own.")
        layout = column(
            label(about, "muted", wrap=True),
            self.list,
            row(self.name, self.create_button, self.rename_button, grow=self.name),
            self.message,
            row(self.delete_button, STRETCH, self.use_button, button(tr("Close"), self.reject)),
            grow=self.list,
        )
        layout.setContentsMargins(18, 14, 18, 16)
        layout.setSpacing(9)
        self.setLayout(layout)
        self.list.currentRowChanged.connect(self._enable)
        self.list.itemActivated.connect(self._use)
        self.name.textChanged.connect(self._enable)
        self.name.returnPressed.connect(self.create_button.click)
        self._show(context.session.profile_key)

    @property
    def _chosen(self) -> str:
        return list(self._names)[max(0, self.list.currentRow())]

    def _show(self, chosen: str) -> None:
        self.list.clear()
        self._names, in_use = self._profiles.names(), self._context.session.profile_key
        for key, name in self._names.items():
            name = tr("Default") if key == DEFAULT else name
            self.list.addItem(tr("{name} (in use)", name=name) if key == in_use else isolated(name))
        self.list.setCurrentRow(list(self._names).index(chosen) if chosen in self._names else 0)
        self.name.clear()
        self.message.hide()
        self.list.setFocus()

    def _enable(self) -> None:
        has_name = bool(self.name.text().strip())
        self.create_button.setEnabled(has_name)
        self.rename_button.setEnabled(has_name and self._chosen != DEFAULT)
        self.delete_button.setEnabled(self._chosen != DEFAULT)

    def _change(self, work: Callable[[], str | None]) -> None:
        """`work` may give the profile to select."""
        context = self._context
        show = while_open(self, self._show)

        def note(key: str | None) -> None:
            context.changed.emit()
            show(key or context.session.profile_key)

        context.writer.do(work, note, while_open(self, self._complain))

    def _complain(self, error: Exception) -> None:
        self.message.setText(phrases.sentence(describe(error)))
        self.message.show()

    def _create(self) -> None:
        self._change(partial(self._profiles.create, self.name.text()))

    def _rename(self) -> None:
        key, name = self._chosen, self.name.text()

        def rename() -> str:
            self._profiles.rename(key, name)
            return key

        self._change(rename)

    def _ask_to_delete(self) -> None:
        question = tr(
            "Delete “{name}” for good, with its glossary, memory and history?",
            name=self._names[self._chosen],
        )
        confirm(self, question, tr("Delete"), partial(self._delete, self._chosen))

    def _delete(self, key: str) -> None:
        delete = partial(self._change, partial(self._profiles.delete, key))
        if key == self._context.session.profile_key:
            self._context.use_profile(DEFAULT, delete)
        else:
            delete()

    def _use(self) -> None:
        self._context.use_profile(self._chosen)
        self.accept()
