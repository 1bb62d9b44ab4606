import pytest

from tests.support.pipeline import Watched, pipeline_of, run
from tulkki.languages.detection import detect
from tulkki.text.protection import prose_of
from tulkki.translation.checks import Flag, problems
from tulkki.translation.events import Partial


def test_an_edit_redoes_only_its_own_sentence():
    model = Watched()
    pipeline = pipeline_of(model)
    run("Good morning. I am tired. Good morning.", model, pipeline=pipeline)
    edited = run("Good morning. I am happy. Good morning.", model, pipeline=pipeline)
    assert model.inputs == ["Good morning.", "I am tired.", "I am happy."]
    assert edited.text == run("Good morning. I am happy. Good morning.").text
    run("Good morning.", model, pipeline=pipeline, beam_size=1)
    assert len(model.inputs) == 4


def test_a_pivot_streams_only_the_target_language_and_keeps_earlier_flags():
    path = ("de", "en", "fr")
    outcome = run("Wo ist der Bahnhof?", Watched("de-en"), Watched("en-mul"), path=path)
    assert outcome.text == "Où se trouve la gare ?"
    assert {each.text[:2] for each in outcome.events if isinstance(each, Partial)} == {"O", "Où"}
    wrong = Watched("de-en", answer=lambda _: "I have 31 books.")
    assert Flag.DIGITS in run("Ich habe 13 Bücher.", wrong, Watched("en-mul"), path=path).flags


def test_words_that_the_model_cannot_read_come_back():
    assert run("I live in Łódź.").text == "Ich lebe in Łódź."


@pytest.mark.parametrize(
    ("source", "translation", "flags"),
    [
        ("I have 3 cats.", "Ich habe drei Katzen.", []),
        ("I have 3 cats.", "Ich habe 4 Katzen.", [Flag.DIGITS]),
        ("I have 347 cats.", "Ich habe Katzen.", [Flag.DIGITS]),
        ("It opens at 5 pm.", "Es öffnet um 17:00 Uhr.", []),
        ("Due 12/31/2020.", "Fällig am 31.12.2020.", []),
        ("It costs 1,000.50.", "Il coûte 1\u202f000,50.", []),
        ("It costs 1,200.", "Es kostet 200,1.", [Flag.DIGITS]),
        ("Room 42 is here.", "الغرفة ٤٢ هنا.", []),
        ("About 30,000 people came.", "大约3万人来了。", []),
        ("It happened in spring.", "Es geschah im Frühling 1987.", [Flag.DIGITS]),
        ("We waited for hours, and then we went home.", "Wir warteten.", [Flag.SHORT]),
        ("We waited for hours, and then we went home.", "我们等了几个小时才回家。", []),
        ("Look at it.", "Siehhahahahahahahaha", [Flag.LOOP]),
        ("He moved the files.", "He moved the files.", [Flag.COPIED]),
        ("Anna Example", "Anna Example", []),
    ],
)
def test_checks(source, translation, flags):
    assert problems(source, translation, "", "") == flags


@pytest.mark.parametrize(
    ("text", "expected", "language"),
    [
        ("Danke, der Termin passt uns gut.", ("en",), "de"),
        ("Hello", ("en",), "en"),
        ("這個會議改期了。你們週四有空嗎？", (), "zh-Hant"),
        (
            "Où est la gare la plus proche ? https://example.org/the-nearest-railway-station",
            (),
            "fr",
        ),
        (" 12:30 … ", ("en",), None),
    ],
)
def test_detection(text, expected, language):
    assert detect(prose_of(text), expected) == language


def test_a_prefix_is_for_the_last_language_only():
    models = Watched("de-en"), Watched("en-mul")
    outcome = run("Ich bin müde.", *models, path=("de", "en", "fr"), target_prefix="Je suis")
    assert outcome.translations[0].via == ("I'm tired.",)
    assert outcome.text.startswith("Je suis fatigué")
