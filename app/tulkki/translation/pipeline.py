"""A document's sentences in, translations out. Only those that are not known reach a model."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from tulkki.models.loaded import LoadedModels
from tulkki.text.document import Segment
from tulkki.translation.check import check_own
from tulkki.translation.events import Partial, Recalled, Translation
from tulkki.translation.foreign import ForeignParagraphs, KnownLanguages
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source
from tulkki.translation.route import Legs, translate_route
from tulkki.user.memory import Remembered
from tulkki_engine import CancelToken

_KEPT = 30_000  # sentences or paragraphs; more than the window's largest text has
_BATCHES_PER_GROUP = 8
AlongRoute = Callable[
    [Sequence[Source], Legs, Plan, CancelToken, bool], Iterator[Partial | Translation]
]


class Pipeline:
    """Keeps finished sentences, so that an edit redoes only its own. Threads may share it."""

    def __init__(self, models: LoadedModels, along_route: AlongRoute = translate_route) -> None:
        self._models, self._along_route = models, along_route
        self._finished: OrderedDict[Hashable, Translation] = OrderedDict()
        self._languages: KnownLanguages = {}
        self._lock = threading.Lock()

    def translate(
        self,
        segments: Sequence[Segment],
        plan: Plan,
        own: Mapping[str | int, Remembered],
        cancel: CancelToken,
        *,
        drafts: bool = False,
        done: Mapping[int, Translation] = {},
        goes_on: bool = False,
    ) -> Iterator[Recalled | Partial | Translation]:
        """One `Translation` per segment: known ones first, the rest about in order.

        `own` is what the memory holds, and `done` what an interrupted run had finished.
        """
        if len(self._languages) > _KEPT:
            self._languages = {}
        foreign = ForeignParagraphs(segments, plan.pair, self._languages, goes_on)
        # What is sampled is never the same twice.
        setting = plan.identity() if plan.options.sampling_topk == 1 else object()
        waiting: dict[str, list[int]] = {}
        for index, segment in enumerate(segments):
            cancel.check()
            if kept := own.get(index) or own.get(segment.text):
                flags = () if kept.is_accepted else check_own(segment.text, kept.text, plan.pair)
                yield Translation(index, kept.text, flags, is_remembered=True)
            elif index in done:
                yield done[index]
            elif known := self._known((setting, segment.text)):
                yield foreign.judged(index, known)
            else:
                waiting.setdefault(segment.text, []).append(index)
        yield Recalled()
        for group in _groups(iter(waiting), plan, drafts):
            legs = self._models.load(plan.route, plan.runtime, cancel)
            sources = [Source(text, plan.glossary, plan.keep) for text in group]
            for event in self._along_route(sources, legs, plan, cancel, drafts):
                indexes = waiting[group[event.index]]
                if isinstance(event, Partial):
                    yield replace(event, index=indexes[0])
                else:
                    self._keep((setting, group[event.index]), event)
                    yield from (foreign.judged(index, event) for index in indexes)

    def other_language(self, segments: Sequence[Segment], plan: Plan) -> str | None:
        """The language of the whole text, if that is surely not the plan's source."""
        return ForeignParagraphs(segments, plan.pair, self._languages, False).language_of_whole()

    def _known(self, key: Hashable) -> Translation | None:
        with self._lock:
            if known := self._finished.get(key):
                self._finished.move_to_end(key)
            return known

    def _keep(self, key: Hashable, translation: Translation) -> None:
        with self._lock:
            self._finished[key] = translation
            if len(self._finished) > _KEPT:
                self._finished.popitem(last=False)


def _groups(texts: Iterator[str], plan: Plan, drafts: bool) -> Iterator[list[str]]:
    # A search takes its first sentence alone, hence the one extra.
    size = plan.batch_size + 1 if drafts else plan.batch_size * _BATCHES_PER_GROUP
    group = list(islice(texts, 1 if drafts and len(plan.route) > 1 else size))
    while group:
        yield group
        group = list(islice(texts, size))
