"""How to get from one language to another: with which models, and through English if need be."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tulkki.languages import ENGLISH, base, pair_key
from tulkki.models import catalogue
from tulkki.models.catalogue import CatalogueEntry
from tulkki.models.installed import InstalledModel


@dataclass(frozen=True)
class Leg:
    """One model's part of a route. A language is "" where nobody named it."""

    source: str
    target: str
    models: tuple[InstalledModel, ...]
    """Several are an ensemble."""

    @property
    def token(self) -> str | None:
        return self.models[0].targets.get(self.target)


@dataclass(frozen=True)
class RouteOffer:
    """A route that can be used once nothing is `missing`."""

    legs: tuple[Leg, ...]
    missing: tuple[CatalogueEntry, ...]
    weakness: str
    """Of a missing model."""
    pivots: bool

    @property
    def megabytes(self) -> int:
        return sum(entry.megabytes for entry in self.missing)


def ends_of(route: Sequence[Leg]) -> tuple[str, str]:
    """The language that it starts from, and the one that it arrives at."""
    return route[0].source, route[-1].target


def likely_sources(target: str, models: Sequence[InstalledModel]) -> tuple[str, ...]:
    """The languages that the user has installed a model to translate from, groups aside."""
    sources = (code for model in models if len(model.sources) <= 5 for code in model.sources)
    return tuple(code for code in dict.fromkeys(sources) if code != target)


def find_route(
    source: str,
    target: str,
    models: Sequence[InstalledModel],
    chosen: Mapping[str, str],
    refused: Collection[str] = (),
    prefers_firefox: bool = False,
) -> RouteOffer | None:
    """Prefers what is installed, then sound models to weak ones, then one step to two.

    `chosen` holds the model that the user picked for a pair, or ENGLISH for the way through it.
    """

    def along(*stops: str) -> RouteOffer | None:
        legs, missing, weakness = [], [], ""
        for pair in pairwise(stops):
            if model := _best_installed(*pair, models, chosen, prefers_firefox):
                legs.append(Leg(*pair, (model,)))
            elif entry := catalogue.offer(*pair, refused, prefers_firefox):
                missing.append(entry)
                weakness = weakness or entry.weakness_for(*pair)
            else:
                return None
        return RouteOffer(tuple(legs), tuple(dict.fromkeys(missing)), weakness, len(stops) > 2)

    def drawbacks(route: RouteOffer) -> tuple[bool, ...]:
        return (
            bool(route.missing),
            bool(route.weakness),
            prefers_firefox and not all(entry.is_firefox for entry in route.missing),
            route.pivots != (chosen.get(pair_key(source, target)) == ENGLISH),
        )

    if source == target:
        return None
    routes = [along(source, target)]
    if ENGLISH not in (source, target) and base(source) != base(target):
        routes.append(along(source, ENGLISH, target))
    possible = (route for route in routes if route)
    return min(possible, key=drawbacks, default=None)


def _best_installed(
    source: str,
    target: str,
    models: Sequence[InstalledModel],
    chosen: Mapping[str, str],
    prefers_firefox: bool,
) -> InstalledModel | None:
    order = [chosen.get(pair_key(source, target))]
    order += [model.id for model in models if model.id not in catalogue.entries()]
    order += [entry.id for entry in catalogue.ranked(source, target, prefers_firefox)]
    able = [model for model in models if model.translates(source, target)]
    return min(able, key=lambda each: [*order, each.id].index(each.id), default=None)
