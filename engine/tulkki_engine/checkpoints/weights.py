"""Named float32 tensors from whichever weight file a folder has."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from tulkki_engine.arrays import Floats
from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.config import read_start
from tulkki_engine.checkpoints.torch_file import LEGACY_START, ZIP_START, TorchFile
from tulkki_engine.errors import ModelError

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_LAYER_NUMBER = re.compile(r"\.\d+\.")
_MOST_VALUES_PER_BYTE = 2  # a float16 table that is read three times comes to 1.5


def weight_file(folder: Path) -> Path:
    for name in WEIGHT_FILES:
        if (folder / name).is_file():
            return folder / name
    raise ModelError(f"{folder} has no weights: expected {' or '.join(WEIGHT_FILES)}")


class Tensors(Protocol):
    """Where a network's layers get their weights."""

    def tensor(self, names: str | tuple[str, ...], shape: tuple[int, ...]) -> Floats: ...


class _SafetensorsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "numpy") as file:
            names = file.keys()
            self.shapes = {name: tuple(file.get_slice(name).get_shape()) for name in names}

    def read(self, name: str) -> NDArray[Any]:
        # Opened per tensor, so that pages already copied don't stay mapped.
        with safe_open(self._path, "numpy") as file:
            kind = file.get_slice(name).get_dtype()
            if kind not in ("F32", "F16"):
                raise ValueError(f"{name} is {kind}, and only float32 and float16 tensors are read")
            return np.asarray(file.get_tensor(name))


class Checkpoint:
    """The file is opened on first use, which a prepared model never gets to."""

    def __init__(self, folder: Path, cancel: CancelToken) -> None:
        self._path = weight_file(folder)
        self._cancel = cancel
        self._names_read: set[str] = set()
        self._values_read = 0

    def tensor(self, names: str | tuple[str, ...], shape: tuple[int, ...]) -> Floats:
        """The first of `names` that the file holds, which must have this shape."""
        self._cancel.check()
        names = (names,) if isinstance(names, str) else names
        name = next((name for name in names if name in self._file.shapes), None)
        if name is None:
            raise ModelError(f"{self._path} does not fit config.json: it has no {names[0]}")
        if (found := self._file.shapes[name]) != shape:
            raise ModelError(
                f"{self._path} does not fit config.json: {name} is {found}, not {shape}"
            )
        self._names_read.add(name)
        self._values_read += math.prod(shape)
        with self._explained():
            # Tensors may share a storage, and so a small file could fill any memory.
            if self._values_read > _MOST_VALUES_PER_BYTE * self._path.stat().st_size:
                raise ValueError("it declares more values than it holds")
            tensor = np.ascontiguousarray(self._file.read(name), np.float32)
        if not (np.isfinite(tensor.min()) and np.isfinite(tensor.max())):
            raise ModelError(f"{self._path} is damaged: {name} holds values that are not numbers")
        return tensor

    def check_no_layer_is_left(self) -> None:
        """Run without its last layers, a model writes nonsense and raises nothing."""
        kinds = {_LAYER_NUMBER.sub(".", name, count=1) for name in self._names_read}
        for name in sorted(self._file.shapes.keys() - self._names_read) if kinds else ():
            if _LAYER_NUMBER.sub(".", name, count=1) in kinds:
                raise ModelError(
                    f"{self._path} does not fit config.json: it has more layers, such as {name:.80}"
                )

    @cached_property
    def _file(self) -> TorchFile | _SafetensorsFile:
        start = read_start(self._path, 64)
        with self._explained():
            if start.startswith((ZIP_START, LEGACY_START)):
                return TorchFile(self._path)
            if start[8:9] == b"{":
                return _SafetensorsFile(self._path)
            raise ValueError("it is neither a safetensors nor a PyTorch file")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, OSError, SafetensorError) as error:
            raise ModelError(f"cannot use {self._path}: {error}") from None
