"""What int8 leaves out, and the workers that share a document."""

import threading
from itertools import count, islice

import numpy as np
import pytest

from tests.support.models import MODELS, SENTENCES, needs_kernel, translator
from tests.support.table import END, A, B, hypotheses, written_table
from tulkki_engine import Cancelled, CancelToken, InputError, Options, Request, Term, Translator
from tulkki_engine.models.batch_decoder import BatchDecoder

LONG = (
    "Yesterday my old friend told me that he had bought a car "
    "because his mother wanted to see the sea."
)


@pytest.fixture
def steps(monkeypatch):
    """Of each step: its rows, whether only the leaders were scored, and its thread."""
    seen, advance = [], BatchDecoder.advance

    def watched(self, tokens, offsets=None):
        output = advance(self, tokens, offsets)
        seen.append((len(tokens), output.leaders is not None, threading.get_ident()))
        return output

    monkeypatch.setattr(BatchDecoder, "advance", watched)
    return seen


@pytest.fixture(scope="module")
def pooled():
    return Translator(MODELS / "en-de", precision="int8", threads=3)


def workers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("tulkki_")]


def test_pruning_drops_what_is_too_far_behind():
    # B starts 2.2 behind A, and wins in the end.
    rows = {(): (0, 0.9, 0.1, 0), (A,): (0.01, 0.33, 0.33, 0.33)}
    rows |= {(A, n): (0.01, 0.33, 0.33, 0.33) for n in (1, 2, 3)}
    rows |= {(A, n, m): (0.3, 0.3, 0.2, 0.2) for n in (1, 2, 3) for m in (1, 2, 3)}

    def best(pruning):
        return hypotheses(written_table(rows), pruning=pruning, length_penalty=0, beam_size=4)[
            0
        ].ids

    assert best(0) == best(2.3) == (B, END)
    assert best(2.1)[0] == A


@needs_kernel
def test_pruning_is_on_for_one_hypothesis_in_int8_only(steps):
    def rows(precision, **options):
        steps.clear()
        (result,) = translator("en-de", precision).translate(SENTENCES[2:3], Options(**options))
        assert result.text == "Wo ist der Bahnhof?"
        return sum(step[0] for step in steps)

    assert rows("int8") < rows("int8", pruning=0) == rows("int8", num_hypotheses=4)
    assert rows("float32", pruning=3) < rows("float32") == rows("float32", pruning=0)


@needs_kernel
@pytest.mark.parametrize(
    ("options", "by_leaders"),
    [
        ({}, True),
        ({"min_length": 12, "num_hypotheses": 4, "disable_ids": ["ist"]}, True),
        ({"shortlist": "off"}, False),
        ({"sampling_topk": 0}, False),
        ({"return_logits": True}, False),
        ({"return_alternatives": True}, False),
        ({"repetition_penalty": 1.2}, False),
        ({"no_repeat_ngram_size": 2}, False),
        ({"disable_sequences": ["der Bahnhof"]}, False),
        ({"target_prefix": "Wo", "prefix_bias_beta": 0.5}, False),
        ({"beam_size": 64}, False),
    ],
)
def test_options_that_need_the_whole_distribution_keep_it(steps, options, by_leaders):
    (result,) = translator("en-de", "int8").translate(SENTENCES[2:3], Options(**options))
    assert {step[1] for step in steps} == {by_leaders}
    for found in result.hypotheses if "min_length" in options else ():
        assert len(found.ids) >= 12
        assert "▁ist" not in found.tokens


@needs_kernel
def test_the_leaders_give_the_scores_of_the_whole_distribution():
    model = translator("en-de", "int8")
    found = [result.hypotheses[0] for result in model.translate(SENTENCES)]
    whole = [each.hypotheses[0] for each in model.translate(SENTENCES, Options(return_logits=True))]
    assert [each.ids for each in found] == [each.ids for each in whole]
    errors = np.concatenate(
        [np.subtract(a.token_scores, b.token_scores) for a, b in zip(found, whole, strict=True)]
    )
    assert abs(errors.mean()) < 0.01
    assert np.abs(errors).max() < 0.05


@needs_kernel
def test_workers_change_no_result(pooled, steps):
    requests = [
        *SENTENCES,
        Request(SENTENCES[2], beginning="Wo ist d"),
        term_in(LONG, "car", "Wagen"),
    ] * 2
    together = pooled.translate(requests, batch_size=3)
    assert len({step[2] for step in steps} - {threading.get_ident()}) > 1
    alone = Translator(MODELS / "en-de", precision="int8", threads=1)
    assert together == alone.translate(requests, batch_size=1)


@needs_kernel
def test_a_callers_function_stays_on_the_callers_thread(pooled):
    threads = set()
    options = Options(callback=lambda _: threads.add(threading.get_ident()))
    pooled.translate(SENTENCES, options, batch_size=1)
    assert threads == {threading.get_ident()}


@needs_kernel
def test_no_worker_outlives_its_stream(pooled):
    read = count()
    endless = (SENTENCES[next(read) % 5] for _ in count())
    stream = pooled.stream(endless, batch_size=2, drafts=False)
    assert len(list(islice(stream, 3))) == 3
    assert workers()
    stream.close()
    assert not workers()
    assert next(read) <= 64

    token = CancelToken()
    stream = pooled.stream(endless, batch_size=2, drafts=False, cancel=token)
    next(stream)
    token.cancel()
    with pytest.raises(Cancelled):
        list(stream)
    with pytest.raises(InputError, match="sentence 21 has"):
        pooled.translate([*SENTENCES * 4, "I " * 600], batch_size=1)
    assert not workers()


def term_in(text, word, form):
    return Request(text, terms=[Term(text.index(word), text.index(word) + len(word), [form])])


@pytest.mark.parametrize(
    ("word", "form"), [("friend", "Kumpel"), ("car", "Wagen"), ("sea", "Ozean")]
)
def test_with_pruning_only_the_stretch_around_a_term_is_searched_again(en_de, steps, word, form):
    def searched(request, pruning):
        steps.clear()
        return en_de.translate([request], Options(pruning=pruning))[0].hypotheses[0], len(steps)

    (plain, unaided), (found, guided) = searched(LONG, 3), searched(term_in(LONG, word, form), 3)
    assert form in found.text
    assert found.reason == "end"
    assert guided - unaided < 0.7 * (searched(term_in(LONG, word, form), 0)[1] - unaided)
    assert len(set(plain.text.split()) - set(found.text.split())) <= 4
    (scored,) = en_de.score([LONG], [found.ids])
    assert found.token_scores == pytest.approx(scored.token_scores, abs=0.01)
    assert found.score == pytest.approx(scored.score, abs=0.01)
