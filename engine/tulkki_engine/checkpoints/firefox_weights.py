"""A Firefox model's settings and tensors, checked, and named as `LayerFactory` asks for them."""

import numpy as np

from tulkki_engine.arrays import Floats
from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.marian_file import MarianFile
from tulkki_engine.errors import ModelError

_REQUIRED = {
    "dec-cell": "ssru",
    "transformer-decoder-autoreg": "rnn",
    "transformer-ffn-activation": "relu",
    "transformer-postprocess": "dan",
    "transformer-preprocess": "",
}
_LARGEST_WEIGHT = 1e6  # far above a trained one, and no sum of products overflows


class FirefoxWeights:
    """`x_Wq.weight` and `x_Wq.bias` are Marian's `x_Wq` and `x_bq`; a norm's are its `_ln_*`."""

    def __init__(self, file: MarianFile, cancel: CancelToken) -> None:
        self._file, self._cancel = file, cancel
        self._names_read: set[str] = set()
        self.has_one_embedding = "Wemb" in file.shapes
        for key, wanted in _REQUIRED.items():
            if file.settings.get(key) != wanted:
                raise self.refusal(key, f"{wanted!r}, as in Firefox's models")

    def whole(self, key: str, low: int, high: int) -> int:
        value = self._file.settings.get(key, "")
        if not (value.isdecimal() and len(value) < 10 and low <= int(value) <= high):
            raise self.refusal(key, f"a whole number from {low} to {high}")
        return int(value)

    def extent(self, name: str, axis: int, most: int) -> int:
        """A matrix's rows or columns, as the file's table gives them."""
        shape = self._shape(name)
        if len(shape) != 2 or not 0 < shape[axis] <= most:
            raise ModelError(f"{self._file.path} is damaged: {name} has the shape {shape}")
        return shape[axis]

    def tensor(self, names: str | tuple[str, ...], shape: tuple[int, ...]) -> Floats:
        self._cancel.check()
        name, stated = _stored_as(names if isinstance(names, str) else names[0], shape)
        if name.endswith("_rnn_b"):  # the one product that has no bias
            return np.zeros(shape, np.float32)
        if (found := self._shape(name)) != stated:
            raise ModelError(f"{self._file.path} is damaged: {name} is {found}, not {stated}")
        self._names_read.add(name)
        tensor = self._file.read(name).reshape(shape)
        if not (tensor.min() > -_LARGEST_WEIGHT and tensor.max() < _LARGEST_WEIGHT):
            raise ModelError(f"{self._file.path} is damaged: {name} holds impossible values")
        return tensor

    def check_no_layer_is_left(self) -> None:
        """Marian has many options that add tensors, and without them the text would be wrong."""
        for name in sorted(self._file.shapes.keys() - self._names_read) if self._names_read else ():
            if not name.endswith("_QuantMultA") and not name.startswith("special:"):
                raise ModelError(
                    f"cannot use {self._file.path}: Firefox's models have no {name!r:.80}"
                )

    def refusal(self, key: str, wanted: str) -> ModelError:
        settings = self._file.settings
        found = f"{settings[key]!r:.60}" if key in settings else "missing"
        return ModelError(f"{key} in {self._file.path} is {found}; it must be {wanted}")

    def _shape(self, name: str) -> tuple[int, ...]:
        if name not in self._file.shapes:
            raise ModelError(f"{self._file.path} is damaged: it has no {name}")
        return self._file.shapes[name]


def _stored_as(asked: str, shape: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """The name and the shape in the file's table."""
    name, _, part = asked.partition(".")
    if not part:
        return name, shape
    if name.endswith("_ln"):
        return f"{name}_{'scale' if part == 'weight' else 'bias'}", (1, *shape)
    if part == "weight":
        return name, shape[::-1]
    return name.replace("_W", "_b"), (1, *shape)
