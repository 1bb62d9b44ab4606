from pathlib import Path

import pytest

from tulkki import languages
from tulkki.models import catalogue
from tulkki.models.choices import choices_for
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import find_route

OPUS = "Helsinki-NLP/opus-mt-"
FIREFOX = "Mozilla/firefox-"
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
    assert len(entries) == 1536 + 93
    assert not {OPUS + name for name in ("tc-big-en-ko", "tc-big-ko-en", "en-jap")} & entries.keys()
    assert "religious" in entries[OPUS + "af-fi"].weakness_for("af", "fi")
    assert entries[OPUS + "aav-en"].weakness_for("km", "en") == "scores poorly"
    assert entries[OPUS + "en-zh"].weakness_for("en", "zh-Hans") == ""
    assert str(entries[OPUS + "en-de"].score("en", "de")) == "BLEU 47.3 on Tatoeba"


def test_a_pair_has_a_recommended_model_then_a_smaller_one_and_t5_last():
    ranked = ids(catalogue.ranked("en", "fr"))
    assert (ranked[:3], ranked[-1]) == (["tc-big-en-fr", "en-fr", FIREFOX + "en-fr"], T5)
    assert ids(catalogue.ranked("de", "es"))[:2] == ["tc-big-de-es", "de-es"]
    assert catalogue.ranked("en", "zh-Hant")[0].targets["zh-Hant"] == "cmn_Hant"


def test_two_refusals_move_on_to_another_publisher():
    refused = []
    while entry := catalogue.offer("en", "de", refused):
        refused.append(entry.id)
    assert refused == [OPUS + "en-de", "Helsinki-NLP/opus-mt_tiny_eng-deu", T5, FIREFOX + "en-de"]


def model(name, source, target):
    return InstalledModel(name, Path(name), (source,), {target: ""})


def test_a_pair_without_a_model_goes_through_english():
    route = find_route("ja", "sw", [model("local/a", "ja", "en")], {})
    assert (route.pivots, ids(route.missing)) == (True, ["en-sw"])
    assert find_route("en", "ace", [], {}) is None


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


def test_firefoxs_models_are_the_desktop_releases_with_their_facts():
    entries = {e.id.removeprefix(FIREFOX): e for e in catalogue.entries().values() if e.is_firefox}
    korean = entries["en-ko"]
    assert (korean.family, korean.licence, korean.megabytes) == ("firefox-base", "mpl-2.0", 68)
    assert str(korean.score("en", "ko")) == "COMET 0.865 on FLORES+"
    assert "Bergamot" in korean.credit and korean.publisher.address.startswith("https://")
    assert all(len(e.files[-1][2]) == 64 and e.files[-1][1] > 10**7 for e in entries.values())
    assert len(entries["en-ja"].files) == 4
    assert entries["en-zh_hant"].targets == {"zh-Hant": ""}
    assert "en-nb" in entries and "en-no" not in entries


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        *((each, "hbs-en") for each in ("bs", "hr", "sr-Cyrl")),
        ("zh-Hant", "zh_hant-en"),
        ("zh-Hans", "zh-en"),
    ],
)
def test_the_right_firefox_model_reads_a_language(source, expected):
    assert catalogue.offer(source, "en", prefers_firefox=True).id == FIREFOX + expected


def test_opus_mt_is_the_default_wherever_it_has_a_sound_model():
    for entry in filter(lambda each: each.is_firefox, catalogue.entries().values()):
        pair = entry.sources[0], *entry.targets
        ranked = catalogue.ranked(*pair)
        sound = [e for e in ranked if e.id.startswith("Helsinki") and not e.weakness_for(*pair)]
        assert ranked[0] in (sound or [entry])
    assert ids(find_route("de", "ko", [], {}).missing) == ["de-en", FIREFOX + "en-ko"]


def test_the_preference_takes_firefoxs_models_even_through_english():
    def missing(source, target):
        return ids(find_route(source, target, [], {}, prefers_firefox=True).missing)

    assert missing("de", "fr") == [FIREFOX + "de-en", FIREFOX + "en-fr"]
    assert missing("de", "eo") == ["de-eo"]
    here = [model(OPUS + "en-de", "en", "de"), model(FIREFOX + "en-de", "en", "de")]
    for prefers_firefox in (False, True):
        (leg,) = find_route("en", "de", here, {}, prefers_firefox=prefers_firefox).legs
        assert leg.models == (here[prefers_firefox],)


def test_a_pairs_choices_are_few_and_in_words():
    def words(source, target, models=()):
        found = choices_for(source, target, models, (), False)
        return [(c.name, c.quality, c.speed, c.is_recommended) for c in found]

    assert words("en", "fr") == [
        ("OPUS-MT Large", "Very good", "Slow", True),
        ("Firefox", "Very good", "Fast", False),
        ("OPUS-MT", "Good", "Medium", False),
    ]
    assert words("de", "fr")[1] == ("Firefox", "Good", "Fast", False)
    assert words("af", "fi")[0][:2] == ("OPUS-MT + OPUS-MT Large", "Fair")
    assert words("en", "ace") == []
    own = [model(f"local/{n}", "en", "ace") for n in range(9)]
    assert words("en", "ace", own) == [(str(n), "", "", False) for n in range(4)]
    in_use = find_route("en", "ace", own, {"en>ace": "local/8"}).legs
    assert choices_for("en", "ace", own, in_use, False)[-1].name == "8"
