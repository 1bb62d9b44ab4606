"""Subtitles as people and programs write them. Capitals stand for the translation."""

import re

import pytest

from tests.support.files import opened, rendered, texts, translate_file


@pytest.fixture(params=["srt", "vtt"])
def ending(request):
    return request.param


def subtitles(ending, *cues):
    mark, head = (",", "") if ending == "srt" else (".", "WEBVTT\n\n")
    return head + "".join(
        f"{n + 1}\n00:00:{2 * n:02}{mark}000 --> 00:00:{2 * n + 2:02}{mark}000\n{text}\n\n"
        for n, text in enumerate(cues)
    )


def document_of(ending, *cues):
    return opened(f"a.{ending}", subtitles(ending, *cues).encode())


def cues_in(data):
    return re.findall(r"-->[^\n]*\n(.*?)\n\n", data.decode(), re.DOTALL)


@pytest.mark.parametrize(
    "cues",
    [
        ["I am hungry", "Where is the station", "She has a red car."],
        ["I am hungry", "I want bread", "Tom has some"],
        ["Minulla on nälkä", "Missä on asema?", "Tule tänne"],
        ["I thought...", "Never mind."],
        ["help me", "help me"],
        ["我饿了", "车站在哪里", "她有一辆红色的车。"],
        ["お腹が空いた", "駅はどこですか"],
        ["배가 고파요", "역이 어디예요"],
        ["मुझे भूख लगी है।", "स्टेशन कहाँ है।"],
        ["أين المحطة؟\u200f", "أنا جائع.", "هيا بنا."],
        ["مجھے بھوک لگی ہے۔", "چلو گھر چلیں۔"],
        ["ርቦኛል።", "ወደ ቤት እንሂድ።"],
        ["Ես սոված եմ։", "գնանք տուն։"],
        ["Πού είναι;", "στον σταθμό."],
        ["「我饿了。」", "我们走吧。"],
    ],
    ids=lambda cues: ascii(cues[0])[:30],
)
def test_whole_utterances_stay_apart(ending, cues):
    document = document_of(ending, *cues)
    assert [t.rstrip("\u200f") for t in texts(document)] == [c.rstrip("\u200f") for c in cues]
    assert len({segment.paragraph for segment in document.segments}) == len(cues)


@pytest.mark.parametrize(
    ("cues", "space"),
    [
        (["my brother told me", "that he wants a house"], " "),
        (["If you have time,", "We can go"], " "),
        (["Yesterday I met", "John at the station."], " "),
        (["We are going to", "Paris"], " "),
        (["He told me that", "I should go."], " "),
        (["Please call Mr.", "Smith today."], " "),
        (["Wir brauchen heute", "Brot und Milch."], " "),
        (["如果你明天有时间，", "我们可以去咖啡馆"], ""),
        (["अगर कल समय हो", "तो हम चलेंगे।"], " "),
    ],
    ids=lambda value: ascii(value[:1])[:30],
)
def test_a_sentence_goes_on_in_the_next_cue(ending, cues, space):
    assert texts(document_of(ending, *cues)) == [space.join(cues)]


@pytest.mark.parametrize(
    "label",
    ["WARNING", "NOTE", "ACHTUNG", "ВНИМАНИЕ", "BREAKING NEWS", "STEP 2", "TEN YEARS AGO", "WATER"],
)
def test_a_word_before_a_colon_is_translated(ending, label):
    document = document_of(ending, "and so", f"{label}: The water is hot.")
    assert texts(document) == ["and so", f"{label}: The water is hot."]
    assert document.skipped == []


@pytest.mark.parametrize(
    "lead", ["JOHN: ", "- JOSÉ: ", ">> DR. DAY: ", "ИВАН: ", "O'BRIEN: ", "MARY ANN:\n", "WILL: "]
)
def test_a_speakers_name_is_kept_and_listed(ending, lead):
    document = document_of(ending, f"{lead}I will go.", "Bye, Will.")
    assert texts(document) == ["I will go.", "Bye, Will."]
    assert document.skipped == ["speakers' names"]
    first = cues_in(rendered(document, str.upper))[0]
    assert first.replace("&gt;", ">") == f"{lead}I WILL GO."


@pytest.mark.parametrize("code", ["\\N", "\\n", "\\h", " \\N ", "\\N\\N", "<br>", "<BR />", "[br]"])
def test_a_code_left_by_a_conversion_parts_words(ending, code):
    document = document_of(ending, f"I do not know{code}where she lives.")
    assert texts(document) == ["I do not know where she lives."]
    assert cues_in(rendered(document, str.upper)) == ["I DO NOT KNOW WHERE SHE LIVES."]


def test_a_break_code_parts_speakers_but_not_a_path(ending):
    document = document_of(ending, "- Where?\\N- In C:\\new\\Notes here.")
    assert texts(document) == ["Where?", "In C:\\new\\Notes here."]
    assert cues_in(rendered(document, str.upper)) == ["- WHERE?\n- IN C:\\NEW\\NOTES HERE."]


@pytest.mark.parametrize(
    "cues",
    [
        ["one two", "one two\nthree four", "three four\nfive six."],
        ["one two", "one two\nthree four", "one two\nthree four\nfive six."],
        ["one two\nthree four", "three four", "three four\nfive six.", "five six."],
        ["one", "one two", "one two\nthree", "one two\nthree four", "three four\nfive six."],
    ],
)
def test_rolling_captions_are_read_once_and_still_roll(ending, cues):
    document = document_of(ending, *cues)
    assert texts(document) == ["one two three four five six."]
    assert cues_in(rendered(document, str.upper)) == [cue.upper() for cue in cues]


YOUTUBE = """WEBVTT
Kind: captions
Language: en

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
my<00:00:00.500><c> brother</c><00:00:01.000><c> told</c><00:00:01.500><c> me</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
my brother told me
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
my brother told me
that<00:00:02.500><c> he</c><00:00:03.000><c> wants</c><00:00:03.500><c> a house</c>

"""


def test_youtubes_timestamps_stay_in_their_cues_and_in_order(tmp_path):
    document = opened("a.vtt", YOUTUBE.encode())
    assert (texts(document), document.skipped) == (["my brother told me that he wants a house"], [])
    (path := tmp_path / "a.vtt").write_text(YOUTUBE, "utf-8")
    output = translate_file(path, tmp_path).read_text("utf-8")
    assert re.findall(r"\d[\d:.]+", output) == re.findall(r"\d[\d:.]+", YOUTUBE)
    first, second, third = (re.sub("<.*?>", "", cue).strip() for cue in cues_in(output.encode()))
    assert "Bruder" in first
    assert first == second == third.splitlines()[0]
    assert "Haus" in third.splitlines()[1]
