"""The Linux libraries that Qt needs. Qt itself aborts, and often blames the wrong one."""

import ctypes
import os
import shutil
import sys

# Library: its package on Debian and Ubuntu.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
PACKAGES = _ALWAYS | _FOR_X11


def missing_libraries(real_window: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    return [name for name in (PACKAGES if real_window else _ALWAYS) if not _loads(name)]


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def advice_for(missing: list[str]) -> str:
    if shutil.which("apt-get"):
        command = "sudo apt-get install " + " ".join(PACKAGES[name] for name in missing)
    elif manager := next(filter(shutil.which, ("dnf", "zypper")), None):
        command = f"sudo {manager} install " + " ".join(f"'{name}()(64bit)'" for name in missing)
    else:
        command = "your system's package manager"
    return f"the window needs {', '.join(missing)}; install with: {command}"


def why_no_window() -> str | None:
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    uses_x11 = platform.startswith("xcb") or not (platform or wayland)
    if missing := missing_libraries(uses_x11):
        return advice_for(missing)
    if uses_x11 and not os.environ.get("DISPLAY"):
        return "there is no display to open the window on; 'tulkki translate' works without one"
    return None
