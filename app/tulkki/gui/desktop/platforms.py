"""Which desktop this is. Each one's module is imported only there, and only when it is needed."""

from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from tulkki.gui.desktop.keys import KeyRegistry
from tulkki.gui.desktop.other_windows import OtherWindows


def is_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


def key_registry(parent: QObject) -> KeyRegistry | None:
    if is_wayland():
        from tulkki.gui.desktop.portal_keys import PortalKeys

        return PortalKeys(parent)
    match QGuiApplication.platformName():
        case "xcb":
            from tulkki.gui.desktop.x11 import X11Keys

            return X11Keys(parent)
        case "windows":
            from tulkki.gui.desktop.windows import WindowsKeys

            return WindowsKeys(parent)
        case "cocoa":
            from tulkki.gui.desktop.macos import MacKeys

            return MacKeys(parent)
    return None


@cache
def other_windows() -> OtherWindows | None:
    """None where a program can't reach them, as on Wayland."""
    match QGuiApplication.platformName():
        case "xcb":
            from tulkki.gui.desktop.x11 import X11Windows

            return X11Windows()
        case "windows":
            from tulkki.gui.desktop.windows import WindowsWindows

            return WindowsWindows()
        case "cocoa":
            from tulkki.gui.desktop.macos import MacWindows

            return MacWindows()
    return None
