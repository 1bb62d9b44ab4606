import pytest

from tests.support.models import translator
from tests.support.pipeline import Watched, glossary_of, legs_of, route_of
from tulkki.text.wordwise import difference
from tulkki.translation.endings import _ending_score
from tulkki.translation.plan import Plan
from tulkki.translation.revising import Reviser
from tulkki_engine import CancelToken, Options

CAR = "I bought a new car."
ADDRESS = "https://example.org/a"


def reviser(text, names=("en-de",), path=("en", "de"), terms=None):
    route = route_of([Watched(name) for name in names], path)
    plan = Plan(tuple(route), Options(beam_size=4), glossary=glossary_of(terms))
    return Reviser(text, legs_of(route, map(translator, names)), plan, CancelToken())


def completed(text, start, earlier="", ending="", **more):
    *_, rest = reviser(text, **more).completions(start, earlier, ending, CancelToken())
    return start + rest


def test_the_users_own_ending_is_kept_although_the_model_would_not_write_it():
    earlier, ending = "Ich habe ein neues Auto erstanden.", " neues Auto erstanden."
    assert completed(CAR, "Ich habe mir ein").endswith("Auto gekauft.")
    assert completed(CAR, "Ich habe mir ein", earlier, ending) == "Ich habe mir ein" + ending


def test_an_ending_that_no_longer_fits_goes():
    earlier = "Ich habe ein neues Auto gekauft."
    assert completed(CAR, "Ich kaufte", earlier, earlier[8:]) == "Ich kaufte ein neues Auto."


@pytest.mark.parametrize("start", ["Ich ha", "Ich habe https://exa", f"Ich habe {ADDRESS} ges"])
def test_protected_text_comes_exactly_once(start):
    text = completed(f"I saw {ADDRESS} yesterday 🎉", start)
    assert (text.count(ADDRESS), text.count("🎉"), text.count("Tom")) == (1, 1, 0)


def test_capitals_the_glossary_and_a_pivot():
    assert completed(CAR.upper(), "ICH KAU") == "ICH KAUFTE EIN NEUES AUTO."
    assert completed(CAR, "Ich ka", terms={"car": "Wagen"}) == "Ich kaufte einen neuen Wagen."
    pivot = {"names": ("de-en", "en-mul"), "path": ("de", "en", "fr")}
    assert completed("Ich bin müde.", "Je suis fat", **pivot).startswith("Je suis fatigué")


def test_alternatives_show_protected_text_and_never_its_stand_in():
    *_, found = reviser(f"I saw {ADDRESS} yesterday.").wordings("Ich ", "habe", CancelToken())
    texts = [each.word + each.preview for each in found]
    assert any(ADDRESS in text for text in texts)
    assert not any("Tom" in text.split() for text in texts)


def test_other_translations_keep_to_the_glossary():
    others = reviser(CAR, terms={"car": "Wagen"}).translations("", CancelToken())
    assert len(set(others)) == 3
    assert all("Wagen" in text for text in others)


def test_a_long_alternative_is_cut_to_what_differs():
    words = "a b c d e f {} g h i j k"
    assert difference(words.format("X"), words.format("Y Z")) == ("… c d e f", " Y Z", " g h i j …")


def test_an_ending_that_is_spelled_in_bytes_is_scored_whole():
    options = Options(include_eos=True)
    (scored,) = translator("firefox-en-de").score(["I have ł."], ["Ich habe łł."], options)
    assert scored.tokens[-6:-2] == ("<0xC5>", "<0x82>") * 2
    assert _ending_score(scored, " łł.") == pytest.approx(sum(scored.token_scores[-6:]))


def test_a_firefox_model_completes_also_as_the_second_step():
    route = {"names": ("de-en", "firefox-en-de"), "path": ("fr", "en", "de")}
    assert completed("Wo ist der Bahnhof?", "Wo liegt d", **route) == "Wo liegt der Bahnhof?"
