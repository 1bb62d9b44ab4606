"""Shortcuts and other programs' windows on Windows."""

import ctypes
from collections.abc import Callable, Mapping
from ctypes import c_void_p, wintypes
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, QCoreApplication, QObject

from tulkki.gui.common.key_combinations import ALT, CONTROL, META, SHIFT, Combination
from tulkki.gui.desktop.keys import KeyRegistry, Shortcut, modifier_bits

_BITS = {ALT: 1, CONTROL: 2, SHIFT: 4, META: 8}
_NO_REPEAT, _HOTKEY_MESSAGE = 0x4000, 0x0312
_F1, _INSERT, _CONTROL = 0x70, 0x2D, 0x11
_OTHER_MODIFIERS = (0xA0, 0xA1, 0xA4, 0xA5, 0x5B, 0x5C)  # Shift, Alt and Windows, left and right
_EXTENDED_KEYS = (_INSERT, 0xA5, 0x5B, 0x5C)
_EXTENDED, _KEY_UP, _IS_DOWN = 1, 2, 0x8000

_user32 = ctypes.CDLL("user32")
_user32.GetForegroundWindow.restype = c_void_p


def _virtual_key(keys: Combination) -> int:
    if keys.function_number:
        return _F1 + keys.function_number - 1
    return ord(" " if keys.key == "Space" else keys.key)


class _HotkeyFilter(QAbstractNativeEventFilter):
    def __init__(self, on_hotkey: Callable[[int], None]) -> None:
        super().__init__()
        self._on_hotkey = on_hotkey

    def nativeEventFilter(self, kind: Any, address: int) -> object:
        message = wintypes.MSG.from_address(int(address))
        if message.message == _HOTKEY_MESSAGE:
            self._on_hotkey(message.wParam)
        return message.message == _HOTKEY_MESSAGE, 0


class WindowsKeys(KeyRegistry):
    """Registers each shortcut as a hot key of the main thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._names: dict[int, str] = {}
        self._filter = _HotkeyFilter(self._note)
        if application := QCoreApplication.instance():
            application.installNativeEventFilter(self._filter)

    def register(self, shortcuts: Mapping[str, Shortcut]) -> None:
        for number in self._names:
            _user32.UnregisterHotKey(None, number)
        self._names = {}
        for number, (name, (_, keys)) in enumerate(shortcuts.items(), 1):
            bits = modifier_bits(keys, _BITS) | _NO_REPEAT
            if _user32.RegisterHotKey(None, number, bits, _virtual_key(keys)):
                self._names[number] = name
            else:
                self._refuse_taken(name, keys)

    def _note(self, number: int) -> None:
        if number in self._names:
            self.pressed.emit(self._names[number])


class WindowsWindows:
    """The foreground window, and keys pressed for it."""

    may_press_keys = True

    def front(self) -> int:
        return _user32.GetForegroundWindow() or 0

    def bring_to_front(self, window: int) -> None:
        _user32.SetForegroundWindow(c_void_p(window))

    bring_own_to_front = bring_to_front

    def are_modifiers_down(self) -> bool:
        return any(map(_is_down, (_CONTROL, *_OTHER_MODIFIERS)))

    def press_copy(self) -> None:
        _press_with_control(_INSERT)

    def press_paste(self) -> None:
        _press_with_control(ord("V"))


def _is_down(key: int) -> bool:
    return bool(_user32.GetAsyncKeyState(key) & _IS_DOWN)


def _press_with_control(key: int) -> None:
    """The shortcut's modifiers are let go after Control is down: Alt alone would open a menu."""
    released = [(each, _KEY_UP) for each in _OTHER_MODIFIERS if _is_down(each)]
    for code, flags in ((_CONTROL, 0), *released, (key, 0), (key, _KEY_UP), (_CONTROL, _KEY_UP)):
        extended = _EXTENDED if code in _EXTENDED_KEYS else 0
        _user32.keybd_event(code, _user32.MapVirtualKeyW(code, 0), flags | extended, None)
