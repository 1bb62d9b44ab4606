"""Changing a model in the store: one process at a time, leaving nothing behind."""

import errno
import math
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki.models.installed import COMMIT, UNLISTED, folder_name, folder_of, roots
from tulkki.storage.home import Home
from tulkki_engine import CancelToken, rename

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)
_REMOVAL_PATIENCE_SECONDS = 1.0  # for a download that was just cancelled to let go


def remove(home: Home, model_id: str) -> None:
    """Also removes an unfinished download. The folder leaves `models` in one step."""
    folder = folder_of(home, model_id)
    if not any(os.path.lexists(root / folder.name) for root in roots(home)):
        raise StoreError(tr("{model} is not installed", model=model_id))
    with changing(home, model_id, CancelToken(), patience=_REMOVAL_PATIENCE_SECONDS) as staging:
        _delete(staging)
        if os.path.lexists(folder):
            rename(folder, staging)


@contextmanager
def changing(
    home: Home, model_id: str, cancel: CancelToken, patience: float = math.inf
) -> Iterator[Path]:
    """One process at a time changes a model. Yields its staging folder, which may not exist."""
    from filelock import BaseFileLock, FileLock, Timeout  # slow to import

    def lock_of(name: str) -> BaseFileLock:
        return FileLock(home.staging / f"{name}.lock", timeout=0)

    name, deadline = folder_name(model_id), time.monotonic() + patience
    with _read_only_explained(home):
        home.staging.mkdir(parents=True, exist_ok=True)
        lock = lock_of(name)
        while not lock.is_locked:
            cancel.check()
            try:
                lock.acquire()
            except Timeout:
                if time.monotonic() > deadline:
                    raise StoreError(
                        tr("{model} is being installed; cancel that first", model=model_id)
                    ) from None
                time.sleep(0.05)
        try:
            _clear_leftovers(home, name)
            for other in _names_with_leftovers(home) - {name}:
                with suppress(OSError), lock_of(other):  # a Timeout is an OSError
                    _clear_leftovers(home, other)
            yield home.staging / name
        finally:
            _clear_leftovers(home, name)
            lock.release()


@contextmanager
def _read_only_explained(home: Home) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        folder = home.data
        path = Path(error.filename or "")
        if error.errno in _READ_ONLY and (path.is_relative_to(folder) or path in folder.parents):
            raise StoreError(
                tr(
                    "{folder} is read-only; make it writable, or set TULKKI_HOME to another folder",
                    folder=folder,
                )
            ) from None
        raise


def _names_with_leftovers(home: Home) -> set[str]:
    """Quantised weights outlive their model if another program held them as it was removed."""
    staged = {path.name for path in home.staging.glob("*--*") if path.is_dir()}
    prepared = {path.name for path in home.prepared.glob("*--*")} - {folder_name(UNLISTED)}
    return staged | {name for name in prepared if not (home.models / name).exists()}


def _clear_leftovers(home: Home, name: str) -> None:
    """Of what a change leaves when it ends or is killed, only a download is of use again."""
    staging = home.staging / name
    with suppress(OSError):
        parts = list(staging.iterdir()) if staging.is_dir() and not staging.is_symlink() else []
        downloads = [part for part in parts if COMMIT.fullmatch(part.name)]
        if not downloads and not (home.models / name).exists():
            _delete(home.prepared / name)  # first, while `staging` still points it out
        for part in set(parts) - set(downloads) if downloads else [staging]:
            _delete(part)


def _delete(path: Path) -> None:
    """A link goes, and what it leads to stays."""
    if path.is_symlink() or path.is_file():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path, ignore_errors=True)
