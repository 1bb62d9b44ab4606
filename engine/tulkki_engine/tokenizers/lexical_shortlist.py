"""A Firefox model's lex file: for each source piece, the target pieces that may translate it."""

import struct
from pathlib import Path

import numpy as np

from tulkki_engine.arrays import Ids, Ints, ints
from tulkki_engine.checkpoints.gzipped import read_unpacked
from tulkki_engine.errors import ModelError

_HEADER = struct.Struct("<6Q")  # magic, checksum, first, best, offsets, ids
_MAGIC = 0xF11A48D5013417F5


class LexicalShortlist:
    """`copies` says that both sides have one vocabulary, so a source piece may be written too."""

    def __init__(self, path: Path, source_size: int, target_size: int, *, copies: bool) -> None:
        data = read_unpacked(path)
        magic, _, first, _, offsets, count = _HEADER.unpack_from(data.ljust(_HEADER.size))
        if magic != _MAGIC:
            raise ModelError(f"{path} is damaged: it is not a binary shortlist")
        if len(data) != _HEADER.size + 8 * offsets + 4 * count or offsets == 0:
            raise ModelError(f"{path} is damaged: its size is not the one that it states")
        bounds = np.frombuffer(data, "<u8", offsets, _HEADER.size)
        self._ids = np.frombuffer(data, "<u4", count, _HEADER.size + 8 * offsets)
        if (bounds[1:] < bounds[:-1]).any() or bounds[-1] != count:
            raise ModelError(f"{path} is damaged: its rows are out of order")
        if offsets > source_size + 1 or self._ids.max(initial=0) >= target_size:
            raise ModelError(f"{path} does not belong to this model's vocabulary")
        self._bounds = np.pad(bounds.astype(np.int64), (0, source_size + 1 - offsets), "edge")
        self._first, self._size, self._copies = min(first, target_size), target_size, copies

    def allowed(self, source: Ids, also: Ids = ()) -> Ints:
        """Sorted. It is the list that Firefox uses for a batch of this one sentence, and `also`."""
        listed = np.zeros(self._size, bool)
        listed[: self._first] = True
        for piece in set(source):
            listed[self._ids[self._bounds[piece] : self._bounds[piece + 1]]] = True
        if self._copies:
            listed[ints(source)] = True
        lacking = -np.count_nonzero(listed) % 8  # Firefox fills up with the lowest unused ids
        listed[np.flatnonzero(~listed)[:lacking]] = True
        listed[ints(also)] = True
        return np.flatnonzero(listed)
