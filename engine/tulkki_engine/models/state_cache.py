"""Work kept between jobs, so that retranslating a sentence with another prefix is quick."""

import threading
from collections import OrderedDict
from dataclasses import dataclass

from tulkki_engine.arrays import Floats, Ids

_BYTES_PER_ID = 40
_BYTES_PER_STATE = 400


@dataclass(frozen=True)
class SentenceState:
    """A sentence's encoder output, and the decoder's keys and values after the tokens `fed`."""

    encoded: Floats
    fed: Ids = ()
    history: Floats | None = None


def _size(source: Ids, state: SentenceState) -> int:
    arrays = state.encoded.nbytes + (0 if state.history is None else state.history.nbytes)
    return arrays + _BYTES_PER_ID * (len(source) + len(state.fed)) + _BYTES_PER_STATE


class StateCache:
    """Holds at most `capacity` bytes, dropping the least recently used. Safe across threads."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._states: OrderedDict[Ids, SentenceState] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, source: Ids) -> SentenceState | None:
        with self._lock:
            if source in self._states:
                self._states.move_to_end(source)
            return self._states.get(source)

    def put(self, source: Ids, state: SentenceState) -> None:
        if _size(source, state) > self.capacity:
            return
        with self._lock:
            if source in self._states:
                self.size -= _size(source, self._states.pop(source))
            self._states[source] = state
            self.size += _size(source, state)
            while self.size > self.capacity:
                self.size -= _size(*self._states.popitem(last=False))
