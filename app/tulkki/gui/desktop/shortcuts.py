"""The shortcuts that work in every program."""

from PySide6.QtCore import QObject, Qt, Signal

from tulkki.gui.common.key_combinations import combination
from tulkki.gui.desktop import platforms
from tulkki.gui.desktop.keys import KeyRegistry, Shortcut
from tulkki.messages import tr
from tulkki.user.settings import Settings

POPUP, CAPTURE = "popup", "capture"
"""Each is also the flag that does the same from the command line."""


class GlobalShortcuts(QObject):
    """Keeps the desktop's registrations in step with the settings."""

    pressed = Signal(str)
    refused = Signal(str)
    """With `problem`."""

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._registry: KeyRegistry | None = None
        self._wanted: dict[str, str] = {}
        self._problems: dict[str, str] = {}

    @property
    def are_working(self) -> bool:
        return bool(self._wanted.keys() - self._problems.keys())

    @property
    def problem(self) -> str:
        if not self._problems:
            return ""
        advice = tr(
            "Instead, bind {commands} in the desktop's keyboard settings.",
            commands=", ".join(f"'tulkki --{name}'" for name in self._problems),
        )
        return "\n".join([*dict.fromkeys(self._problems.values()), advice])

    def follow_settings(self) -> None:
        """What was refused is asked for again."""
        settings = self._settings
        chosen = {POPUP: settings.popup_keys, CAPTURE: settings.capture_keys}
        wanted = {name: keys for name, keys in chosen.items() if keys and settings.shortcuts}
        if wanted != self._wanted or self._problems:
            self._register(wanted)

    def release(self) -> None:
        self._register({})

    def _register(self, wanted: dict[str, str]) -> None:
        self._wanted, self._problems = wanted, {}
        if wanted and not self._registry and (registry := platforms.key_registry(self)):
            self._registry = registry
            registry.pressed.connect(self.pressed, Qt.ConnectionType.QueuedConnection)
            registry.refused.connect(self._refuse)
        purposes = {
            POPUP: tr("Translate the selected text"),
            CAPTURE: tr("Capture a part of the screen"),
        }
        shortcuts = {}
        for name, text in wanted.items():
            if not self._registry:
                self._refuse(name, tr("This desktop does not let a program register shortcuts."))
            elif keys := combination(text):
                shortcuts[name] = Shortcut(purposes[name], keys)
            else:
                self._refuse(name, tr("{keys} can't be a shortcut.", keys=text))
        if self._registry:
            self._registry.register(shortcuts)

    def _refuse(self, name: str, reason: str) -> None:
        self._problems[name] = reason
        self.refused.emit(self.problem)
