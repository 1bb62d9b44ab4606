"""What a model folder is, found out without reading its weights."""

from dataclasses import dataclass
from pathlib import Path

from tulkki_engine.checkpoints.config import Config, read_json
from tulkki_engine.checkpoints.firefox_folder import firefox_files
from tulkki_engine.checkpoints.weights import weight_file
from tulkki_engine.errors import ModelError
from tulkki_engine.models.t5 import translation_tasks
from tulkki_engine.tokenizers.marian import language_tokens

ARCHITECTURES = ("marian", "t5")
TOKENIZER_FILES = {"marian": ("vocab.json", "source.spm", "target.spm"), "t5": ("spiece.model",)}
OPTIONAL_FILES = ("generation_config.json", "tokenizer_config.json")
SEPARATE_VOCABULARY_FILE = "target_vocab.json"


@dataclass(frozen=True)
class ModelInfo:
    """Language codes are spelled as the model's files spell them."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    target_tokens: tuple[str, ...]
    """The values that `Translator` accepts as `target`."""


def read_config(folder: Path) -> tuple[Config, str]:
    """The config, and the architecture it names."""
    if not folder.is_dir():
        raise ModelError(f"{folder} is not a folder")
    config = Config(folder)
    return config, config.choice("model_type", ARCHITECTURES)


def model_files(folder: Path) -> list[Path]:
    """Every file of the folder that the engine reads, the weights last."""
    if files := firefox_files(folder):
        return files.paths
    _, architecture = read_config(folder)
    required = [folder / name for name in ("config.json", *TOKENIZER_FILES[architecture])]
    if missing := [path.name for path in required if not path.is_file()]:
        raise ModelError(f"{missing[0]} is missing from {folder}")
    optional = [folder / name for name in (*OPTIONAL_FILES, SEPARATE_VOCABULARY_FILE)]
    return [*required, *(path for path in optional if path.is_file()), weight_file(folder)]


def read_info(folder: Path) -> ModelInfo:
    if files := firefox_files(folder):
        return ModelInfo(*files.languages(), ())
    config, architecture = read_config(folder)
    if architecture == "t5":
        pairs = translation_tasks(config)
        targets = tuple(dict.fromkeys(target for _, target in pairs))
        return ModelInfo(tuple(dict.fromkeys(source for source, _ in pairs)), targets, targets)
    stated = read_json(folder / "tokenizer_config.json", optional=True)
    sources, targets = (_codes(stated.get(key)) for key in ("source_lang", "target_lang"))
    return ModelInfo(sources, targets, tuple(language_tokens(read_json(folder / "vocab.json"))))


def _codes(stated: object) -> tuple[str, ...]:
    return tuple(stated.replace("+", " ").split()) if isinstance(stated, str) else ()
