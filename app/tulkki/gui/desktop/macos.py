"""Shortcuts and other programs on macOS."""

import ctypes
from collections.abc import Mapping
from ctypes import byref, c_bool, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

from PySide6.QtCore import QObject

from tulkki.gui.common.key_combinations import ALT, CONTROL, META, SHIFT
from tulkki.gui.desktop.keys import KeyRegistry, Shortcut, modifier_bits

_BITS = {CONTROL: 0x100, SHIFT: 0x200, ALT: 0x800, META: 0x1000}
# A key's code is its place on an American keyboard.
_CODES = (
    {key: code for code, key in enumerate("ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM")}
    | {
        f"F{n}": c
        for n, c in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)
    }
    | {"Space": 49}
)
_HOTKEY_PRESSED, _EXCLUSIVE = 5, 1
_COMMAND_FLAG, _MODIFIER_FLAGS = 0x100000, 0x1E0000
_HARDWARE_STATE, _SESSION_TAP, _FRONT_WINDOW_ONLY = 1, 1, 1
_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)

_carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
_carbon.GetApplicationEventTarget.restype = _carbon.CGEventCreateKeyboardEvent.restype = c_void_p
_carbon.CGEventSourceFlagsState.restype, _carbon.AXIsProcessTrusted.restype = c_uint64, c_bool


class _Pair(ctypes.Structure):
    """A kind of event, a hot key's id and a process's number are each two such numbers."""

    _fields_ = (("first", c_uint32), ("second", c_uint32))


def _four_letters(code: bytes) -> int:
    return int.from_bytes(code)


class MacKeys(KeyRegistry):
    """Registers each shortcut as a hot key, which needs no permission."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._target = c_void_p(_carbon.GetApplicationEventTarget())
        self._registered: dict[int, tuple[str, c_void_p]] = {}
        self._handler = _Handler(self._note)
        kind = _Pair(_four_letters(b"keyb"), _HOTKEY_PRESSED)
        _carbon.InstallEventHandler(
            self._target, self._handler, c_size_t(1), byref(kind), None, None
        )

    def register(self, shortcuts: Mapping[str, Shortcut]) -> None:
        for _, reference in self._registered.values():
            _carbon.UnregisterEventHotKey(reference)
        self._registered = {}
        for number, (name, (_, keys)) in enumerate(shortcuts.items(), 1):
            own, reference = _Pair(_four_letters(b"Tulk"), number), c_void_p()
            wanted = _CODES[keys.key], modifier_bits(keys, _BITS)
            if _carbon.RegisterEventHotKey(
                *wanted, own, self._target, _EXCLUSIVE, byref(reference)
            ):
                self._refuse_taken(name, keys)
            else:
                self._registered[number] = name, reference

    def _note(self, _next: int, event: int, _data: int) -> int:
        own, parameter = _Pair(), (_four_letters(b"----"), _four_letters(b"hkid"))
        size = c_size_t(ctypes.sizeof(own))
        _carbon.GetEventParameter(c_void_p(event), *parameter, None, size, None, byref(own))
        if own.second in self._registered:
            self.pressed.emit(self._registered[own.second][0])
        return 0


class MacWindows:
    """A program stands for its front window. Pressing keys needs the Accessibility permission."""

    @property
    def may_press_keys(self) -> bool:
        return bool(_carbon.AXIsProcessTrusted())

    def front(self) -> int:
        _carbon.GetFrontProcess(byref(process := _Pair()))
        return int(process.first << 32 | process.second)

    def bring_to_front(self, window: int) -> None:
        process = _Pair(*divmod(window, 1 << 32))
        _carbon.SetFrontProcessWithOptions(byref(process), _FRONT_WINDOW_ONLY)

    def bring_own_to_front(self, window: int) -> None:
        _carbon.GetCurrentProcess(byref(process := _Pair()))
        _carbon.SetFrontProcessWithOptions(byref(process), _FRONT_WINDOW_ONLY)

    def are_modifiers_down(self) -> bool:
        return bool(_carbon.CGEventSourceFlagsState(_HARDWARE_STATE) & _MODIFIER_FLAGS)

    def press_copy(self) -> None:
        _press_with_command("C")

    def press_paste(self) -> None:
        _press_with_command("V")


def _press_with_command(key: str) -> None:
    """The event names its letter too, for keyboards that have it in another place."""
    letter = ctypes.c_uint16(ord(key.lower()))
    for is_down in (True, False):
        event = c_void_p(_carbon.CGEventCreateKeyboardEvent(None, _CODES[key], is_down))
        _carbon.CGEventKeyboardSetUnicodeString(event, c_size_t(1), byref(letter))
        _carbon.CGEventSetFlags(event, c_uint64(_COMMAND_FLAG))
        _carbon.CGEventPost(_SESSION_TAP, event)
        _carbon.CFRelease(event)
