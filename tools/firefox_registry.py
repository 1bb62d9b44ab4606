"""Turns Mozilla's registry of Firefox's translation models into rows of the catalogue."""

from tools.language_table import code_of

PUBLISHER = "Mozilla"
RELEASES = ("Release Desktop", "Release")  # the first is preferred; others are for phones or tests
# The registry states only the model's unpacked size. This allows for shortlist and vocabulary.
OTHER_FILES_MEGABYTES = 8
LANGUAGES = {"zh_hant": ["zh-Hant"], "hbs": ["bs", "hr", "sr-Cyrl", "sr-Latn", "sh"]}
SAME_AS_NB = "no"


def released(registry: dict) -> list[dict]:
    rows = []
    for candidates in registry["models"].values():
        fitting = (
            each for mark in RELEASES for each in candidates if each["releaseStatus"] == mark
        )
        model = next(fitting, None)
        if model and SAME_AS_NB not in (model["sourceLanguage"], model["targetLanguage"]):
            rows.append(row_of(model))
    return rows


def row_of(model: dict) -> dict:
    pair = model["sourceLanguage"], model["targetLanguage"]
    sources, targets = (LANGUAGES.get(code) or [code_of(code)] for code in pair)
    files = dict(model["files"])
    weights = files.pop("model")
    scores = {}
    if metrics := model.get("metrics", {}).get("flores200-plus"):
        chrf, bleu = (metrics.get(key) and round(metrics[key], 1) for key in ("chrf", "bleu"))
        scores[f"{sources[0]}>{targets[0]}"] = ["FLORES+", chrf, bleu, metrics["comet22"]]
    return {
        "id": f"{PUBLISHER}/firefox-{'-'.join(pair)}",
        "family": f"firefox-{model['architecture']}",
        "megabytes": round(weights["uncompressedSize"] / 1e6) + OTHER_FILES_MEGABYTES,
        "licence": "mpl-2.0",
        "sources": sources,
        "targets": dict.fromkeys(targets, ""),
        "scores": scores,
        "files": [
            *([each["path"]] for each in files.values()),
            [weights["path"], weights["uncompressedSize"], weights["uncompressedHash"]],
        ],
    }
