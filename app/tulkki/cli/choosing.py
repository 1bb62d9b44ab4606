"""From --from, --to and --model to a route, downloading what it needs."""

from collections.abc import Sequence
from pathlib import Path

from tulkki import languages
from tulkki.cli.output import byte_progress, say
from tulkki.errors import DownloadError, Refused, UsageError
from tulkki.languages.detection import detect
from tulkki.models import catalogue, installed
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg, find_route, likely_sources
from tulkki.text.protection import prose_of
from tulkki.user.settings import chosen_models
from tulkki_engine import CancelToken, InputError


def fetch(model_id: str) -> InstalledModel:
    from tulkki.models.installing import install  # the HTTP client is slow to import

    with byte_progress(model_id) as progress:
        return install(model_id, progress, CancelToken())


def named_route(
    names: Sequence[str], source: str | None, target: str | None, raw: bool
) -> tuple[Leg, ...]:
    models = tuple(_model_named(name, source, target) for name in names)
    model = models[0]
    if source and model.sources and not catalogue.reads(model.sources, source):
        reads = languages.list_names(model.sources, 12)
        raise UsageError(f"{names[0]} reads {reads}, not {languages.name(source)}")
    writes = languages.list_names(model.targets, 12)
    if target and target not in model.targets:
        raise UsageError(f"{names[0]} writes {writes}, not {languages.name(target)}")
    if not target and len(model.targets) > 1 and not raw:
        raise UsageError(f"{names[0]} writes {writes}; choose one with --to")
    only = catalogue.only
    return (Leg(source or only(model.sources), target or only(model.targets), models),)


def _model_named(name: str, source: str | None, target: str | None) -> InstalledModel:
    if Path(name).is_dir():
        return installed.describe(installed.UNLISTED, Path(name), source, target)
    model_id = catalogue.full_id(name)
    return installed.find(model_id) or fetch(model_id)


def detected_source(text: str, target: str) -> str:
    source = (
        detect(prose_of(text), likely_sources(target, installed.all_models())) or languages.ENGLISH
    )
    if source == target:
        raise InputError(f"the text seems to be in {languages.name(target)} already; give --from")
    say(f"detected {languages.name(source)}")
    return source


def best_route(source: str, target: str) -> tuple[Leg, ...]:
    pair = f"{languages.name(source)} to {languages.name(target)}"
    if source == target:
        raise UsageError(f"there is nothing to translate from {pair}")
    refused: set[str] = set()
    while route := find_route(source, target, installed.all_models(), chosen_models(), refused):
        if not route.missing:
            if route.pivots:
                say(f"translating {pair} through English")
            return route.legs
        entry = route.missing[0]
        weakness = f"; a weak model: {route.weakness}" * bool(route.weakness)
        say(f"downloading {entry.id} (about {entry.megabytes} MB{weakness})")
        try:
            fetch(entry.id)
        except Refused as refusal:
            say(str(refusal))
        refused.add(entry.id)  # also once installed, in case it turns out not to fit the pair
    raise DownloadError(
        f"no model for {pair} " + ("could be downloaded" if refused else "is known")
    )
