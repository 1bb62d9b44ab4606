"""Fetching a model's files into a staging folder: resumed, and checked against their hashes."""

import shutil
from collections.abc import Callable
from pathlib import Path

from tulkki.errors import DownloadError, Refused
from tulkki.store.hub import Dropped, RemoteFile, Repo
from tulkki.store.installed import file_hash
from tulkki_engine import CancelToken
from tulkki_engine.checkpoints.config import read_json
from tulkki_engine.checkpoints.weights import WEIGHT_FILES
from tulkki_engine.model_info import (
    OPTIONAL_FILES,
    SEPARATE_VOCABULARY_FILE,
    TOKENIZER_FILES,
    read_config,
)

Progress = Callable[[int, int], None]
"""Called with the bytes done and the bytes in all."""

MAX_MODEL_BYTES = 8 * 2**30
_TRIES_WITHOUT_PROGRESS = 3


def download(model_id: str, staging: Path, progress: Progress, cancel: CancelToken) -> Path:
    """Return the folder, named by its commit, that holds the files the engine needs."""
    repo = Repo(model_id, cancel)

    def required(*names: str) -> RemoteFile:
        for name in names:
            if file := repo.find(name):
                return file
        raise Refused(f"{model_id} has no {' or '.join(names)}")

    config = required("config.json")
    folder = staging / config.commit
    for other in staging.glob("*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    _fetch_all(repo, [config, *filter(None, map(repo.find, OPTIONAL_FILES))], folder, None, cancel)

    names = list(TOKENIZER_FILES[read_config(folder)[1]])
    if read_json(folder / "tokenizer_config.json", optional=True).get("separate_vocabs"):
        names.append(SEPARATE_VOCABULARY_FILE)
    _fetch_all(repo, [*map(required, names), required(*WEIGHT_FILES)], folder, progress, cancel)
    return folder


def _fetch_all(
    repo: Repo,
    files: list[RemoteFile],
    folder: Path,
    progress: Progress | None,
    cancel: CancelToken,
) -> None:
    total, done = sum(file.size for file in files), 0
    if total > MAX_MODEL_BYTES:
        raise DownloadError(f"the model is larger than the limit of {MAX_MODEL_BYTES >> 30} GB")
    check_room(folder, total - sum(_size(folder / file.name) for file in files))

    def report(size: int) -> None:
        if progress:
            progress(done + size, total)

    for file in files:
        _fetch(repo, file, folder / file.name, report, cancel)
        done += file.size


def check_room(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise DownloadError(
            f"the disk is full: the model needs {needed / 1e6:,.0f} MB and "
            f"{free / 1e6:,.0f} MB are free"
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _fetch(
    repo: Repo, file: RemoteFile, path: Path, report: Callable[[int], None], cancel: CancelToken
) -> None:
    for _ in range(2):  # what an earlier try left may be the damaged part
        _complete(repo, file, path, report)
        if has_hash(path, file.hash, cancel):
            return
        path.unlink()
    raise DownloadError(f"{file.name} arrived damaged, twice; try again later")


def has_hash(path: Path, expected: str, cancel: CancelToken) -> bool:
    """The hub names a large file by its SHA-256, and a small one as git does."""
    if len(expected) == 64:
        return file_hash(path, cancel) == expected
    return file_hash(path, cancel, "sha1", b"blob %d\0" % _size(path)) == expected


def _complete(repo: Repo, file: RemoteFile, path: Path, report: Callable[[int], None]) -> None:
    path.touch()
    furthest, tries = _size(path), 0
    report(min(furthest, file.size))
    while (start := _size(path)) < file.size:
        problem = Dropped(f"{file.name} arrived cut short; try again to resume")
        with path.open("r+b") as out:
            try:
                for offset, chunk in repo.read(file, start):
                    out.seek(offset)
                    out.write(chunk[: file.size - offset])
                    report(out.tell())
                    if out.tell() == file.size:
                        break
            except Dropped as error:
                problem = error
        tries = 0 if _size(path) > furthest else tries + 1
        furthest = max(furthest, _size(path))
        if tries == _TRIES_WITHOUT_PROGRESS:
            raise problem
