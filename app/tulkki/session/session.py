"""The object behind every door."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tulkki import languages
from tulkki.errors import AlreadyInTarget, StoreError, describe
from tulkki.formats.encoding import MAX_TEXT_BYTES
from tulkki.formats.exchange.glossary_table import read_glossary
from tulkki.formats.opening import format_of, open_document, read_bytes
from tulkki.formats.table import PLAIN_TEXT
from tulkki.formats.text_file import TextFile
from tulkki.languages.detection import detect, other_language
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.models.loaded import LoadedLeg, LoadedModels
from tulkki.models.routes import Leg, ends_of, likely_sources
from tulkki.session import saving
from tulkki.session.files import FileJob, Progress, Sample, sample_of
from tulkki.session.job import Job
from tulkki.session.library import ModelLibrary
from tulkki.session.recall import recalled
from tulkki.session.request import ModelNames, PathName, Terms, TranslationRequest, request_from
from tulkki.session.results import FileReport, TranslatedSegment, TranslatedText
from tulkki.session.selection import LanguageSelection
from tulkki.storage.home import find_home
from tulkki.storage.records import NewerFormat
from tulkki.text.document import Segment
from tulkki.text.plain import PlainText
from tulkki.text.protection import prose_of
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.plan import Plan
from tulkki.translation.revising import Reviser
from tulkki.translation.route import translate_raw
from tulkki.user.glossaries import GlossaryStore
from tulkki.user.glossary import Glossary
from tulkki.user.memory import Memory, NearMatch, Remembered
from tulkki.user.profiles import DEFAULT, Profiles
from tulkki.user.settings import SettingsFile
from tulkki_engine import CancelToken, InputError, OptionError, Options

if TYPE_CHECKING:
    from tulkki.formats.pictures.document import Picture


class Session:
    """Translates with the models, settings, glossaries and memory of one home folder.

    Programs may rely on `translate`, `stream`, `translate_file` and `close`, from any thread. The
    rest serves Tulkki's own doors, and may change.
    """

    def __init__(self, home: PathName | None = None, *, profile: str | None = None) -> None:
        self.home = find_home(home)
        self.warn: Callable[[str], object] = warnings.warn
        self.settings_file = SettingsFile(self.home.settings_file)
        self.settings = self.settings_file.settings
        self.profiles = Profiles(self.home)
        self.profile_key = DEFAULT if profile is None else self.profiles.find(profile)
        """Of the profile for requests that name none."""
        self.models = ModelLibrary(self.home, self.settings)
        self.loaded = LoadedModels(self.home)
        self._pipeline = Pipeline(self.loaded)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the models, and of every sentence that was translated."""
        self.loaded.clear()
        self._pipeline = Pipeline(self.loaded)

    def translate(
        self,
        text: str,
        target: str | None = None,
        *,
        source: str | None = None,
        model: ModelNames = None,
        glossary: Terms = None,
        options: Options | None = None,
        cancel: CancelToken | None = None,
    ) -> TranslatedText:
        """A text of any length. Its layout stays."""
        request = request_from(source, target, model, glossary, options)
        if not has_letters(text):
            return TranslatedText(text, request.source, ())
        document, job = self._start(text, request, cancel := cancel or CancelToken())
        segments = tuple(job.results(job.events(cancel)))
        translation = document.render([each.text for each in segments])
        return TranslatedText(translation, job.plan.pair[0] or None, segments)

    def stream(
        self,
        text: str,
        target: str | None = None,
        *,
        source: str | None = None,
        model: ModelNames = None,
        glossary: Terms = None,
        options: Options | None = None,
        cancel: CancelToken | None = None,
    ) -> Iterator[TranslatedSegment]:
        """Drafts as the search goes on, and each sentence once as final, in the text's order."""
        request = request_from(source, target, model, glossary, options)
        if not has_letters(text):
            return iter(())
        _, job = self._start(text, request, cancel := cancel or CancelToken())
        return job.results(job.events(cancel, drafts=True))

    def translate_file(
        self,
        path: PathName,
        target: str | None = None,
        *,
        output: PathName | None = None,
        source: str | None = None,
        model: ModelNames = None,
        glossary: Terms = None,
        options: Options | None = None,
        columns: Sequence[str | int] = (),
        plain_text: bool = False,
        password: str = "",
        side_by_side: bool = False,
        cancel: CancelToken | None = None,
    ) -> FileReport:
        """Saves the translation as `output`, or else beside the file under a name that is free."""
        request = request_from(source, target, model, glossary, options)
        names = (columns,) if isinstance(columns, str) else tuple(map(str, columns))
        request = replace(request, columns=names, plain_text=plain_text)
        request = replace(request, password=password, side_by_side=side_by_side)
        saved = None if output is None else Path(output)
        return self.save_translation(Path(path), request, saved, cancel or CancelToken())

    @property
    def profile(self) -> str:
        """The name of the one in use."""
        return self.profiles.name_of(self.profile_key)

    @property
    def glossaries(self) -> GlossaryStore:
        """Of the profile in use. Work for another thread takes it, or `memory`, beforehand."""
        return self.profiles.get(self.profile_key).glossaries

    @property
    def memory(self) -> Memory:
        return self.profiles.get(self.profile_key).memory

    def glossaries_of(self, plan: Plan) -> GlossaryStore:
        return self.profiles.get(plan.profile).glossaries

    def memory_of(self, plan: Plan) -> Memory:
        """Whichever profile is in use by now. It raises UnknownProfile if that one is deleted."""
        return self.profiles.get(plan.profile).memory

    @cached_property
    def selection(self) -> LanguageSelection:
        return LanguageSelection(self.settings, self.models)

    def stored_options(self, **overrides: Any) -> Options:
        """Until settings are stored, a model's own beam size applies."""
        if self.settings_file.is_stored:
            with suppress(OptionError):  # what was asked for outranks what conflicts with it
                return replace(self.settings.options, **overrides)
        return Options(**overrides)

    def with_settings(self, request: TranslationRequest) -> TranslationRequest:
        """Nothing is then left for later changes of the settings to decide."""
        if request.raw:
            return request
        settings, runtime = self.settings, request.runtime
        return replace(
            request,
            options=request.options or self.stored_options(),
            recognisers=self.home.recognisers,
            profile=self.profile_key if request.profile is None else request.profile,
            keep=tuple(dict.fromkeys([*settings.keep, *request.keep])),
            uses_memory=settings.memory if request.uses_memory is None else request.uses_memory,
            unwrap=settings.unwrap if request.unwrap is None else request.unwrap,
            runtime=replace(runtime, threads=runtime.threads or settings.threads or None),
        )

    def detect(self, text: str, target: str) -> str | None:
        """It leans to the languages that the user has models for."""
        return detect(prose_of(text), likely_sources(target, self.models.installed))

    def plan(self, request: TranslationRequest, sample: Callable[[], str]) -> Plan:
        """`sample` gives some of the text, if its language has to be detected."""
        request = self.with_settings(request)
        route = request.route or self._route(request, sample)
        return Plan(
            route,
            request.options or Options(),
            request.keep,
            Glossary() if request.raw else self._glossary(request, *ends_of(route)),
            bool(request.uses_memory),
            request.runtime,
            request.batch_size,
            request.profile or DEFAULT,
        )

    def load(self, plan: Plan, cancel: CancelToken) -> list[LoadedLeg]:
        return self.loaded.load(plan.route, plan.runtime, cancel)

    def reviser(self, sentence: str, plan: Plan, cancel: CancelToken) -> Reviser:
        return Reviser(sentence, self.load(plan, cancel), plan, cancel)

    def near_matches(
        self, sentences: Iterable[str], plan: Plan, cancel: CancelToken | None = None
    ) -> dict[str, NearMatch]:
        """The best for each sentence that has one. A sentence's own entry is no near match."""
        try:
            if plan.uses_memory:
                return self.memory_of(plan).near(*plan.pair, sentences, cancel)
        except NewerFormat:
            pass  # the look-up of exact matches has said so
        except (StoreError, OSError) as error:
            self.warn(describe(error))
        return {}

    def text_job(
        self, text: str, request: TranslationRequest, plan: Plan, cancel: CancelToken
    ) -> tuple[PlainText, Job]:
        document = PlainText(text, self.with_settings(request).read_options(*plan.pair, cancel))
        own = self._recall(document.segments, plan)
        return document, Job(document.segments, plan, self._pipeline, own, document.place)

    def translate_raw(
        self, lines: Sequence[str], plan: Plan, cancel: CancelToken
    ) -> Iterator[TranslatedSegment]:
        job = Job([Segment(line, 0) for line in lines], plan, self._pipeline, {})
        return job.results(translate_raw(lines, self.load(plan, cancel), plan, cancel))

    def read_picture(
        self, data: bytes, request: TranslationRequest, cancel: CancelToken
    ) -> "Picture":
        from tulkki.formats.pictures.document import Picture  # slow to import

        return Picture(
            data, self.with_settings(request).read_options(request.source or "", "", cancel)
        )

    def file_language(
        self, path: Path, request: TranslationRequest, cancel: CancelToken
    ) -> tuple[str, Sample]:
        """The request's source language, unless it has none or the file is surely in another."""
        source = request.source or ""
        options = self.with_settings(request).read_options(source, "", cancel)
        sample = sample_of(path, read_bytes(path), options)
        if source:
            return other_language(prose_of(sample.text), source) or source, sample
        return self.detect(sample.text, request.target or "") or languages.ENGLISH, sample

    def file_job(
        self, path: Path, data: bytes, request: TranslationRequest, cancel: CancelToken
    ) -> FileJob:
        request = self.with_settings(request)
        options = request.read_options(request.source or "", "", cancel)
        sample = cache(lambda: sample_of(path, data, options).text)
        if not request.route and not request.models:
            sample()  # so that a bad file is refused before anything is downloaded
        plan = self.plan(request, sample)
        document = open_document(path, data, request.read_options(*plan.pair, cancel))
        place = document.text.place if isinstance(document, TextFile) else None
        job = replace(self.job_of(document.segments, plan), place=place)
        return FileJob(document, job, self.loaded, self.home.unfinished)

    def job_of(self, segments: Sequence[Segment], plan: Plan) -> Job:
        """With a pipeline of its own, or a long file would push out the window's sentences."""
        return Job(segments, plan, Pipeline(self.loaded), self._recall(segments, plan))

    def save_translation(
        self,
        path: Path,
        request: TranslationRequest,
        output: Path | None,
        cancel: CancelToken,
        progress: Progress = lambda *_: None,
    ) -> FileReport:
        """Whatever is wrong with the place to save in is found before any work is done."""
        data = read_bytes(path)
        kind = format_of(path, data, request.plain_text)
        with ExitStack() as stack:
            if output:
                saving.refuse_original(output, [path])
                is_as_called = request.plain_text and kind is PLAIN_TEXT
                if not (is_as_called and output.suffix.lower() == path.suffix.lower()):
                    saving.refuse_unfit_ending(output, kind)
                request = replace(request, saved_as=output.suffix.lower() or ".txt")
                opened = stack.enter_context(saving.saving(output, [path]))
            else:
                saving.refuse_read_only(path.parent)
            file = self.file_job(path, data, request, cancel)

            def save_as(ending: str, translated: bytes) -> Path:
                if output:
                    saving.refuse_original(beside := output.with_suffix(ending), [path])
                else:
                    beside = saving.name_beside(path, file.job.plan.pair[1], ending)
                with saving.saving(beside, [path]) as new:
                    new.write(translated)
                return beside

            def save(translated: bytes) -> Path:
                if not output:
                    return save_as(kind.saved_ending or path.suffix, translated)
                opened.write(translated)
                stack.close()
                return output

            save_text = partial(save_as, ".txt") if request.with_text else None
            return file.run(save, progress, cancel, save_text)

    def _start(
        self, text: str, request: TranslationRequest, cancel: CancelToken
    ) -> tuple[PlainText, Job]:
        if len(text) > MAX_TEXT_BYTES:
            raise InputError(
                tr("the text is over the limit of {limit:,} characters", limit=MAX_TEXT_BYTES)
            )
        document, job = self.text_job(text, request, self.plan(request, lambda: text), cancel)
        for warning in job.warnings():
            self.warn(warning)
        return document, job

    def _route(self, request: TranslationRequest, sample: Callable[[], str]) -> tuple[Leg, ...]:
        source, target = request.source, request.target
        if request.models:
            (leg,) = self.models.named_route(request.models, source, target, request.raw)
            if not leg.source and not request.raw:
                leg = replace(leg, source=detect(prose_of(sample())) or "")
            return (leg,)
        assert target
        if not source:
            source = self.detect(sample(), target) or languages.ENGLISH
            if source == target:
                raise AlreadyInTarget(
                    tr(
                        "the text seems to be in {language} already",
                        language=languages.name(target),
                    )
                )
            self.models.tell(f"detected {languages.name(source)}")
        return self.models.best_route(source, target)

    def _glossary(self, request: TranslationRequest, source: str, target: str) -> Glossary:
        stored, given = Glossary(), request.glossary
        try:
            stored = self.profiles.get(request.profile or DEFAULT).glossaries.of(source, target)
        except (StoreError, OSError) as error:
            self.warn(describe(error))
        if isinstance(given, Path):
            given = tuple(read_glossary(given, source, target, self.warn))
        return Glossary(stored.entries + given, (source, target)) if given else stored

    def _recall(self, segments: Sequence[Segment], plan: Plan) -> dict[str | int, Remembered]:
        """A memory that can't be read is reported, and done without."""
        try:
            if plan.uses_memory:
                return recalled(self.memory_of(plan), segments, plan.pair)
        except (StoreError, OSError) as error:
            self.warn(describe(error))
        return {}
