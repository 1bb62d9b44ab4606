"""simplemma's lists of words and their lemmas, read in place.

simplemma itself decodes a whole list before its first answer, which takes seconds for German or
Finnish, and it can't give the forms of a lemma. So its sorted stream is cut into blocks only where
it is asked. A record is: how many bytes the word shares with the one before; the rest of the word;
and its lemma, as the one before, or as the bytes to drop from the word and those to add.
"""

import lzma
import re
import threading
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tulkki.messages import tr

_MAGIC = b"SMFC1"
_AS_BEFORE, _WHOLE = 254, 255
_BLOCK_BYTES = 300
_OWN_CODES = dict.fromkeys(["bs", "hr", "sh", "sr"], "hbs")


class _Block(NamedTuple):
    word: bytes
    start: int
    depth: int  # if it is still to be cut: how many bytes all its words begin with


class LemmaList:
    """The words of one language. Each has one lemma, and letter case counts."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise ValueError(tr("simplemma's word lists have an unknown format"))
        self._data, self._lock = data, threading.Lock()
        self._order = -1 if data[len(_MAGIC)] & 1 else 1  # Swahili is sorted by its endings
        start = next(n for n in range(len(_MAGIC) + 1, len(data)) if data[n] < 0x80) + 1
        self._blocks = [_Block(self._record(start, b"")[0], start, 0)]
        self._decoded = lru_cache(512)(self._decode)

    def lemma(self, word: str) -> str | None:
        wanted = self._bytes(word)
        with self._lock:
            lemma = self._lemmas(self._block(wanted)).get(wanted)
        return lemma[:: self._order].decode() if lemma else None

    def forms(self, lemma: str) -> list[str]:
        wanted = self._bytes(lemma)
        with self._lock:
            found = sorted(set(self._words_of(wanted)))
        return [word[:: self._order].decode() for word in found]

    def _bytes(self, word: str) -> bytes:
        return word.encode(errors="replace")[:: self._order]

    def _words_of(self, lemma: bytes) -> Iterator[bytes]:
        """A run of a lemma's words begins with a record that adds some ending of the lemma."""
        for kept in range(max(0, len(lemma) - 0x7F), len(lemma) + 1):
            added = bytes([len(lemma) - kept]) + lemma[kept:]
            place = self._blocks[self._block(lemma[:kept])].start if kept else self._blocks[0].start
            end = self._end(self._block(lemma[:kept] + b"\xff")) if kept else len(self._data)
            while (place := self._data.find(added, place, end)) >= 0:
                while place < len(self._data):
                    block = self._block(place)
                    lemmas, place = self._lemmas(block), self._end(block)
                    yield from (word for word, own in lemmas.items() if own == lemma)
                    if next(reversed(lemmas.values())) != lemma:
                        break

    def _block(self, sought: bytes | int) -> int:
        """The number of the small block that has a word, or a place in the stream."""
        field = 0 if isinstance(sought, bytes) else 1
        while True:
            number = max(0, bisect_right(self._blocks, sought, key=lambda each: each[field]) - 1)
            if self._end(number) - self._blocks[number].start <= _BLOCK_BYTES:
                return number
            self._blocks[number : number + 1] = self._cut(self._blocks[number], self._end(number))

    def _end(self, number: int) -> int:
        is_last = number + 1 == len(self._blocks)
        return len(self._data) if is_last else self._blocks[number + 1].start

    def _cut(self, block: _Block, end: int) -> list[_Block]:
        """By the next byte of its words. Small parts stay together."""
        word, place, depth = block
        parts: list[_Block] = []
        while place < end:
            word, _, after = self._record(place, word)
            skipped = _records_sharing_more(depth).match(self._data, after, end)
            assert skipped is not None
            if not parts or skipped.end() - parts[-1].start > _BLOCK_BYTES:
                parts.append(_Block(word, place, depth + 1))
            place = skipped.end()
        return parts

    def _lemmas(self, number: int) -> dict[bytes, bytes]:
        block = self._blocks[number]
        own, earlier, place = self._decoded(block, self._end(number)), b"", block.start
        while not (earlier or own[block.word]):
            before = self._block(place - 1)
            place = self._blocks[before].start
            *_, earlier = self._decoded(self._blocks[before], self._end(before)).values()
        return {word: lemma or earlier for word, lemma in own.items()} if earlier else own

    def _decode(self, block: _Block, end: int) -> dict[bytes, bytes]:
        """A lemma is empty if an earlier block has it."""
        word, place, lemma, lemmas = block.word, block.start, b"", {}
        while place < end:
            word, own, place = self._record(place, word)
            lemmas[word] = lemma = own or lemma
        return lemmas

    def _record(self, place: int, before: bytes) -> tuple[bytes, bytes, int]:
        """Its word, its lemma unless that is as before, and where it ends."""
        data = self._data
        rest = place + 2 + (data[place + 1] >= 0x80)  # up to 255, a length's second byte is 1
        edit = rest + data[place + 1]
        word = before[: data[place]] + data[rest:edit]
        if (dropped := data[edit]) == _AS_BEFORE:
            return word, b"", edit + 1
        end = edit + 2 + data[edit + 1]
        stem = b"" if dropped == _WHOLE else word[: len(word) - dropped]
        return word, stem + data[edit + 2 : end], end


@cache
def _records_sharing_more(depth: int) -> re.Pattern[bytes]:
    counted = "|".join(rf"\x{n:02x}" + ("." * n if n < 8 else f".{{{n}}}") for n in range(0x80))
    long = "|".join(rf"\x{n:02x}.{{{n + 1}}}" for n in range(0x80, 0x100))
    record = rf"[\x{depth + 1:02x}-\x7f](?:{counted}|{long})(?:\xfe|.(?:{counted}))"
    return re.compile(f"(?:{record})*+".encode(), re.DOTALL)


def lemma_list(language: str) -> LemmaList | None:
    """None if simplemma has no list for the language, which is given without its region."""
    path = _files().get(_OWN_CODES.get(language, language))
    return _read(path) if path else None


@lru_cache(4)
def _read(path: Path) -> LemmaList:
    return LemmaList(lzma.decompress(path.read_bytes()))


@cache
def _files() -> dict[str, Path]:
    package = find_spec("simplemma")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent / "strategies" / "dictionaries" / "data"
    return {path.stem: path for path in folder.glob("*.plzma")}
