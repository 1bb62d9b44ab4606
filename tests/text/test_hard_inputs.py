"""Inputs of the kinds that have broken other translators: on the small models, and on
stand-ins that misbehave in the way reported. Right-to-left panes are in tests/gui."""

import re

import pytest

from tests.support.pipeline import Watched, run
from tulkki.translation.checks import Flag
from tulkki.translation.events import Partial


def echo(**more):
    return Watched(answer=lambda text: f"Ja {text}", **more)


def saying(*answers, **more):
    return Watched(answer=lambda _: answers, **more)


def test_every_sentence_of_a_paragraph_reaches_the_model():
    text, model = (
        "The van is late. Dr. Example has the keys. Shall we wait? I would rather not.",
        Watched(),
    )
    outcome = run(text, model)
    assert (len(model.inputs), " ".join(model.inputs)) == (4, text)
    assert all(each.text for each in outcome.translations)
    assert outcome.text == " ".join(each.text for each in outcome.translations)


HINGE = (
    "A hinge comprising "
    + "; ".join(f"a pin {n} seated in a sleeve {n + 1}" for n in range(10, 40, 2))
    + "."
)


def test_a_long_sentence_keeps_its_numbers_or_is_flagged():
    def german(text):
        text = text.replace("A hinge comprising", "Ein Scharnier mit")
        return text.replace("a pin", "einem Stift").replace("seated in a sleeve", "in einer Hülse")

    model = Watched(answer=german)
    outcome = run(HINGE, model)
    assert (outcome.text, outcome.flags) == (german(HINGE), set())
    assert model.inputs[0].endswith(";")
    for lost in ("25", "39"):
        outcome = run(HINGE, Watched(answer=lambda text, n=lost: german(text).replace(f" {n}", "")))
        assert outcome.flags == {Flag.DIGITS}

    # The small model loses numbers, and each part where it does must say so.
    model = Watched()
    parts = run(HINGE, model).translations
    for source, part in zip(model.inputs, parts, strict=True):
        lost = set(re.findall(r"\d+", source)) - set(re.findall(r"\d+", part.text))
        assert Flag.DIGITS in part.flags or not lost


def test_stopping_at_the_length_limit_is_always_flagged():
    assert Flag.LENGTH in run("I think that Tom will come tomorrow.", max_length=4).flags


@pytest.mark.parametrize(
    "text",
    ["and then we walked on " * 200 + "to gate 7391", "雨" * 3000, "xq" * 900, "aﷺ " * 130],
    ids=len,
)
def test_overlong_input_is_cut_and_never_truncated(text):
    model = echo(reads_everything=True)
    run(text, model)
    assert all(len(model.tokenize(each).ids) <= 512 for each in model.inputs)
    assert re.sub(r"Ja|\s", "", run(text, model).text) == text.replace(" ", "")
    assert run(text, beam_size=1, max_length=5).flags


def test_an_empty_output_gives_way_to_another_hypothesis_or_the_source():
    text = "★★★☆☆ 汤太咸了，不过面条不错 (^_^)"
    model = saying("", "The soup is too salty, but the noodles are good", reads_everything=True)
    second = run(text, model, path=("zh-Hans", "en"))
    assert (second.text, second.flags) == (
        "★★★☆☆ The soup is too salty, but the noodles are good (^_^)",
        set(),
    )
    for model, flag in (
        (saying("", ".", reads_everything=True), Flag.EMPTY),
        (Watched(), Flag.UNREADABLE),
    ):
        outcome = run(text, model)
        assert (outcome.text, outcome.flags) == (text, {flag, Flag.LANGUAGE})


def test_emoji_come_back_whole_and_the_words_after_them_are_translated():
    model = Watched()
    outcome = run(
        "The roof is fixed. 🎉 Send the bill to the office 👩🏽\u200d🔧 by Friday.", model
    )
    assert model.inputs == ["The roof is fixed.", "Send the bill to the office by Friday."]
    assert re.fullmatch(r"Das Dach[\w ]+\. 🎉 \w[\w ]+ 👩🏽\u200d🔧[\w ]*\.", outcome.text)


def test_lines_without_letters_are_copied_and_never_reach_the_model():
    model = echo()
    assert (
        run("Agenda\n\n   \n-- \n* * *\n…\nEnd", model).text
        == "Ja Agenda\n\n   \n-- \n* * *\n…\nJa End"
    )
    assert run("14\n27\n08:45\n3/12", model).text == "14\n27\n08:45\n3/12"
    assert model.inputs == ["Agenda", "End"]


def test_a_loop_is_avoided_or_flagged_but_real_repetition_is_allowed():
    text, loop = (
        "Why It Matters: Picture A Drawer That Sorts Itself!!",
        "Warum es zählt: " + "eine Lade, " * 9,
    )
    assert run(text, saying(loop)).flags == {Flag.LOOP}
    assert run(text, saying(loop, "Warum es zählt: Denk an eine Lade!!")).flags == set()
    assert (
        run("No, no, no, not that drawer.", saying("Nein, nein, nein, nicht diese Lade.")).flags
        == set()
    )
    model = Watched()
    found = run(text, model).translations[0].hypotheses[0]
    assert len(found.ids) <= 3 * len(model.tokenize(text).ids) + 10


def test_listed_names_come_back_verbatim_and_added_brackets_are_flagged():
    text, names = (
        "Kind regards,\nZorvane Quillfeather\nBrimblewick Tooling",
        ("Zorvane Quillfeather", "Brimblewick Tooling"),
    )
    assert run(text, keep=names).text.split("\n")[1:] == list(names)
    assert run("I met Zorvane Quillfeather yesterday.", keep=names).text.count(names[0]) == 1
    assert run(names[0], saying("Zorvane Quillfeather (Musiker)")).flags == {Flag.BRACKETS}


def test_changed_digits_are_flagged():
    text = "Please pay 1,100,447.50 EUR against order 7700311."
    assert run(text, saying("Bitte 1.100.447,50 EUR für Auftrag 7700311 zahlen.")).flags == set()
    assert run(text, saying("Bitte 1.100.477,50 EUR für Auftrag 7700311 zahlen.")).flags == {
        Flag.DIGITS
    }
    outcome = run(text)
    assert Flag.DIGITS in outcome.flags or "7700311" in outcome.text


def test_addresses_between_chinese_characters():
    url, mail = "https://example.org/new-forms/red_house?day=2", "help.desk@example.com"
    model = Watched(
        answer=lambda _: "The form is at Tom, please send it to John.", reads_everything=True
    )
    outcome = run(f"表格在{url}，请寄到{mail}。", model, path=("zh-Hans", "en"))
    assert outcome.text == f"The form is at {url}, please send it to {mail}."
    assert [each.replace(" ", "") for each in model.inputs] == ["表格在Tom，请寄到John。"]
    real = run(f"The form is at {url}, please send it to {mail}.").text
    assert (real.count(url), real.count(mail)) == (1, 1)


STAND_IN = re.compile(r"\b(?:Tom|John|Bob|Jim|Ken|\d\d)\b")


@pytest.mark.parametrize(
    "answer",
    [
        None,
        lambda text: "Ja " + STAND_IN.sub("", text, count=1),
        lambda text: "Ja " + STAND_IN.sub(r"\g<0> \g<0>", text),
        lambda text: " ".join(["Ja", *text.split()[::-1]]),
    ],
    ids=["real", "drops one", "doubles them", "reverses"],
)
def test_placeholders_survive_and_no_stand_in_leaks(answer):
    outcome = run(
        "%1$s moved %d files to {folder} for {{team.label}} at %s.", Watched(answer=answer)
    )
    found = re.findall(r"%1\$s|%[ds]|\{+[\w.]+\}+", outcome.text)
    assert sorted(found) == sorted(["%1$s", "%d", "{folder}", "{{team.label}}", "%s"])
    assert found.index("%d") < found.index("%s")
    assert not any(STAND_IN.search(getattr(event, "text", "")) for event in outcome.events)


def test_capitals_translate_like_the_plain_sentence():
    shouted = run("KEEP THIS DOOR CLOSED AT NIGHT")
    assert shouted.text == run("Keep this door closed at night").text.upper()
    assert all(each.text.isupper() for each in shouted.events if isinstance(each, Partial))
    assert "https://example.org/Map" in run("I WANT THE MAP AT https://example.org/Map").text


def test_meaningful_case_survives_or_is_flagged():
    text, model = "The sensor draws 5 mW, not 5 MW, at pH 7.", Watched()
    outcome = run(text, model)
    assert model.inputs == [text]
    is_kept = all(each in outcome.text for each in ("mW", "MW", "pH"))
    assert is_kept or outcome.flags & {Flag.CASE, Flag.UNIT}
    assert run(text, saying("Der Sensor zieht 5 MW, nicht 5 MW, bei pH 7.")).flags == {Flag.CASE}


def test_soft_hyphens_and_curly_quotes_translate_like_their_plain_forms():
    def english(text):
        return run(text, Watched("de-en"), path=("de", "en")).text

    assert english("Die Haus\u00adrat\u00adver\u00adsicherung zahlt.") == english(
        "Die Hausratversicherung zahlt."
    )
    assert run("“I don’t know,” he said.").text == run('"I don\'t know," he said.').text
    model = echo(reads_everything=True)
    run("می\u200cخواهم", model)
    assert model.inputs == ["می\u200cخواهم"]


def test_offsets_index_the_original_text_despite_soft_hyphens(en_de):
    text = "The in\u00adsur\u00adance pays."
    assert text[slice(*en_de.tokenize(text).spans[-2])] == "."


def test_sentences_are_split_by_the_source_and_joined_by_the_target():
    chinese = run(
        "会议改期了。你周四有空吗？请尽快回复！",
        saying("Yes.", reads_everything=True),
        path=("zh-Hans", "en"),
    )
    assert chinese.text == "Yes. Yes. Yes."
    assert (
        run("It is raining. Bring a coat.", saying("好。"), path=("en", "zh-Hans")).text
        == "好。好。"
    )


def test_wrapped_lines_are_joined_unless_that_is_switched_off():
    text = "The committee has decided to post-\npone the vote until all members have\n"
    text += "read the report.\n\nUnit 4\nNorth Yard"
    joined, apart = echo(), echo()
    sentence = (
        "The committee has decided to postpone the vote until all members have read the report."
    )
    assert run(text, joined).text == f"Ja {sentence}\n\nJa Unit 4\nJa North Yard"
    run(text, apart, unwrap=False)
    assert apart.inputs == [line for line in text.split("\n") if line]


def test_markers_and_indentation_come_back():
    text = "## Packing\n\n- two towels\n    - one spare\n1. Lock up\n> > Did you call?\n"
    assert run(text, saying("Text")).text == "## Text\n\n- Text\n    - Text\n1. Text\n> > Text\n"
    assert re.sub(r"[^\W\d].*", "", run(text).text) == "## \n\n- \n    - \n1. \n> > \n"


def test_every_segment_gets_the_target_token():
    model = Watched("en-mul")
    outcome = run("The shop opens at nine. It closes at five.", model, path=("en", "fr"))
    assert set(model.targets_asked) == {"fra"}
    assert outcome.text.count("heures") == 2
    assert ">>" not in outcome.text


def test_a_paragraph_in_the_target_language_is_copied_and_a_third_language_flagged():
    quoted = "> Could we move the visit to Thursday afternoon?"
    thread = (
        f"Danke, der Termin passt uns gut.\n\n{quoted}\n\nLe train part demain matin à huit heures."
    )
    outcome = run(thread, Watched("de-en"), path=("de", "en"))
    assert outcome.text.startswith("Thank")
    assert f"\n\n{quoted}\n\n" in outcome.text
    assert [Flag.LANGUAGE in each.flags for each in outcome.translations] == [False, False, True]


def test_detection_never_overrides_the_choice():
    text = "Could we move the visit to Thursday afternoon?\n\nThe train leaves tomorrow at eight."
    outcome = run(text, echo(), path=("de", "en"))
    assert (outcome.text.count("Ja "), outcome.flags) == (2, {Flag.LANGUAGE})


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("Look (at a.txt) now.", "Sieh (auf Tom ) hin.", "Sieh (auf a.txt) hin."),
        ("It is {n}px wide.", "Es ist Tom px breit.", "Es ist {n}px breit."),
        ("Is it a.txt?", "Est-ce Tom ?", "Est-ce a.txt ?"),
    ],
)
def test_no_space_comes_between_protected_text_and_what_it_touched(text, answer, expected):
    assert run(text, saying(answer, reads_everything=True)).text == expected
