"""Published weights, downloaded for real. Opt in with --published."""

import csv
import re
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import pytest

from tests.support.models import MODELS
from tulkki import Session
from tulkki.errors import Refused
from tulkki.models.installing import install
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken, Options, Translator

CARD, LEAST_LIKENESS = "model card example", 0.7
with (Path(__file__).parent / "published_outputs.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))
CASES = {repo: list(rows) for repo, rows in groupby(ROWS, lambda row: row["repo_id"])}


def downloaded(repo):
    """Any failure but the hub's refusal may be Tulkki's, so it is no reason to skip."""
    try:
        return install(find_home(), repo, lambda *_: None, CancelToken()).folder
    except Refused as error:
        pytest.skip(str(error))


def check_outputs(folder, rows):
    """A card shows the original Marian model's output, which may differ in a word or two."""
    model = Translator(folder, precision="float32")
    results = model.translate([row["input"] for row in rows], Options(raw=True, beam_size=2))
    for result, row in zip(results, rows, strict=True):
        if row["kind"] == CARD:
            likeness = SequenceMatcher(None, result.text, row["output"], autojunk=False).ratio()
            assert likeness >= LEAST_LIKENESS, f"{result.text!r} is not like {row['output']!r}"
        else:
            assert result.text == row["output"]


@pytest.mark.parametrize("repo", CASES)
def test_opus_mt_gives_its_published_outputs(published, repo):
    check_outputs(downloaded(repo), CASES[repo])


def test_a_card_allows_another_word_but_not_another_sentence():
    def check(output, kind):
        row = {"input": "Where is the station?", "output": output, "kind": kind}
        check_outputs(MODELS / "en-de", [row])

    check("Wo liegt der Bahnhof?", CARD)
    for wrong in (("Wo liegt der Bahnhof?", "asserted by a test"), ("Wo ist die Katze?", CARD)):
        with pytest.raises(AssertionError):
            check(*wrong)


def test_t5_small_translates(published):
    folder = downloaded("google-t5/t5-small")
    for precision in ("float32", "auto"):
        model = Translator(folder, precision=precision)
        found = [
            model.translate(["The house is wonderful."], target=t)[0].text for t in ("de", "fr")
        ]
        assert found == ["Das Haus ist wunderbar.", "La maison est merveilleuse."]


def test_a_letter_that_t5_small_cannot_write_is_flagged(published):
    downloaded("google-t5/t5-small")
    text = "Opening hours\n\nAustria is small.\n\nThe house is small."
    with Session() as session:
        result = session.translate(text, "de", source="en", model="google-t5/t5-small")
    flagged = [each.source for each in result.segments if "letter" in each.flags]
    assert flagged == ["Opening hours", "Austria is small."]


@pytest.mark.parametrize(
    ("pair", "sentence", "expected"),
    [
        ("en-sv", "I have a dog.", "hund"),  # tiny
        ("en-de", "I have a dog.", "Hund"),  # base-memory
        ("en-ja", "I have a dog.", "犬"),  # two vocabularies
        ("en-ru", "I have a dog.", "собак"),  # base
        ("en-ko", "Thank you.", "감사|고마|고맙"),  # 64,000 pieces
        ("ko-en", "감사합니다.", "Thank"),
    ],
)
def test_firefoxs_models_translate(published, pair, sentence, expected):
    """Mozilla publishes no outputs to compare with, so this looks for the one certain word."""
    folder = downloaded(f"Mozilla/firefox-{pair}")
    for precision in ("float32", "auto"):
        (result,) = Translator(folder, precision=precision).translate([sentence])
        assert re.search(expected, result.text) and result.reason == "end"
