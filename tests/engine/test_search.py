"""The search against a table-driven decoder."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import (
    END,
    START,
    A,
    B,
    C,
    events,
    hypotheses,
    log_probs,
    random_table,
    results,
    sentence,
    written_table,
)
from tulkki_engine import Cancelled, CancelToken, Draft

seeds = st.integers(0, 10_000)
rules = st.sampled_from(["transformers", "ctranslate2", "marian"])
option_sets = st.sampled_from(
    [
        {},
        {"beam_size": 1},
        {"num_hypotheses": 3, "length_penalty": 0},
        {"word_penalty": 0.5, "repetition_penalty": 1.7},
        {"no_repeat_ngram_size": 2, "return_prefix": False, "include_eos": False},
        {"prefix_bias_beta": 0.4},
        {"return_alternatives": True, "num_hypotheses": 2},
        {"sampling_topk": 3, "seed": 1, "sampling_temperature": 1.5},
        {"beam_size": 1, "sampling_topk": 0, "seed": 2, "num_hypotheses": 4},
    ]
)
BATCH = [
    sentence(0, 7),
    sentence(1, 3, prefix=(B,)),
    sentence(2, 9, prefix=(A, C, A), min_length=6),
    sentence(3, 1),
]


def texts(found):
    return [each.text for each in found]


def summary(found):
    return [(each.ids, pytest.approx(each.score, abs=1e-5)) for each in found]


@given(seeds, rules, st.sampled_from([0, 0.6, 1]), st.sampled_from([0, 0.4]))
def test_a_wide_beam_equals_exhaustive_search(seed, finish, alpha, word_penalty):
    table, limit = random_table(seed), 4
    every = [(*body, END) for n in range(limit) for body in product((A, B, C), repeat=n)]
    every += product((A, B, C), repeat=limit)

    def score(ids):
        total = sum(log_probs(table, (0,), ids[:n])[token] for n, token in enumerate(ids))
        return (total - word_penalty * len(ids)) / len(ids) ** alpha

    options = {"length_penalty": alpha, "word_penalty": word_penalty, "finish": finish}
    found = hypotheses(table, sentence(limit=limit), beam_size=200, num_hypotheses=121, **options)
    expected = sorted(every, key=score, reverse=True)
    assert summary(found) == [(ids, score(ids)) for ids in expected]


@given(seeds, rules)
def test_beam_1_is_greedy(seed, finish):
    table, ids = random_table(seed), []
    while END not in ids and len(ids) < 6:
        ids.append(log_probs(table, (0,), ids).argmax())
    assert hypotheses(table, beam_size=1, finish=finish)[0].ids == tuple(ids)


@given(seeds, rules, option_sets)
def test_batched_equals_one_by_one(seed, finish, options):
    table = random_table(seed)
    alone = [results(table, [each], finish=finish, **options)[0] for each in BATCH]
    assert results(table, BATCH, finish=finish, **options) == alone


@given(seeds, rules, option_sets)
def test_scores_from_the_cache_equal_scores_from_scratch(seed, finish, options):
    table, plain = random_table(seed), {"beam_size": options.get("beam_size", 3)}
    for job, result in zip(BATCH, results(table, BATCH, finish=finish, **plain), strict=True):
        ids = result.hypotheses[0].ids
        free = range(max(len(job.prefix), job.min_length), len(ids))
        expected = [log_probs(table, job.source, ids[:n])[ids[n]] for n in free]
        assert result.hypotheses[0].token_scores[free.start :] == pytest.approx(expected, abs=1e-5)


@given(seeds, rules, option_sets)
def test_the_stable_part_is_never_taken_back(seed, finish, options):
    promised = dict.fromkeys(range(len(BATCH)), ())
    for event in events(random_table(seed), BATCH, finish=finish, **options):
        stable = promised[event.index]
        for shown in [event] if isinstance(event, Draft) else event.hypotheses:
            assert shown.ids[: len(stable)] == stable
        if isinstance(event, Draft):
            assert event.stable_ids >= len(stable)
            promised[event.index] = event.ids[: event.stable_ids]
    assert promised[2] or options.get("prefix_bias_beta") or "return_prefix" in options


@given(seeds, rules, option_sets)
def test_an_ensemble_of_a_model_with_itself_is_the_model(seed, finish, options):
    table = random_table(seed)
    doubled = results([table, table], BATCH, (0.5, 0.5), finish=finish, **options)
    for two, one in zip(doubled, results(table, BATCH, finish=finish, **options), strict=True):
        assert summary(two.hypotheses) == [(each.ids, each.score) for each in one.hypotheses]


def test_an_ensemble_reports_each_members_share():
    tables, weights = [random_table(1), random_table(2)], (0.75, 0.5)
    best = results(tables, [sentence()], weights, length_penalty=0)[0].hypotheses[0]
    shares = [
        weight * sum(log_probs(table, (0,), best.ids[:n])[t] for n, t in enumerate(best.ids))
        for table, weight in zip(tables, weights, strict=True)
    ]
    assert best.member_scores == pytest.approx(shares, abs=1e-5)
    assert best.score == pytest.approx(sum(shares), abs=1e-5)


@pytest.mark.parametrize("beam_size", [1, 2])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"sampling_topk": 0}, [0.05, 0.5, 0.3, 0.15]),
        ({"sampling_topk": 2}, [0, 0.625, 0.375, 0]),
        ({"sampling_topk": 3, "sampling_temperature": 0.5}, [0, 0.69, 0.248, 0.062]),
        ({"sampling_topk": 0, "sampling_topp": 0.6}, [0, 0.625, 0.375, 0]),
        ({"sampling_topk": 0, "sampling_temperature": 0.5, "sampling_topp": 0.6}, [0, 1, 0, 0]),
    ],
)
def test_sampled_frequencies_match_their_distribution(beam_size, options, expected):
    chances, draws = (0.05, 0.5, 0.3, 0.15), 2000
    batch = [sentence(index, 1) for index in range(draws)]
    found = results(
        written_table({(): chances}),
        batch,
        beam_size=beam_size,
        num_hypotheses=beam_size,
        seed=3,
        **options,
    )
    counts = Counter(each.ids[0] for result in found for each in result.hypotheses)
    if beam_size == 2:  # the chance of being among two draws without replacement
        expected = [
            p + sum(q * p / (1 - q) for m, q in enumerate(expected) if m != n and q < 1)
            for n, p in enumerate(expected)
        ]
    assert [counts[token] / draws for token in range(4)] == pytest.approx(expected, abs=0.035)
    first = found[0].hypotheses[0]
    assert first.score == pytest.approx(math.log(chances[first.ids[0]]))


EARLY_END = written_table(
    {
        (): (0.35, 0.4, 0.25, 0),
        (A,): (0.1, 0.5, 0.4, 0),
        (B,): (0, 0, 0, 1),
        (A, A): (0.55, 0.45, 0, 0),
    }
)


def test_marians_beam_shrinks_where_the_others_refill():
    # The end token takes one of the two places at once, so b is never explored.
    two = {"beam_size": 2, "num_hypotheses": 2}
    found = hypotheses(EARLY_END, finish="marian", **two)
    assert summary(found) == [((A, A, END), math.log(0.11) / 3), ((END,), math.log(0.35))]
    assert texts(hypotheses(EARLY_END, finish="ctranslate2", **two)) == ["bc.", "aa."]
    assert texts(hypotheses(EARLY_END, finish="transformers", **two)) == ["bc.", "aa."]


def test_marians_live_hypotheses_finish_at_the_limit():
    found = hypotheses(EARLY_END, sentence(limit=2), finish="marian", num_hypotheses=3)
    assert [(each.text, each.reason) for each in found] == [
        ("bc", "length"),
        ("aa", "length"),
        (".", "end"),
    ]


def test_patience_waits_for_more_endings_and_halves_round_up():
    table = written_table({(): (0.6, 0.4, 0, 0), (A,): (0.3, 0.7, 0, 0)})
    for patience, best in ((1, "."), (1.2, "."), (1.25, "aa.")):
        assert (
            hypotheses(table, beam_size=2, finish="ctranslate2", patience=patience)[0].text == best
        )


def steady(*chances):
    return lambda _, history: np.log([*chances, 0.5])


LIKES_A = steady(0.04, 0.6, 0.3, 0.06)


@pytest.mark.parametrize(
    ("plan", "options", "expected"),
    [
        ({}, {}, "aaaaaa"),
        ({}, {"no_repeat_ngram_size": 1}, "abc."),
        ({}, {"no_repeat_ngram_size": 2}, "aabaca"),
        ({}, {"repetition_penalty": 3}, "abaaaa"),
        ({"banned": (START, A)}, {}, "bbbbbb"),
        ({"banned_at_start": (A,)}, {}, "baaaaa"),
        ({"banned_sequences": ((A, A, A), (B,))}, {}, "aacaac"),
        ({"end_ids": (END, B)}, {"no_repeat_ngram_size": 1}, "ab"),
    ],
)
def test_bans_and_penalties(plan, options, expected):
    assert hypotheses(LIKES_A, plan=plan, beam_size=1, **options)[0].text == expected


def test_the_end_waits_for_the_minimum_length():
    table = steady(0.9, 0.05, 0.03, 0.02)
    assert hypotheses(table, sentence(min_length=3), beam_size=1)[0].text == "aaa."


def test_when_everything_is_banned_what_there_is_comes_back():
    options = {"no_repeat_ngram_size": 1, "plan": {"banned": (START, END)}}
    best = hypotheses(LIKES_A, **options)[0]
    assert (sorted(best.text), best.reason) == (["a", "b", "c"], "blocked")


def test_a_forced_prefix_adds_nothing_to_the_score():
    job, options = sentence(limit=4, prefix=(C, C)), {"plan": {"banned_at_start": (A,)}}
    total = math.log(0.3 / 0.4 * 0.6)
    assert summary(hypotheses(LIKES_A, job, **options)) == [((C, C, B, A), total / 4)]
    assert summary(hypotheses(LIKES_A, job, return_prefix=False, **options)) == [
        ((B, A), total / 2)
    ]


def test_a_biased_prefix_is_a_preference_that_ends_on_departure():
    job = sentence(limit=3, prefix=(B, C, C))
    weak = hypotheses(LIKES_A, job, beam_size=1, prefix_bias_beta=0.3)[0]
    assert weak.text == "baa"
    assert np.exp(weak.token_scores) == pytest.approx([0.51, 0.42, 0.6])
    assert hypotheses(LIKES_A, job, prefix_bias_beta=0.9)[0].text == "bcc"


def test_alternatives_start_differently_and_never_with_the_end():
    table, job = steady(0.5, 0.3, 0.15, 0.05), sentence(prefix=(C,))
    options = {"return_alternatives": True, "num_hypotheses": 4, "beam_size": 1}
    assert texts(hypotheses(table, job, **options)) == ["ca.", "cb.", "cc."]
    for least, expected in ((0.2, ["ca.", "cb."]), (0.9, [])):
        found = hypotheses(table, job, **options, min_alternative_expansion_prob=least)
        assert texts(found) == expected


def test_logits_follow_each_hypothesis_through_reordering():
    table = random_table(5)
    for each in hypotheses(table, sentence(prefix=(B,)), num_hypotheses=3, return_logits=True):
        expected = [table((0,), each.ids[:n]) for n in range(len(each.ids))]
        assert each.logits == pytest.approx(np.array(expected))


def test_a_processor_sees_each_rows_tokens_and_sentence():
    def forbid_a_after_c_in_sentence_7(logits, tokens, sentences):
        logits[(sentences == 7) & (tokens[:, -1] == C), A] = -np.inf

    batch = [sentence(index, 3, prefix=(C,)) for index in (6, 7)]
    found = results(LIKES_A, batch, logits_processors=[forbid_a_after_c_in_sentence_7])
    assert texts(found) == ["caa", "cba"]


def test_a_callback_ends_only_its_own_sentence():
    batch = [sentence(0), sentence(1)]
    found = results(LIKES_A, batch, callback=lambda draft: draft.index == 0 and len(draft.ids) == 2)
    assert [(each.text, each.reason) for each in found] == [
        ("aa", "callback"),
        ("aaaaaa", "length"),
    ]


def test_cancelling_stops_at_the_next_step():
    token = CancelToken()
    stream = events(LIKES_A, [sentence()], cancel=token)
    next(stream)
    token.cancel()
    with pytest.raises(Cancelled):
        next(stream)
