import re

import pytest

from tests.support.models import MODELS, PRECISIONS, SENTENCES, translator
from tulkki_engine import (
    Cancelled,
    CancelToken,
    Draft,
    OptionError,
    Options,
    Request,
    Term,
    Translator,
)
from tulkki_engine.terms import unmet

CAR = "I bought a new car."


def request(text, start="", **forms):
    spans = {word: re.search(rf"\b{word}\b", text).span() for word in forms}
    terms = [Term(*spans[word], each.split("|")) for word, each in forms.items()]
    return Request(text, terms=terms, beginning=start)


def text_of(model, request, **options):
    return model.translate([request], Options(**options))[0].text


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("beam_size", [1, 4])
def test_the_sentence_is_built_around_the_term(precision, beam_size):
    model = translator("en-de", precision)
    assert "ein neues Auto" in text_of(model, CAR, beam_size=beam_size)
    text = text_of(model, request(CAR, car="Wagen"), beam_size=beam_size)
    assert text.endswith("einen neuen Wagen gekauft.")


def test_a_sentence_that_has_the_term_anyway_is_unchanged(en_de):
    assert en_de.translate([request(CAR, car="Wagen|Auto")]) == en_de.translate([CAR])


def test_a_phrase_is_inflected_word_by_word(en_de):
    words = [["roter", "rote", "roten", "汽车"], ["Wagen", "Wagens"]]
    term = Term(15, 18, ["roter Wagen"], inflections=[words])
    (result,) = en_de.translate([Request(CAR, terms=[term])])
    assert "roten Wagen " in result.text and not result.hypotheses[0].unmet_terms
    assert not unmet([term], "Roten Wagens.")
    for text in ("roten Wagenrad", "roten alten Wagen", "weinroten Wagen", "roten"):
        assert unmet([term], text) == [term]
    for wrong in ("Wagen", [[]], [["Wagen"]], [[[" "]]], None):
        with pytest.raises(OptionError):
            Term(15, 18, ["Wagen"], inflections=wrong)


def test_the_form_that_fits_is_chosen(en_de):
    forms = "glaubt|glaube|glauben"
    for source, start in (("I think so.", "Ich glaube"), ("We think so.", "Wir glauben")):
        assert start in text_of(en_de, request(source, think=forms))
    assert "Frauen" in text_of(en_de, request("The girls are here.", girls="Frau|Frauen"))


def test_a_term_is_a_whole_word_and_takes_a_capital_at_the_start(en_de):
    assert (
        "Bahn"
        in text_of(en_de, request("Where is the station?", station="Bahn")).strip("?").split()
    )
    assert text_of(en_de, request("Perhaps he is ill.", Perhaps="womöglich")).startswith(
        "Womöglich "
    )


def test_several_terms_land_in_their_own_places(en_de):
    source = "My father bought a car, and my mother bought a house."
    text = text_of(en_de, request(source, house="Gebäude", father="Papa", car="Wagen"))
    assert re.fullmatch(r"Mein Papa .*Wagen.* Mutter .*Gebäude.*", text)
    assert not re.search("Vater|Auto|Haus", text)


def test_a_word_the_model_never_saw_costs_no_clause(en_de):
    text = text_of(en_de, request("I have a dog and he is very old.", dog="Zyxqwulf"))
    assert re.fullmatch(r"Ich habe \w+ Zyxqwulf,? und .* alt\.", text)


def test_a_term_that_cannot_be_spelled_is_left_out(en_de):
    assert text_of(en_de, request(CAR, car="汽车")) == text_of(en_de, CAR)
    asked = request(CAR, car="Wagen", new="新")
    best = en_de.translate([asked])[0].hypotheses[0]
    assert (best.unmet_terms, "Wagen" in best.text) == (asked.terms[1:], True)
    assert best.score == pytest.approx(en_de.score([CAR], [best.ids])[0].score, abs=0.01)


def test_a_start_that_has_dealt_with_the_term_is_respected(en_de):
    assert "Wagen" in text_of(en_de, request(CAR, "Ich kaufte ei", car="Wagen"))
    assert "Wagen" not in text_of(en_de, request(CAR, "Ich habe ein neues Auto ge", car="Wagen"))


def test_batches_drafts_and_ensembles_agree(en_de):
    requests = [request(CAR, car="Wagen"), SENTENCES[1], request(SENTENCES[2], station="Hafen")]
    alone = [text_of(en_de, each) for each in requests]
    assert [result.text for result in en_de.translate(requests)] == alone
    drafts = [event for event in en_de.stream(requests) if isinstance(event, Draft)]
    assert {draft.index for draft in drafts} == {0, 1, 2}
    assert all(alone[each.index].startswith(each.text[: each.stable_chars]) for each in drafts)
    twins = Translator([MODELS / "en-de"] * 2, precision="float32")
    assert text_of(twins, requests[0]) == alone[0]


def test_the_guided_search_can_be_cancelled(en_de):
    cancel = CancelToken()
    events = en_de.stream([request(CAR, car="Wagen")], cancel=cancel)
    assert isinstance(next(events), Draft)
    cancel.cancel()
    with pytest.raises(Cancelled):
        next(events)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Term(3, 3, ["a"]),
        lambda: Term(0, 1, "a"),
        lambda: Term(0, 1, [" "]),
        lambda: Request("ab", terms=[Term(0, 3, ["a"])]),
        lambda: Request("ab", terms=[(0, 1, ["a"])]),
        lambda: Request("ab", beginning="a", target_prefix="a"),
        lambda: text_of(translator("en-de"), request(CAR, car="Wagen"), sampling_topk=5),
    ],
)
def test_what_makes_no_sense_is_refused(make):
    with pytest.raises(OptionError):
        make()


@pytest.mark.parametrize(
    ("forms", "text", "missing"),
    [
        (["Wagen"], "Der Lastwagen, des Wagens.", 1),
        (["Wagen"], "„Wagen“", 0),
        (["Wagen", "Wagen"], "Ein Wagen.", 1),
        (["Wagen", "alter Wagen"], "Alter Wagen, neuer Wagen.", 0),
        (["汽车"], "我买了汽车吗", 0),
    ],
)
def test_each_term_needs_a_whole_word_of_its_own(forms, text, missing):
    assert len(unmet([Term(0, 1, [form]) for form in forms], text)) == missing
