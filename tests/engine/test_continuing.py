import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import PRECISIONS, SENTENCES, translator
from tulkki_engine import Cancelled, CancelToken, Options, Request

CAR = "I bought a new car."


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("Ich ka", "Ich kaufte ein neues Auto."),
        ("Ich habe einen n", "Ich habe einen neuen Wagen gekauft."),
        ("Ich 😀 habe  ein neu", "Ich 😀 habe  ein neues Auto gekauft."),
        ("Ich habe ein ", "Ich habe ein neues Auto gekauft."),
    ],
)
def test_a_start_may_stop_anywhere(precision, start, expected):
    assert (
        translator("en-de", precision).translate([Request(CAR, beginning=start)])[0].text
        == expected
    )


def test_any_cut_of_the_models_own_translation_is_finished_alike(en_de):
    whole = en_de.translate([SENTENCES[2]])[0].text
    requests = [Request(SENTENCES[2], beginning=whole[:cut]) for cut in range(1, len(whole) + 1)]
    assert {result.text for result in en_de.translate(requests)} == {whole}


@given(st.text(min_size=1, max_size=12).filter(str.strip))
def test_every_draft_and_result_begins_with_the_start(start):
    options = Options(beam_size=2, max_length=60)
    events = list(translator("en-de").stream([Request("Hello.", beginning=start)], options))
    assert all(event.text.startswith(start) for event in events)


def test_alternatives_are_distinct_whole_words_whose_order_never_changes(en_de):
    lists = list(en_de.next_words("I need a screwdriver.", "Ich brauche einen"))
    words = [each.word for each in lists[-1]]
    assert len(set(words)) == len(words) == 8
    assert all(word[0] == " " and word[1:].isalpha() for word in words)
    assert all(not each.preview[:1].isalpha() for each in lists[-1])
    assert all([each.word for each in found] == words[: len(found)] for found in lists)
    assert len(lists) > 1


def test_an_alternatives_score_is_its_words_probability(en_de):
    *_, found = en_de.next_words(CAR, "Ich habe")
    assert sum(math.exp(each.score) for each in found) <= 1
    best = en_de.score([CAR], ["Ich habe" + found[0].word])[0]
    # A little less than its one token's, which may also begin a longer word.
    assert best.token_scores[-1] - 0.2 < found[0].score < best.token_scores[-1]


def test_alternatives_can_be_cancelled(en_de):
    cancel = CancelToken()
    lists = en_de.next_words(CAR, cancel=cancel)
    next(lists)
    cancel.cancel()
    with pytest.raises(Cancelled):
        next(lists)
