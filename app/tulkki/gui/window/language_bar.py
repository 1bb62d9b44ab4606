"""The row above the panes: the two languages, and the way to everything else."""

import sys
from collections.abc import Callable

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from tulkki.gui.common.context import Context
from tulkki.gui.common.language_button import LanguageButton
from tulkki.gui.common.widgets import STRETCH, icon_button, menu_command, open_menu, row, set_keys
from tulkki.gui.window.profile_button import ProfileButton
from tulkki.messages import tr
from tulkki.user.settings import DETECT

Action = Callable[[], object]
_BESIDES_NAMES = {False: 380, True: 200}  # pixels for the buttons and arrows, by narrowness
MODELS_KEYS = "Ctrl+Shift+O" if sys.platform == "darwin" else "Ctrl+M"  # Cmd+M minimises


class LanguageBar(QWidget):
    """The two language buttons, Swap, and the menu."""

    def __init__(
        self, context: Context, swap: Action, open_files: Action, open_models: Action
    ) -> None:
        super().__init__()
        self._selection = selection = context.selection
        self._can_write = context.session.models.can_write
        self.source = LanguageButton(
            tr("Translate from"), selection.favourites, (DETECT, tr("Detect language"))
        )
        self.target = LanguageButton(
            tr("Translate into"), selection.favourites, None, self._can_write
        )
        for each, keys in ((self.source, "Ctrl+1"), (self.target, "Ctrl+2")):
            each.setObjectName("language")
            set_keys(each, each.accessibleName(), keys)
        self.swap_button = icon_button("swap", tr("Swap languages"), "Ctrl+Shift+S", swap)
        self.open_button = icon_button(
            "file", tr("Translate a document"), "Ctrl+O", open_files, tr("Open file")
        )
        self.models_button = icon_button(
            "models", tr("Models"), MODELS_KEYS, open_models, tr("Models")
        )
        self.menu_button = icon_button("menu", tr("Menu"), "F10", self._open_menu)
        self.profile = ProfileButton(context)
        self.menu = QMenu(self)
        self.menu.setAccessibleName(tr("Menu"))
        self._when_narrow = (
            self.add_command(tr("Open file…"), open_files, "Ctrl+O"),
            self.add_command(tr("Models…"), open_models, MODELS_KEYS),
        )
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addLayout(row(self.source, STRETCH, self.open_button), 0, 0)
        self._grid.addWidget(self.swap_button, 0, 1)
        buttons = self.profile, self.models_button, self.menu_button
        self._grid.addLayout(row(self.target, STRETCH, *buttons), 0, 2)
        self._is_narrow = False
        self.source.chosen.connect(selection.choose_source)
        self.target.chosen.connect(selection.choose_target)
        context.changed.connect(self._show_languages)
        self.set_narrow(False)

    def add_command(self, text: str, action: Action, *keys: str) -> QAction:
        command = menu_command(text, self, *keys)
        command.triggered.connect(lambda: action())
        self.menu.addAction(command)
        self.addAction(command)  # so that its keys work while the menu is closed
        return command

    def set_narrow(self, is_narrow: bool) -> None:
        """Two buttons then move into the menu, to leave the languages their room."""
        self._is_narrow = is_narrow
        self.profile.set_narrow(is_narrow)
        buttons = self.open_button, self.models_button
        for button, command in zip(buttons, self._when_narrow, strict=True):
            button.setVisible(not is_narrow)
            command.setVisible(is_narrow)
        for side in (0, 2):
            self._grid.setColumnStretch(side, 0 if is_narrow and side == 0 else 1)
        self._show_languages()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_languages()

    def _show_languages(self) -> None:
        selection = self._selection
        is_detected = selection.detects and selection.source and not self._is_narrow
        note = " " + tr("(detected)") if is_detected else ""
        profile = 0 if self.profile.isHidden() else self.profile.sizeHint().width() // 2
        room = max(60, (self.width() - profile - _BESIDES_NAMES[self._is_narrow]) // 2)
        self.source.show_language(selection.source or DETECT, note, room)
        self.target.show_language(selection.target, "", room)
        self.swap_button.setEnabled(self._can_write(selection.source or ""))

    def _open_menu(self) -> None:
        open_menu(self.menu, self.menu_button)
