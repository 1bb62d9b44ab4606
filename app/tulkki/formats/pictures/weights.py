"""Clearing the vanishing weights of an ONNX network.

Training has left some far too small to matter. Their products are subnormal numbers, on which a
processor is a hundred times slower. ONNX Runtime's own switch for that holds for only one thread
of ours, and would change that thread's other arithmetic.
"""

from collections.abc import Iterator

import numpy as np

_VANISHING = 1e-15
_GRAPH, _INITIALIZER, _DATA_TYPE, _RAW_DATA = 7, 5, 2, 9  # fields of onnx.proto
_FLOAT = b"\x01"
_NUMBER, _WITH_LENGTH, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}  # Protocol Buffers' kinds of field


def without_vanishing_weights(model: bytes) -> bytes:
    copy = bytearray(model)
    graph = dict(_fields(memoryview(copy)))[_GRAPH]
    for tensor in (dict(_fields(own)) for field, own in _fields(graph) if field == _INITIALIZER):
        if bytes(tensor.get(_DATA_TYPE, b"")) == _FLOAT and _RAW_DATA in tensor:
            weights = np.frombuffer(tensor[_RAW_DATA], "<f4")
            weights[np.abs(weights) < _VANISHING] = 0
    return bytes(copy)


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    end = 0
    while end < len(message):
        key, start = _number_at(message, end)
        field, kind = divmod(key, 8)
        if kind == _NUMBER:
            end = _number_at(message, start)[1]
        elif kind == _WITH_LENGTH:
            length, start = _number_at(message, start)
            end = start + length
        else:
            end = start + _FIXED_SIZES[kind]
        yield field, message[start:end]


def _number_at(message: memoryview, start: int) -> tuple[int, int]:
    """And where it ends. Each byte has seven of its bits, and tells whether another follows."""
    end = next(at for at in range(start, len(message)) if message[at] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * n for n, byte in enumerate(message[start:end])), end
