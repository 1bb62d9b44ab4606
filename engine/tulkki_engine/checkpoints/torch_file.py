"""pytorch_model.bin, in the zip container or the legacy one that came before it."""

import io
import math
import struct
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tulkki_engine.checkpoints.state_dict import TensorStorage, TensorView, read_pickle

ZIP_START = b"PK\x03\x04"
LEGACY_START = bytes.fromhex("80028a0a6cfc9c46f9206aa85019")
MAX_INDEX_BYTES = 4 * 2**20  # real ones are under 100 kB

_Index = tuple[dict[str, TensorView], dict[str, int]]


class TorchFile:
    """Raises ValueError, with the cause, for a file that is not a whole state dict."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            is_zip = file.read(len(ZIP_START)) == ZIP_START
            file.seek(0)
            self._views, self._starts = _index_zip(file) if is_zip else _index_legacy(file)
        size = path.stat().st_size
        for view in self._views.values():
            if self._starts.get(view.storage.key, size + 1) + _byte_count(view.storage) > size:
                raise ValueError("it is cut short")
        self.shapes = {name: view.shape for name, view in self._views.items()}

    def read(self, name: str) -> NDArray[Any]:
        view = self._views[name]
        dtype = np.dtype(view.storage.dtype)
        span = 1 + sum((n - 1) * step for n, step in zip(view.shape, view.strides, strict=True))
        if view.offset + max(span, math.prod(view.shape)) > view.storage.count:
            raise ValueError(f"{name} reaches outside its storage")
        with self._path.open("rb") as file:
            file.seek(self._starts[view.storage.key] + view.offset * dtype.itemsize)
            values = np.fromfile(file, dtype, span)
        strides = [min(step, span) * dtype.itemsize for step in view.strides]
        return np.ndarray(view.shape, dtype, values, strides=strides)


def _byte_count(storage: TensorStorage) -> int:
    return storage.count * np.dtype(storage.dtype).itemsize


def _tensors(state: Any) -> dict[str, TensorView]:
    if not isinstance(state, dict):
        raise ValueError("it holds no state dict")
    return {name: view for name, view in state.items() if isinstance(view, TensorView)}


def _index_legacy(file: BinaryIO) -> _Index:
    head = io.BytesIO(file.read(MAX_INDEX_BYTES))
    _magic, _version, system, state, keys = (read_pickle(head) for _ in range(5))
    if not isinstance(system, dict) or system.get("little_endian") is not True:
        raise ValueError("it was not saved on a little-endian machine")
    views = _tensors(state)
    storages = {view.storage.key: view.storage for view in views.values()}
    if not isinstance(keys, list) or not all(isinstance(k, str) and k in storages for k in keys):
        raise ValueError("its list of storages does not match its tensors")
    starts, position = {}, head.tell()
    for key in keys:
        starts[key] = position + 8  # after the element count
        position = starts[key] + _byte_count(storages[key])
    return views, starts


def _index_zip(file: BinaryIO) -> _Index:
    try:
        with zipfile.ZipFile(file) as archive:
            members = {info.filename.partition("/")[2]: info for info in archive.infolist()}
            index, size = members["data.pkl"], file.seek(0, io.SEEK_END)
            if not all(0 <= info.header_offset < size for info in members.values()):
                raise ValueError("it is cut short or damaged")
            if any(info.compress_type != zipfile.ZIP_STORED for info in members.values()):
                raise ValueError("it was compressed after PyTorch saved it")
            if index.compress_size > MAX_INDEX_BYTES:
                raise ValueError("its index is too long")
            views = _tensors(read_pickle(io.BytesIO(archive.read(index))))
        starts = {}
        for view in views.values():
            member = members[f"data/{view.storage.key}"]
            if member.file_size < _byte_count(view.storage):
                raise ValueError("it is cut short")
            file.seek(member.header_offset + 26)
            name_length, extra_length = struct.unpack("<HH", file.read(4))
            starts[view.storage.key] = file.tell() + name_length + extra_length
    except (zipfile.BadZipFile, KeyError, struct.error, EOFError, RuntimeError, OverflowError):
        raise ValueError("it is cut short or damaged") from None
    return views, starts
