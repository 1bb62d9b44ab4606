"""The user's changes to the translation of the text in the window, and their way to the memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.errors import StoreError, describe
from tulkki.user import memory
from tulkki.user.memory import TextPair
from tulkki.user.settings import Settings

_SAVING_PAUSE_MS = 1500
_EARLIER_TEXTS = 100
_Sentence = tuple[str, str, str]


class Key(NamedTuple):
    source_language: str
    target_language: str
    sentence: str
    occurrence: int


class Correction(NamedTuple):
    text: str
    stored: str | None
    """What the memory is to hold for the sentence. A deletion, for one, leaves that as it was."""
    gap: tuple[str, str] | None = None
    """What came before the sentence, and what the user made of that."""
    group: frozenset[Key] = frozenset()
    """The sentences that were rewritten together, and so make sense only together."""


class Corrections(QObject):
    """They last while their text is edited, and come back with it, as after an undo."""

    failed = Signal(str)
    replaced = Signal()
    """Another text has taken the place of the one that they were for."""

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._by_key: dict[Key, Correction] = {}
        self._text = 0
        self._lineage: Hashable = None
        self._earlier: OrderedDict[Hashable, dict[Key, Correction]] = OrderedDict()
        self._unsaved: dict[_Sentence, str | None] = {}
        self._saved: set[_Sentence] = set()
        self._memory_failed = False
        self._pause = QTimer(self, singleShot=True, interval=_SAVING_PAUSE_MS)
        self._pause.timeout.connect(self.save)

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def get(self, key: Key) -> Correction | None:
        return self._by_key.get(key)

    def is_remembered(self, key: Key) -> bool:
        correction = self._by_key.get(key)
        is_sent = key[:3] in self._saved or (key[:3] in self._unsaved and not self._memory_failed)
        return bool(correction and correction.stored == correction.text.strip() and is_sent)

    def apply(self, changes: Mapping[Key, Correction | None]) -> None:
        """None gives the sentence back to the model, and takes it out of the memory."""
        due: dict[_Sentence, str | None] = {}
        for key, correction in changes.items():
            earlier = self._by_key.pop(key, None)
            if correction:
                self._by_key[key] = correction
            if key.sentence and (
                not correction or correction.stored or (earlier and earlier.stored)
            ):
                due[key[:3]] = correction.stored if correction else None
        if self._settings.memory:
            # The same sentence elsewhere in the text may still have its own wording.
            twins = {key[:3]: each.stored for key, each in self._by_key.items() if each.stored}
            self._unsaved |= {each: stored or twins.get(each) for each, stored in due.items()}
            self._pause.start()

    def move_to(
        self, lineage: Hashable, text: str, indexes: Callable[[], Mapping[Key, int]]
    ) -> None:
        """`lineage` stays the same while a text is only edited. `indexes` gives its sentences."""
        if self._by_key:
            self._earlier[self._lineage, self._text] = self._by_key
            if len(self._earlier) > _EARLIER_TEXTS:
                self._earlier.popitem(last=False)
        # What reached the memory comes back from there, in its newest wording.
        earlier = self._earlier.pop((lineage, hash(text)), {}).items()
        kept = {k: c for k, c in earlier if c.gap or c.stored != c.text or k[:3] not in self._saved}
        if lineage == self._lineage:
            kept |= self._by_key
        else:
            self.replaced.emit()
        groups = {each.group for each in kept.values()}
        intact = {each for each in groups if is_intact(each, indexes())}
        self._by_key = {k: c for k, c in kept.items() if k in indexes() and c.group in intact}
        self._lineage, self._text = lineage, hash(text)

    def drop_erased(self) -> None:
        """After entries have been erased from the memory."""
        try:
            erased = {each for each in self._saved if not memory.recall(*each[:2], [each[2]])}
        except (StoreError, OSError) as error:
            self.failed.emit(describe(error))
            return
        self._saved -= erased
        for corrections in (self._by_key, *self._earlier.values()):
            for key in [key for key in corrections if key[:3] in erased]:
                if (each := corrections.pop(key)).stored != each.text.strip():
                    corrections[key] = each._replace(stored=None)

    def save(self) -> None:
        self._pause.stop()
        unsaved, self._unsaved = self._unsaved, {}
        if not unsaved:
            return
        try:
            if units := [TextPair(*sentence, text) for sentence, text in unsaved.items() if text]:
                memory.remember(units)
            memory.forget(sentence for sentence, text in unsaved.items() if not text)
        except (StoreError, OSError) as error:
            self._unsaved, is_news = unsaved, not self._memory_failed
            self._memory_failed = True
            if is_news:
                self.failed.emit(describe(error))
        else:
            self._memory_failed = False
            self._saved = self._saved - unsaved.keys() | {unit[:3] for unit in units}


def is_intact(group: frozenset[Key], indexes: Mapping[Key, int]) -> bool:
    """Whether its sentences are all there, and still next to each other."""
    places = [indexes.get(key, -1) for key in group]
    return not places or (min(places) >= 0 and max(places) - min(places) < len(places))
