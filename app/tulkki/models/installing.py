"""Putting a model into the store: staged, tried, and only then renamed into place."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tulkki.errors import DownloadError, StoreError, UsageError
from tulkki.messages import tr
from tulkki.models import catalogue, changes, hub, installed
from tulkki.models.download import Progress, TooLarge, check_room, download, has_hash
from tulkki.models.firefox_download import download_firefox
from tulkki.models.installed import InstalledModel
from tulkki.storage.home import Home
from tulkki_engine import CancelToken, ModelError, ModelFolder, Translator, rename

_CHUNK = 2**22


def install(home: Home, model_id: str, progress: Progress, cancel: CancelToken) -> InstalledModel:
    """Download a model, unless it is whole here or in the Hugging Face cache."""
    with _staging(home, model_id, cancel) as staging:
        if model := installed.find(home, model_id):
            with suppress(ModelError, OSError):  # a file that can't be read is damaged too
                installed.verify(model, cancel)
                return model
        if model_id.partition("/")[0] == installed.LOCAL:
            raise StoreError(
                tr("{model} was added from a folder; remove it and add it again", model=model_id)
            )
        if cached := hub.cached_folder(model_id):
            with suppress(ModelError):  # the cache may hold only some of the files
                _check_cached(cached, cancel)
                copy = _copy(cached, staging / "copy", progress, cancel)
                return _commit(
                    home, installed.describe(model_id, copy, None, None), cached.name, cancel
                )
        if (entry := catalogue.entries().get(model_id)) and entry.is_firefox:
            folder = download_firefox(entry, staging, progress, cancel)
        else:
            folder = download(model_id, staging, progress, cancel)
        return _commit(home, installed.describe(model_id, folder, None, None), folder.name, cancel)


def add_folder(
    home: Home,
    folder: Path,
    source: str | None,
    target: str | None,
    progress: Progress,
    cancel: CancelToken,
) -> InstalledModel:
    """Copy a model in, so that it keeps working if the folder moves. The folder is not touched."""
    model_id = installed.local_id(folder)
    model = installed.describe(model_id, folder, source, target)
    if not model.sources or not model.targets:
        raise UsageError(
            tr(
                "{folder} does not say which languages it translates; give --from and --to",
                folder=folder,
            )
        )
    with _staging(home, model_id, cancel) as staging:
        if installed.folder_of(home, model_id).exists():
            raise StoreError(
                tr(
                    "there is already a model {model}; remove it or rename the folder",
                    model=model_id,
                )
            )
        copy = _copy(folder, staging / "copy", progress, cancel)
        return _commit(
            home, InstalledModel(model_id, copy, model.sources, model.targets), None, cancel
        )


@contextmanager
def _staging(home: Home, model_id: str, cancel: CancelToken) -> Iterator[Path]:
    """What a failed download leaves here is where the next try resumes."""
    try:
        with changes.changing(home, model_id, cancel) as staging:
            try:
                yield staging
            except (ModelError, TooLarge):  # resuming can't mend these
                shutil.rmtree(staging, ignore_errors=True)
                raise
            shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DownloadError(tr("the disk is full; free some space and try again")) from None
        raise


def _check_cached(folder: Path, cancel: CancelToken) -> None:
    for path in ModelFolder(folder).files():
        if (expected := hub.cached_hash(path)) and not has_hash(path, expected, cancel):
            raise ModelError(tr("{path} is damaged", path=path))


def _copy(origin: Path, folder: Path, progress: Progress, cancel: CancelToken) -> Path:
    files = ModelFolder(origin).files()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    total, done = sum(path.stat().st_size for path in files), 0
    check_room(folder, total)
    for path in files:
        with path.open("rb") as source, (folder / path.name).open("wb") as copy:
            while chunk := source.read(_CHUNK):
                cancel.check()
                done += copy.write(chunk)
                progress(done, total)
    return folder


def _commit(
    home: Home, staged: InstalledModel, commit: str | None, cancel: CancelToken
) -> InstalledModel:
    # Loading proves that the files fit each other, and prepares them for the first translation.
    Translator(staged.folder, cache_dir=installed.prepared_dir(home, staged.id), cancel=cancel)
    for path in ModelFolder(staged.folder).files():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    installed.write_manifest(staged, commit, cancel)
    folder = installed.folder_of(home, staged.id)
    folder.parent.mkdir(parents=True, exist_ok=True)
    if folder.exists():  # only a damaged model gets this far
        shutil.rmtree(staged.folder.with_name("replaced"), ignore_errors=True)
        rename(folder, staged.folder.with_name("replaced"))
    rename(staged.folder, folder)
    return InstalledModel(staged.id, folder, staged.sources, staged.targets)
