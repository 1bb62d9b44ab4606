"""The log of Tulkki's own faults. An exception's message may quote the user, so it is left out."""

import time
import traceback
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from tulkki_engine import replacing

_KEPT_BYTES = 200_000


def fault_details(error: BaseException) -> str:
    """Its kind and the lines of code that led to it."""
    places = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__} in Tulkki {version('tulkki')}\n{places}"


def log_fault(path: Path, error: BaseException) -> None:
    with suppress(OSError):  # a second fault would only hide the first
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = path.read_bytes()[-_KEPT_BYTES:] if path.exists() else b""
        entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {fault_details(error)}\n"
        with replacing(path, 0o600) as file:
            file.write(earlier + entry.encode("utf-8", "replace"))
