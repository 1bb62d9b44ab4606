import pytest

from tests.support.pipeline import Watched, glossary_of, run
from tests.support.stored import memory
from tulkki.translation.checks import Flag
from tulkki.user.memory import TextPair

KEEP = "do not translate"


@pytest.mark.parametrize(
    ("terms", "text", "found"),
    [
        (["car"], "Car, cars, scar, CAR and car-free.", ["Car", "cars", "CAR", "car"]),
        (["Apple", "pie"], "apple Apple APPLE", ["Apple", "APPLE"]),
        (["car", "car park"], "The car\xa0 park has a car.", ["car\xa0 park", "car"]),
        (["C++", "user's guide"], "A C++ user’s guide to C.", ["C++", "user’s guide"]),
        (["café"], "Un cafe\u0301.", ["cafe\u0301"]),
        (["汽车"], "我买了汽车。", ["汽车"]),
    ],
)
def test_terms_are_whole_words_and_the_longest_wins(terms, text, found):
    matches = glossary_of(dict.fromkeys(terms, "x")).find(text)
    assert [text[each.term.start : each.term.end] for each in matches] == found


def test_a_term_beside_protected_text_and_in_capitals():
    outcome = run("I bought a new car at https://car.example/car 🎉", terms={"car": "Wagen"})
    assert outcome.text.count("Wagen") == 1
    assert "https://car.example/car" in outcome.text and "🎉" in outcome.text
    assert Flag.GLOSSARY not in outcome.flags
    shouted = run("I BOUGHT A NEW CAR.", terms={"car": "Wagen"})
    assert "NEUEN WAGEN" in shouted.text and not shouted.flags


def test_a_name_is_written_by_the_search_itself():
    model = Watched()
    assert "Apple" not in run("Apple sells phones.").text
    outcome = run("Apple sells phones.", model, terms={"Apple": KEEP})
    assert outcome.text.startswith("Apple ") and not outcome.flags
    assert model.inputs == ["Apple sells phones."]


def test_a_term_that_the_model_cannot_read():
    outcome = run("I like 寿司 very much.", terms={"寿司": "Sushi"})
    assert "Sushi" in outcome.text and "寿司" not in outcome.text and not outcome.flags
    assert "寿司" in run("I like 寿司 very much.", terms={"寿司": KEEP}).text


def test_through_a_pivot():
    models, path = (Watched("de-en"), Watched("en-mul")), ("de", "en", "fr")
    text = "Mein Vater hat ein Haus in Essen."
    assert "père" in run(text, *models, path=path).text
    outcome = run(text, *models, path=path, terms={"Vater": "papa", "Essen": KEEP})
    assert "papa" in outcome.text and "père" not in outcome.text and "Essen" in outcome.text
    assert not outcome.flags


@pytest.mark.parametrize(
    ("form", "options"), [("汽车", {}), ("Karre", {"sampling_topk": 2, "seed": 1})]
)
def test_a_term_that_is_not_used_is_flagged(form, options):
    outcome = run("I bought a new car.", terms={"car": form}, **options)
    assert form not in outcome.text and outcome.flags == {Flag.GLOSSARY}


@pytest.mark.parametrize(("rest", "flags"), [(".", {Flag.SHORT}), (" sind gute Schwimmer.", set())])
def test_a_long_term_does_not_hide_that_the_rest_is_missing(rest, flags):
    model = Watched(answer=lambda _: f"Große Tümmler{rest}")
    outcome = run("Dolphins are good swimmers.", model, terms={"dolphins": "Große Tümmler"})
    assert outcome.flags == flags


def test_the_memory_answers_without_the_model_for_its_own_pair_only():
    memory().remember(
        [TextPair("en", "de", "I  am tired.", "Bin k. o."), TextPair("en", "fr", "Hi.", "Salut.")]
    )
    model = Watched()
    outcome = run("I am\xa0tired. Hi.", model, terms={"tired": "matt"})
    assert [each.is_remembered for each in outcome.translations] == [True, False]
    assert outcome.text.startswith("Bin k. o. ") and not outcome.flags
    assert model.inputs == ["Hi."]
