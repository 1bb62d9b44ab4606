"""The user's changes to the translation of the text and their way to the memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from tulkki.user.entries import Origin, OriginKind
from tulkki.user.memory import Memory, Remembered, TextPair
from tulkki.user.settings import Settings

_EARLIER_TEXTS = 100
SentenceKey = tuple[str, str, str]
"""Two languages and a sentence."""
Unsaved = dict[SentenceKey, Remembered | None]
"""What the memory is to hold. None takes the sentence out."""


class Key(NamedTuple):
    """A sentence of the text, however the text around it changes."""

    source_language: str
    target_language: str
    sentence: str
    occurrence: int


class Correction(NamedTuple):
    """What the user has made of a sentence."""

    text: str
    stored: str | None
    """What the memory is to hold for the sentence. A deletion, for one, leaves that as it was."""
    gap: tuple[str, str] | None = None
    """What came before the sentence, and what the user made of that."""
    group: frozenset[Key] = frozenset()
    """The sentences that were rewritten together, and so make sense only together."""
    is_accepted: bool = False
    """Its flags are dismissed."""

    @property
    def remembered(self) -> Remembered | None:
        is_accepted = self.is_accepted and self.stored == self.text.strip()
        return Remembered(self.stored, is_accepted) if self.stored else None


class Corrections:
    """They last while their text is edited, and come back with it, as after an undo."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_key: dict[Key, Correction] = {}
        self._text = 0
        self._origin: Hashable = None
        self._earlier: OrderedDict[Hashable, dict[Key, Correction]] = OrderedDict()
        self._unsaved: Unsaved = {}
        self.saved: set[SentenceKey] = set()
        self.is_failing = False
        """The memory could not be written the last time."""

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def get(self, key: Key) -> Correction | None:
        return self._by_key.get(key)

    def is_remembered(self, key: Key) -> bool:
        correction = self._by_key.get(key)
        is_sent = key[:3] in self.saved or (key[:3] in self._unsaved and not self.is_failing)
        return bool(correction and correction.stored == correction.text.strip() and is_sent)

    def apply(self, changes: Mapping[Key, Correction | None]) -> None:
        """None gives the sentence back to the model, and takes it out of the memory."""
        due: Unsaved = {}
        for key, correction in changes.items():
            earlier = self._by_key.pop(key, None)
            if correction:
                self._by_key[key] = correction
            for kept in self._earlier.values():  # or an undo in the source would bring it back
                if earlier and kept.get(key) is earlier:
                    del kept[key]
            if key.sentence and (
                not correction or correction.stored or (earlier and earlier.stored)
            ):
                due[key[:3]] = correction.remembered if correction else None
        if self._settings.memory:
            # The same sentence elsewhere in the text may still have its own wording.
            twins = {key[:3]: each.remembered for key, each in self._by_key.items() if each.stored}
            self._unsaved |= {each: stored or twins.get(each) for each, stored in due.items()}

    def move_to(
        self, origin: Hashable, text: str, indexes: Callable[[], Mapping[Key, int]]
    ) -> bool:
        """`origin` stays the same while a text is only edited. Returns whether it has."""
        if self._by_key:
            self._earlier[self._origin, self._text] = self._by_key
            if len(self._earlier) > _EARLIER_TEXTS:
                self._earlier.popitem(last=False)
        # What reached the memory comes back from there, in its newest wording.
        earlier = self._earlier.pop((origin, hash(text)), {}).items()
        kept = {k: c for k, c in earlier if c.gap or c.stored != c.text or k[:3] not in self.saved}
        if is_edit := origin == self._origin:
            kept |= self._by_key
        groups = {each.group for each in kept.values()}
        intact = {each for each in groups if is_intact(each, indexes())}
        self._by_key = {k: c for k, c in kept.items() if k in indexes() and c.group in intact}
        self._origin, self._text = origin, hash(text)
        return is_edit

    def take_unsaved(self) -> Unsaved:
        """For `save`. They count as saved unless `note_outcome` hears otherwise."""
        unsaved, self._unsaved = self._unsaved, {}
        self.saved = self.saved - unsaved.keys() | {each for each in unsaved if unsaved[each]}
        return unsaved

    def note_outcome(self, unsaved: Unsaved, has_failed: bool) -> None:
        self.is_failing = has_failed
        if has_failed:
            self.saved, self._unsaved = self.saved - unsaved.keys(), unsaved | self._unsaved

    def saved_wordings(self) -> dict[SentenceKey, set[str]]:
        """What the memory should hold for each saved sentence; none for one of an earlier text."""
        wordings: dict[SentenceKey, set[str]] = {key: set() for key in self.saved}
        for key, each in self._by_key.items():
            if each.stored and key[:3] in wordings:
                wordings[key[:3]].add(" ".join(each.stored.split()))
        return wordings

    def drop_erased(self, erased: set[SentenceKey]) -> None:
        """After those have been erased from the memory."""
        self.saved = self.saved - erased
        for corrections in (self._by_key, *self._earlier.values()):
            for key in [key for key in corrections if key[:3] in erased]:
                if (each := corrections.pop(key)).stored != each.text.strip():
                    corrections[key] = each._replace(stored=None)


def save(memory: Memory, unsaved: Unsaved, document: str = "") -> None:
    origin = Origin(OriginKind.CORRECTED, document)
    for is_accepted in (False, True):
        own = (
            TextPair(*k, v.text) for k, v in unsaved.items() if v and v.is_accepted == is_accepted
        )
        memory.remember(own, is_accepted=is_accepted, origin=origin)
    memory.forget(sentence for sentence, kept in unsaved.items() if not kept)


def is_intact(group: frozenset[Key], indexes: Mapping[Key, int]) -> bool:
    """Whether its sentences are all there, and still next to each other."""
    places = [indexes.get(key, -1) for key in group]
    return not places or (min(places) >= 0 and max(places) - min(places) < len(places))
