"""Where things are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import PlatformDirs


@dataclass(frozen=True)
class Home:
    """The folders of one user's Tulkki. Nothing is created until something is stored."""

    data: Path
    cache: Path
    config: Path

    @property
    def models(self) -> Path:
        """Data, not cache, so that no cleaner takes them."""
        return self.data / "models"

    @property
    def recognisers(self) -> Path:
        return self.data / "recognisers"

    @property
    def staging(self) -> Path:
        """Beside the models, so that moving one into place is a rename."""
        return self.data / "staging"

    @property
    def prepared(self) -> Path:
        """Quantised copies, which are made again when missing."""
        return self.cache / "prepared"

    @property
    def unfinished(self) -> Path:
        """What lets an interrupted file go on where it stopped."""
        return self.cache / "unfinished"

    @property
    def reviews(self) -> Path:
        return self.data / "reviews"

    @property
    def settings_file(self) -> Path:
        return self.config / "settings.json"

    @property
    def glossaries_file(self) -> Path:
        return self.data / "glossaries.json"

    @property
    def memory_file(self) -> Path:
        return self.data / "memory.sqlite"

    @property
    def profiles(self) -> Path:
        """A folder for each profile but the default, whose two files are those above."""
        return self.data / "profiles"

    @property
    def service_key_file(self) -> Path:
        return self.config / "service.json"

    @property
    def kept_text_file(self) -> Path:
        return self.data / "text.json"

    @property
    def fault_log(self) -> Path:
        return self.cache / "faults.log"


def find_home(folder: str | os.PathLike[str] | None = None) -> Home:
    """That folder, else `TULKKI_HOME`, else the platform's own places."""
    if chosen := folder or os.environ.get("TULKKI_HOME"):
        path = Path(chosen).expanduser().absolute()
        return Home(path, path, path)
    platform = PlatformDirs("tulkki", appauthor=False)
    return Home(platform.user_data_path, platform.user_cache_path, platform.user_config_path)
