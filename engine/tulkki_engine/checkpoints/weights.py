"""Named float32 tensors from whichever weight file a folder has."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from tulkki_engine.arrays import Floats
from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.config import read_start
from tulkki_engine.checkpoints.torch_file import LEGACY_START, ZIP_START, TorchFile
from tulkki_engine.errors import ModelError

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def weight_file(folder: Path) -> Path:
    for name in WEIGHT_FILES:
        if (folder / name).is_file():
            return folder / name
    raise ModelError(f"{folder} has no weights: expected {' or '.join(WEIGHT_FILES)}")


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
        with self._explained():
            tensor = np.ascontiguousarray(self._file.read(name), np.float32)
        if not (np.isfinite(tensor.min()) and np.isfinite(tensor.max())):
            raise ModelError(f"{self._path} is damaged: {name} holds values that are not numbers")
        return tensor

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
