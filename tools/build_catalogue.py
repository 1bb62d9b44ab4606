"""Generates resources/tulkki_resources/{catalogue,languages}.json from model-card tables.

    python -m tools.build_catalogue FOLDER REGISTRY

FOLDER holds catalog-source.tsv, scores.tsv and recommended.tsv. REGISTRY is Mozilla's models.json.
See docs/development.md.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from tools import firefox_registry
from tools.language_table import build_table, code_of, name_of

RESOURCES = Path(__file__).parent.parent / "resources" / "tulkki_resources"
MEGABYTES = {
    "classic": 300,
    "classic-tatoeba": 300,
    "opus-tatoeba": 150,
    "synthetic": 300,
    "tc-base": 150,
    "tc-big": 480,
    "tc-bible-big": 960,
    "tiny": 55,
}
SMALL_TOKENIZER_MEGABYTES = 200
LEFT_OUT = ("FLAG broken", "FLAG do not offer")
WEAKNESSES = {
    "FLAG bible-only": "tested only on the Bible",
    "FLAG JW300-only": "tested only on religious text",
    "FLAG 4k-piece": "trained on little text",
    "FLAG very many": "spread over very many languages",
}
# Where a card has several scores for a pair, the first of these test sets is shown.
TEST_SETS = ("flores", "tatoeba", "newstest", "")
T5 = {
    "id": "google-t5/t5-small",
    "family": "t5",
    "megabytes": 243,
    "licence": "apache-2.0",
    "sources": ["en"],
    "targets": {"de": "de", "fr": "fr", "ro": "ro"},
    # Measured by benchmarks/quality.py.
    "scores": {"en>de": ["newstest2014, first 1,000", 56.6, 24.8]},
}
PUBLISHERS = {
    "Helsinki-NLP": {
        "credit": "OPUS-MT, Language Technology Research Group, University of Helsinki",
        "link": "https://github.com/Helsinki-NLP/Opus-MT",
    },
    "google-t5": {
        "credit": "T5, Google Research",
        "link": "https://github.com/google-research/text-to-text-transfer-transformer",
    },
    firefox_registry.PUBLISHER: {
        "credit": "Mozilla Firefox Translations, built on the Bergamot project",
        "link": "https://github.com/mozilla/translations",
    },
}


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def codes(spellings: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(code_of, spellings.split()))))


def score_of(row: dict[str, str]) -> list:
    test_set = re.sub(r"\.[a-z_A-Z]+[-.][a-z_A-Z]+$", "", row["benchmark"])
    chrf = round(float(row["chrf"]) * 100, 1) if row["chrf"] else None
    return [test_set, chrf, float(row["bleu"]) if row["bleu"] else None]


def scores_by_repo(rows: list[dict[str, str]]) -> dict[str, dict[str, list]]:
    def preference(row: dict[str, str]) -> int:
        return next(
            n for n, start in enumerate(TEST_SETS) if row["benchmark"].lower().startswith(start)
        )

    scores: dict[str, dict[str, list]] = defaultdict(dict)
    for row in sorted(rows, key=preference):
        source, target = code_of(row["source"] or "mul"), code_of(row["target"] or "mul")
        if source and target:
            scores[row["repo_id"]].setdefault(f"{source}>{target}", score_of(row))
    return scores


def targets_of(row: dict[str, str], languages: dict[str, dict]) -> dict[str, str]:
    """Each target's token, or "" where the card gives none."""
    tokens = [pair.partition("=")[2].strip("<>") for pair in row["target_tokens"].split()]
    targets = {}
    for code in codes(row["target_langs"]):
        fitting = [each for each in languages[code]["spellings"] if each in tokens]
        if fitting or not tokens:  # a token for an unusual script only is no offer of the language
            targets[code] = fitting[0] if fitting else ""
    return targets


def entry_of(row: dict[str, str], languages: dict[str, dict], scores: dict[str, list]) -> dict:
    small = "FLAG 4k-piece" in row["notes"]
    entry = {
        "id": row["repo_id"],
        "family": row["family"],
        "megabytes": SMALL_TOKENIZER_MEGABYTES if small else MEGABYTES[row["family"]],
        "licence": row["licence"],
        "sources": codes(row["source_langs"]),
        "targets": targets_of(row, languages),
        "scores": scores,
    }
    if reasons := [reason for flag, reason in WEAKNESSES.items() if flag in row["notes"]]:
        entry["weakness"] = reasons[0]
    for side in ("source", "target"):
        if not entry[f"{side}s"]:
            entry[f"{side}_group"] = name_of(row[f"{side}_langs"].split()[0])
    return entry


def apply_picks(rows: list[dict[str, str]], entries: dict[str, dict]) -> dict[str, list[str]]:
    picks = {}
    for row in rows:
        source, target = code_of(row["source"]), code_of(row["target"])
        chosen = [(row[f"{p}repo_id"], row[f"{p}target_token"]) for p in ("", "smaller_")]
        for repo, token in chosen:
            if repo:
                entry = entries[repo]
                entry["sources"] = list(dict.fromkeys([*entry["sources"], source]))
                entry["targets"][target] = token.strip("<>")
                picks.setdefault(f"{source}>{target}", []).append(repo)
        if row["chrf"]:
            entries[row["repo_id"]]["scores"][f"{source}>{target}"] = score_of(row)
    return picks


def write(name: str, **tables: dict | list) -> None:
    """One row a line, so that a change shows as a small diff."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    parts = []
    for key, table in tables.items():
        if isinstance(table, dict):
            rows, ends = [f"{dump(k)}:{dump(v)}" for k, v in table.items()], "{}"
        else:
            rows, ends = list(map(dump, table)), "[]"
        parts.append(f"{dump(key)}:{ends[0]}\n" + ",\n".join(rows) + f"\n{ends[1]}")
    (RESOURCES / name).write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")


def main(folder: Path, registry_file: Path) -> None:
    rows = read(folder / "catalog-source.tsv")
    rows = [row for row in rows if not any(flag in row["notes"] for flag in LEFT_OUT)]
    languages = build_table(
        spelling
        for row in rows
        for spelling in f"{row['source_langs']} {row['target_langs']}".split()
    )
    scores = scores_by_repo(read(folder / "scores.tsv"))
    entries = {row["repo_id"]: entry_of(row, languages, scores[row["repo_id"]]) for row in rows}
    picks = apply_picks(read(folder / "recommended.tsv"), entries)
    common = sorted({code for pair in picks for code in pair.split(">")})
    write("languages.json", languages=languages, common=common)
    registry = json.loads(registry_file.read_bytes())
    models = [*entries.values(), T5, *firefox_registry.released(registry)]
    PUBLISHERS[firefox_registry.PUBLISHER]["address"] = registry["baseUrl"]
    write("catalogue.json", models=models, picks=picks, publishers=PUBLISHERS)
    print(f"{len(models)} models, {len(languages)} languages, {len(picks)} picked pairs")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
