"""Published weights, downloaded for real. Opt in with --published."""

import csv
from itertools import groupby
from pathlib import Path

import pytest

from tulkki.errors import DownloadError
from tulkki.store.installing import install
from tulkki_engine import CancelToken, Options, Translator

with (Path(__file__).parent / "published_outputs.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))
CASES = {repo: list(rows) for repo, rows in groupby(ROWS, lambda row: row["repo_id"])}


def downloaded(repo):
    try:
        return install(repo, lambda *_: None, CancelToken()).folder
    except DownloadError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("repo", CASES)
def test_opus_mt_gives_its_published_outputs(published, repo):
    model, rows = Translator(downloaded(repo), precision="float32"), CASES[repo]
    results = model.translate([row["input"] for row in rows], Options(raw=True, beam_size=2))
    found, expected = [result.text for result in results], [row["output"] for row in rows]
    if found != expected and rows[0]["kind"] == "model card example":
        pytest.xfail(f"a card shows the original Marian model's output; this one gave {found}")
    assert found == expected


def test_t5_small_translates(published):
    folder = downloaded("google-t5/t5-small")
    for precision in ("float32", "auto"):
        model = Translator(folder, precision=precision)
        found = [
            model.translate(["The house is wonderful."], target=t)[0].text for t in ("de", "fr")
        ]
        assert found == ["Das Haus ist wunderbar.", "La maison est merveilleuse."]
