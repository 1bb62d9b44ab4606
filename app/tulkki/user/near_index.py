"""Narrows the memory down to the few entries that can be like a sentence.

Each entry has a sketch: 256 bits for its words and their stems. The bits that two sketches share
bound the similarity from above, and NumPy counts them for all entries in one pass. The sketches
are stored in blocks, which the database's triggers mark as stale.
"""

import secrets
import sqlite3
import struct
import threading
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tulkki.user.database import BLOCK_BITS, is_extended
from tulkki.user.similarity import SKETCH_BITS, sketch_of, words_in

_RECORD = struct.Struct(f"<{SKETCH_BITS // 8}sqHHI")  # sketch, id, words, slack, languages
_FIELDS = _RECORD.size // 8
_ID, _SIZES = _FIELDS - 2, _FIELDS - 1
_MOST_WORDS = 30_000
_MOST_CANDIDATES = 300

Sketches = NDArray[np.uint64]
"""[fields, entries]"""


def renew_stale(database: sqlite3.Connection, most: int) -> bool:
    """Within a writing transaction. Returns whether none is left."""
    stale = database.execute("SELECT block FROM stale LIMIT ?", (most + 1,)).fetchall()
    for (block,) in stale[:most]:
        row = block, secrets.randbits(63), _sketched(database, block)
        database.execute("REPLACE INTO sketches VALUES (?, ?, ?)", row)
        database.execute("DELETE FROM stale WHERE block = ?", (block,))
    return len(stale) <= most


class NearIndex:
    """The sketches of one file, read when first needed and again where they have changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._blocks: dict[tuple[int, int], Sketches] = {}
        """By number and stamp. They are views of `_all`."""
        self._all: Sketches = np.zeros((_FIELDS, 0), np.uint64)

    def read(self, database: sqlite3.Connection, changed: int) -> Sketches:
        """Stale blocks are sketched here, and kept while the file's time of change stays."""
        stored, unsketched = [], f"SELECT DISTINCT id >> {BLOCK_BITS} FROM memory"
        if is_extended(database):
            stored = database.execute("SELECT block, stamp FROM sketches").fetchall()
            unsketched = "SELECT block FROM stale"
        stamps = dict(stored) | {block: -abs(changed) for (block,) in database.execute(unsketched)}
        with self._lock:
            if self._blocks.keys() != stamps.items():
                blocks = {key: self._block(database, *key) for key in stamps.items()}
                self._all = np.concatenate([self._all[:, :0], *blocks.values()], axis=1)
                ends = np.cumsum([each.shape[1] for each in blocks.values()], dtype=np.int64)
                self._blocks = dict(zip(blocks, np.split(self._all, ends, axis=1), strict=False))
            return self._all

    def _block(self, database: sqlite3.Connection, block: int, stamp: int) -> Sketches:
        if (known := self._blocks.get((block, stamp))) is not None:
            return known
        query = "SELECT data FROM sketches WHERE block = ?"
        data = database.execute(query, (block,)).fetchone()[0] if stamp > 0 else None
        if not isinstance(data, bytes) or len(data) % _RECORD.size:
            data = _sketched(database, block)
        return np.frombuffer(data, "<u8").reshape(_FIELDS, -1)


def candidates(
    sketches: Sketches, pairs: Sequence[tuple[str, str]], sentence: str, least: float
) -> Iterator[tuple[int, float]]:
    """Ids with the most that their similarity can be: the highest first, then the newest."""
    if not (words := words_in(sentence)):
        return iter(())
    sketch = sketch_of(words)
    slack = 2 * len(words) - sketch.bit_count()  # words and stems that fell on the same bit
    shared = np.zeros(sketches.shape[1], np.uint16)
    for field, bits in enumerate(np.frombuffer(sketch.to_bytes(SKETCH_BITS // 8, "little"), "<u8")):
        if bits:
            shared += np.bitwise_count(sketches[field] & bits)
    places = np.flatnonzero(shared >= max(0, int(2 * least * len(words)) - slack))
    sizes = sketches[_SIZES, places]
    lengths, slacks = (sizes & 0xFFFF).astype(np.int64), (sizes >> 16 & 0xFFFF).astype(np.int64)
    bounds = (shared[places] + np.minimum(slacks, slack)) / (2 * np.maximum(lengths, len(words)))
    fit = (bounds >= least - 1e-9) & np.isin(sizes >> 32, [_languages(*each) for each in pairs])
    ids, bounds = sketches[_ID, places[fit]].view(np.int64), bounds[fit]
    order = -bounds - 1e-15 * ids
    best = np.argpartition(order, min(_MOST_CANDIDATES, len(ids)) - 1)[:_MOST_CANDIDATES]
    best = best[order[best].argsort()]
    return zip(ids[best].tolist(), bounds[best].tolist(), strict=True)


def _sketched(database: sqlite3.Connection, block: int) -> bytes:
    query = (
        "SELECT id, source_language, target_language, source FROM memory WHERE id BETWEEN ? AND ?"
    )
    records = []
    span = block << BLOCK_BITS, (block + 1 << BLOCK_BITS) - 1
    for number, source, target, text in database.execute(query, span):
        words = words_in(str(text))[:_MOST_WORDS]
        sketch = sketch_of(words)
        bits, slack = (
            sketch.to_bytes(SKETCH_BITS // 8, "little"),
            2 * len(words) - sketch.bit_count(),
        )
        records.append(_RECORD.pack(bits, number, len(words), slack, _languages(source, target)))
    return np.frombuffer(b"".join(records), "<u8").reshape(-1, _FIELDS).T.tobytes()


def _languages(source: str, target: str) -> int:
    return zlib.crc32(f"{source}>{target}".encode())
