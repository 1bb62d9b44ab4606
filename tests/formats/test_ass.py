import re

import pytest

from tests.support.files import SAMPLES, opened, rendered, texts, translate_file
from tulkki_engine import InputError


def line(text, start=1, style="Default", name=""):
    return f"Dialogue: 0,0:00:0{start}.00,0:00:0{start + 1}.00,{style},{name},0,0,0,,{text}\n"


@pytest.mark.parametrize("name", ["film.ass", "film.ssa"])
def test_a_model_changes_only_the_words(tmp_path, name):
    def frame(text):
        return [
            (fields[:9], re.findall(r"\{.*?\}|\\N", fields[9])) if each[:3] == "Dia" else each
            for each in text.split("\n")
            for fields in [each.split(",", 9)]
        ]

    before, after = (p.read_text("utf-8") for p in (SAMPLES / name, translate_file(name, tmp_path)))
    assert frame(after) == frame(before)
    assert re.search(r"\{\\i1\}Vater\{\\i0\}|\{\\b1\}meine\{\\b0\}", after)


@pytest.mark.parametrize(
    "expected",
    [
        r"{\an8\i1}YES, IT IS{\i0} TRUE.",
        r"{\p1}m 0 0 l 9 9{\p0}YES{\p2}m 1 1 b 2 2",
        r"{\c&H0000FF&}RED{\r} AND {\fnBig Font}BIG{\fn} WORDS",
        r"{\k10}ONE{\k20} TWO{a remark}",
        r"{\i1}- ONE?\N- TWO.{\i0}",
        r"{\pos(1,2)}TEN\hMILES",
    ],
)
def test_tags_and_drawings_stay(expected):
    source = re.sub(r"(?:(?<=\\[Nh])|(?<![\w&\\]))[A-MO-Z][A-Z]+", lambda m: m[0].lower(), expected)
    assert source != expected
    assert rendered(opened("a.ass", line(source).encode()), str.upper).decode() == line(expected)


@pytest.mark.parametrize(
    ("second", "is_joined"),
    [
        (line("we stay.", 2), True),
        (line("we stay.", 2, style="Sign"), False),
        (line("we stay.", 2, name="Anna"), False),
        (line(r"{\pos(1,2)}we stay.", 2), False),
        (line("we stay.", 1), False),
    ],
)
def test_a_sentence_goes_on_only_with_its_speaker(second, is_joined):
    document = opened("a.ass", (second + line("If it rains,  ")).encode())
    assert ("If it rains, we stay." in texts(document)) == is_joined


def test_the_fields_are_those_that_the_format_line_names():
    script = "[Events]\nformat: Start, End, Text\ndialogue: 0:0:1.0,0:0:2.0,Yes, yes, yes."
    assert texts(opened("a.ass", script.encode())) == ["Yes, yes, yes."]
    with pytest.raises(InputError, match="line 2 has too few fields"):
        opened("a.ass", b"[Events]\nDialogue: 0,Yes")
