"""What the model picker lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from tulkki.gui import wording
from tulkki.gui.language_button import folded
from tulkki.store import catalogue, installed, languages
from tulkki.store.catalogue import Entry
from tulkki.store.installed import Model


@dataclass(frozen=True)
class ModelRow:
    id: str
    title: str
    size: str
    score: str
    note: str
    details: str
    model: Model | None
    """Set if it is installed."""


def model_rows(
    models: Sequence[Model], source: str | None, target: str | None, query: str
) -> list[ModelRow]:
    """Installed models first; for a whole pair, the others follow from the best."""
    words = folded(query).split()
    entries = catalogue.matching(source, target)
    notes = {}
    if source and target and entries:
        notes[entries[0].id] = "Recommended"
        if len(entries) > 1 and catalogue.is_smaller(entries[1], entries[0]):
            notes[entries[1].id] = "Smaller"
    present = {model.id for model in models}
    listed: list[Model | Entry] = [
        *(each for each in models if catalogue.covers(each.sources, each.targets, source, target)),
        *(each for each in entries if each.id not in present),
    ]
    return [
        _row(each, source, target, notes.get(each.id, ""))
        for each in listed
        if not words or _mentions(each, words)
    ]


def _mentions(each: Model | Entry, words: list[str]) -> bool:
    text = " ".join([each.id, *map(languages.name, (*each.sources, *each.targets))])
    text = text.casefold() if text.isascii() else folded(text)
    return all(word in text for word in words)


def _row(each: Model | Entry, source: str | None, target: str | None, note: str) -> ModelRow:
    model = each if isinstance(each, Model) else None
    entry = catalogue.entries().get(each.id)
    size = wording.size(installed.disk_used(each.id)) if model else ""
    if entry is None:
        return ModelRow(each.id, each.title, size, "", "", "Not from the catalogue.", model)
    pair = entry.pair_near(source, target)
    weakness, score = entry.weakness_for(*pair), entry.score(*pair)
    details = f"{entry.credit}. Licence: {entry.licence.upper() or 'see the model card'}."
    return ModelRow(
        each.id,
        each.title,
        size or f"≈ {wording.size(entry.megabytes * 1e6)}",
        str(score or ""),
        "Weak" if weakness else note,
        details + f" A weak model: {weakness}." * bool(weakness),
        model,
    )
