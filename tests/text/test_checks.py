from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import pairs_in
from tulkki.languages.detection import other_language
from tulkki.text.protection import prose_of
from tulkki.translation.checks import REASONS, Flag, problems

HERE = Path(__file__).parent
REPORTED = (HERE.parent / "reported" / "checks.tsv").read_text("utf-8").splitlines()[1:]
CASES = [
    line.split(" | ") for line in (HERE / "check_cases.txt").read_text("utf-8").splitlines()[1:]
]
SETS = [("tatoeba.en-de", "de"), ("tatoeba.en-fr", "fr"), ("newstest2014.en-de", "de")]


@pytest.mark.parametrize("line", REPORTED)
def test_reported_pairs(line):
    source, translation, is_flagged = line.split("\t")
    assert bool(problems(source, translation, "en", "de")) == (is_flagged == "yes")


@pytest.mark.parametrize(("codes", "source", "right"), [case[:3] for case in CASES])
def test_a_right_translation_passes_both_ways(codes, source, right):
    first, second = codes.split()
    assert problems(source, right, first, second) == []
    assert problems(right, source, second, first) == []


@pytest.mark.parametrize(
    ("codes", "source", "wrong"), [(*case[:2], wrong) for case in CASES for wrong in case[3:]]
)
def test_a_wrong_translation_gets_its_flag(codes, source, wrong):
    flag, translation = wrong.split(": ", 1)
    assert problems(source, translation, *codes.split()) == [flag]


@pytest.mark.parametrize(("name", "code"), SETS)
def test_at_most_one_human_translation_in_a_hundred_is_flagged(data, name, code):
    pairs = pairs_in(data, name)
    assert sum(bool(problems(a, b, "en", code)) for a, b in pairs) <= len(pairs) / 100
    assert sum(bool(problems(b, a, code, "en")) for a, b in pairs) <= len(pairs) / 100


PIECES = [
    *"0159 .,:-/'$%<½万点๋ी٣²\ud800İß",
    "000",
    "million",
    "two",
    "pm",
    "May",
    "half past",
    "EUR",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(TEXTS, TEXTS, st.sampled_from(["", "en", "de", "zh-Hans", "ar", "no such"]))
def test_any_text_agrees_with_itself_and_is_checked_without_error(text, other, language):
    assert not {Flag.DIGITS, Flag.UNIT} & set(problems(text, text, language, language))
    assert set(problems(text, other, language, "en")) <= REASONS.keys()


@pytest.mark.parametrize("piece", ["7", "7 ", "7.", "7 million ", "1万", "hundred "])
def test_very_many_digits_are_still_compared(piece):
    text = f"Take {piece * 1000} now"
    assert Flag.DIGITS not in problems(text, text, "en", "en")
    assert Flag.DIGITS in problems(f"{text}, 34", f"{text}, 35", "en", "en")


def test_a_line_without_letters_needs_none_in_its_translation():
    assert problems("1,250.50", "1.250,50", "en", "de") == []
    assert problems("1250", "1259", "en", "de") == [Flag.DIGITS]


def test_every_flag_has_a_reason_and_is_documented():
    page = (HERE.parents[1] / "docs" / "checks.md").read_text("utf-8")
    assert [flag for flag in Flag if flag not in REASONS or f"`{flag}`" not in page] == []


@pytest.mark.parametrize(
    ("text", "source", "language"),
    [
        ("Wo ist der Bahnhof?", "en", "de"),
        ("Où est la gare ?", "de", "fr"),
        ("Где вокзал?", "en", "ru"),
        ("Я устал.", "en", "ru"),
        ("Я устал.", "ru", None),
        ("Где је станица?", "sr", None),
        ("α + β", "en", None),
        ("火车站在哪里？", "en", "zh-Hans"),
        ("這個會議改期了。", "en", "zh-Hant"),
        ("Where is the station?", "de", "en"),
        ("Where is the station?", "en", None),
        ("Jürgen Müller", "en", None),
        ("OK", "de", None),
        ("印刷設定", "ja", None),
        ("12:30 https://example.org/wo-ist-der-bahnhof", "en", None),
        ("Wo ist der Bahnhof?", "gsw", None),
    ],
)
def test_a_text_is_named_only_if_it_is_surely_in_another_language(text, source, language):
    assert other_language(prose_of(text), source) == language
