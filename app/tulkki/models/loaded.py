"""The models that are in memory, kept within a budget."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from tulkki.errors import StoreError
from tulkki.models import installed
from tulkki.models.routes import Leg
from tulkki.storage.home import Home
from tulkki_engine import CancelToken, ModelError, ModelFolder, Precision, Translator

BUDGET_BYTES = 1500 * 10**6


class BrokenModel(ModelError):
    """An installed model that can't be loaded."""

    def __init__(self, model_id: str, cause: ModelError | StoreError) -> None:
        super().__init__(str(cause))
        self.model_id = model_id


@dataclass(frozen=True)
class Runtime:
    """How a model is run."""

    precision: Precision = "auto"
    threads: int | None = None
    weights: tuple[float, ...] | None = None


@dataclass(frozen=True)
class LoadedLeg:
    """One model's part of a route, ready to translate."""

    source: str
    target: str
    token: str | None
    translator: Translator


class LoadedModels:
    """The least recently used go first. The route in use stays, whatever its size.

    Threads may share it.
    """

    def __init__(self, home: Home, budget: int = BUDGET_BYTES) -> None:
        self._home, self._budget = home, budget
        self._loaded: OrderedDict[Hashable, tuple[Translator, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._loaded)

    def clear(self) -> None:
        with self._lock:
            self._loaded.clear()

    def load(self, route: Sequence[Leg], runtime: Runtime, cancel: CancelToken) -> list[LoadedLeg]:
        keys, legs = [identity_of(leg, runtime) for leg in route], []
        for key, leg in zip(keys, route, strict=True):
            # Not under the lock: a file's token may wait for the very thread that wants it.
            model = self._loaded.get(key) or self._open(leg, runtime, cancel)
            with self._lock:
                translator, _ = self._loaded.setdefault(key, model)
                self._loaded.move_to_end(key)
                for other in [each for each in self._loaded if each not in keys]:
                    if sum(size for _, size in self._loaded.values()) > self._budget:
                        del self._loaded[other]
            legs.append(LoadedLeg(leg.source, leg.target, leg.token, translator))
        return legs

    def _open(self, leg: Leg, runtime: Runtime, cancel: CancelToken) -> tuple[Translator, int]:
        folders = [model.folder for model in leg.models]
        try:
            translator = Translator(
                folders,
                weights=runtime.weights,
                precision=runtime.precision,
                threads=runtime.threads,
                cache_dir=installed.prepared_dir(self._home, leg.models[0].id),
                cancel=cancel,
            )
            for model in leg.models:
                if model.is_listed:
                    installed.verify_if_touched(model, cancel)
        except (ModelError, StoreError) as error:
            raise BrokenModel(leg.models[0].id, error) from None
        count = sum(map(_most_weights, folders))
        return translator, count if translator.precision == "int8" else 4 * count


def _most_weights(folder: Path) -> int:
    """At worst the hub's files are float16. Firefox's are int8."""
    path = ModelFolder(folder).files()[-1]
    return path.stat().st_size // (2 if path.name in ModelFolder.WEIGHT_FILES else 1)


def identity_of(leg: Leg, runtime: Runtime) -> tuple[object, ...]:
    """Of plain values. It changes when a model is installed anew under the same name."""
    folders = [model.folder.absolute() for model in leg.models]
    stamps = ((str(each), each.stat().st_ctime_ns if each.exists() else 0) for each in folders)
    return astuple(runtime), *stamps
