"""The public API on the trained models."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import tulkki_engine
from tests.support.models import (
    MODELS,
    PRECISIONS,
    SENTENCES,
    needs_kernel,
    random_marian,
    translator,
)
from tulkki_engine import (
    Cancelled,
    CancelToken,
    Draft,
    InputError,
    OptionError,
    Options,
    Request,
    Result,
    Translator,
)
from tulkki_engine.models.state_cache import SentenceState, StateCache


def texts(results):
    return [result.text for result in results]


def best(model, text, target=None, **options):
    return model.translate([text], Options(**options), target=target)[0].hypotheses[0]


def test_the_public_surface_is_deliberate():
    assert len(tulkki_engine.__all__) == 22
    assert all(hasattr(tulkki_engine, name) for name in tulkki_engine.__all__)


@pytest.mark.parametrize("batch_size", [1, 32])
@pytest.mark.parametrize("name", ["en-de", "de-en", "en-mul"])
def test_float32_gives_what_transformers_gave(name, batch_size):
    cases = [json.loads(line) for line in (MODELS / name / "expected.jsonl").open(encoding="utf-8")]
    model = translator(name)
    for beam_size, target in {(case["beam_size"], case["to"]) for case in cases}:
        group = [case for case in cases if (case["beam_size"], case["to"]) == (beam_size, target)]
        results = model.translate(
            [case["source"] for case in group],
            Options(raw=True, beam_size=beam_size, include_eos=True),
            target=target if model.targets else None,
            batch_size=batch_size,
        )
        for case, result in zip(group, results, strict=True):
            found = result.hypotheses[0]
            assert (found.text, list(found.ids)) == (case["text"], case["ids"])
            assert beam_size == 1 or found.score == pytest.approx(case["score"], abs=1e-4)


@needs_kernel
def test_int8_does_not_depend_on_the_batch_or_the_threads():
    # "Mädchen" is not among the target's pieces, so it joins only its own sentence's shortlist.
    sentences = ["Das Mädchen liest.", "Guten Morgen.", "Wo ist der Bahnhof?"] * 3
    alone = Translator(MODELS / "de-en", precision="int8", threads=1)
    together = Translator(MODELS / "de-en", precision="int8", threads=3)
    ones, batched = alone.translate(sentences, batch_size=1), together.translate(sentences)
    assert texts(ones) == texts(batched)
    assert texts(ones)[1] == "Good morning."
    for one, other in zip(ones, batched, strict=True):
        assert one.hypotheses[0].score == pytest.approx(other.hypotheses[0].score, abs=1e-6)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_scoring_in_one_pass_equals_the_search_step_by_step(precision):
    model = translator("en-de", precision)
    options = Options(
        raw=True, shortlist="off", return_attention=True, return_logits=True, coverage_penalty=0.2
    )
    found = [result.hypotheses[0] for result in model.translate(SENTENCES, options)]
    scored = model.score(SENTENCES, [each.ids for each in found], options)
    for source, searched, given in zip(SENTENCES, found, scored, strict=True):
        assert given.score == pytest.approx(searched.score, abs=1e-3)
        assert given.token_scores == pytest.approx(searched.token_scores, abs=1e-3)
        assert given.attention.shape == (len(given.ids), len(model.tokenize(source).ids))
        assert np.allclose(given.attention, searched.attention, atol=1e-3)
        assert np.allclose(given.attention.sum(axis=1), 1, atol=1e-4)
        assert np.allclose(given.logits, searched.logits, atol=1e-2)


def test_attention_is_averaged_over_the_chosen_heads(en_de):
    def attention(*heads):
        return best(en_de, SENTENCES[1], return_attention=True, alignment_heads=heads).attention

    assert not np.allclose(attention((0, 1)), attention((2, 3)), atol=0.05)
    assert np.allclose(attention((0, 1), (-1, 3)), (attention((0, 1)) + attention((2, 3))) / 2)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_state_cache_changes_nothing(precision):
    cached = Translator(MODELS / "en-de", precision=precision)
    uncached = Translator(MODELS / "en-de", precision=precision, state_cache_bytes=0)
    for prefixes in (
        ["Ich", "", "Wo"],
        ["Ich denke, dass", "Guten", ""],
        ["Ich glaube", "", "Wo ist"],
    ):
        requests = [
            Request(SENTENCES[n], target_prefix=p) for n, p in zip((1, 0, 2), prefixes, strict=True)
        ]
        pairs = zip(cached.translate(requests), uncached.translate(requests), prefixes, strict=True)
        for one, other, prefix in pairs:
            assert one.text == other.text
            assert one.text.startswith(prefix)
            assert one.hypotheses[0].score == pytest.approx(other.hypotheses[0].score, abs=1e-4)


def test_the_state_cache_spares_the_encoder_and_the_known_prefix(monkeypatch):
    model = Translator(MODELS / "en-de", precision="float32")
    best(model, SENTENCES[1], target_prefix="Ich denke, dass Tom")
    network, fed = model._models[0].network, []
    decode = network.decode
    monkeypatch.setattr(network, "encode", None)
    monkeypatch.setattr(
        network, "decode", lambda tokens, *more: fed.append(len(tokens)) or decode(tokens, *more)
    )
    best(model, SENTENCES[1], target_prefix="Ich denke, dass Tom morgen", beam_size=1)
    assert set(fed) == {1}


def test_the_state_cache_keeps_to_its_bytes():
    cache, state = StateCache(10_000), SentenceState(np.zeros(1000, np.float32))
    for key in (1, 2, 1, 3):
        cache.put((key,), state)
    assert [key for key in (1, 2, 3) if cache.get((key,))] == [1, 3]
    assert cache.size <= 10_000


@pytest.mark.parametrize("precision", PRECISIONS)
def test_threads_can_share_a_translator(precision):
    model = Translator(MODELS / "en-de", precision=precision, state_cache_bytes=60_000)
    requests = [Request(text, target_prefix="Ich") for text in SENTENCES]
    expected = texts(model.translate(requests))
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda _: texts(model.translate(requests)), range(8))) == [expected] * 8
        )


def test_a_thread_limit_holds_only_while_its_translator_computes(request):
    request.addfinalizer(threadpool_limits(2, "blas").restore_original_limits)

    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    usual, seen = blas_threads(), set()
    if usual <= {1}:
        pytest.skip("BLAS has no threads to limit")
    options = Options(logits_processors=[lambda *_: seen.update(blas_threads())], max_length=3)
    model = Translator(MODELS / "en-de", precision="float32", threads=1)
    assert blas_threads() == usual
    unfinished = model.stream(["Hi."], options)
    next(unfinished)
    assert (seen, blas_threads()) == ({1}, usual)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: model.translate(["Hi."], options), range(6)))
    assert blas_threads() == usual


def test_a_stream_starts_with_the_first_sentence_alone_and_reads_lazily(en_de):
    remaining = iter(SENTENCES[1:] * 3)
    stream, drafts = en_de.stream(remaining, batch_size=4), []
    while isinstance(event := next(stream), Draft):
        drafts.append(event)
    assert {draft.index for draft in drafts} == {event.index} == {0}
    assert len({draft.text for draft in drafts}) > 5
    assert all(event.text.startswith(draft.text[: draft.stable_chars]) for draft in drafts)
    assert any(0 < draft.stable_chars < len(draft.text) for draft in drafts)
    assert next(stream).index == 1
    assert len(list(remaining)) == 12 - 5
    assert sorted(each.index for each in stream if isinstance(each, Result)) == [1, 2, 3, 4]


def test_each_sentence_may_have_its_own_limits(en_de):
    requests = [Request(SENTENCES[3], max_length=3), Request(SENTENCES[0], min_length=30)]
    short, long = (result.hypotheses[0] for result in en_de.translate(requests))
    assert (len(short.ids), short.reason) == (3, "length")
    assert len(long.ids) >= 30


def test_the_default_limit_follows_the_source(en_de):
    found = best(en_de, "Hi.", disable_ids=["</s>"], max_length_factor=2)
    assert len(found.ids) == 2 * len(en_de.tokenize("Hi.").ids) + 10


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_shortlist_gives_true_ids_and_always_covers_the_prefix(precision):
    model = translator("en-de", precision)
    listed = model.score(["x"], ["ist der Bahnhof?"])[0].ids
    found = best(model, SENTENCES[2], shortlist=listed, target_prefix="Wo", return_logits=True)
    assert found.text == "Wo ist der Bahnhof?"
    assert set(np.flatnonzero(np.isfinite(found.logits[-1]))) == {0, *found.ids}


def test_text_names_the_tokens_to_ban(en_de):
    assert "Bahnhof" in best(en_de, SENTENCES[2]).text
    assert "der Bahnhof" not in best(en_de, SENTENCES[2], disable_sequences=["der Bahnhof"]).text
    assert "▁ist" not in best(en_de, SENTENCES[2], disable_ids=["ist"]).tokens


def test_the_unknown_token_needs_leave(en_de):
    def favour_unknown(logits, tokens, _):
        logits[:, 1] += 100 * (tokens.shape[1] == 0)

    for options, allowed in (({}, False), ({"raw": True}, True), ({"allow_unk": True}, True)):
        found = best(en_de, "Hi.", logits_processors=[favour_unknown], **options)
        assert ("<unk>" in found.tokens) == allowed


@pytest.mark.parametrize("precision", PRECISIONS)
def test_an_ensemble_of_folders(precision, tmp_path):
    twice = Translator([MODELS / "en-de"] * 2, precision=precision)
    assert texts(twice.translate(SENTENCES)) == texts(
        translator("en-de", precision).translate(SENTENCES)
    )
    random_marian(tmp_path / "random")
    mixed = Translator(
        [MODELS / "en-de", tmp_path / "random"], weights=[1, 0.01], precision=precision
    )
    found = best(mixed, SENTENCES[2], length_penalty=0)
    assert found.text == "Wo ist der Bahnhof?"
    assert sum(found.member_scores) == pytest.approx(found.score, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"beam_size": 0}, "beam_size"),
        ({"beam_size": True}, "beam_size"),
        ({"finish": "paddle"}, "finish"),
        ({"length_penalty": float("nan")}, "length_penalty"),
        ({"patience": 2}, "patience"),
        ({"num_hypotheses": 5}, "num_hypotheses"),
        ({"min_length": 9, "max_length": 3}, "min_length"),
        ({"min_length": 600}, "min_length"),
        ({"prefix_bias_beta": 1}, "prefix_bias_beta"),
        ({"prefix_bias_beta": 0.5, "return_alternatives": True}, "prefix_bias_beta"),
        ({"target_prefix": "Ich bin hier", "max_length": 2}, "target_prefix"),
        ({"sampling_temperature": 0.5}, "sampling_temperature"),
        ({"disable_ids": [99_999]}, "disable_ids"),
        ({"disable_ids": "ist"}, "disable_ids"),
        ({"end_ids": ["several words"]}, "end_ids"),
        ({"disable_sequences": [""]}, "disable_sequences"),
        ({"return_attention": True, "alignment_heads": [(3, 0)]}, "alignment_heads"),
        ({"shortlist": "some"}, "shortlist"),
    ],
)
def test_bad_options_are_refused_by_name_before_any_work(en_de, options, name):
    with pytest.raises(OptionError) as refusal:
        en_de.stream(["Hello."], Options(**options))
    assert refusal.value.option == name


@pytest.mark.parametrize(
    ("models", "arguments", "name"),
    [
        (["en-de", "de-en"], {}, "model"),
        (["en-de"], {"weights": [1, 1]}, "weights"),
        (["en-de"], {"threads": 0}, "threads"),
        (["en-de"], {"precision": "int4"}, "precision"),
    ],
)
def test_bad_translator_arguments_are_refused_by_name(models, arguments, name):
    with pytest.raises(OptionError, match=f"^{name} "):
        Translator([MODELS / each for each in models], **arguments)


def test_options_are_hashable_whatever_lists_they_were_given():
    assert len({Options(disable_sequences=[[1, 2]]), Options(disable_sequences=((1, 2),))}) == 1


def test_a_sentence_is_never_truncated(en_de):
    with pytest.raises(InputError, match="sentence 2 has 601 tokens; this model takes 512"):
        en_de.translate(["Hi.", "I " * 600])
    with pytest.raises(InputError, match="not one string"):
        en_de.translate("Hello.")


@pytest.mark.parametrize("precision", PRECISIONS)
def test_loading_can_be_cancelled(precision):
    token = CancelToken()
    token.cancel()
    with pytest.raises(Cancelled):
        Translator(MODELS / "en-de", precision=precision, cancel=token)
