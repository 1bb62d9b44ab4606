"""Firefox's architecture and shortlist, on random weights, against the plain equations."""

from functools import cache

import numpy as np
import pytest

from tests.models.firefox_export import FIRST, SHAPES
from tests.support.firefox import PIECES, SMALL, random_firefox, reference, vocabulary
from tests.support.models import PRECISIONS, SENTENCES
from tulkki_engine import Options, Request, Translator

TOLERANCE = {"float32": 1e-4, "int8": 0.06}
SOURCE = SENTENCES[3]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    @cache
    def make(shape=SMALL, languages=("en",)):
        folder = tmp_path_factory.mktemp("firefox")
        return folder, *random_firefox(folder, shape, [vocabulary(each) for each in languages])

    return make


def error(found, expected):
    return np.abs(found - expected).max() / np.abs(expected).max()


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize(
    ("name", "languages"), [("tiny", ("en",)), ("base-memory", ("en", "de")), ("base", ("en",))]
)
def test_a_beam_of_each_published_shape_follows_the_equations(made, name, languages, precision):
    folder, tensors, _ = made(SHAPES[name], languages)
    model = Translator(folder, precision=precision, threads=1)
    options = Options(min_length=12, max_length=12, return_logits=True, shortlist="off")
    best = model.translate(["Hi.", SOURCE], options)[1].hypotheses[0]
    expected, _ = reference(tensors, SHAPES[name], model.tokenize(SOURCE).ids, best.ids)
    assert error(best.logits, expected) < TOLERANCE[precision]


def test_whole_sequences_of_unlike_lengths_follow_the_equations(made):
    folder, tensors, _ = made()
    model, targets = Translator(folder, precision="float32"), [(300,), (), (310, 320, 330, 340)]
    scored = model.score(SENTENCES[:3], targets, Options(return_logits=True, include_eos=True))
    for sentence, each in zip(SENTENCES, scored, strict=False):
        expected, _ = reference(tensors, SMALL, model.tokenize(sentence).ids, each.ids)
        assert error(each.logits, expected) < 1e-4


def test_a_search_goes_on_from_prefixes_as_if_it_had_written_them(made):
    model = Translator(made()[0], precision="float32")
    options = Options(beam_size=1, min_length=8, max_length=8)
    whole = [each.hypotheses[0] for each in model.translate(SENTENCES[:3], options)]
    for _ in range(2):  # the second time with whatever the first has cached
        lengths = zip(SENTENCES, whole, (5, 0, 2), strict=False)
        requests = [Request(text, target_prefix=each.ids[:n]) for text, each, n in lengths]
        for result, expected in zip(model.translate(requests, options), whole, strict=True):
            assert result.hypotheses[0].ids == expected.ids
            last = result.hypotheses[0].token_scores[-1]
            assert last == pytest.approx(expected.token_scores[-1], abs=1e-4)


def test_words_are_aligned_by_the_head_that_was_trained_to(made):
    folder, tensors, _ = made()
    model, target = Translator(folder, precision="float32"), "Where is the sea?"
    ids = model.tokenize(target).ids[:-1]
    _, attention = reference(tensors, SMALL, model.tokenize(SOURCE).ids, ids)
    assert error(model.align(SOURCE, target).weights, attention[0]) < 1e-4


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("languages", [("en",), ("en", "de")])
def test_each_sentence_of_a_batch_has_its_own_shortlist(made, languages, precision):
    folder, tensors, rows = made(SMALL, languages)
    model = Translator(folder, precision=precision)
    results = model.translate(SENTENCES, Options(max_length=4, return_logits=True))
    for sentence, result in zip(SENTENCES, results, strict=True):
        source, best = model.tokenize(sentence).ids, result.hypotheses[0]
        listed = {*range(FIRST), *(int(each) for piece in source for each in rows[piece])}
        if len(languages) == 1:
            listed |= set(source)
        listed |= set(sorted(set(range(PIECES)) - listed)[: -len(listed) % 8])
        assert np.flatnonzero(best.logits[0] > -np.inf).tolist() == sorted(listed)
        expected, _ = reference(tensors, SMALL, source, best.ids)
        assert error(best.logits[:, [*listed]], expected[:, [*listed]]) < TOLERANCE[precision]


def test_a_beginning_lifts_the_shortlist_for_its_sentence_only(made):
    model = Translator(made()[0])
    requests = [Request(SOURCE, beginning="The "), Request(SOURCE)]
    begun, free = model.translate(requests, Options(max_length=6, return_logits=True))
    assert np.isfinite(begun.hypotheses[0].logits[-1]).all()
    assert not np.isfinite(free.hypotheses[0].logits[-1]).all()


def test_an_ensemble_of_one_model_twice_is_that_model(made):
    folder, options = made()[0], Options(max_length=8)
    alone, twice = (
        [
            each.text
            for each in Translator(folders, precision="float32").translate(SENTENCES, options)
        ]
        for folders in (folder, [folder, folder])
    )
    assert alone == twice
