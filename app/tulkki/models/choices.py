"""The few ways to translate a pair that are worth a user's look, described in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tulkki.languages import ENGLISH
from tulkki.messages import tr_later
from tulkki.models import catalogue
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg, find_route

MOST_CHOICES = 4
_SPEEDS = (tr_later("Slow"), tr_later("Medium"), tr_later("Fast"), tr_later("Very fast"))
_QUALITIES = (tr_later("Weak"), tr_later("Fair"), tr_later("Good"), tr_later("Very good"))


class _Kind(NamedTuple):
    """Quality goes by the kind of model, since publishers' scores share no test set or metric."""

    name: str
    speed: str
    quality: str


_STANDARD = _Kind("OPUS-MT", "Medium", "Good")
_KINDS = {
    "tc-big": _Kind("OPUS-MT Large", "Slow", "Very good"),
    "tc-bible-big": _Kind("OPUS-MT Large", "Slow", "Very good"),
    "tiny": _Kind("OPUS-MT Tiny", "Fast", "Fair"),
    "t5": _Kind("Google T5", "Medium", "Fair"),
    "firefox-tiny": _Kind("Firefox Tiny", "Very fast", "Good"),
    "firefox-base-memory": _Kind("Firefox", "Fast", "Very good"),
    "firefox-base": _Kind("Firefox", "Fast", "Very good"),
}


class RouteStep(NamedTuple):
    """A leg whose model need not be installed."""

    source: str
    target: str
    model_id: str


@dataclass(frozen=True)
class ModelChoice:
    """One model, or two that meet in English. What the catalogue does not know is ""."""

    steps: tuple[RouteStep, ...]
    is_recommended: bool = False

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.model_id for step in self.steps))

    @property
    def name(self) -> str:
        return " + ".join(dict.fromkeys(map(plain_name, self.ids)))

    @property
    def entries(self) -> list[catalogue.CatalogueEntry]:
        """Empty unless the catalogue has every model."""
        known = catalogue.entries()
        return [known[each] for each in self.ids] if set(self.ids) <= known.keys() else []

    @property
    def speed(self) -> str:
        return min((_kind(entry).speed for entry in self.entries), key=_SPEEDS.index, default="")

    @property
    def weakness(self) -> str:
        entries = {entry.id: entry for entry in self.entries}
        found = (entries[each].weakness_for(*pair) for *pair, each in self.steps if entries)
        return next(filter(None, found), "")

    @property
    def quality(self) -> str:
        """Sharing a model among many languages costs a grade, and so does a second step."""
        if self.weakness or not self.entries:
            return _QUALITIES[0] if self.entries else ""
        grades = (_QUALITIES.index(_kind(e).quality) - e.is_multilingual for e in self.entries)
        return _QUALITIES[max(1, min(grades) - (len(self.steps) - 1))]


def _kind(entry: catalogue.CatalogueEntry) -> _Kind:
    return _KINDS.get(entry.family, _STANDARD)


def plain_name(model_id: str) -> str:
    entry = catalogue.entries().get(model_id)
    return _kind(entry).name if entry else model_id.partition("/")[2]


def steps_of(route: Sequence[Leg]) -> tuple[RouteStep, ...]:
    return tuple(RouteStep(leg.source, leg.target, leg.models[0].id) for leg in route)


def choices_for(
    source: str,
    target: str,
    models: Sequence[InstalledModel],
    in_use: Sequence[Leg],
    prefers_firefox: bool,
) -> list[ModelChoice]:
    """The recommended one, the other family's, a smaller one, and what is installed."""
    recommended, other = (
        _best(source, target, firefox) for firefox in (prefers_firefox, not prefers_firefox)
    )
    ranked = catalogue.ranked(source, target)
    smaller = [e for e in ranked[1:2] if catalogue.is_smaller(e, ranked[0])]
    direct = [e.id for e in smaller if not e.weakness_for(source, target)]
    direct += [model.id for model in models if model.translates(source, target)]
    ways = [recommended, other, *((RouteStep(source, target, each),) for each in direct)]
    ways = list(dict.fromkeys(filter(None, ways)))[:MOST_CHOICES]
    if in_use and steps_of(in_use) not in ways:
        ways = [*ways[: MOST_CHOICES - 1], steps_of(in_use)]
    return [ModelChoice(steps, steps == recommended) for steps in ways]


def _best(source: str, target: str, prefers_firefox: bool) -> tuple[RouteStep, ...]:
    offer = find_route(source, target, [], {}, (), prefers_firefox)
    if offer is None:
        return ()
    pairs = pairwise((source, ENGLISH, target) if offer.pivots else (source, target))
    return tuple(RouteStep(*pair, catalogue.ranked(*pair, prefers_firefox)[0].id) for pair in pairs)
