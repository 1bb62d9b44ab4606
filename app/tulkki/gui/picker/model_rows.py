"""What the model picker lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tulkki import languages
from tulkki.gui.common import phrases
from tulkki.gui.common.language_button import folded
from tulkki.messages import tr, translated
from tulkki.models import catalogue, installed
from tulkki.models.catalogue import CatalogueEntry
from tulkki.models.installed import InstalledModel
from tulkki.storage.home import Home


@dataclass(frozen=True)
class ModelRow:
    """A line of the picker's table."""

    id: str
    title: str
    size: str
    score: str
    note: str
    details: str
    model: InstalledModel | None
    """Set if it is installed."""
    is_unusable: bool = False
    """Its folder is here, but its manifest can't be read."""

    @property
    def is_here(self) -> bool:
        return self.model is not None or self.is_unusable

    @property
    def can_be_downloaded(self) -> bool:
        return self.model is None and catalogue.publisher(self.id) != installed.LOCAL


def model_rows(
    home: Home,
    models: Sequence[InstalledModel],
    source: str | None,
    target: str | None,
    query: str,
    problems: Mapping[str, str] | None = None,
    prefers_firefox: bool = False,
) -> list[ModelRow]:
    """Installed models first; for a whole pair, the others follow from the best.

    Models with `problems` lead the list for any pair, since their languages can't be read.
    """
    words, problems = folded(query).split(), problems or {}
    entries = catalogue.matching(source, target, prefers_firefox)
    notes = {}
    if source and target and entries:
        notes[entries[0].id] = tr("Recommended")
        notes |= {e.id: tr("Smaller") for e in entries[1:3] if catalogue.is_smaller(e, entries[0])}
    present = {model.id for model in models} | problems.keys()
    listed: list[InstalledModel | CatalogueEntry] = [
        *(each for each in models if catalogue.covers(each.sources, each.targets, source, target)),
        *(each for each in entries if each.id not in present),
    ]
    unusable = [_unusable_row(home, *each) for each in problems.items() if installed.is_id(each[0])]
    return [
        each for each in unusable if all(word in folded(each.id + each.title) for word in words)
    ] + [
        _row(home, each, source, target, notes.get(each.id, ""))
        for each in listed
        if not words or _mentions(each, words)
    ]


def _mentions(each: InstalledModel | CatalogueEntry, words: list[str]) -> bool:
    codes = (*each.sources, *each.targets)
    text = " ".join({each.id, *map(languages.name, codes), *map(languages.english_name, codes)})
    text = text.casefold() if text.isascii() else folded(text)
    return all(word in text for word in words)


def _unusable_row(home: Home, model_id: str, problem: str) -> ModelRow:
    entry, size = (
        catalogue.entries().get(model_id),
        phrases.size(installed.disk_used(home, model_id)),
    )
    title, details = entry.title if entry else "", phrases.sentence(problem)
    return ModelRow(model_id, title, size, "", tr("Can't be used"), details, None, is_unusable=True)


def _row(
    home: Home,
    each: InstalledModel | CatalogueEntry,
    source: str | None,
    target: str | None,
    note: str,
) -> ModelRow:
    model = each if isinstance(each, InstalledModel) else None
    entry = catalogue.entries().get(each.id)
    size = phrases.size(installed.disk_used(home, each.id)) if model else ""
    if entry is None:
        return ModelRow(each.id, each.title, size, "", "", tr("Not from the catalogue."), model)
    pair = entry.pair_near(source, target)
    weakness, score = entry.weakness_for(*pair), entry.score(*pair)
    licence = entry.licence.upper() or tr("see the model card")
    terms = tr("Licence: {licence}", licence=licence)
    details = f"{entry.credit}. {terms}. {entry.publisher.link}"
    warning = tr("A weak model: {weakness}.", weakness=translated(weakness))
    return ModelRow(
        each.id,
        each.title,
        size or f"≈ {phrases.size(entry.megabytes * 1e6)}",
        str(score or ""),
        tr("Weak") if weakness else note,
        f"{warning} {details}" if weakness else details,
        model,
    )
