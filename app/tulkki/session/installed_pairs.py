"""What can be translated without a download, and which of it a text is."""

from collections.abc import Sequence

from tulkki import languages
from tulkki.errors import AlreadyInTarget, UsageError
from tulkki.languages import ENGLISH, base, detection
from tulkki.languages.detection import Prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg, find_route, likely_sources
from tulkki.session.library import ModelLibrary
from tulkki.text.protection import prose_of

_BROADER = {"pt-BR": "pt"}


class NoInstalledRoute(UsageError):
    """No model on this computer translates the pair."""

    def __init__(self, source: str, target: str) -> None:
        message = tr(
            "the service has no model for {source} to {target}, and downloads none",
            source=languages.name(source),
            target=languages.name(target),
        )
        super().__init__(message)
        self.source = source


class InstalledPairs:
    """The models as they are at this moment, or `only` the one that the user has named."""

    def __init__(self, library: ModelLibrary, only: InstalledModel | None = None) -> None:
        self._library, self._only = library, only
        if only:
            self._models = [only]
        else:
            library.rescan()
            self._models = list(filter(None, [library.unlisted, *library.installed]))

    def targets(self) -> dict[str, list[str]]:
        """For each language that a model reads or writes, what it can be translated into."""
        direct: dict[str, set[str]] = {}
        for model in self._models:
            for source in model.sources:
                direct.setdefault(base(source), set()).update(model.targets)
        reached = {}
        for code in sorted({c for each in self._models for c in (*each.sources, *each.targets)}):
            own = direct.get(base(code), set())
            onward = direct.get(ENGLISH, set()) if ENGLISH in own else set()
            reached[code] = sorted((own - {code}) | {c for c in onward if base(c) != base(code)})
        return reached

    def written_as(self, target: str) -> str:
        """A regional variety that no model writes is its language."""
        is_written = any(target in model.targets for model in self._models)
        return target if is_written else _BROADER.get(target, target)

    def route(self, source: str, target: str) -> tuple[Leg, ...]:
        if self._only:
            offer = find_route(source, target, self._models, {})
        else:
            offer = self._library.offer(source, target)
        if offer and not offer.missing:
            return offer.legs
        raise NoInstalledRoute(source, target)

    def route_of_document(self, source: str, target: str) -> tuple[Leg, ...]:
        """Unlike a text, one that needs no translating is an error."""
        if self.written_as(source) == target:
            raise AlreadyInTarget(
                tr("the document is in {language} already", language=languages.name(target))
            )
        return self.route(source, target)

    def sources_of(self, texts: Sequence[str], target: str) -> list[str]:
        """A short text is in the language of its neighbours, unless it speaks against that."""
        readable = self._readable(target)
        common = self._source_of(prose_of(" ".join(texts)), target, readable)
        if len(texts) == 1:
            return [common]

        def source_of(words: Prose) -> str:
            if detection.is_long_enough(words) or detection.other_language(words, common):
                return self._source_of(words, target, readable)
            # Less evidence will do for a language that does not make the whole request fail.
            own = detection.is_unlike(words, common) and self._source_of(words, target, readable)
            return own if own and own in (target, *readable) else common

        return [source_of(prose_of(text)) for text in texts]

    def detect(self, text: str) -> str:
        """For no target in particular."""
        return detection.detect(prose_of(text), likely_sources("", self._models)) or ENGLISH

    def _readable(self, target: str) -> list[str]:
        def reading(written: str) -> list[str]:
            return [c for each in self._models if written in each.targets for c in each.sources]

        direct = reading(target)
        codes = [*direct, *(reading(ENGLISH) if ENGLISH in direct else ())]
        return [code for code in dict.fromkeys(codes) if code != target]

    def _source_of(self, words: Prose, target: str, readable: list[str]) -> str:
        """A few words fit many languages, so one that can be translated gets the benefit."""
        if not has_letters(words):
            return readable[0] if readable else target
        found = detection.detect(words, likely_sources(target, self._models)) or ENGLISH
        if not readable or (found != target and base(found) in map(base, readable)):
            return found
        best = max(readable, key=detection.chances_of(words, readable).__getitem__)
        if found in (target, _BROADER.get(target)) and detection.is_unlike(words, best):
            return target
        return found if detection.other_language(words, best) else best
