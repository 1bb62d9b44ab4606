"""A small trained model in Firefox's format: against Firefox's engine, and with each tool."""

import numpy as np
import pytest

from tests.support.firefox import TRAINED, held_out
from tests.support.models import PRECISIONS, SENTENCES, translator
from tulkki_engine import Draft, Options, Request, Term

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


@pytest.fixture(params=PRECISIONS)
def model(request):
    return translator(TRAINED.name, request.param)


def test_nine_in_ten_sentences_are_as_firefoxs_engine_writes_them(model):
    sources, _, expected = zip(*held_out(), strict=True)
    results = model.translate(sources, Options(beam_size=1, raw=True, allow_unk=False))
    same = [result.text == text for result, text in zip(results, expected, strict=True)]
    assert len(same) == 300
    assert np.mean(same) >= 0.9


def test_a_batch_changes_no_sentence(model):
    sources = [row[0] for row in held_out()[:24]]
    alone, together = ([r.text for r in model.translate(sources, batch_size=n)] for n in (1, 24))
    assert alone == together


def test_a_beam_scores_its_hypotheses_as_one_pass_does(model):
    options = Options(num_hypotheses=4, shortlist="off")
    (result,) = model.translate(SENTENCES[1:2], options)
    assert len({each.ids for each in result.hypotheses}) == 4
    scored = model.score(SENTENCES[1:2] * 4, [each.ids for each in result.hypotheses])
    assert [e.score for e in scored] == pytest.approx(
        [e.score for e in result.hypotheses], abs=0.02
    )


def test_drafts_keep_what_they_call_stable(model):
    *drafts, result = model.stream([STATION])
    assert result.text == BAHNHOF
    assert len(drafts) > 3 and all(isinstance(each, Draft) for each in drafts)
    assert all(BAHNHOF.startswith(each.text[: each.stable_chars]) for each in drafts)


def test_alternatives_and_completion(model):
    *_, words = model.next_words(STATION, "Wo")
    assert words[0].word == " ist" and len(words) > 3
    assert model.translate([Request(STATION, beginning="Wo ist der Bahn")])[0].text == BAHNHOF
    (result,) = model.translate([Request(STATION, beginning="Wo liegt ")])
    assert result.text == "Wo liegt der Bahnhof?"


def test_words_are_aligned(model):
    source, target = "Tom has seen the dog.", "Tom hat den Hund gesehen."
    found = model.align(source, target)
    links = {
        target[slice(*span)].strip(): source[slice(*found.source_spans[best])].strip()
        for span, best in zip(found.target_spans, found.weights.argmax(axis=1), strict=True)
    }
    assert [links[word] for word in ("Tom", "Hund", "gesehen")] == ["Tom", "dog", "seen"]


@pytest.mark.parametrize("form", ["Haltepunkt", "Dworzec Łódź"])
def test_a_term_is_placed_though_the_shortlist_or_the_vocabulary_lacks_it(model, form):
    (result,) = model.translate([Request(STATION, terms=(Term(13, 20, (form,)),))])
    assert result.text.startswith("Wo ist") and result.text.endswith(f" {form}?")
