"""Writing a file so that readers see the old one or the whole new one, never a part."""

import errno
import glob
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_MARK_BYTES = 4
_PREFIX_BYTES = 100  # most file systems allow a name 255 bytes, not characters
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_HELD = (5, 32, 33)  # Windows: access denied, sharing violation, lock violation
_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, *[1.0] * 8)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Writes through a link, and deletes what a killed writer of the same file left behind.

    The file never has a permission that `mode` lacks, even while it is written. Within that, it
    keeps those of the file that it replaces, or obeys the umask if it is new.
    """
    target = Path(os.path.realpath(path))
    prefix = f".{target.name.encode(errors='ignore')[:_PREFIX_BYTES].decode(errors='ignore')}."
    temporary = target.parent / f"{prefix}{secrets.token_hex(_MARK_BYTES)}.tmp"
    try:
        old_mode = _mode_of(path)
        if old_mode is not None and not stat.S_ISREG(old_mode):  # a device or a pipe must stay one
            with path.open("wb") as file:
                yield file
            return
        bits = 0o666 if old_mode is None else stat.S_IMODE(old_mode)
        if mode is not None:
            bits = mode if old_mode is None else mode & bits
        _delete_abandoned(target.parent, prefix)
        with ExitStack() as until_renamed:
            with _claimed(temporary, bits, until_renamed) as file:
                if old_mode is not None:
                    with suppress(OSError):  # FAT and some shares have no permissions
                        temporary.chmod(bits)  # gives back what the umask took
                yield file
                file.flush()
                os.fsync(file.fileno())
            rename(temporary, target)
    except OSError as error:
        if error.filename == str(temporary) or (not error.filename and error.errno in _NO_ROOM):
            error.filename = str(path)
            del error.filename2
        raise
    finally:
        with suppress(OSError):  # on a read-only disk, even a missing file can't be deleted
            temporary.unlink()


def rename(old: Path, new: Path) -> None:
    """Waits up to ten seconds on Windows, where a virus scanner holds what was just written."""
    for pause in _PAUSES_SECONDS:
        try:
            old.replace(new)
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD:
                raise
            time.sleep(pause)
        else:
            return
    old.replace(new)


def _mode_of(path: Path) -> int | None:
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


def _claimed(temporary: Path, bits: int, holder: ExitStack) -> BinaryIO:
    """A new file, locked until `holder` closes. The lock dies with its process."""
    while True:
        file = open(temporary, "x+b", opener=partial(os.open, mode=bits))  # noqa: SIM115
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
                with path.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    path.unlink()
