"""What the user has chosen. None of it is text that was translated."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from tulkki.errors import StoreError, describe
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat, read_record, set_aside, write_record
from tulkki_engine import OptionError, Options

FORMAT = 1
DETECT = "auto"
QUALITIES = {"Fast": 1, "Balanced": 4, "Careful": 8}
"""The beam size of each."""
MAX_BEAM = 16


@dataclass
class Settings:
    """The window sets them, and every door obeys those that bear on a translation."""

    source: str = "en"
    """A language code, or DETECT."""
    target: str = "de"
    recent_languages: list[str] = field(default_factory=list)
    chosen_models: dict[str, str] = field(default_factory=dict)
    prefers_firefox: bool = False
    """Its smaller models come before OPUS-MT's."""
    beam_size: int = QUALITIES["Balanced"]
    length_penalty: float = 1.0
    threads: int = 0
    """0 is automatic."""
    unwrap: bool = True
    keep: list[str] = field(default_factory=list)
    """Never translated."""
    profile: str = ""
    """The key of the one that the window uses."""
    memory: bool = True
    history: bool = False
    tray: bool = False
    watch_clipboard: bool = False
    service: bool = False
    """The window also translates for other programs."""
    service_port: int = 5000
    shortcuts: bool = False
    """The next two are registered with the desktop."""
    popup_keys: str = "Ctrl+Alt+K"
    capture_keys: str = "Ctrl+Alt+P"
    second_language: str = ""
    """For the pop-up, if a text is in `target` already. None chosen: the window's other one."""
    keep_text: bool = False
    """The window's text comes back after a restart."""
    appearance: str = "system"
    """Or "light", or "dark"."""
    interface_language: str = ""
    """None chosen: the system's."""
    has_seen_hint: bool = False
    divider: int = 50
    """The source pane's share, in per cent."""
    zoom: int = 100
    """In per cent."""
    geometry: str = ""

    @property
    def options(self) -> Options:
        return Options(beam_size=self.beam_size, length_penalty=self.length_penalty)


class SettingsFile:
    """Opening it writes nothing. `problem` says what was wrong with it then."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.settings = Settings()
        self._trouble: Exception | None = None
        self.is_stored = False
        try:
            self.settings, self.is_stored = _parsed(read_record(path, FORMAT)), True
        except FileNotFoundError:
            pass
        except (NewerFormat, OSError, StoreError, OptionError) as error:
            self._trouble = error
        self._saved = asdict(self.settings)

    @property
    def _is_writable(self) -> bool:
        """A damaged file is; one that a later version wrote, or that can't be read, is not."""
        return not isinstance(self._trouble, NewerFormat | OSError)

    @property
    def problem(self) -> str:
        """Worded only now, since the window's language is among the settings."""
        if not self._trouble:
            return ""
        if not self._is_writable:
            return tr("the settings are not being kept: {cause}", cause=describe(self._trouble))
        return tr("the settings in {path} are damaged, so the usual ones are used", path=self._path)

    def save(self, now: dict[str, Any]) -> str:
        """Writes only what changed here, so another window's changes and unknown keys stay.

        `now` is `asdict(settings)`, so that another thread can save. Returns any new problem.
        """
        if not self._is_writable:
            return ""
        record, problem = {}, ""
        try:
            _parsed(found := read_record(self._path, FORMAT))
            record = found
        except FileNotFoundError:
            pass
        except NewerFormat as error:
            self._trouble = error
            return self.problem
        except (StoreError, OptionError):
            problem = tr(
                "the settings were damaged, and have been set aside as {name}",
                name=set_aside(self._path),
            )
        changed = {name: value for name, value in now.items() if value != self._saved[name]}
        write_record(self._path, FORMAT, now | record | changed)
        self._saved = now
        return problem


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
        raise StoreError
    return settings
