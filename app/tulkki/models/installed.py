"""The models on this computer. A folder with a manifest is a whole model."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tulkki import languages
from tulkki.errors import StoreError, UsageError
from tulkki.messages import arrow, tr
from tulkki.models import catalogue
from tulkki.storage.home import Home
from tulkki.storage.records import NewerFormat, read_record, write_record
from tulkki_engine import CancelToken, ModelError, ModelFolder

MANIFEST = "tulkki.json"
FORMAT = 1
LOCAL = "local"
UNLISTED = "unlisted/folders"
"""The id of every folder that is used where it lies."""
COMMIT = re.compile("[0-9a-f]{40}")
_ID = re.compile(r"[^\W_][\w.-]{0,95}/\w[\w.-]{0,95}")
_CHUNK = 2**20


@dataclass(frozen=True)
class InstalledModel:
    """A model whose files are on this computer."""

    id: str
    folder: Path
    sources: tuple[str, ...]
    """Empty if the model does not say."""
    targets: dict[str, str]
    """Each target language's token, or "" where none is needed."""

    @property
    def title(self) -> str:
        if entry := catalogue.entries().get(self.id):
            return entry.title
        sources = languages.list_names(self.sources) or tr("Any language")
        return f"{sources} {arrow()} {languages.list_names(self.targets)}"

    @property
    def is_listed(self) -> bool:
        return self.id != UNLISTED

    def translates(self, source: str, target: str) -> bool:
        return target in self.targets and catalogue.reads(self.sources, source)


def is_id(text: str) -> bool:
    """Whether the hub allows it, as it does no path outside the store."""
    return bool(_ID.fullmatch(text)) and "--" not in text and ".." not in text


def folder_name(model_id: str) -> str:
    if not is_id(model_id):
        raise UsageError(
            tr(
                "{model!r} is neither a folder nor a model id such as Helsinki-NLP/opus-mt-en-de",
                model=model_id,
            )
        )
    return model_id.replace("/", "--")


def folder_of(home: Home, model_id: str) -> Path:
    return home.models / folder_name(model_id)


def prepared_dir(home: Home, model_id: str) -> Path:
    return home.prepared / folder_name(model_id)


def local_id(folder: Path) -> str:
    name = re.sub(r"\W+", "-", folder.resolve().name)[:80].strip("-")
    return f"{LOCAL}/{name or 'model'}"


def describe(model_id: str, folder: Path, source: str | None, target: str | None) -> InstalledModel:
    """Languages come from the catalogue, else from the files, else from the arguments."""
    info = ModelFolder(folder).languages()
    entry = catalogue.entries().get(model_id)
    sources = _known(entry.sources if entry else info.sources) or ([source] if source else [])
    stated = _known(entry.targets if entry else info.targets)
    tokens = info.target_tokens
    # A card may list more tokens than the model was trained for, so its languages come first.
    wanted = stated if entry and stated else _known([*stated, *tokens])
    targets = {code: token for code in wanted if (token := languages.token_for(code, tokens))}
    if not targets and (stated or target):
        targets = {stated[0] if stated else str(target): ""}
    return InstalledModel(model_id, folder, tuple(sources), targets)


def _known(spellings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(languages.find, spellings))))


def file_hash(path: Path, cancel: CancelToken, algorithm: str = "sha256", lead: bytes = b"") -> str:
    digest = hashlib.new(algorithm, lead)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            cancel.check()
            digest.update(chunk)
    return digest.hexdigest()


def write_manifest(model: InstalledModel, commit: str | None, cancel: CancelToken) -> None:
    record = {"id": model.id, "commit": commit, "sources": model.sources, "targets": model.targets}
    hashes = {path.name: file_hash(path, cancel) for path in ModelFolder(model.folder).files()}
    write_record(model.folder / MANIFEST, FORMAT, record | {"sha256": hashes})


def _read(folder: Path) -> tuple[InstalledModel, dict[str, str]]:
    record = read_record(folder / MANIFEST, FORMAT)
    match record:
        case {
            "id": str(model_id),
            "sources": list(sources),
            "targets": dict(),
            "sha256": dict(),
        } if model_id.replace("/", "--") == folder.name and all(
            isinstance(each, str) for each in (*sources, *record["targets"].values())
        ):
            return InstalledModel(model_id, folder, tuple(sources), record["targets"]), record[
                "sha256"
            ]
    raise StoreError(tr("{path} is damaged", path=folder / MANIFEST))


def scan(home: Home) -> tuple[list[InstalledModel], dict[str, str]]:
    """The usable models, and by id what is wrong with the others."""
    models, problems = [], {}
    for folder in sorted(home.models.glob("*--*")):
        try:
            models.append(_read(folder)[0])
        except (StoreError, OSError) as error:
            problems[folder.name.replace("--", "/", 1)] = str(error)
    return models, problems


def find(home: Home, model_id: str) -> InstalledModel | None:
    try:
        return _read(folder_of(home, model_id))[0]
    except NewerFormat:
        raise
    except (StoreError, OSError):
        return None


def verify(model: InstalledModel, cancel: CancelToken) -> None:
    """Raise ModelError unless every file is as it was when installed."""
    hashes = _read(model.folder)[1]
    present = {path.name: path for path in ModelFolder(model.folder).files()}
    if hashes and (added := sorted(present.keys() - hashes.keys())):
        raise ModelError(
            tr("{name} was not there when the model was installed", name=present[added[0]])
        )
    for name, expected in hashes.items():
        if name not in present:
            raise ModelError(tr("{name} is missing from {folder}", name=name, folder=model.folder))
        if file_hash(present[name], cancel) != expected:
            raise ModelError(tr("{name} has changed since it was installed", name=present[name]))


def verify_if_touched(model: InstalledModel, cancel: CancelToken) -> None:
    """Another model's files may fit, and load. Hashing is too slow to do at every start."""

    def touched(path: Path) -> int:
        status = path.stat()
        return max(status.st_mtime_ns, status.st_ctime_ns)

    manifest = model.folder / MANIFEST
    if manifest.exists() and max(map(touched, ModelFolder(model.folder).files())) >= touched(
        manifest
    ):
        verify(model, cancel)
        with suppress(OSError):
            os.utime(manifest)


def roots(home: Home) -> tuple[Path, ...]:
    return home.models, home.prepared, home.staging


def disk_used(home: Home, model_id: str | None = None) -> int:
    """By one model or by all, with quantised copies and unfinished downloads."""
    name = folder_name(model_id) if model_id else ""
    return sum(_size_of(root / name) for root in roots(home))


def _size_of(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # removed meanwhile
            total += path.stat().st_size if path.is_file() else 0
    return total
