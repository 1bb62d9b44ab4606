"""Shortcuts and other programs' windows on X11."""

import struct
from collections.abc import Mapping

from PySide6.QtCore import QObject, QSocketNotifier, QTimer

from tulkki.gui.common.key_combinations import ALT, CONTROL, META, SHIFT, Combination
from tulkki.gui.desktop.keys import KeyRegistry, Shortcut, modifier_bits
from tulkki.gui.desktop.xcb import XConnection
from tulkki.messages import tr

_BITS = {SHIFT: 1, CONTROL: 4, ALT: 8, META: 64}
_HELD = sum(_BITS.values())
_LOCKS = (0, 2, 16, 18)  # Caps Lock and Num Lock count as modifiers
_KEY_PRESS, _KEY_RELEASE, _CLIENT_MESSAGE, _MAPPING_NOTIFY = 2, 3, 33, 34
_F1, _INSERT, _LEFT_CONTROL = 0xFFBE, 0xFF63, 0xFFE3
_ANY_KEY, _ANY_MODIFIER, _ASYNC = 0, 0x8000, 1
_TO_THE_MANAGER, _FOR_THE_USER = 0x180000, 2
_FAKE_INPUT = 2


def _keysym(keys: Combination) -> int:
    if keys.function_number:
        return _F1 + keys.function_number - 1
    return ord(" " if keys.key == "Space" else keys.key.lower())


class X11Keys(KeyRegistry):
    """Grabs each shortcut on the root window."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._server = XConnection()
        self._shortcuts: Mapping[str, Shortcut] = {}
        self._codes: dict[str, list[int]] = {}
        self._names: dict[tuple[int, int], str] = {}
        self._released_at = -1
        notifier = QSocketNotifier(self._server.descriptor, QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._read)

    def register(self, shortcuts: Mapping[str, Shortcut]) -> None:
        self._server.tell("ungrab_key", _ANY_KEY, self._server.root, _ANY_MODIFIER)
        self._shortcuts, self._names = shortcuts, {}
        self._codes = self._find_codes()
        for name, (_, keys) in shortcuts.items():
            bits, codes = modifier_bits(keys, _BITS), self._codes[name]
            if not codes:
                self.refused.emit(name, tr("The keyboard has no key for {keys}.", keys=keys.text))
            elif self._grab([(code, bits | lock) for code in codes for lock in _LOCKS]):
                self._names |= {(code, bits): name for code in codes}
            else:
                self._refuse_taken(name, keys)
        QTimer.singleShot(0, self, self._read)  # what came with the answers wakes no notifier

    def _find_codes(self) -> dict[str, list[int]]:
        return {n: self._server.keycodes(_keysym(s.keys)) for n, s in self._shortcuts.items()}

    def _grab(self, combinations: list[tuple[int, int]]) -> bool:
        """All of them or none."""
        tell, root = self._server.tell, self._server.root
        if all(tell("grab_key", 0, root, bits, c, _ASYNC, _ASYNC) for c, bits in combinations):
            return True
        for code, bits in combinations:
            tell("ungrab_key", code, root, bits)
        return False

    def _read(self) -> None:
        for event in self._server.events():
            kind, code, time, state = struct.unpack_from("BB2xI20xH", event)
            if kind == _KEY_RELEASE:
                self._released_at = time
            elif kind == _KEY_PRESS and time != self._released_at:  # or it is held, and repeats
                if name := self._names.get((code, state & _HELD)):
                    self.pressed.emit(name)
            elif kind == _MAPPING_NOTIFY and self._codes != self._find_codes():
                self.register(self._shortcuts)


class X11Windows:
    """Asks the window manager for the focus, and presses keys through the XTEST extension."""

    def __init__(self) -> None:
        self._server = XConnection()
        self._active = self._server.atom(b"_NET_ACTIVE_WINDOW")
        is_present, self._xtest = self._server.ask("query_extension", 5, b"XTEST")[8:10]
        self.may_press_keys = bool(is_present)

    def front(self) -> int:
        list(self._server.events())  # none is wanted, but some come unasked
        value = self._server.ask("get_property", 0, self._server.root, self._active, 0, 0, 1)[32:]
        return int(struct.unpack("I", value)[0]) if value else 0

    def bring_to_front(self, window: int) -> None:
        event = struct.pack("BB2xIII16x", _CLIENT_MESSAGE, 32, window, self._active, _FOR_THE_USER)
        self._server.tell("send_event", 0, self._server.root, _TO_THE_MANAGER, event)

    bring_own_to_front = bring_to_front

    def are_modifiers_down(self) -> bool:
        pointer = self._server.ask("query_pointer", self._server.root)
        return bool(struct.unpack_from("H", pointer, 24)[0] & _HELD)

    def press_copy(self) -> None:
        self._press_with_control(_INSERT)

    def press_paste(self) -> None:
        self._press_with_control(ord("v"))

    def _press_with_control(self, keysym: int) -> None:
        codes = [c for each in (_LEFT_CONTROL, keysym) for c in self._server.keycodes(each)[:1]]
        if len(codes) == 2:
            for kind, order in ((_KEY_PRESS, codes), (_KEY_RELEASE, codes[::-1])):
                for code in order:
                    request = struct.pack("xB2xBB30x", _FAKE_INPUT, kind, code)
                    self._server.tell_extension(self._xtest, request)
