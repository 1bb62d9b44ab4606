"""The files of a Firefox or translateLocally model, told by their names. There is no config."""

import re
from dataclasses import dataclass
from pathlib import Path

from tulkki_engine.checkpoints.config import read_json
from tulkki_engine.errors import ModelError

_NAMES = {
    "model": r"model(\..*)?\.bin",
    "lex": r"lex(\..*)?\.bin",
    "vocab": r"vocab(\..*)?\.spm",
    "srcvocab": r"srcvocab(\..*)?\.spm",
    "trgvocab": r"trgvocab(\..*)?\.spm",
}
_DESCRIPTIONS = ("metadata.json", "model_info.json")


@dataclass(frozen=True)
class FirefoxFiles:
    """Each may be gzipped. One vocabulary may serve both sides."""

    model: Path
    source_vocabulary: Path
    target_vocabulary: Path
    shortlist: Path | None

    @property
    def paths(self) -> list[Path]:
        described = [self.model.with_name(name) for name in _DESCRIPTIONS]
        others = filter(None, (self.source_vocabulary, self.target_vocabulary, self.shortlist))
        return [*filter(Path.is_file, described), *dict.fromkeys(others), self.model]

    def languages(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Sources and targets, as codes or English names, if Mozilla or Bergamot stated them."""
        stated: dict[str, object] = {}
        for name in _DESCRIPTIONS:
            stated |= read_json(self.model.with_name(name), optional=True)

        def first(*keys: str) -> tuple[str, ...]:
            for value in filter(None, map(stated.get, keys)):
                if isinstance(value, str | dict):
                    return (value,) if isinstance(value, str) else tuple(value)
            return ()

        return first("sourceLanguage", "srcTags", "src"), first("targetLanguage", "trgTag", "trg")


def firefox_files(folder: Path) -> FirefoxFiles | None:
    """None if the folder holds another kind of model, or none."""
    if (folder / "config.json").exists():
        return None
    names = sorted(path.name for path in folder.glob("*"))
    found = {kind: _only(folder, names, pattern) for kind, pattern in _NAMES.items()}
    if not any(found.values()):
        return None
    source, target = found["srcvocab"] or found["vocab"], found["trgvocab"] or found["vocab"]
    if found["model"] is None:
        raise ModelError(f"model.*.bin is missing from {folder}")
    if source is None or target is None:
        lacking = "trgvocab" if source else "srcvocab" if target else "vocab"
        raise ModelError(f"{lacking}.*.spm is missing from {folder}")
    return FirefoxFiles(found["model"], source, target, found["lex"])


def _only(folder: Path, names: list[str], pattern: str) -> Path | None:
    """A file that was unpacked beside its archive counts once."""
    fitting = [name for name in names if re.fullmatch(pattern + r"(\.gz)?", name, re.IGNORECASE)]
    distinct = [name for name in fitting if name[:-3] not in fitting]
    if len(distinct) > 1:
        raise ModelError(f"{folder} holds both {distinct[0]} and {distinct[1]}; keep only one")
    return folder / distinct[0] if distinct else None
