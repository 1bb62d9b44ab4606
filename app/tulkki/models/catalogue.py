"""The published models that Tulkki knows of, and which to use for a pair. Works offline."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from tulkki import languages

_FAMILIES = (
    "tc-big",
    "tc-bible-big",
    "tc-base",
    "opus-tatoeba",
    "classic-tatoeba",
    "classic",
    "synthetic",
    "tiny",
    "t5",
)
_CREDITS = {
    "Helsinki-NLP": "OPUS-MT, Language Technology Research Group, University of Helsinki",
    "google-t5": "T5, Google Research",
}
_POOR_CHRF = 30
_FEW_PAIRS = 4
_MUCH_SMALLER = 0.7
_REFUSALS_PER_PUBLISHER = 2


class Score(NamedTuple):
    """Scores on different test sets can't be compared."""

    test_set: str
    chrf: float | None
    bleu: float | None

    def __str__(self) -> str:
        figure = f"BLEU {self.bleu:.1f}" if self.bleu is not None else f"chrF {self.chrf}"
        return f"{figure} on {self.test_set}"


@dataclass(frozen=True, eq=False)
class CatalogueEntry:
    """A published model."""

    id: str
    family: str
    megabytes: int
    """Approximate: what is usual in its family."""
    licence: str
    sources: list[str]
    targets: dict[str, str]
    """Each target language's token according to the model card, or ""."""
    scores: dict[str, list[object]]
    weakness: str = ""
    source_group: str = ""
    """For a card that names only a family of languages."""
    target_group: str = ""

    @property
    def credit(self) -> str:
        return _CREDITS[publisher(self.id)]

    @property
    def pairs(self) -> int:
        return len(self.sources) * len(self.targets)

    @property
    def title(self) -> str:
        sources = self.source_group or languages.list_names(self.sources)
        return f"{sources} → {self.target_group or languages.list_names(self.targets)}"

    def score(self, source: str, target: str) -> Score | None:
        row = self.scores.get(f"{source}>{target}")
        return Score._make(row) if row else None

    def pair_near(self, source: str | None, target: str | None) -> tuple[str, str]:
        """The pair to describe it by, where the user named one side or neither."""
        return source or only(self.sources), target or only(self.targets)

    def weakness_for(self, source: str, target: str) -> str:
        score = self.score(source, target)
        # chrF is low by nature where words are not spaced.
        if score and score.chrf and score.chrf < _POOR_CHRF and languages.uses_spaces(target):
            return "scores poorly"
        return self.weakness


@cache
def _load() -> tuple[dict[str, CatalogueEntry], dict[str, list[str]]]:
    data = json.loads(files("tulkki_resources").joinpath("catalogue.json").read_bytes())
    return {row["id"]: CatalogueEntry(**row) for row in data["models"]}, data["picks"]


def entries() -> dict[str, CatalogueEntry]:
    return _load()[0]


def publisher(model_id: str) -> str:
    return model_id.partition("/")[0]


def full_id(text: str) -> str:
    """A catalogued model may be named in any letter case, and without its publisher."""
    wanted = text.casefold()
    matches = (
        each for each in entries() if wanted in (each.casefold(), each.casefold().split("/")[1])
    )
    return text if text in entries() else next(matches, text)


def reads(sources: Collection[str], source: str) -> bool:
    return languages.base(source) in map(languages.base, sources)


def only(codes: Collection[str]) -> str:
    return next(iter(codes)) if len(codes) == 1 else ""


def covers(
    sources: Collection[str], targets: Collection[str], source: str | None, target: str | None
) -> bool:
    """None stands for any language."""
    return (not target or target in targets) and (not source or reads(sources, source))


def matching(source: str | None, target: str | None) -> list[CatalogueEntry]:
    if source and target:
        return list(ranked(source, target))
    return [e for e in entries().values() if covers(e.sources, e.targets, source, target)]


@cache
def ranked(source: str, target: str) -> tuple[CatalogueEntry, ...]:
    """Every model for the pair: the recommended one, a smaller one if any, then the rest."""
    picks = _load()[1].get(f"{source}>{target}", [])

    def rank(entry: CatalogueEntry) -> tuple[int, ...]:
        return (
            picks.index(entry.id) if entry.id in picks else len(picks),
            entry.family == "t5",
            bool(entry.weakness_for(source, target)),
            entry.family == "tiny",
            entry.pairs > _FEW_PAIRS and entry.score(source, target) is None,
            entry.pairs > _FEW_PAIRS,
            _FAMILIES.index(entry.family),
            entry.pairs,
        )

    able = (e for e in entries().values() if covers(e.sources, e.targets, source, target))
    models = sorted(able, key=rank)
    if len(picks) < 2:
        sound = (e for e in models[1:] if e.family != "t5" and not e.weakness_for(source, target))
        small = (entry for entry in sound if is_smaller(entry, models[0]))
        if smaller := min(small, key=lambda entry: entry.pairs, default=None):
            models.insert(1, models.pop(models.index(smaller)))
    return tuple(models)


def is_smaller(entry: CatalogueEntry, than: CatalogueEntry) -> bool:
    return entry.megabytes < _MUCH_SMALLER * than.megabytes


def offer(source: str, target: str, refused: Collection[str] = ()) -> CatalogueEntry | None:
    """The best model that the hub has not refused.

    A mirror that refuses two of a publisher's models refuses the rest, so those are skipped.
    """
    models = ranked(source, target)
    refusals = Counter(publisher(entry.id) for entry in models if entry.id in refused)
    usable = (e for e in models if refusals[publisher(e.id)] < _REFUSALS_PER_PUBLISHER)
    return next((entry for entry in usable if entry.id not in refused), None)
