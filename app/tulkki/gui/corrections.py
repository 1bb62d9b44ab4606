"""The user's changes to sentences: kept while the text around them changes, and then in memory."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.errors import StoreError, describe
from tulkki.store import memory
from tulkki.store.memory import Unit
from tulkki.store.settings import Settings

_SAVING_PAUSE_MS = 1500


class Key(NamedTuple):
    source_language: str
    target_language: str
    sentence: str
    occurrence: int


class Correction(NamedTuple):
    text: str
    is_translation: bool
    """False for what must not be reused: a deletion, or text that spans sentences."""
    gap: tuple[str, str] | None = None
    """What came before the sentence, and what the user made of that."""


class Corrections(QObject):
    failed = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._by_key: dict[Key, Correction] = {}
        self._unsaved: dict[tuple[str, str, str], str | None] = {}
        self._memory_failed = False
        self._pause = QTimer(self, singleShot=True, interval=_SAVING_PAUSE_MS)
        self._pause.timeout.connect(self.save)

    def __bool__(self) -> bool:
        return bool(self._by_key)

    @property
    def are_remembered(self) -> bool:
        return self._settings.memory and not self._memory_failed

    def get(self, key: Key) -> Correction | None:
        return self._by_key.get(key)

    def apply(self, changes: Mapping[Key, Correction | None]) -> None:
        """None gives the sentence back to the model."""
        for key, correction in changes.items():
            earlier = self._by_key.pop(key, None)
            if correction:
                self._by_key[key] = correction
            if correction and correction.is_translation:
                self._unsaved[key[:3]] = correction.text.strip()
            elif not correction or (earlier and earlier.is_translation):
                twins = (
                    c for k, c in self._by_key.items() if k[:3] == key[:3] and c.is_translation
                )
                self._unsaved[key[:3]] = next((twin.text.strip() for twin in twins), None)
        self._pause.start()

    def keep_only(self, keys: Container[Key]) -> None:
        """Or a sentence that was once deleted would be missing from some later text."""
        self._by_key = {
            key: correction if key in keys else correction._replace(gap=None)
            for key, correction in self._by_key.items()
            if key in keys or (correction.is_translation and not self.are_remembered)
        }

    def defer_to_memory(self) -> None:
        """After the memory was changed from elsewhere."""
        if self.are_remembered:
            self._by_key = {k: c for k, c in self._by_key.items() if not c.is_translation}

    def save(self) -> None:
        self._pause.stop()
        unsaved, self._unsaved = self._unsaved, {}
        if not unsaved or not self._settings.memory:
            return
        try:
            if units := [Unit(*sentence, text) for sentence, text in unsaved.items() if text]:
                memory.remember(units)
            memory.forget(sentence for sentence, text in unsaved.items() if not text)
            self._memory_failed = False
        except (StoreError, OSError) as error:
            self._unsaved, is_news = unsaved, not self._memory_failed
            self._memory_failed = True
            if is_news:
                self.failed.emit(describe(error))
