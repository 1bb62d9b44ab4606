"""The models that are in memory, kept within a budget."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from tulkki.errors import StoreError
from tulkki.models import installed
from tulkki.models.routes import Leg
from tulkki_engine import CancelToken, ModelError, ModelFolder, Precision, Translator

BUDGET_BYTES = 1500 * 10**6


class BrokenModel(ModelError):
    def __init__(self, model_id: str, cause: ModelError | StoreError) -> None:
        super().__init__(str(cause))
        self.model_id = model_id


@dataclass(frozen=True)
class Runtime:
    precision: Precision = "auto"
    threads: int | None = None
    weights: tuple[float, ...] | None = None


class LoadedModels:
    """The least recently used go first. The route in use stays, whatever its size."""

    def __init__(self, runtime: Runtime, budget: int = BUDGET_BYTES) -> None:
        self.runtime = runtime
        self._budget = budget
        self._loaded: OrderedDict[Hashable, tuple[Translator, int]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._loaded)

    def identity(self, route: Sequence[Leg]) -> Hashable:
        """Equal for routes that translate alike."""
        return tuple((self._key(leg), leg.source, leg.target) for leg in route)

    def load(self, route: Sequence[Leg], cancel: CancelToken) -> list[Translator]:
        keys = [self._key(leg) for leg in route]
        for key, leg in zip(keys, route, strict=True):
            if key not in self._loaded:
                self._loaded[key] = self._open(leg, cancel)
            self._loaded.move_to_end(key)
            for other in [each for each in self._loaded if each not in keys]:
                if sum(size for _, size in self._loaded.values()) > self._budget:
                    del self._loaded[other]
        return [self._loaded[key][0] for key in keys]

    def _key(self, leg: Leg) -> Hashable:
        """Changes when a model is installed anew under the same name."""
        folders = [model.folder for model in leg.models]
        return self.runtime, *((f, f.stat().st_ctime_ns if f.exists() else 0) for f in folders)

    def _open(self, leg: Leg, cancel: CancelToken) -> tuple[Translator, int]:
        folders = [model.folder for model in leg.models]
        try:
            translator = Translator(
                folders,
                weights=self.runtime.weights,
                precision=self.runtime.precision,
                threads=self.runtime.threads,
                cache_dir=leg.models[0].prepared_dir,
                cancel=cancel,
            )
            for model in leg.models:
                if model.is_listed:
                    installed.verify_if_touched(model, cancel)
        except (ModelError, StoreError) as error:
            raise BrokenModel(leg.models[0].id, error) from None
        # At worst the files are float16: int8 halves that, and float32 doubles it.
        stored = sum(ModelFolder(folder).files()[-1].stat().st_size for folder in folders)
        return translator, stored // 2 if translator.precision == "int8" else stored * 2
