"""Document in, translations out. The window and the command line both call this."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from tulkki import languages
from tulkki.errors import StoreError, describe
from tulkki.languages import detection
from tulkki.models.loaded import LoadedModels
from tulkki.models.routes import Leg, ends_of
from tulkki.text.document import Segment
from tulkki.text.protection import prose_of
from tulkki.translation.checks import Flag
from tulkki.translation.events import Partial, Recalled, Translation
from tulkki.translation.relay import Relay
from tulkki.translation.stage import Preferences
from tulkki.user import memory
from tulkki_engine import CancelToken

_KEPT = 30_000  # sentences or paragraphs; more than the window's largest text has
_BATCHES_PER_GROUP = 8


class Pipeline:
    """Keeps finished sentences, so that an edit redoes only its own."""

    def __init__(self, models: LoadedModels, warn: Callable[[str], object] | None = None) -> None:
        """With `warn`, a memory that can't be read is reported there and done without."""
        self.models, self._warn = models, warn
        self._finished: OrderedDict[Hashable, Translation] = OrderedDict()
        self._languages: dict[tuple[str, str], str | None] = {}

    def translate(
        self,
        segments: Sequence[Segment],
        route: Sequence[Leg],
        preferences: Preferences,
        cancel: CancelToken,
        drafts: bool,
    ) -> Iterator[Recalled | Partial | Translation]:
        """One `Translation` per segment: known ones first, the rest about in order."""
        setting = (self.models.identity(route), preferences)
        foreign = _ForeignParagraphs(segments, route[0].source, self._languages)
        target = languages.base(route[-1].target)

        def settled(index: int, translation: Translation) -> Translation:
            language = foreign.language_of(segments[index].paragraph)
            if language == target and foreign.is_mixed(target):
                return Translation(index, segments[index].text)
            flags = translation.flags + (Flag.LANGUAGE,) * bool(language)
            return replace(translation, index=index, flags=flags)

        own = self.recall(segments, route) if preferences.uses_memory else {}
        waiting: dict[str, list[int]] = {}
        for index, segment in enumerate(segments):
            cancel.check()
            if segment.text in own:
                yield Translation(index, own[segment.text], is_remembered=True)
            elif known := self._finished.get((setting, segment.text)):
                self._finished.move_to_end((setting, segment.text))
                yield settled(index, known)
            else:
                waiting.setdefault(segment.text, []).append(index)
        yield Recalled()
        if not waiting:
            return

        relay = Relay(route, self.models.load(route, cancel), preferences)
        # A search takes its first sentence alone, hence the one extra.
        size = preferences.batch_size + 1 if drafts else preferences.batch_size * _BATCHES_PER_GROUP
        texts = iter(waiting)
        group = list(islice(texts, 1 if drafts and len(route) > 1 else size))
        while group:
            for event in relay.run(group, cancel, drafts):
                indexes = waiting[group[event.index]]
                if isinstance(event, Partial):
                    yield replace(event, index=indexes[0])
                    continue
                self._finished[setting, group[event.index]] = event
                if len(self._finished) > _KEPT:
                    self._finished.popitem(last=False)
                yield from (settled(index, event) for index in indexes)
            group = list(islice(texts, size))

    def recall(self, segments: Sequence[Segment], route: Sequence[Leg]) -> dict[str, str]:
        try:
            return memory.recall(*ends_of(route), {s.text for s in segments})
        except (StoreError, OSError) as error:
            if self._warn is None:
                raise
            self._warn(describe(error))
            return {}


class _ForeignParagraphs:
    """Looks at a paragraph when first asked. A lone paragraph is in the language the user chose."""

    def __init__(
        self, segments: Sequence[Segment], source: str, known: dict[tuple[str, str], str | None]
    ) -> None:
        groups = groupby(segments, lambda segment: segment.paragraph)
        texts = {
            number: " ".join(each.text for each in islice(group, 20)) for number, group in groups
        }
        self._texts = {n: text for n, text in texts.items() if detection.is_long_enough(text)}
        self._is_alone = len(texts) < 2 or not source
        self._has_short = len(self._texts) < len(texts)
        self._source, self._known = source, known
        self._mixed: bool | None = None
        if len(known) > _KEPT:
            known.clear()

    def language_of(self, paragraph: int) -> str | None:
        if self._is_alone or paragraph not in self._texts:
            return None
        key = self._texts[paragraph], self._source
        if key not in self._known:
            self._known[key] = (
                languages.base(detection.other_language(prose_of(key[0]), key[1]) or "") or None
            )
        return self._known[key]

    def is_mixed(self, target: str) -> bool:
        """If all of it reads as the target, it is still translated as the user asked."""
        if self._mixed is None:
            others = (self.language_of(number) != target for number in islice(self._texts, 200))
            self._mixed = self._has_short or any(others)
        return self._mixed
