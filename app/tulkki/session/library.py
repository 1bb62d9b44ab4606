"""The models that a session can use, and the routes between languages that they make."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tulkki import languages
from tulkki.errors import DownloadError, Refused, StoreError, TargetNeeded, UsageError
from tulkki.messages import tr
from tulkki.models import catalogue, installed
from tulkki.models.installed import InstalledModel
from tulkki.models.recognisers import Recogniser, recogniser_named
from tulkki.models.routes import Leg, RouteOffer, find_route
from tulkki.storage.home import Home
from tulkki.user.settings import Settings
from tulkki_engine import CancelToken


class ModelLibrary:
    """A door that may fetch what a route lacks sets `download`; one that talks sets `tell`."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self._home, self._settings = home, settings
        self.download: Callable[[str], InstalledModel | Recogniser] | None = None
        self.tell: Callable[[str], object] = lambda _: None
        self.installed = installed.scan(home)[0]
        self.refused: set[str] = set()
        """What the hub would not give."""
        self.unlisted: InstalledModel | None = None
        """A folder that is used where it lies, for any pair that it covers."""

    def rescan(self) -> None:
        self.installed = installed.scan(self._home)[0]

    def can_write(self, code: str) -> bool:
        """Whether any model, published or here, translates into the language."""
        here = filter(None, [*self.installed, self.unlisted])
        return code in catalogue.written_languages() or any(code in each.targets for each in here)

    def install(
        self, model_id: str, progress: Callable[[int, int], None], cancel: CancelToken
    ) -> InstalledModel | Recogniser:
        from tulkki.models.installing import install  # the HTTP client is slow to import
        from tulkki.models.recogniser_download import install_recogniser

        if recogniser := recogniser_named(model_id):
            install_recogniser(self._home, recogniser, progress, cancel)
            return recogniser
        return install(self._home, model_id, progress, cancel)

    def add_folder(
        self,
        folder: Path,
        pair: tuple[str | None, str | None],
        progress: Callable[[int, int], None],
        cancel: CancelToken,
    ) -> InstalledModel:
        """The languages are used only if the folder does not state its own."""
        from tulkki.models.installing import add_folder

        return add_folder(self._home, folder, *pair, progress, cancel)

    def named(
        self, name: str, source: str | None = None, target: str | None = None
    ) -> InstalledModel | str:
        """The model that a folder or an id stands for, or the id to download."""
        if Path(name).is_dir():
            return installed.describe(installed.UNLISTED, Path(name), source, target)
        model_id = catalogue.full_id(name)
        return installed.find(self._home, model_id) or model_id

    def offer(self, source: str, target: str, *, other_family: bool = False) -> RouteOffer | None:
        """With `other_family`, as if the user's preference for Firefox's models were reversed."""
        models, chosen = self.installed, self._settings.chosen_models
        if self.unlisted:
            models = [self.unlisted, *models]
            chosen = chosen | {languages.pair_key(source, target): self.unlisted.id}
        prefers_firefox = self._settings.prefers_firefox != other_family
        return find_route(source, target, models, chosen, self.refused, prefers_firefox)

    def named_route(
        self, names: Sequence[str], source: str | None, target: str | None, raw: bool
    ) -> tuple[Leg, ...]:
        found = (self.named(name, source, target) for name in names)
        models = tuple(self._fetched(each) if isinstance(each, str) else each for each in found)
        model = models[0]
        if source and model.sources and not catalogue.reads(model.sources, source):
            reads = languages.list_names(model.sources, 12)
            raise UsageError(
                tr(
                    "{model} reads {reads}, not {language}",
                    model=names[0],
                    reads=reads,
                    language=languages.name(source),
                )
            )
        writes = languages.list_names(model.targets, 12)
        if target and target not in model.targets:
            raise UsageError(
                tr(
                    "{model} writes {writes}, not {language}",
                    model=names[0],
                    writes=writes,
                    language=languages.name(target),
                )
            )
        if not target and len(model.targets) > 1 and not raw:
            raise TargetNeeded(
                tr("{model} writes {writes}; choose one", model=names[0], writes=writes)
            )
        only = catalogue.only
        return (Leg(source or only(model.sources), target or only(model.targets), models),)

    def best_route(self, source: str, target: str) -> tuple[Leg, ...]:
        pair = tr(
            "{source} to {target}", source=languages.name(source), target=languages.name(target)
        )
        if source == target:
            raise UsageError(tr("there is nothing to translate from {pair}", pair=pair))
        self.rescan()
        while offer := self.offer(source, target):
            if not offer.missing:
                if offer.pivots:
                    self.tell(f"translating {pair} through English")
                return offer.legs
            entry = offer.missing[0]
            weakness = f"; a weak model: {offer.weakness}" if offer.weakness else ""
            self.tell(f"downloading {entry.id} (about {entry.megabytes} MB{weakness})")
            try:
                self._fetched(entry.id)
            except Refused as refusal:
                self.tell(str(refusal))
            self.refused.add(entry.id)  # also once installed, in case it does not fit the pair
        if self.refused:
            raise DownloadError(tr("no model for {pair} could be downloaded", pair=pair))
        raise DownloadError(tr("no model for {pair} is known", pair=pair))

    def _fetched(self, model_id: str) -> InstalledModel:
        if self.download is None:
            raise StoreError(
                tr("{model} is not installed; run 'tulkki models install {model}'", model=model_id)
            )
        model = self.download(model_id)
        if isinstance(model, Recogniser):
            raise UsageError(tr("{model} reads pictures; it does not translate", model=model_id))
        self.rescan()
        return model
