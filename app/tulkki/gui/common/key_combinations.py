"""Keys that can be a shortcut on every desktop."""

import re
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from tulkki.gui.common.mirroring import isolated

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
ALT, META = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.MetaModifier


class Combination(NamedTuple):
    """One key with its modifiers. On macOS, Qt's Control is Command, and its Meta is Control."""

    key: str
    """A capital, a digit, "Space", or "F1" to "F12"."""
    modifiers: Qt.KeyboardModifier
    text: str
    """As the user knows it."""

    @property
    def function_number(self) -> int:
        return int(self.key[1:]) if self.key[1:].isdigit() else 0


def combination(keys: str) -> Combination | None:
    """None for keys that not every desktop has, or that are needed for typing."""
    sequence = QKeySequence(keys)
    if sequence.count() != 1:
        return None
    first = sequence[0]  # type: ignore[index]  # the stub lacks it
    key, modifiers = QKeySequence(first.key()).toString(), first.keyboardModifiers()
    is_held = modifiers & (CONTROL | ALT | META)
    if re.fullmatch(r"F([1-9]|1[0-2])", key) or (is_held and re.fullmatch(r"[A-Z0-9]|Space", key)):
        return Combination(key, modifiers, native_text(keys))
    return None


def native_text(keys: str) -> str:
    return isolated(QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText))
