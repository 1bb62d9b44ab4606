"""The page of Preferences for using Tulkki from other programs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QKeySequenceEdit, QSystemTrayIcon, QWidget

from tulkki.gui.common import autostart
from tulkki.gui.common.clipboard import CAN_WATCH
from tulkki.gui.common.context import Context
from tulkki.gui.common.key_combinations import combination
from tulkki.gui.common.language_button import LanguageButton
from tulkki.gui.common.widgets import STRETCH, column, label, row
from tulkki.messages import tr

_AUTOMATIC = "automatic"


class DesktopPreferences(QWidget):
    """The shortcuts, the tray and the clipboard."""

    checked = Signal(bool)
    """Whether the keys can be saved."""

    def __init__(self, context: Context, refusal: str) -> None:
        super().__init__()
        self._context, settings = context, context.settings
        self.shortcuts = QCheckBox(tr("Use shortcuts in any program"))
        self.shortcuts.setChecked(settings.shortcuts)
        self.popup_keys = _keys_box(tr("Translate the selected text"), settings.popup_keys)
        self.capture_keys = _keys_box(tr("Capture a part of the screen"), settings.capture_keys)
        self.second = LanguageButton(
            tr("Second language"),
            context.selection.favourites,
            (_AUTOMATIC, tr("The window's other language")),
            context.session.models.can_write,
        )
        self.second.chosen.connect(self._choose_second)
        self._choose_second(settings.second_language or _AUTOMATIC)
        self.problem = label(refusal, "warning", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem.setVisible(bool(refusal))
        self.autostart = QCheckBox(tr("Start with the desktop, without a window"))
        self.autostart.setChecked(autostart.is_on())
        self.tray = QCheckBox(tr("Stay in the system tray when the window is closed"))
        self.tray.setChecked(settings.tray)
        self.watch = QCheckBox(tr("Translate whatever I copy, except passwords marked as secret"))
        self.watch.setChecked(settings.watch_clipboard)
        self.watch.setEnabled(CAN_WATCH)

        form = QFormLayout()
        for box in (self.popup_keys, self.capture_keys):
            form.addRow(box.accessibleName(), box)
            box.keySequenceChanged.connect(self._check)
        form.addRow(tr("If it is in the target language, into"), row(self.second, STRETCH))
        running = tr("With shortcuts, Tulkki goes on when its window is closed, until you quit it.")
        layout = column(
            label(tr("Shortcuts"), "heading"),
            self.shortcuts,
            form,
            self.problem,
            label(running, "muted", wrap=True),
            label(tr("Desktop"), "heading"),
            self.autostart,
            self.tray,
            self.watch,
        )
        layout.setSpacing(10)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.tray.setVisible(QSystemTrayIcon.isSystemTrayAvailable())
        self.shortcuts.toggled.connect(self._enable_keys)
        self._enable_keys(settings.shortcuts)

    def save(self) -> None:
        settings = self._context.settings
        settings.shortcuts = self.shortcuts.isChecked()
        settings.popup_keys, settings.capture_keys = self._keys()
        settings.second_language = "" if self._second == _AUTOMATIC else self._second
        settings.tray, settings.watch_clipboard = self.tray.isChecked(), self.watch.isChecked()
        try:
            if self.autostart.isChecked() != autostart.is_on():
                autostart.turn(self.autostart.isChecked())
        except OSError as error:
            self._context.complaint(tr("Starting with the desktop could not be changed"))(error)

    def _keys(self) -> list[str]:
        return [box.keySequence().toString() for box in (self.popup_keys, self.capture_keys)]

    def _choose_second(self, code: str) -> None:
        self._second = code
        self.second.show_language(code)

    def _enable_keys(self, is_on: bool) -> None:
        self.popup_keys.setEnabled(is_on)
        self.capture_keys.setEnabled(is_on)
        if not self.problem.text() or not is_on:
            self._check()

    def _check(self) -> None:
        chosen = list(filter(None, self._keys())) if self.shortcuts.isChecked() else []
        problem = ""
        if not all(map(combination, chosen)):
            problem = tr("Use a letter, a digit or Space with Ctrl, Alt or Meta; or F1 to F12.")
        elif len(set(chosen)) < len(chosen):
            problem = tr("The two shortcuts need different keys.")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.checked.emit(not problem)


def _keys_box(purpose: str, keys: str) -> QKeySequenceEdit:
    box = QKeySequenceEdit(QKeySequence(keys))
    box.setMaximumSequenceLength(1)
    box.setClearButtonEnabled(True)
    for each in (box, *box.findChildren(QWidget)):
        each.setAccessibleName(purpose)
    return box
