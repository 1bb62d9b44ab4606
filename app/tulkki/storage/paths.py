"""Where things are kept. `TULKKI_HOME` moves all of it."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM = PlatformDirs("tulkki", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("TULKKI_HOME")
    return Path(home).expanduser().absolute() if home else None


def models_dir() -> Path:
    """Data, not cache, so that no cleaner takes them."""
    return (_home() or _PLATFORM.user_data_path) / "models"


def staging_dir() -> Path:
    """Beside the models, so that moving one into place is a rename."""
    return models_dir().with_name("staging")


def prepared_dir() -> Path:
    """Quantised copies, which are made again when missing."""
    return (_home() or _PLATFORM.user_cache_path) / "prepared"


def unfinished_dir() -> Path:
    """What lets an interrupted file go on where it stopped."""
    return prepared_dir().with_name("unfinished")


def settings_file() -> Path:
    return (_home() or _PLATFORM.user_config_path) / "settings.json"


def glossaries_file() -> Path:
    return models_dir().with_name("glossaries.json")


def memory_file() -> Path:
    return models_dir().with_name("memory.sqlite")


def size_of(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        try:
            total += path.stat().st_size if path.is_file() else 0
        except OSError:  # removed meanwhile
            continue
    return total
