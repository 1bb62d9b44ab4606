"""The published models that Tulkki knows of, and which to use for a pair. Works offline."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any, NamedTuple

from tulkki import languages
from tulkki.messages import arrow, number, tr, tr_later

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
# The catalogue's own words, which the window translates.
WEAKNESSES = (
    tr_later("tested only on the Bible"),
    tr_later("tested only on religious text"),
    tr_later("trained on little text"),
    tr_later("spread over very many languages"),
)
_POOR_CHRF = 30
_FEW_PAIRS = 4
_MUCH_SMALLER = 0.7
_REFUSALS_PER_PUBLISHER = 2


class Score(NamedTuple):
    """Scores on different test sets, or by different metrics, can't be compared."""

    test_set: str
    chrf: float | None
    bleu: float | None
    comet: float | None = None

    def __str__(self) -> str:
        if self.comet is not None:
            figure = f"COMET {number(self.comet, 3)}"
        else:
            figure = (
                f"BLEU {number(self.bleu, 1)}" if self.bleu is not None else f"chrF {self.chrf}"
            )
        return tr("{score} on {test_set}", score=figure, test_set=self.test_set)


class Publisher(NamedTuple):
    """Whom to credit, and if it is not on the hub, the `address` that its files' paths follow."""

    credit: str
    link: str
    address: str = ""


class PublishedFile(NamedTuple):
    """A gzipped file. Its size and SHA-256, where stated, are those of the unpacked bytes."""

    path: str
    size: int | None = None
    hash: str | None = None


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
    scores: dict[str, list[Any]]
    weakness: str = ""
    source_group: str = ""
    """For a card that names only a family of languages."""
    target_group: str = ""
    files: list[list[Any]] = field(default_factory=list)
    """Of a Firefox model, each a `PublishedFile`, the weights last."""

    @property
    def publisher(self) -> Publisher:
        return _load()[2][publisher(self.id)]

    @property
    def credit(self) -> str:
        return self.publisher.credit

    @property
    def is_firefox(self) -> bool:
        return bool(self.files)

    @property
    def is_multilingual(self) -> bool:
        return self.pairs > _FEW_PAIRS and not self.is_firefox

    @property
    def pairs(self) -> int:
        return len(self.sources) * len(self.targets)

    @property
    def title(self) -> str:
        sources = self.source_group or languages.list_names(self.sources)
        return f"{sources} {arrow()} {self.target_group or languages.list_names(self.targets)}"

    def score(self, source: str, target: str) -> Score | None:
        row = self.scores.get(f"{source}>{target}")
        return Score(*row) if row else None

    def pair_near(self, source: str | None, target: str | None) -> tuple[str, str]:
        """The pair to describe it by, where the user named one side or neither."""
        return source or only(self.sources), target or only(self.targets)

    def weakness_for(self, source: str, target: str) -> str:
        score = self.score(source, target)
        # chrF is low by nature where words are not spaced.
        if score and score.chrf and score.chrf < _POOR_CHRF and languages.uses_spaces(target):
            return tr("scores poorly")
        return self.weakness


@cache
def _load() -> tuple[dict[str, CatalogueEntry], dict[str, list[str]], dict[str, Publisher]]:
    data = json.loads(files("tulkki_resources").joinpath("catalogue.json").read_bytes())
    models = {row["id"]: CatalogueEntry(**row) for row in data["models"]}
    return models, data["picks"], {key: Publisher(**row) for key, row in data["publishers"].items()}


def entries() -> dict[str, CatalogueEntry]:
    return _load()[0]


@cache
def written_languages() -> frozenset[str]:
    return frozenset(code for entry in entries().values() for code in entry.targets)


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


def matching(
    source: str | None, target: str | None, prefers_firefox: bool = False
) -> list[CatalogueEntry]:
    if source and target:
        return list(ranked(source, target, prefers_firefox))
    return [e for e in entries().values() if covers(e.sources, e.targets, source, target)]


@cache
def ranked(source: str, target: str, prefers_firefox: bool = False) -> tuple[CatalogueEntry, ...]:
    """Every model for the pair: the recommended one, smaller ones if any, then the rest.

    Unless it is preferred, Firefox's comes first only where OPUS-MT has nothing sound.
    """
    able = [e for e in entries().values() if covers(e.sources, e.targets, source, target)]
    firefox = sorted((e for e in able if e.is_firefox), key=lambda e: source not in e.sources)
    others = _hub_ranked([e for e in able if not e.is_firefox], source, target)
    sound = takewhile(lambda entry: _is_sound(entry, source, target), others[:2])
    place = 0 if prefers_firefox else len(list(sound))
    return (*others[:place], *firefox, *others[place:])


def _is_sound(entry: CatalogueEntry, source: str, target: str) -> bool:
    return entry.family != "t5" and not entry.weakness_for(source, target)


def _hub_ranked(able: list[CatalogueEntry], source: str, target: str) -> list[CatalogueEntry]:
    picks = _load()[1].get(f"{source}>{target}", [])

    def rank(entry: CatalogueEntry) -> tuple[int, ...]:
        return (
            picks.index(entry.id) if entry.id in picks else len(picks),
            entry.family == "t5",
            bool(entry.weakness_for(source, target)),
            entry.family == "tiny",
            entry.is_multilingual and entry.score(source, target) is None,
            entry.is_multilingual,
            _FAMILIES.index(entry.family),
            entry.pairs,
        )

    models = sorted(able, key=rank)
    if len(picks) < 2:
        sound = (e for e in models[1:] if _is_sound(e, source, target))
        small = (entry for entry in sound if is_smaller(entry, models[0]))
        if smaller := min(small, key=lambda entry: entry.pairs, default=None):
            models.insert(1, models.pop(models.index(smaller)))
    return models


def is_smaller(entry: CatalogueEntry, than: CatalogueEntry) -> bool:
    return entry.megabytes < _MUCH_SMALLER * than.megabytes


def offer(
    source: str, target: str, refused: Collection[str] = (), prefers_firefox: bool = False
) -> CatalogueEntry | None:
    """The best model that has not been refused.

    A mirror that refuses two of a publisher's models refuses the rest, so those are skipped. And
    it may be the only host within reach, so its other sound models are tried before Firefox's.
    """
    models = list(ranked(source, target, prefers_firefox))
    if models and models[0].id in refused:
        models.sort(key=lambda entry: (bool(entry.weakness_for(source, target)), entry.is_firefox))
    refusals = Counter(publisher(entry.id) for entry in models if entry.id in refused)
    usable = (e for e in models if refusals[publisher(e.id)] < _REFUSALS_PER_PUBLISHER)
    return next((entry for entry in usable if entry.id not in refused), None)
