"""Document in, translations out. The window and the command line both call this."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from tulkki.store import languages
from tulkki.store.loaded import LoadedModels
from tulkki.store.routes import Leg
from tulkki.text import detection
from tulkki.text.checks import Flag
from tulkki.text.document import Segment
from tulkki.text.events import Partial, Recalled, Translation
from tulkki.text.stage import Preferences, Stage
from tulkki_engine import CancelToken

_REMEMBERED = 30_000  # sentences or paragraphs; more than the window's largest text has
_BATCHES_PER_GROUP = 8


class Pipeline:
    """Keeps finished sentences in memory, so that an edit redoes only its own."""

    def __init__(self, models: LoadedModels) -> None:
        self.models = models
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
        """One `Translation` per segment: remembered ones first, the rest about in order."""
        setting = (self.models.identity(route), preferences)
        foreign = _ForeignParagraphs(segments, route[0].source, self._languages)
        target = languages.base(route[-1].target)

        def settled(index: int, translation: Translation) -> Translation:
            language = foreign.language_of(segments[index].paragraph)
            if language == target and foreign.is_mixed(target):
                return Translation(index, segments[index].text)
            flags = translation.flags + (Flag.LANGUAGE,) * bool(language)
            return replace(translation, index=index, flags=flags)

        waiting: dict[str, list[int]] = {}
        for index, segment in enumerate(segments):
            cancel.check()
            if known := self._finished.get((setting, segment.text)):
                self._finished.move_to_end((setting, segment.text))
                yield settled(index, known)
            else:
                waiting.setdefault(segment.text, []).append(index)
        yield Recalled()
        if not waiting:
            return

        translators = self.models.load(route, cancel)
        stages = [
            Stage(t, leg, preferences if leg is route[-1] else preferences.on_the_way())
            for t, leg in zip(translators, route, strict=True)
        ]
        # A search takes its first sentence alone, hence the one extra.
        size = preferences.batch_size + 1 if drafts else preferences.batch_size * _BATCHES_PER_GROUP
        texts = iter(waiting)
        group = list(islice(texts, 1 if drafts and len(stages) > 1 else size))
        while group:
            for event in _through(stages, group, cancel, drafts):
                indexes = waiting[group[event.index]]
                if isinstance(event, Partial):
                    yield replace(event, index=indexes[0])
                    continue
                self._finished[setting, group[event.index]] = event
                if len(self._finished) > _REMEMBERED:
                    self._finished.popitem(last=False)
                yield from (settled(index, event) for index in indexes)
            group = list(islice(texts, size))


def _through(
    stages: Sequence[Stage], texts: Sequence[str], cancel: CancelToken, drafts: bool
) -> Iterator[Partial | Translation]:
    """A flag raised on the way through English stays with the sentence."""
    texts = list(texts)
    flags: list[tuple[Flag, ...]] = [()] * len(texts)
    for stage in stages:
        is_last = stage is stages[-1]
        inputs = tuple(texts)
        for event in stage.run(inputs, cancel, drafts and is_last):
            if isinstance(event, Translation):
                texts[event.index] = event.text
                flags[event.index] = tuple(dict.fromkeys(flags[event.index] + event.flags))
                via = (inputs[event.index],) * (stage is not stages[0])
                event = replace(event, flags=flags[event.index], via=via)
            if is_last:
                yield event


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
        if len(known) > _REMEMBERED:
            known.clear()

    def language_of(self, paragraph: int) -> str | None:
        if self._is_alone or paragraph not in self._texts:
            return None
        key = self._texts[paragraph], self._source
        if key not in self._known:
            self._known[key] = detection.other_language(*key)
        return self._known[key]

    def is_mixed(self, target: str) -> bool:
        """If all of it reads as the target, it is still translated as the user asked."""
        if self._mixed is None:
            others = (self.language_of(number) != target for number in islice(self._texts, 200))
            self._mixed = self._has_short or any(others)
        return self._mixed
