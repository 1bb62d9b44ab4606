"""The pickle inside a PyTorch file, read as plain data.

Python's unpickler is not used: this reader knows only the opcodes and names that a saved
state dict contains, and has no way to import or call anything.
"""

import pickletools
from dataclasses import dataclass
from typing import IO, Any

MAX_OPCODES = 500_000  # a tc-big model needs about 9,000

_STORAGE_TYPES = {"torch FloatStorage": "<f4", "torch HalfStorage": "<f2"}
_DICT = "collections OrderedDict"
_TENSOR = "torch._utils _rebuild_tensor_v2"
_LITERALS = {"BININT", "BININT1", "BININT2", "LONG1", "BINUNICODE", "SHORT_BINUNICODE"}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_TUPLE_SIZES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}


@dataclass(frozen=True)
class TensorStorage:
    """A run of numbers in the file, which several tensors may share."""

    key: str
    dtype: str
    count: int


@dataclass(frozen=True)
class TensorView:
    """A tensor's place in its storage. Offset and strides count elements."""

    storage: TensorStorage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


@dataclass(frozen=True)
class _Name:
    text: str


def read_pickle(file: IO[bytes]) -> Any:
    """Read one pickle. Raises ValueError on anything but a state dict's vocabulary."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}

    def take(count: int) -> list[Any]:
        return [stack.pop() for _ in range(count)][::-1]

    def take_marked() -> list[Any]:
        return take(len(stack) - marks.pop())

    try:
        for count, (opcode, argument, _) in enumerate(pickletools.genops(file)):
            name = opcode.name
            if count > MAX_OPCODES:
                raise ValueError("its index is too long")
            if name in _LITERALS:
                stack.append(argument)
            elif name in ("BINPUT", "LONG_BINPUT"):
                memo[argument] = stack[-1]
            elif name in ("BINGET", "LONG_BINGET"):
                stack.append(memo[argument])
            elif name == "MARK":
                marks.append(len(stack))
            elif name in _CONSTANTS:
                stack.append(_CONSTANTS[name])
            elif name in _TUPLE_SIZES:
                stack.append(tuple(take(_TUPLE_SIZES[name])))
            elif name == "TUPLE":
                stack.append(tuple(take_marked()))
            elif name in ("EMPTY_DICT", "EMPTY_LIST"):
                stack.append({} if name == "EMPTY_DICT" else [])
            elif name in ("SETITEM", "SETITEMS"):
                items = take(2) if name == "SETITEM" else take_marked()
                _set_items(stack[-1], items)
            elif name in ("APPEND", "APPENDS"):
                items = take(1) if name == "APPEND" else take_marked()
                stack[-1].extend(items)
            elif name == "GLOBAL":
                stack.append(_known_name(str(argument)))
            elif name == "BINPERSID":
                stack.append(_storage(stack.pop()))
            elif name == "REDUCE":
                stack.append(_build(*take(2)))
            elif name == "BUILD":
                stack.pop()  # the state dict's _metadata
            elif name not in ("PROTO", "STOP"):
                raise ValueError(f"it uses the pickle instruction {name}, which weights never need")
        return stack.pop()
    except (IndexError, KeyError, AttributeError):
        raise ValueError("its index is malformed") from None


def _set_items(target: Any, items: list[Any]) -> None:
    keys = items[::2]
    if not isinstance(target, dict) or not all(isinstance(key, str) for key in keys):
        raise ValueError("its index is malformed")
    target.update(zip(keys, items[1::2], strict=True))


def _known_name(text: str) -> _Name:
    if text not in (_DICT, _TENSOR, *_STORAGE_TYPES):
        name = text.replace(" ", ".")
        raise ValueError(
            f"it refers to {name!r:.80}, and only float32 and float16 tensors are read"
        )
    return _Name(text)


def _storage(identity: Any) -> TensorStorage:
    match identity:
        case ("storage", _Name(kind), str(key), _, int(count), *_) if (
            kind in _STORAGE_TYPES and count >= 0
        ):
            return TensorStorage(key, _STORAGE_TYPES[kind], count)
    raise ValueError("it describes a storage wrongly")


def _build(function: Any, arguments: Any) -> Any:
    match function, arguments:
        case _Name(name), () if name == _DICT:
            return {}
        case _Name(name), (
            TensorStorage() as storage,
            offset,
            tuple(shape),
            tuple(strides),
            *_,
        ) if (
            name == _TENSOR
            and len(shape) == len(strides) <= 8
            and all(type(each) is int and each >= 0 for each in (offset, *shape, *strides))
        ):
            return TensorView(storage, offset, shape, strides)
    raise ValueError("it describes a tensor wrongly")
