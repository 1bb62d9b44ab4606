"""What each desktop must be able to do with a shortcut."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from tulkki.gui.common.key_combinations import Combination
from tulkki.messages import tr


class Shortcut(NamedTuple):
    """Keys that work in every program."""

    purpose: str
    keys: Combination


class KeyRegistry(QObject):
    """Asks the desktop for certain keys. It hears of no others."""

    pressed = Signal(str)
    """With the shortcut's name."""
    refused = Signal(str, str)
    """With the shortcut's name and the reason."""

    def register(self, shortcuts: Mapping[str, Shortcut]) -> None:
        """In the place of the earlier ones."""
        raise NotImplementedError

    def _refuse_taken(self, name: str, keys: Combination) -> None:
        self.refused.emit(name, tr("Another program uses {keys}.", keys=keys.text))


def modifier_bits(keys: Combination, bits: Mapping[Qt.KeyboardModifier, int]) -> int:
    return sum(bit for modifier, bit in bits.items() if modifier & keys.modifiers)
