"""One file's way from bytes to translated bytes."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tulkki.formats.notes import HasNotes
from tulkki.formats.opening import format_of, open_document, read_bytes
from tulkki.formats.table import ColumnChoice
from tulkki.messages import tr
from tulkki.models.loaded import LoadedModels
from tulkki.session.job import Job
from tulkki.session.journal import Journal, forget_abandoned
from tulkki.session.request import TranslationRequest
from tulkki.session.results import FileReport
from tulkki.text.document import Document, HasBareText, Links, ReadOptions, Segment
from tulkki.translation.alignment import links_along
from tulkki.translation.events import Translation
from tulkki_engine import CancelToken, InputError

Progress = Callable[[int, int], object]
"""Called with the source's characters done, and in all."""
Save = Callable[[bytes], Path]
_FIRST_SEGMENTS = 100
_SAMPLED_SEGMENTS = 40


class Sample(NamedTuple):
    """What a quick reading shows of a document."""

    text: str
    """Sentences from all over it, to tell its language by."""
    beginning: Sequence[Segment]
    """Its first sentences, if it has more than those."""


def sample_of(path: Path, data: bytes, options: ReadOptions) -> Sample:
    segments = open_document(path, data, replace(options, is_sample=True)).segments
    spread = segments[:: max(1, len(segments) // _SAMPLED_SEGMENTS)]
    beginning = segments[:_FIRST_SEGMENTS] if len(segments) > _FIRST_SEGMENTS else ()
    return Sample(" ".join(each.text for each in spread), beginning)


def columns_of(path: Path, request: TranslationRequest) -> list[ColumnChoice]:
    """Those of a table that have words, and which of them the request would translate."""
    data, options = read_bytes(path), request.read_options("", "", CancelToken())
    kind = format_of(path, data, request.plain_text)
    return kind.reader_class().choices(data, options) if kind.has_columns else []


@dataclass(frozen=True)
class FileJob:
    """A document and its job. An interrupted run goes on from its journal."""

    document: Document
    job: Job
    models: LoadedModels
    unfinished: Path

    def run(
        self, save: Save, progress: Progress, cancel: CancelToken, save_text: Save | None = None
    ) -> FileReport:
        """`save_text` comes first, so that the text is there even if no PDF can be made."""
        forget_abandoned(self.unfinished)
        document, segments, plan = self.document, self.job.segments, self.job.plan
        with closing(Journal(self.unfinished, segments, plan)) as journal:
            done = self._translate(journal, progress, cancel)

            def links(index: int) -> Links:
                cancel.check()
                texts = (segments[index].text, *done[index].via, done[index].text)
                return links_along(texts, self.models.load(plan.route, plan.runtime, cancel))

            translations = [each.text for each in done]
            text_path, failure = None, []
            if save_text and isinstance(document, HasBareText):
                path = text_path = save_text(document.render_text(translations, links))
            try:
                path = save(document.render(translations, links))
            except InputError as error:
                if not text_path:
                    raise
                failure = [tr("only the text was saved: {cause}", cause=error)]
            journal.delete()
        notes = failure or (document.notes(translations) if isinstance(document, HasNotes) else ())
        return FileReport(
            path,
            plan.pair[0] or None,
            tuple(self.job.results(done)),
            tuple(document.skipped),
            (*self.job.warnings(), *notes),
            document.encoding,
            text_path,
        )

    def take_journal(self) -> dict[int, Translation]:
        """What an interrupted run had finished, for a review to go on from."""
        journal = Journal(self.unfinished, self.job.segments, self.job.plan)
        done = journal.read(len(self.job.segments))
        journal.delete()
        return done

    def _translate(
        self, journal: Journal, progress: Progress, cancel: CancelToken
    ) -> list[Translation]:
        segments = self.job.segments
        earlier, done = journal.read(len(segments)), {}
        total = sum(len(each.text) for each in segments)
        finished = sum(len(segments[index].text) for index in earlier)
        progress(finished, total)
        for event in self.job.events(cancel, done=earlier):
            if isinstance(event, Translation):
                done[event.index] = replace(event, hypotheses=())
                if event.index not in earlier:
                    if not event.is_remembered:
                        journal.add(event)
                    progress(finished := finished + len(segments[event.index].text), total)
        return [done[index] for index in range(len(segments))]
