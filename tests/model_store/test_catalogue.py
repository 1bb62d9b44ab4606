from pathlib import Path

import pytest

from tulkki import languages
from tulkki.models import catalogue
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import find_route

OPUS = "Helsinki-NLP/opus-mt-"
T5 = "google-t5/t5-small"


def ids(entries):
    return [entry.id.removeprefix(OPUS) for entry in entries]


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((each, "de") for each in ("de", "DEU", "de-DE", "de_AT", "german", "Deutsch", "ger")),
        *((each, "zh-Hans") for each in ("zh", "cmn", "Chinese", "zh-CN", "zh-Hans-CN")),
        ("zh-TW", "zh-Hant"),
        ("pt-br", "pt-BR"),
        ("pt-PT", "pt"),
        ("no", "nb"),
        ("Klingonese", None),
        ("mul", None),
        ("", None),
    ],
)
def test_a_language_is_found_however_it_is_typed(typed, code):
    assert languages.find(typed) == code


def test_every_language_has_a_name_of_its_own_and_finds_itself():
    table = languages.all_languages()
    assert len({each.name for each in table.values()}) == len(table) > 500
    assert all(languages.find(code) == code for code in table)
    assert all({*e.sources, *e.targets} <= table.keys() for e in catalogue.entries().values())
    assert [languages.is_right_to_left(code) for code in ("ar", "he", "ja")] == [True, True, False]


def test_broken_repos_are_left_out_and_weak_ones_marked():
    entries = catalogue.entries()
    assert len(entries) == 1536
    assert not {OPUS + name for name in ("tc-big-en-ko", "tc-big-ko-en", "en-jap")} & entries.keys()
    assert "religious" in entries[OPUS + "af-fi"].weakness_for("af", "fi")
    assert entries[OPUS + "aav-en"].weakness_for("km", "en") == "scores poorly"
    assert entries[OPUS + "en-zh"].weakness_for("en", "zh-Hans") == ""
    assert str(entries[OPUS + "en-de"].score("en", "de")) == "BLEU 47.3 on Tatoeba"


def test_a_pair_has_a_recommended_model_then_a_smaller_one_and_t5_last():
    ranked = ids(catalogue.ranked("en", "fr"))
    assert (ranked[:2], ranked[-1]) == (["tc-big-en-fr", "en-fr"], T5)
    assert ids(catalogue.ranked("de", "es"))[:2] == ["tc-big-de-es", "de-es"]
    assert catalogue.ranked("en", "zh-Hant")[0].targets["zh-Hant"] == "cmn_Hant"


def test_two_refusals_move_on_to_another_publisher():
    refused = []
    while entry := catalogue.offer("en", "de", refused):
        refused.append(entry.id)
    assert refused == [OPUS + "en-de", "Helsinki-NLP/opus-mt_tiny_eng-deu", T5]


def model(name, source, target):
    return InstalledModel(name, Path(name), (source,), {target: ""})


def test_a_pair_without_a_model_goes_through_english():
    route = find_route("ja", "sw", [model("local/a", "ja", "en")], {})
    assert (route.pivots, ids(route.missing)) == (True, ["en-sw"])
    assert find_route("en", "ko", [], {}) is None


def test_installed_models_come_before_a_download_and_a_choice_before_the_ranking():
    here = [
        model(OPUS + "de-en", "de", "en"),
        model(T5, "en", "fr"),
        model(OPUS + "en-fr", "en", "fr"),
    ]

    def used(chosen):
        return [leg.models[0] for leg in find_route("de", "fr", here, chosen).legs]

    assert ids(find_route("de", "fr", [], {}).missing) == ["de-fr"]
    assert used({}) == [here[0], here[2]]
    assert used({"en>fr": T5}) == here[:2]
