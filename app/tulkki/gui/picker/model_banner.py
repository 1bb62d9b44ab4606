"""What stands between the chosen languages and a translation, and the one click that mends it."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal

from tulkki import languages
from tulkki.errors import Refused, describe
from tulkki.gui.common import phrases
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.context import Context
from tulkki.gui.picker.installer import Download, Installer
from tulkki.models import catalogue, installed
from tulkki.models.loaded import BrokenModel
from tulkki.models.routes import RouteOffer, find_route


class ModelBanner(Banner):
    """Offers the download that the chosen languages need, and follows it."""

    failed_elsewhere = Signal(str, object)
    """A download failed that is not for the chosen languages."""

    def __init__(self, context: Context, installer: Installer) -> None:
        super().__init__()
        self._selection, self._models = context.selection, context.session.models
        self._installer = installer
        self.requested = ""
        """The model named on the command line, if it is to be downloaded."""
        self._pair = self._selection.pair_name
        self._failure: Exception | None = None
        self._broken: BrokenModel | None = None
        context.changed.connect(self._refresh)
        installer.changed.connect(self._refresh)
        installer.failed.connect(self._note_failure)
        installer.succeeded.connect(self._note_success)
        self._refresh()

    def note_broken(self, error: BrokenModel) -> None:
        self._broken = error
        self._refresh()

    def note_working(self) -> None:
        if self._broken:
            self._broken = None
            self._refresh()

    def _concerns(self, model_id: str) -> bool:
        is_broken = self._broken is not None and model_id == self._broken.model_id
        return is_broken or model_id in (*self._needed(), self.requested)

    def _own_tasks(self) -> list[Download]:
        return [task for task in self._installer.tasks.values() if self._concerns(task.model_id)]

    def _note_failure(self, model_id: str, error: Exception) -> None:
        if self._concerns(model_id) and model_id != self.requested:
            self._failure = error
        else:
            self.failed_elsewhere.emit(model_id, error)
        if isinstance(error, Refused):
            self._models.refused.add(model_id)
            self._selection.refresh()

    def _note_success(self, model_id: str) -> None:
        if self._broken and self._broken.model_id == model_id:
            self._broken = None
        self._selection.rescan()

    def _needed(self) -> list[str]:
        offer = self._selection.offer
        return [entry.id for entry in offer.missing] if offer else []

    def _refresh(self) -> None:
        selection = self._selection
        if self._pair != selection.pair_name:
            self._pair, self._failure = selection.pair_name, None
        in_use = [model.id for leg in selection.route for model in leg.models]
        broken = self._broken if self._broken and self._broken.model_id in in_use else None
        if tasks := self._own_tasks():
            more = f", then {len(tasks) - 1} more" if len(tasks) > 1 else ""
            self.say(
                f"Getting {phrases.short_name(tasks[0].model_id)}{more}",
                tasks[0].status,
                ("Cancel", self._cancel),
                share=tasks[0].share,
                quiet=True,
            )
        elif broken:
            self._show_broken(broken)
        elif selection.route or not selection.source:
            self.hide()
        elif selection.offer:
            self._show_offer(selection.offer)
        elif selection.source == selection.target:
            name = languages.name(selection.target)
            self.say(f"This is {name} already", "Choose another language to translate into.")
        elif find_route(
            selection.source, selection.target, self._models.installed, {}
        ):  # but for refusals
            detail = f"{self._cause()} There is no other model to try.".strip()
            heading = f"No model for {selection.pair_name} could be downloaded"
            self.say(heading, detail, ("Try again", self._start_over), problem=True)
        else:
            detail = "None is published. If you have one, add its folder under Models."
            self.say(f"There is no model for {selection.pair_name}", detail, problem=True)

    def _cause(self) -> str:
        return phrases.sentence(describe(self._failure)) if self._failure else ""

    def _show_offer(self, offer: RouteOffer) -> None:
        size = phrases.size(sum(entry.megabytes for entry in offer.missing) * 1e6)
        names = " and ".join(phrases.short_name(entry.id) for entry in offer.missing)
        download = partial(self._download, self._needed())
        weak = f" It is a weak model: {offer.weakness}." if offer.weakness else ""
        if isinstance(self._failure, Refused):
            detail = f"{self._cause()} The next choice is {names}.{weak}"
            action = (f"Download it (about {size})", download)
            self.say("That model could not be downloaded", detail, action, problem=True)
        elif self._failure:
            self.say("The download stopped", self._cause(), ("Try again", download), problem=True)
        else:
            needs = "needs a model" if len(offer.missing) == 1 else "needs two models"
            through = "It goes through English. " if offer.pivots else ""
            detail = f"{through}Download {names} once, then translate without a connection.{weak}"
            action = (f"Download (about {size})", download)
            self.say(f"{self._selection.pair_name} {needs}", detail, action)

    def _show_broken(self, error: BrokenModel) -> None:
        is_local = catalogue.publisher(error.model_id) == installed.LOCAL
        action = None
        if not is_local and error.model_id != installed.UNLISTED:
            action = ("Download again", partial(self._download, [error.model_id]))
        advice = "Remove it under Models, and add its folder again." if is_local else self._cause()
        detail = f"{phrases.sentence(describe(error))} {advice}"
        self.say(
            f"{phrases.short_name(error.model_id)} can't be used", detail, action, problem=True
        )

    def _download(self, model_ids: Iterable[str]) -> None:
        self._failure = None
        self._installer.download(*model_ids)

    def _cancel(self) -> None:
        for task in self._own_tasks():
            self._installer.cancel(task.model_id)

    def _start_over(self) -> None:
        self._models.refused.clear()
        self._selection.refresh()
        self._download(self._needed())
