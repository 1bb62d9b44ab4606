"""What the window remembers. None of it is text that was translated."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

from tulkki.errors import StoreError, describe
from tulkki.storage import paths
from tulkki.storage.records import NewerFormat, read_record, set_aside, write_record
from tulkki_engine import OptionError, Options

FORMAT = 1
DETECT = "auto"
QUALITIES = {"Fast": 1, "Balanced": 4, "Careful": 8}
"""The beam size of each."""
MAX_BEAM = 16


@dataclass
class Settings:
    source: str = "en"
    """A language code, or DETECT."""
    target: str = "de"
    recent_languages: list[str] = field(default_factory=list)
    chosen_models: dict[str, str] = field(default_factory=dict)
    beam_size: int = QUALITIES["Balanced"]
    length_penalty: float = 1.0
    threads: int = 0
    """0 is automatic."""
    unwrap: bool = True
    keep: list[str] = field(default_factory=list)
    """Never translated."""
    memory: bool = True
    history: bool = False
    tray: bool = False
    watch_clipboard: bool = False
    zoom: int = 100
    """In per cent."""
    geometry: str = ""

    @property
    def options(self) -> Options:
        return Options(beam_size=self.beam_size, length_penalty=self.length_penalty)


class SettingsFile:
    """`problem` says what was last found wrong with the file, on opening or on saving."""

    def __init__(self) -> None:
        self._path = paths.settings_file()
        self._writable = True
        self.settings = Settings()
        self.problem = ""
        try:
            self.settings = _parsed(self._sound_record())
        except (NewerFormat, OSError) as error:
            self._writable = False
            self.problem = f"Settings are not being kept: {describe(error)}"
        self._saved = asdict(self.settings)

    def save(self) -> None:
        """Writes only what changed here, so another window's changes and unknown keys stay."""
        if not self._writable:
            return
        try:
            record = self._sound_record()
        except NewerFormat as error:
            self.problem = f"Settings are not being kept: {describe(error)}"
            return
        now = asdict(self.settings)
        changed = {name: value for name, value in now.items() if value != self._saved[name]}
        write_record(self._path, FORMAT, now | record | changed)
        self._saved = now

    def _sound_record(self) -> dict[str, Any]:
        """Empty if there is no file, or if it was damaged and has now been set aside."""
        try:
            record = read_record(self._path, FORMAT)
            _parsed(record)
            return record
        except FileNotFoundError:
            return {}
        except NewerFormat:
            raise
        except (StoreError, OptionError):
            aside = set_aside(self._path)
            self.problem = f"The settings were damaged, and have been set aside as {aside}"
            return {}


def chosen_models() -> dict[str, str]:
    """The window's choices, for the command line, which never changes the file."""
    try:
        return _parsed(read_record(paths.settings_file(), FORMAT)).chosen_models
    except (StoreError, OptionError, OSError):
        return {}


def _parsed(record: dict[str, Any]) -> Settings:
    settings = Settings()
    for name in (each.name for each in fields(Settings) if each.name in record):
        value, kind = record[name], type(getattr(settings, name))
        value = float(value) if kind is float and type(value) is int else value
        items = list(value.values()) if isinstance(value, dict) else value
        if type(value) is not kind or (isinstance(items, list) and set(map(type, items)) - {str}):
            raise StoreError(name)
        setattr(settings, name, value)
    if not 0 <= settings.threads <= 64 or (settings.options.beam_size or 0) > MAX_BEAM:
        raise StoreError("out of range")
    return settings
