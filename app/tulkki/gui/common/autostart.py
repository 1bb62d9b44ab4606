"""Starting with the desktop, without a window. The desktop's own record is the only one."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QSettings

from tulkki_engine import replacing

_RUN_KEY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"


def is_on() -> bool:
    if sys.platform == "win32":
        return QSettings(_RUN_KEY, QSettings.Format.NativeFormat).contains("Tulkki")
    return _entry().exists()


def turn(on: bool) -> None:
    if sys.platform == "win32":
        programs = QSettings(_RUN_KEY, QSettings.Format.NativeFormat)
        if on:
            programs.setValue("Tulkki", subprocess.list2cmdline(_command()))
        else:
            programs.remove("Tulkki")
    elif on:
        _entry().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_entry()) as file:
            file.write(_launch_agent() if sys.platform == "darwin" else _desktop_entry())
    else:
        _entry().unlink(missing_ok=True)


def _entry() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents/tulkki.plist"
    return user_config_path() / "autostart/tulkki.desktop"


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, "--background"]
    python = Path(sys.executable)
    without_console = python.with_name("pythonw.exe") if sys.platform == "win32" else python
    return [str(without_console), "-m", "tulkki", "--background"]


def _launch_agent() -> bytes:
    return plistlib.dumps({"Label": "tulkki", "ProgramArguments": _command(), "RunAtLoad": True})


def _desktop_entry() -> bytes:
    """An argument is escaped twice: as a part of a command, and as a value."""
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in _command())
    command = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    lines = "[Desktop Entry]", "Type=Application", "Name=Tulkki", "Icon=tulkki", f"Exec={command}"
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
