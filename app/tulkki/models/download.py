"""Fetching a model's files into a staging folder: resumed, and checked against their hashes."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tulkki.errors import DownloadError, Refused
from tulkki.messages import either, tr
from tulkki.models.hub import TRIES_WITHOUT_PROGRESS, Dropped, FileServer, RemoteFile, Repo
from tulkki.models.installed import file_hash
from tulkki_engine import CancelToken, ModelFolder

Progress = Callable[[int, int], None]
"""Called with the bytes done and the bytes in all, or 0 while the hub has not said."""
_Report = Callable[[int, int | None], None]
"""The same for one file."""

MAX_MODEL_BYTES = 8 * 2**30


class TooLarge(DownloadError):
    """A model is over the limit, so what has arrived of it is of no use."""


def download(model_id: str, staging: Path, progress: Progress, cancel: CancelToken) -> Path:
    """Return the folder, named by its commit, that holds the files the engine needs."""
    repo = Repo(model_id, cancel)

    def required(*names: str) -> RemoteFile:
        for name in names:
            if file := repo.find(name):
                return file
        raise Refused(tr("{model} has no {files}", model=model_id, files=either(names)))

    config = required("config.json")
    folder = staging / config.commit
    for other in staging.glob("*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    _fetch_all(
        repo,
        [config, *filter(None, map(repo.find, ModelFolder.OPTIONAL_FILES))],
        folder,
        None,
        cancel,
    )

    names = ModelFolder(folder).tokenizer_file_names()
    _fetch_all(
        repo, [*map(required, names), required(*ModelFolder.WEIGHT_FILES)], folder, progress, cancel
    )
    return folder


def _fetch_all(
    repo: Repo,
    files: list[RemoteFile],
    folder: Path,
    progress: Progress | None,
    cancel: CancelToken,
) -> None:
    """The hub may state a size beforehand, only as it sends the file, or never."""
    sizes = {file.name: file.size for file in files}
    arrived: dict[str, int] = {}

    def check_sizes() -> None:
        known = {name: size or arrived.get(name, 0) for name, size in sizes.items()}
        if problem := _excess(known):
            raise TooLarge(problem)

    def check_space() -> None:
        stated = {name: size for name, size in sizes.items() if size}
        check_room(folder, sum(size - _size(folder / name) for name, size in stated.items()))

    def report(name: str, done: int, size: int | None) -> None:
        is_news = size is not None and sizes[name] is None
        arrived[name], sizes[name] = done, size or sizes[name]
        check_sizes()
        if is_news:
            check_space()
        if progress and None not in sizes.values():
            progress(sum(arrived.values()), sum(filter(None, sizes.values())))
        elif (
            progress and name in ModelFolder.WEIGHT_FILES and done
        ):  # a small file is over too soon to matter
            progress(sum(arrived.values()), 0)

    check_sizes()
    check_space()
    for file in files:
        path = folder / file.name
        is_sound = partial(has_hash, path, file.hash, cancel) if file.hash else None
        fetch(repo, file, path, partial(report, file.name), is_sound)
        sizes[file.name] = _size(path)
        report(file.name, _size(path), None)


def _excess(sizes: dict[str, int]) -> str | None:
    if sum(sizes.values()) > MAX_MODEL_BYTES:
        return tr("the model is larger than the limit of {limit} GB", limit=MAX_MODEL_BYTES >> 30)
    most = ModelFolder.MAX_SMALL_FILE_BYTES
    for name, size in sizes.items():
        if name not in ModelFolder.WEIGHT_FILES and size > most:
            return tr("{name} is larger than the limit of {most} MB", name=name, most=most >> 20)
    return None


def check_room(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise DownloadError(
            tr(
                "the disk is full: the model needs {needed:,.0f} MB and {free:,.0f} MB are free",
                needed=needed / 1e6,
                free=free / 1e6,
            )
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def fetch(
    server: FileServer,
    file: RemoteFile,
    path: Path,
    report: _Report,
    is_sound: Callable[[], bool] | None,
) -> None:
    """Completes what `path` holds of the file."""
    if is_sound is None:  # nothing could prove an earlier try's part sound
        path.unlink(missing_ok=True)
    elif file.size is None and path.exists() and is_sound():
        return
    for _ in range(2):  # what an earlier try left may be the damaged part
        _complete(server, file, path, report)
        if is_sound is None or is_sound():
            return
        path.unlink()
    raise DownloadError(tr("{name} arrived damaged, twice; try again later", name=path.name))


def has_hash(path: Path, expected: str, cancel: CancelToken) -> bool:
    """The hub names a large file by its SHA-256, and a small one as git does.

    Some mirrors give the plain SHA-1.
    """
    if len(expected) == 64:
        return file_hash(path, cancel) == expected
    leads = (b"blob %d\0" % _size(path), b"")
    return any(file_hash(path, cancel, "sha1", lead) == expected for lead in leads)


def _complete(server: FileServer, file: RemoteFile, path: Path, report: _Report) -> None:
    path.touch()
    furthest, tries = _size(path), 0
    report(min(furthest, file.size or furthest), file.size)
    while file.size is None or _size(path) < file.size:
        try:
            _receive(server, file, path, report)
            return
        except Dropped:
            tries = 0 if _size(path) > furthest else tries + 1
            furthest = max(furthest, _size(path))
            if tries == TRIES_WITHOUT_PROGRESS:
                raise


def _receive(server: FileServer, file: RemoteFile, path: Path, report: _Report) -> None:
    """Adds the rest of the file. With no size stated, it is over when the answer is."""
    size = file.size
    with path.open("r+b") as out:
        for offset, data, size in server.read(file, out.seek(0, os.SEEK_END)):
            out.seek(offset)
            out.write(data if size is None else data[: max(0, size - offset)])
            report(out.tell(), size)
            if size is not None and out.tell() >= size:
                break
        if size is not None and out.tell() < size:
            raise Dropped(tr("{name} arrived cut short; try again to resume", name=path.name))
        if out.tell() < _size(path):  # an earlier try left more than the file has
            out.truncate()
