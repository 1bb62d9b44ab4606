"""The languages that the user has chosen, and the models that serve them."""

from PySide6.QtCore import QObject, Signal

from tulkki import languages
from tulkki.gui.stored_glossaries import StoredGlossaries
from tulkki.languages import pair_key
from tulkki.models import installed
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg, RouteOffer, find_route, likely_sources
from tulkki.user.settings import DETECT, Settings

_MOST_RECENT = 6


class Choice(QObject):
    changed = Signal()

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.glossaries = StoredGlossaries(self)
        self.glossaries.changed.connect(self.refresh)
        self.models = installed.all_models()
        self.detected: str | None = None
        self.refused: set[str] = set()
        self._unlisted: InstalledModel | None = None
        self.itinerary = self._find_route()

    @property
    def detects(self) -> bool:
        return self.settings.source == DETECT

    @property
    def source(self) -> str | None:
        return self.detected if self.detects else self.settings.source

    @property
    def target(self) -> str:
        return self.settings.target

    @property
    def route(self) -> tuple[Leg, ...]:
        """Empty unless every model is here."""
        return self.itinerary.legs if self.itinerary and not self.itinerary.missing else ()

    @property
    def pair_name(self) -> str:
        return f"{languages.name(self.source or '')} → {languages.name(self.target)}"

    def favourites(self) -> list[str]:
        recent = self.settings.recent_languages
        return list(dict.fromkeys([*recent, *likely_sources("", self.models)]))

    def choose_source(self, code: str) -> None:
        """Choosing the other side's language swaps the two."""
        self.choose(code, (self.source or self.target) if code == self.target else self.target)

    def choose_target(self, code: str) -> None:
        self.choose(self.target if code == self.settings.source else self.settings.source, code)

    def swap(self) -> None:
        if self.source:
            self.choose(self.target, self.source)

    def note_detected(self, code: str) -> None:
        self.detected = code
        self.refresh()

    def note_refused(self, model_id: str) -> None:
        self.refused.add(model_id)
        self.refresh()

    def use(self, model: InstalledModel) -> None:
        """Translate with this model, changing the languages if it does not cover them."""
        source, target = self.source or "", self.target
        if target not in model.targets:
            target = next((code for code in model.targets if code != source), target)
        if model.sources and not model.translates(source, target):
            source = next((code for code in model.sources if code != target), source)
        self._unlisted = None if model.is_listed else model
        if model.is_listed:
            self.settings.chosen_models[pair_key(source, target)] = model.id
        self.choose(source or DETECT, target)

    def rescan(self) -> None:
        self.models = installed.all_models()
        self.refresh()

    def refresh(self) -> None:
        self.itinerary = self._find_route()
        self.changed.emit()

    def choose(self, source: str, target: str) -> None:
        settings = self.settings
        settings.source, settings.target = source, target
        recent = dict.fromkeys([target, source, *settings.recent_languages])
        settings.recent_languages = [code for code in recent if code != DETECT][:_MOST_RECENT]
        self.refresh()

    def _find_route(self) -> RouteOffer | None:
        return self.route_between(self.source, self.target) if self.source else None

    def route_between(self, source: str, target: str) -> RouteOffer | None:
        models, chosen = self.models, self.settings.chosen_models
        if self._unlisted:
            models = [self._unlisted, *models]
            chosen = chosen | {pair_key(source, target): self._unlisted.id}
        return find_route(source, target, models, chosen, self.refused)
