"""Quantised weights on disk, to be memory-mapped. `docs/storage.md` describes the format."""

import hashlib
import json
import math
import mmap
import os
import struct
import sys
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.atomic import replacing
from tulkki_engine.cancel import CancelToken
from tulkki_engine.errors import ModelError

Arrays = dict[str, NDArray[Any]]

FORMAT = 3  # raise it when the packing, the shortlist or the arrays that a model keeps, change
_MAGIC = b"TULKKI%02d" % FORMAT
_FOOTER = struct.Struct("<QQ8s")  # where the index starts, checksum, magic
_ALIGNMENT = 64
_CHUNK = 2**19
_MAPS = sys.platform != "win32"  # there, no program could delete a file while it is mapped


class PreparedFile:
    """It can always be made again, so anything wrong with it reads as its absence."""

    def __init__(
        self, cache_dir: Path, folder: Path, sources: list[Path], cancel: CancelToken
    ) -> None:
        self._cache_dir, self._sources, self._cancel = cache_dir, sources, cancel
        place = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
        self._stamp = cache_dir / f"{place}.json"

    def read(self) -> Arrays | None:
        try:
            with self._path.open("rb") as file:
                end = file.seek(-_FOOTER.size, os.SEEK_END)
                index_start, checksum, magic = _FOOTER.unpack(file.read())
                if magic != _MAGIC or checksum != self._checksum(file, end):
                    return None
                mapped = _in_memory(file)
            return {
                key: np.frombuffer(mapped, dtype, math.prod(shape), start).reshape(shape)
                for key, (dtype, shape, start) in json.loads(mapped[index_start:end]).items()
            }
        except (OSError, ValueError):
            return None

    def write(self, arrays: Arrays) -> None:
        self._delete(self._path.name.partition(".")[0], range(1, FORMAT))
        with suppress(OSError), replacing(self._path) as file:
            index = {}
            for key, array in arrays.items():
                self._cancel.check()
                index[key] = (array.dtype.str, array.shape, file.tell())
                file.write(np.ascontiguousarray(array).data)
                file.write(bytes(-file.tell() % _ALIGNMENT))
            index_start = file.tell()
            file.write(json.dumps(index).encode())
            file.write(b" " * (-file.tell() % _ALIGNMENT))
            end = file.tell()
            file.write(_FOOTER.pack(index_start, self._checksum(file, end), _MAGIC))

    @cached_property
    def _path(self) -> Path:
        """Named by the hash of the model's files, which is redone only if they were touched."""
        touched = [
            [path.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
            for path in self._sources
            for stat in [path.stat()]
        ]
        known = self._read_stamp()
        digest = str(known.get("hash"))
        if known.get("files") != touched or not digest.isalnum():
            stale, digest = digest, self._source_hash()
            with suppress(OSError):
                self._cache_dir.mkdir(parents=True, exist_ok=True)
                with replacing(self._stamp) as file:
                    stamp = {"format": FORMAT, "files": touched, "hash": digest}
                    file.write(json.dumps(stamp).encode())
                if stale != digest and stale.isalnum():
                    self._delete(stale, range(1, FORMAT + 1))
        return self._cache_dir / f"{digest}.v{FORMAT}.int8"

    def _delete(self, digest: str, versions: range) -> None:
        for version in versions:
            with suppress(OSError):
                (self._cache_dir / f"{digest}.v{version}.int8").unlink()

    def _read_stamp(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            if isinstance(stamp := json.loads(self._stamp.read_bytes()), dict):
                return stamp
        return {}

    def _source_hash(self) -> str:
        digest = hashlib.sha256()
        for path in self._sources:
            try:
                with path.open("rb") as file:
                    while chunk := file.read(_CHUNK):
                        self._cancel.check()
                        digest.update(chunk)
            except OSError as error:
                raise ModelError(f"cannot read {path}: {error.strerror}") from None
        return digest.hexdigest()[:32]

    def _checksum(self, file: BinaryIO, end: int) -> int:
        """A CRC of the sums of 4 kB pages: a CRC of every byte would double the time to load.

        The file is read, not mapped, so that checking it does not make it resident.
        """
        checksum = 0
        file.seek(0)
        while chunk := file.read(min(_CHUNK, end - file.tell())):
            self._cancel.check()
            words = np.frombuffer(chunk, "<u8")
            checksum = zlib.crc32(np.add.reduceat(words, range(0, len(words), 512)).data, checksum)
        return checksum


def _in_memory(file: BinaryIO) -> mmap.mmap:
    if _MAPS:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    copy = mmap.mmap(-1, file.seek(0, os.SEEK_END))  # no file's, and aligned as a file's would be
    file.seek(0)
    while chunk := file.read(_CHUNK):
        copy.write(chunk)
    return copy
