"""What stands between the chosen languages and a translation, and the one click that mends it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal

from tulkki import languages
from tulkki.errors import Refused, describe
from tulkki.gui.common import phrases
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.context import Context
from tulkki.gui.picker.installer import Download, Installer
from tulkki.messages import both, tr, tr_count, translated
from tulkki.models import catalogue, installed
from tulkki.models.choices import plain_name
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
        self._asked: set[str] = set()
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
        return is_broken or model_id in (*self._needed(), *self._asked, self.requested)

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
        self._asked.discard(model_id)
        self._selection.rescan()

    def _needed(self) -> list[str]:
        offer = self._selection.offer
        return _ids(offer) if offer else []

    def _refresh(self) -> None:
        selection = self._selection
        if self._pair != selection.pair_name:
            self._pair, self._failure, self._asked = selection.pair_name, None, set()
        in_use = [model.id for leg in selection.route for model in leg.models]
        broken = self._broken if self._broken and self._broken.model_id in in_use else None
        if tasks := self._own_tasks():
            name = phrases.short_name(tasks[0].model_id)
            heading = tr("Getting {model}", model=name)
            if more := len(tasks) - 1:
                heading = tr_count(
                    "Getting {model}, then {n} more",
                    "Getting {model}, then {n} more",
                    more,
                    model=name,
                )
            self.say(
                heading,
                tasks[0].status,
                (tr("Cancel"), self._cancel),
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
            self.say(
                tr("This is {language} already", language=name),
                tr("Choose another language to translate into."),
            )
        elif find_route(
            selection.source, selection.target, self._models.installed, {}
        ):  # but for refusals
            detail = _joined(self._cause(), tr("There is no other model to try."))
            heading = tr("No model for {pair} could be downloaded", pair=selection.pair_name)
            self.say(heading, detail, (tr("Try again"), self._start_over), problem=True)
        else:
            detail = tr("None is published. If you have one, add its folder under Models.")
            self.say(
                tr("There is no model for {pair}", pair=selection.pair_name),
                detail,
                problem=True,
            )

    def _cause(self) -> str:
        return phrases.sentence(describe(self._failure)) if self._failure else ""

    def _show_offer(self, offer: RouteOffer) -> None:
        weakness = translated(offer.weakness)
        weak = tr("It is a weak model: {weakness}.", weakness=weakness) if offer.weakness else ""
        size, download = _size(offer), partial(self._download, _ids(offer))
        other = self._other_offer(offer)
        if isinstance(self._failure, Refused):
            names = both(map(phrases.short_name, _ids(offer)))
            detail = _joined(self._cause(), tr("The next choice is {names}.", names=names), weak)
            action = (tr("Download it ({size})", size=size), download)
            heading = tr("That model could not be downloaded")
            self.say(heading, detail, action, other=self._instead(other), problem=True)
        elif self._failure:
            if other and not self._asked.isdisjoint(set(_ids(other)) - set(_ids(offer))):
                offer, other = other, offer
            action = (tr("Try again"), partial(self._download, _ids(offer)))
            heading = tr("The download stopped")
            self.say(heading, self._cause(), action, other=self._instead(other), problem=True)
        else:
            pair, names = self._selection.pair_name, _names(offer)
            if len(offer.missing) == 1:
                heading = tr("{pair} needs a model", pair=pair)
                advice = tr(
                    "Download the {names} model once, then translate without a connection.",
                    names=names,
                )
            else:
                heading = tr("{pair} needs two models", pair=pair)
                advice = tr(
                    "Download the {names} models once, then translate without a connection.",
                    names=names,
                )
            through = tr("It goes through English.") if offer.pivots else ""
            detail = _joined(through, advice, weak, _comparison(offer, other))
            self.say(
                heading,
                detail,
                (tr("Download ({size})", size=size), download),
                other=self._instead(other),
            )

    def _other_offer(self, offer: RouteOffer) -> RouteOffer | None:
        """Firefox's beside OPUS-MT's, or the other way round."""
        pair = self._selection.source or "", self._selection.target
        other = self._models.offer(*pair, other_family=True)
        return other if other and other.missing != offer.missing and not other.weakness else None

    def _instead(self, other: RouteOffer | None) -> tuple[str, Callable[[], object]] | None:
        if other is None:
            return None
        names, size = _names(other), _size(other)
        title = (
            tr("{names} model ({size})", names=names, size=size)
            if len(other.missing) == 1
            else tr("{names} models ({size})", names=names, size=size)
        )
        return title, partial(self._download, _ids(other))

    def _show_broken(self, error: BrokenModel) -> None:
        is_local = catalogue.publisher(error.model_id) == installed.LOCAL
        action = None
        if not is_local and error.model_id != installed.UNLISTED:
            action = (tr("Download again"), partial(self._download, [error.model_id]))
        advice = (
            tr("Remove it under Models, and add its folder again.") if is_local else self._cause()
        )
        detail = f"{phrases.sentence(describe(error))} {advice}"
        self.say(
            tr("{model} can't be used", model=phrases.short_name(error.model_id)),
            detail,
            action,
            problem=True,
        )

    def _download(self, model_ids: Sequence[str]) -> None:
        self._failure, self._asked = None, set(model_ids)
        self._installer.download(*model_ids)

    def _cancel(self) -> None:
        for task in self._own_tasks():
            self._installer.cancel(task.model_id)

    def _start_over(self) -> None:
        self._models.refused.clear()
        self._selection.refresh()
        self._download(self._needed())


def _ids(offer: RouteOffer) -> list[str]:
    return [entry.id for entry in offer.missing]


def _names(offer: RouteOffer) -> str:
    return both(dict.fromkeys(map(plain_name, _ids(offer))))


def _comparison(offer: RouteOffer, other: RouteOffer | None) -> str:
    if not other or other.megabytes >= offer.megabytes:
        return ""
    if other.pivots > offer.pivots:
        return tr("The other choice is smaller and faster, but goes through English.")
    return tr("The other choice is smaller and faster.")


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _size(offer: RouteOffer) -> str:
    return tr("about {size}", size=phrases.size(offer.megabytes * 1e6))
