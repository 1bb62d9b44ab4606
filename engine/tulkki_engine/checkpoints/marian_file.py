"""Marian's binary container: a table of names, types and shapes, then each item's bytes."""

import math
import struct
from functools import cached_property
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tulkki_engine.arrays import Floats
from tulkki_engine.checkpoints.gzipped import unpacking
from tulkki_engine.errors import ModelError

MAX_MARIAN_FILE_BYTES = 2**29
_MOST_ITEMS, _LONGEST_NAME, _HIGHEST_RANK, _LONGEST_TEXT = 4096, 256, 4, 2**16
_FLOAT32, _INT8, _TEXT = 0x0404, 0x4101, 0x0101
_SETTINGS = "special:model.yml"


class _StoredItem(NamedTuple):
    kind: int
    shape: tuple[int, ...]
    start: int
    length: int


class MarianFile:
    """Opening it reads the table and the settings. The tensors are read when one is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with unpacking(path) as file:
            self._items, self.size = _read_table(file)
            text = self._items.pop(_SETTINGS, None)
            if text is None or text.kind != _TEXT or text.length > _LONGEST_TEXT:
                raise ValueError(f"it has no {_SETTINGS}")
            file.seek(text.start)
            lines = _take(file, text.length).partition(b"\0")[0].decode(errors="replace")
        pairs = (line.partition(":") for line in lines.splitlines())
        self.settings = {key: value.strip(" \"'") for key, colon, value in pairs if colon}
        self.shapes = {name: item.shape for name, item in self._items.items()}

    def read(self, name: str) -> Floats:
        """A layer's matrix comes as [outputs, inputs], the reverse of its shape in the table."""
        kind, shape, start, length = self._items[name]
        count, is_table = math.prod(shape), "Wemb" in name
        if kind not in (_FLOAT32, _INT8):
            raise ModelError(f"cannot use {self.path}: {name} is neither float32 nor intgemm int8")
        if length < (count + 4 if kind == _INT8 else 4 * count):
            raise ModelError(f"{self.path} is damaged: {name} has too few values")
        if kind == _FLOAT32:
            values = np.frombuffer(self._data, "<f4", count, start).reshape(shape)
            return (values if is_table else values.T).copy()
        (multiplier,) = struct.unpack_from("<f", self._data, start + count)
        if not 1e-6 < multiplier < 1e30:
            raise ModelError(f"{self.path} is damaged: {name} has no usable scale")
        rounded = np.frombuffer(self._data, np.int8, count, start)
        matrix: Floats = rounded.reshape(shape if is_table else shape[::-1]).astype(np.float32)
        matrix /= multiplier
        return matrix

    @cached_property
    def _data(self) -> bytes:
        with unpacking(self.path) as file:
            data = _take(file, self.size)
            if file.read(1):  # reaching the end also makes gzip check its CRC
                raise ValueError("it is longer than its table says")
        return data


def _read_table(file: BufferedIOBase) -> tuple[dict[str, _StoredItem], int]:
    """The items, and the size of the whole file."""
    version, count = struct.unpack("<2Q", _take(file, 16))
    if version != 1 or count > _MOST_ITEMS:
        raise ValueError("it is not a binary Marian model")
    heads = list(struct.iter_unpack("<4Q", _take(file, 32 * count)))
    if any(length > _LONGEST_NAME or rank > _HIGHEST_RANK for length, _, rank, _ in heads):
        raise ValueError("its table of tensors makes no sense")
    names = [_take(file, length).rstrip(b"\0").decode(errors="replace") for length, *_ in heads]
    shapes = [struct.unpack(f"<{rank}I", _take(file, 4 * rank)) for _, _, rank, _ in heads]
    (gap,) = struct.unpack("<Q", _take(file, 8))
    items, start = {}, file.tell() + gap
    for name, shape, (_, kind, _, length) in zip(names, shapes, heads, strict=True):
        items[name] = _StoredItem(kind, shape, start, length)
        start += length
    if start > MAX_MARIAN_FILE_BYTES:
        raise ValueError(f"it declares more than the limit of {MAX_MARIAN_FILE_BYTES >> 20} MB")
    return items, start


def _take(file: BufferedIOBase, count: int) -> bytes:
    data = file.read(count)
    if len(data) < count:
        raise EOFError
    return data
