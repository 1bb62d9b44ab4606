"""Shortcuts on Wayland, where the desktop keeps them and may ask the user."""

import os
import secrets
from collections.abc import Mapping
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import QObject, QSocketNotifier

from tulkki.gui.common.key_combinations import ALT, CONTROL, META, SHIFT, Combination
from tulkki.gui.desktop.keys import KeyRegistry, Shortcut
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN
from tulkki.messages import tr

_PATH, _NAME = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop"
_SHORTCUTS = DBusAddress(_PATH, _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
_WORDS = {CONTROL: "CTRL", ALT: "ALT", SHIFT: "SHIFT", META: "LOGO"}


def _trigger(keys: Combination) -> str:
    held = [word for modifier, word in _WORDS.items() if modifier & keys.modifiers]
    return "+".join([*held, keys.key if keys.function_number else keys.key.lower()])


def _token() -> tuple[str, str]:
    return "s", f"tulkki{secrets.token_hex(4)}"


class PortalKeys(KeyRegistry):
    """A session of the GlobalShortcuts portal, which ends with its connection. It never waits."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._shortcuts: Mapping[str, Shortcut] = {}
        self._bus: Any = None
        self._notifier: QSocketNotifier | None = None
        self._session = self._request = self._portal = ""
        self._call = 0

    def register(self, shortcuts: Mapping[str, Shortcut]) -> None:
        self._leave()
        self._shortcuts = shortcuts
        if not shortcuts:
            return
        try:
            self._bus = open_dbus_connection()
            self._bus.send(message_bus.AddMatch(MatchRule(type="signal", sender=_NAME)))
            # Newer desktops want to know who asks. Older ones answer with an error, to no harm.
            self._bus.send(new_method_call(_REGISTRY, "Register", "sa{sv}", ("tulkki", {})))
            self._ask("CreateSession", "a{sv}", session_handle_token=_token())
        except (OSError, KeyError):  # the last, if there is no session bus
            self._fail()
            return
        self._notifier = QSocketNotifier(self._bus.sock.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)

    def _leave(self) -> None:
        if self._notifier:
            self._notifier.setEnabled(False)
            self._notifier.deleteLater()
        if self._bus:
            self._bus.close()
        self._bus, self._notifier, self._session = None, None, ""

    def _fail(self) -> None:
        self._leave()
        for name in self._shortcuts:
            self.refused.emit(name, tr("This desktop does not let a program register shortcuts."))

    def _ask(self, method: str, signature: str, *values: object, **options: object) -> None:
        """The response may come before the call returns, so its path is worked out beforehand."""
        token, sender = _token(), self._bus.unique_name[1:].replace(".", "_")
        self._request, self._call = f"{_PATH}/request/{sender}/{token[1]}", secrets.randbits(30) + 9
        body = (*values, options | {"handle_token": token})
        self._bus.send(new_method_call(_SHORTCUTS, method, signature, body), serial=self._call)

    def _read(self) -> None:
        try:
            while self._bus:
                self._note(self._bus.receive(timeout=0))
        except TimeoutError:
            pass
        except OSError:
            self._fail()

    def _note(self, message: Any) -> None:
        fields = message.header.fields
        member, sender = fields.get(HeaderFields.member), fields.get(HeaderFields.sender)
        if message.header.message_type == MessageType.error:
            if fields.get(HeaderFields.reply_serial) == self._call:
                self._fail()
        elif member == "Response" and fields.get(HeaderFields.path) == self._request:
            self._portal = sender
            self._go_on(*message.body)
        elif member == "Activated" and sender == self._portal:
            session, name, _, options = message.body
            if session == self._session and name in self._shortcuts:
                if "activation_token" in options:
                    os.environ[ACTIVATION_TOKEN] = options["activation_token"][1]
                self.pressed.emit(name)

    def _go_on(self, status: int, results: dict[str, Any]) -> None:
        if self._session or status:
            bound = {name for name, _ in results.get("shortcuts", ("", ()))[1]}
            for name in self._shortcuts:
                if status or name not in bound:
                    self.refused.emit(name, tr("The desktop did not grant the shortcut."))
            return
        self._session = results["session_handle"][1]
        wanted = [
            (name, {"description": ("s", purpose), "preferred_trigger": ("s", _trigger(keys))})
            for name, (purpose, keys) in self._shortcuts.items()
        ]
        self._ask("BindShortcuts", "oa(sa{sv})sa{sv}", self._session, wanted, "")
