"""Writing a file so that readers see the old one or the whole new one, never a part."""

import glob
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_MARK_BYTES = 4


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Also deletes what a killed writer of the same file left behind."""
    prefix = f".{path.name[:100]}."
    _delete_abandoned(path.parent, prefix)
    temporary = path.with_name(f"{prefix}{secrets.token_hex(_MARK_BYTES)}.tmp")
    try:
        with ExitStack() as until_renamed:
            with _claimed(temporary, until_renamed) as file:
                if path.exists():
                    temporary.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
    except OSError as error:
        if error.filename == str(temporary):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # on a read-only disk, even a missing file can't be deleted
            temporary.unlink()


def _claimed(temporary: Path, holder: ExitStack) -> BinaryIO:
    """A new file, locked until `holder` closes. The lock dies with its process."""
    while True:
        file = temporary.open("x+b")
        if sys.platform != "win32":
            lock = os.dup(file.fileno())
            holder.callback(os.close, lock)
            with suppress(OSError):  # where there are no locks, nothing counts as abandoned
                fcntl.flock(lock, fcntl.LOCK_EX)
        if temporary.exists():
            return file
        file.close()  # another writer deleted it in the moment before the lock


def _delete_abandoned(folder: Path, prefix: str) -> None:
    for path in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 2 * _MARK_BYTES}.tmp"):
        with suppress(OSError):
            if sys.platform == "win32":
                path.unlink()  # refused while it is open
            else:
                with path.open("r+b") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    path.unlink()
