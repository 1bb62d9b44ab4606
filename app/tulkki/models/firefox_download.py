"""Fetching a Firefox model's gzipped files into a staging folder, and unpacking them."""

import gzip
import hashlib
import shutil
import zlib
from functools import partial
from pathlib import Path, PurePosixPath

from tulkki.messages import tr
from tulkki.models.catalogue import CatalogueEntry, PublishedFile
from tulkki.models.download import Progress, TooLarge, check_room, fetch
from tulkki.models.hub import Bucket
from tulkki_engine import CancelToken, ModelFolder

_GZIP_START = b"\x1f\x8b"
_CHUNK = 2**20


def download_firefox(
    entry: CatalogueEntry, staging: Path, progress: Progress, cancel: CancelToken
) -> Path:
    """Return the folder of unpacked files. The start of the weights' hash serves as its commit."""
    bucket = Bucket(entry.id, "TULKKI_FIREFOX_MIRROR", entry.publisher.address, cancel)
    files = [PublishedFile(*row) for row in entry.files]
    remote = {file: bucket.find(file.path) for file in files}
    folder = staging / str(files[-1].hash)[:40]
    for other in set(staging.glob("*")) - {folder}:
        shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    archives = {file: folder / PurePosixPath(file.path).name for file in files}
    sizes = {file: remote[file].size or 0 for file in files}
    arrived = {file: path.stat().st_size for file, path in archives.items() if path.exists()}

    def report(file: PublishedFile, done: int, size: int | None) -> None:
        arrived[file], sizes[file] = done, size or sizes[file]
        if max(done, sizes[file]) > _limit(file) + _CHUNK:  # gzip never adds as much
            raise TooLarge(
                tr("{name} is larger than the model's file can be", name=archives[file].name)
            )
        progress(sum(arrived.values()), sum(sizes.values()) if all(sizes.values()) else 0)

    packed = sum(min(size, _limit(file)) for file, size in sizes.items())
    check_room(folder, packed - sum(arrived.values()) + entry.megabytes * 10**6)
    for file, archive in archives.items():
        unpack = partial(_unpack, archive, file, cancel)
        fetch(bucket, remote[file], archive, partial(report, file), unpack)
    for archive in archives.values():
        archive.unlink()
    return folder


def _limit(file: PublishedFile) -> int:
    return file.size or ModelFolder.MAX_SMALL_FILE_BYTES


def _unpack(archive: Path, file: PublishedFile, cancel: CancelToken) -> bool:
    """Whether it is sound: by gzip's CRC, and by its size and hash where those are stated."""
    digest, unpacked = hashlib.sha256(), archive.with_suffix("")
    with archive.open("rb") as stored, unpacked.open("wb") as out:
        # A server that calls gzip the file's transfer encoding has had it unpacked on the way.
        source = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(_GZIP_START) else stored
        try:
            while chunk := source.read(_CHUNK):
                cancel.check()
                if out.tell() + len(chunk) > _limit(file):
                    return False
                out.write(chunk)
                digest.update(chunk)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return False
        return out.tell() > 0 and file.hash in (None, digest.hexdigest())
