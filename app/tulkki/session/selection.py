"""The two languages that the user has chosen, and the models that serve them."""

from collections.abc import Callable, Iterable, Sequence

from tulkki import languages
from tulkki.errors import UsageError
from tulkki.messages import tr
from tulkki.models.choices import RouteStep
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg, RouteOffer, likely_sources
from tulkki.session.library import ModelLibrary
from tulkki.user.settings import DETECT, Settings

_MOST_RECENT = 6


class LanguageSelection:
    """What a window shows in its language bar. It calls `on_change` after each change."""

    def __init__(self, settings: Settings, models: ModelLibrary) -> None:
        self._settings, self._models = settings, models
        self.on_change: Callable[[], object] = lambda: None
        self.detected: str | None = None
        self.offer = self._find_offer()

    @property
    def detects(self) -> bool:
        return self._settings.source == DETECT

    @property
    def source(self) -> str | None:
        return self.detected if self.detects else self._settings.source

    @property
    def target(self) -> str:
        return self._settings.target

    @property
    def route(self) -> tuple[Leg, ...]:
        """Empty unless every model is here."""
        return self.offer.legs if self.offer and not self.offer.missing else ()

    @property
    def pair_name(self) -> str:
        return languages.pair_name(self.source or "", self.target)

    def favourites(self) -> list[str]:
        installed = likely_sources("", self._models.installed)
        return list(dict.fromkeys([*self._settings.recent_languages, *installed]))

    def choose(self, source: str, target: str) -> None:
        settings = self._settings
        settings.source, settings.target = source, target
        recent = dict.fromkeys([target, source, *settings.recent_languages])
        settings.recent_languages = [code for code in recent if code != DETECT][:_MOST_RECENT]
        self.refresh()

    def begin_with(self, wanted: Iterable[str]) -> None:
        """Translate into the first of the user's own languages that some model writes."""
        codes = [
            code for code in map(languages.find, wanted) if code and self._models.can_write(code)
        ]
        if codes:
            # Systems list pt-Latn-BR before pt-BR, and only the second names a variant of ours.
            first = languages.base(codes[0])
            target = max((code for code in codes if languages.base(code) == first), key=len)
            self.choose(DETECT if first == languages.ENGLISH else languages.ENGLISH, target)

    def choose_source(self, code: str) -> None:
        """Choosing the other side's language swaps the two."""
        self.choose(code, self.other_than(code) if code == self.target else self.target)

    def choose_target(self, code: str) -> None:
        source = self._settings.source
        self.choose(self.other_than(code) if code == source else source, code)

    def swap(self) -> None:
        if self.source:
            self.choose_source(self.target)

    def note_detected(self, code: str) -> None:
        self.detected = code
        self.refresh()

    def use(self, model: InstalledModel) -> None:
        """Translate with this model, changing the languages if it does not cover them."""
        require_languages(model)
        source, target = self.source or "", self.target
        if target not in model.targets:
            target = next((code for code in model.targets if code != source), target)
        if model.sources and not model.translates(source, target):
            source = next((code for code in model.sources if code != target), source)
        self._models.unlisted = None if model.is_listed else model
        if model.is_listed:
            self._settings.chosen_models[languages.pair_key(source, target)] = model.id
        self.choose(source or DETECT, target)

    def use_steps(self, steps: Sequence[RouteStep]) -> None:
        """Translate with these installed models, between the languages at their ends."""
        source, target, chosen = steps[0].source, steps[-1].target, self._settings.chosen_models
        chosen[languages.pair_key(source, target)] = languages.ENGLISH  # unless there is one step
        chosen |= {languages.pair_key(step.source, step.target): step.model_id for step in steps}
        self._models.unlisted = None
        self.choose(self._settings.source if source == self.source else source, target)

    def rescan(self) -> None:
        self._models.rescan()
        self.refresh()

    def refresh(self) -> None:
        self.offer = self._find_offer()
        self.on_change()

    def _find_offer(self) -> RouteOffer | None:
        return self._models.offer(self.source, self.target) if self.source else None

    def other_than(self, code: str) -> str:
        """The other side's language, or if both sides are the same, one that the user has used."""
        usual = Settings()
        others = (self.source, self.target, *self.favourites(), usual.source, usual.target)
        return next(
            each for each in others if each and each != code and self._models.can_write(each)
        )


def require_languages(model: InstalledModel) -> None:
    """A window has no way to be told them."""
    if not model.is_listed and not (model.sources and model.targets):
        raise UsageError(
            tr(
                "{folder} does not state its languages; add it with 'tulkki models add'",
                folder=model.folder,
            )
        )
