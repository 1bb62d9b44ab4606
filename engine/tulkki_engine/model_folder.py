"""What a program that fetches or stores models must know of a model's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from tulkki_engine import model_info
from tulkki_engine.checkpoints import config, weights


@dataclass(frozen=True)
class ModelFolder:
    """A model's files, looked at without reading its weights. Its methods raise ModelError."""

    path: Path

    WEIGHT_FILES: ClassVar = weights.WEIGHT_FILES
    """One of these is needed; the first that is there is read."""
    OPTIONAL_FILES: ClassVar = model_info.OPTIONAL_FILES
    MAX_SMALL_FILE_BYTES: ClassVar = config.MAX_SMALL_FILE_BYTES
    """Of any file but the weights."""

    def languages(self) -> model_info.ModelInfo:
        return model_info.read_info(self.path)

    def files(self) -> list[Path]:
        """Every file that the engine reads, the weights last."""
        return model_info.model_files(self.path)

    def tokenizer_file_names(self) -> list[str]:
        """Those that are needed, going by `config.json` and the optional files alone."""
        names = list(model_info.TOKENIZER_FILES[model_info.read_config(self.path)[1]])
        stated = config.read_json(self.path / "tokenizer_config.json", optional=True)
        if stated.get("separate_vocabs"):
            names.append(model_info.SEPARATE_VOCABULARY_FILE)
        return names
