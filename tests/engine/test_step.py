import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tulkki_engine import InputError, beam_step

IDS = [[4, 2, 5], [2, 1, 3], [3, 5, 2], [8, 2, 1]]
SCORES = [[0.5, 0.3, 0.2], [0.6, 0.3, 0.1], [0.9, 0.5, 0.1], [0.7, 0.5, 0.1]]


def lists(step):
    return [part.tolist() for part in step]


def test_each_sentence_gets_its_best_candidates():
    step = beam_step([0, 1, 4], IDS, SCORES, 2)
    assert lists(step) == [[4, 2, 3, 8], [0.5, 0.3, 0.9, 0.7], [0, 0, 2, 3], [0, 2, 4]]


def test_scores_can_be_added_to_the_rows():
    step = beam_step([0, 4], IDS, SCORES, 1, last_scores=[0, 1, 0, 0], accumulated=False)
    assert lists(step) == [[2], [1.6], [1], [0, 1]]


def test_an_ended_row_competes_unchanged_and_an_ended_sentence_leaves():
    last = {"last_tokens": [0, 0, 7, 7], "last_scores": [1, 0.8, 0, 0]}
    step = beam_step([0, 1, 4], IDS, SCORES, 2, **last, end_ids=[0])
    assert lists(step) == [[3, 0], [0.9, 0.8], [2, 1], [0, 0, 2]]


@given(st.lists(st.integers(0, 3), max_size=4), st.integers(1, 7), st.integers(0, 999))
def test_it_equals_sorting_with_ties_to_the_earlier_row_then_the_lower_id(counts, k, seed):
    random, offsets = np.random.default_rng(seed), np.cumsum([0, *counts])
    ids, scores = random.integers(0, 9, (2, sum(counts), 3))
    expected = [
        entry
        for first, last in zip(offsets[:-1], offsets[1:], strict=True)  # noqa: RUF007
        for entry in sorted(
            (-scores[row, n], row, ids[row, n]) for row in range(first, last) for n in range(3)
        )[:k]
    ]
    step = beam_step(offsets, ids, scores, k)
    assert list(zip(-step.scores, step.parents, step.tokens, strict=True)) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"offsets": [1, 4]}, "starts at 0"),
        ({"offsets": [0, 3, 2, 4]}, "descend"),
        ({"offsets": [0, 3]}, "row count"),
        ({"offsets": [0, 1.5, 4]}, "whole numbers"),
        ({"k": 0}, "k must"),
        ({"candidate_scores": SCORES[:2]}, "candidate_scores"),
        ({"end_ids": [0]}, "last_tokens"),
        ({"accumulated": False}, "last_scores"),
    ],
)
def test_bad_arguments_are_refused(change, cause):
    good = {"offsets": [0, 1, 4], "candidate_ids": IDS, "candidate_scores": SCORES, "k": 2}
    with pytest.raises(InputError, match=cause):
        beam_step(**good | change)
