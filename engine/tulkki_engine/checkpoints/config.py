"""A model's JSON files, with every value checked as it is taken."""

import json
from pathlib import Path
from typing import Any

from tulkki_engine.errors import ModelError

MAX_SMALL_FILE_BYTES = 64 * 2**20
_LFS_POINTER = b"version https://git-lfs"


def read_start(path: Path, count: int) -> bytes:
    """The first bytes of a model's file, or a plain reason why it can't be used."""
    try:
        with path.open("rb") as file:
            start = file.read(count)
    except FileNotFoundError:
        raise ModelError(f"{path.name} is missing from {path.parent}") from None
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
    if start.startswith(_LFS_POINTER):
        raise ModelError(f"{path} is a Git LFS pointer, not the file itself; run 'git lfs pull'")
    if not start:
        raise ModelError(f"{path} is empty")
    return start


def read_small_file(path: Path) -> bytes:
    data = read_start(path, MAX_SMALL_FILE_BYTES + 1)
    if len(data) > MAX_SMALL_FILE_BYTES:
        raise ModelError(f"{path} is larger than the limit of {MAX_SMALL_FILE_BYTES >> 20} MB")
    return data


def read_json(path: Path, *, optional: bool = False) -> dict[str, Any]:
    if optional and not path.exists():
        return {}
    try:
        value = json.loads(read_small_file(path))
    except (ValueError, RecursionError):
        raise ModelError(f"{path} is damaged: it is not valid JSON") from None
    if not isinstance(value, dict):
        raise ModelError(f"{path} is damaged: it should hold a JSON object")
    return value


class Config:
    """config.json, overlaid with generation_config.json."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._values: dict[str, Any] = {}
        for values in (
            read_json(folder / "config.json"),
            read_json(folder / "generation_config.json", optional=True),
        ):
            self._values |= {key: value for key, value in values.items() if value is not None}

    def get(self, key: str, default: Any = None) -> Any:
        return self._values.get(key, default)

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.get(key, default)
        if type(value) is not int or not low <= value <= high:
            raise self.refusal(key, f"a whole number from {low} to {high}")
        return value

    def fraction(self, key: str, default: float) -> float:
        value = self.get(key, default)
        if type(value) is not float or not 0 < value < 1:
            raise self.refusal(key, "a number between 0 and 1")
        return value

    def choice(self, key: str, choices: tuple[str, ...], default: str | None = None) -> str:
        value = self.get(key, default)
        if value not in choices:
            raise self.refusal(key, " or ".join(choices))
        return str(value)

    def refusal(self, key: str, wanted: str) -> ModelError:
        found = f"{self._values[key]!r:.60}" if key in self._values else "missing"
        return ModelError(f"{key} in {self.folder / 'config.json'} is {found}; it must be {wanted}")
