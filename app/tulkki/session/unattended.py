"""Translating where nobody can be asked: nothing is downloaded, and nothing is written to disk."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from tulkki.formats.snippets import PlainSnippet, SnippetReader
from tulkki.models.installed import InstalledModel
from tulkki.session.files import Progress, sample_of
from tulkki.session.installed_pairs import InstalledPairs
from tulkki.session.request import TranslationRequest
from tulkki.session.session import Session
from tulkki.session.shared_batches import SharedBatches
from tulkki.text.document import Links, Segment
from tulkki.translation.alignment import links_along
from tulkki.translation.events import Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.plan import Plan
from tulkki_engine import CancelToken

_USUAL_BEAM = 4


@dataclass(frozen=True)
class TranslatedSnippet:
    """One text's translation."""

    text: str
    source_language: str
    prose: str
    """The source without its markup."""
    alternatives: tuple[str, ...] = ()


class UnattendedSession:
    """Any number of threads may use it, and their texts share batches."""

    def __init__(
        self,
        session: Session,
        only: InstalledModel | None = None,
        may_run: threading.Event | None = None,
    ) -> None:
        """It waits whenever `may_run` is not set."""
        self._session, self._only = session, only
        self._batches = SharedBatches(session.settings.threads, may_run)
        self._pipeline = Pipeline(session.loaded, self._batches.along_route)

    def close(self) -> None:
        self._batches.close()

    def pairs(self) -> InstalledPairs:
        return InstalledPairs(self._session.models, self._only)

    def translate(
        self,
        texts: Sequence[str],
        request: TranslationRequest,
        cancel: CancelToken,
        read: SnippetReader = PlainSnippet,
        alternatives: int = 0,
    ) -> list[TranslatedSnippet]:
        """Each may be in a language of its own. One in the target language stays as it is."""
        pairs = self.pairs()
        request = self._completed(request, pairs, alternatives)
        target = request.target or ""
        if request.source:
            prose, sources = texts, [request.source] * len(texts)
        else:
            options = request.read_options("", "", cancel)
            prose = [" ".join(each.text for each in read(t, options).segments) for t in texts]
            sources = pairs.sources_of(prose, target)
        results = [TranslatedSnippet(*each) for each in zip(texts, sources, prose, strict=True)]
        foreign = [each for each in dict.fromkeys(sources) if pairs.written_as(each) != target]
        for source, route in [(each, pairs.route(each, target)) for each in foreign]:
            places = [place for place, each in enumerate(sources) if each == source]
            own = replace(request, source=source, route=route)
            versions = self._versions([texts[place] for place in places], own, read, cancel)
            for place, (best, *others) in zip(places, versions, strict=True):
                results[place] = replace(results[place], text=best, alternatives=tuple(others))
        return results

    def translate_file(
        self,
        name: Path,
        data: bytes,
        request: TranslationRequest,
        cancel: CancelToken,
        progress: Progress,
    ) -> bytes:
        """`name` only tells the format."""
        pairs = self.pairs()
        request = self._completed(request, pairs, 0)
        source, target = request.source, request.target or ""
        if not source:
            sample = sample_of(name, data, request.read_options("", "", cancel))
            (source,) = pairs.sources_of([sample.text], target)
        request = replace(request, source=source, route=pairs.route_of_document(source, target))
        file = self._session.file_job(name, data, request, cancel)
        segments, done, finished = file.job.segments, [], 0
        total = sum(len(each.text) for each in segments)
        for event in file.job.events(cancel):
            if isinstance(event, Translation):
                done.append(replace(event, hypotheses=()))
                progress(finished := finished + len(segments[event.index].text), total)
        done.sort(key=lambda each: each.index)
        links = self._links(segments, done, file.job.plan, cancel)
        return file.document.render([each.text for each in done], links)

    def _completed(
        self, request: TranslationRequest, pairs: InstalledPairs, alternatives: int
    ) -> TranslationRequest:
        options = self._session.stored_options()
        if alternatives:
            beam_size = max(options.beam_size or _USUAL_BEAM, alternatives + 1)
            options = replace(options, beam_size=beam_size, num_hypotheses=alternatives + 1)
        target = pairs.written_as(request.target or "")
        return self._session.with_settings(replace(request, target=target, options=options))

    def _versions(
        self,
        texts: Sequence[str],
        request: TranslationRequest,
        read: SnippetReader,
        cancel: CancelToken,
    ) -> list[list[str]]:
        """Of each text: the best translation, then those made of its sentences' runners-up."""
        plan = self._session.plan(request, str)
        snippets = [read(text, request.read_options(*plan.pair, cancel)) for text in texts]
        segments: list[Segment] = []
        for snippet in snippets:
            first = segments[-1].paragraph + 1 if segments else 0
            segments += [replace(e, paragraph=first + e.paragraph) for e in snippet.segments]
        job = replace(self._session.job_of(segments, plan), pipeline=self._pipeline)
        translations = (event for event in job.events(cancel) if isinstance(event, Translation))
        done = iter(sorted(translations, key=lambda each: each.index))
        versions = []
        for snippet in snippets:
            own, written = list(islice(done, len(snippet.segments))), []
            for rank in range(max([1, *(len(each.hypotheses) for each in own)])):
                chosen = [_ranked(each, rank) for each in own]
                links = self._links(snippet.segments, chosen, plan, cancel)
                written.append(snippet.render([each.text for each in chosen], links))
            versions.append(list(dict.fromkeys(written)))
        return versions

    def _links(
        self,
        segments: Sequence[Segment],
        done: Sequence[Translation],
        plan: Plan,
        cancel: CancelToken,
    ) -> Callable[[int], Links]:
        def links(index: int) -> Links:
            cancel.check()
            texts = (segments[index].text, *done[index].via, done[index].text)
            return links_along(texts, self._session.load(plan, cancel))

        return links


def _ranked(translation: Translation, rank: int) -> Translation:
    if 0 < rank < len(translation.hypotheses):
        return replace(translation, text=translation.hypotheses[rank].text)
    return translation
