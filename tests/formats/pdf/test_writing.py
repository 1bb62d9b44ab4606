import io

import docx
import numpy as np
import pikepdf
import pytest

from tests.support.files import rendered, texts
from tests.support.pdf import column, line, made, picture_of, place_of, read, translated, words_on
from tulkki.errors import PasswordNeeded
from tulkki.formats import fonts
from tulkki_engine import InputError

HELLO = line(50, 500, "Good morning")
CELL = "48 494 100 18 re S " + HELLO


def test_the_source_is_removed_and_its_neighbours_stay_where_they_were():
    data = made("BT /R 10 Tf 2 Tw .1 Tc 50 500 Td [(Secret price) -9000 (1,250)] TJ ET")
    result = translated(data, lambda _: "Preis")
    assert sorted(words_on(result).split()) == ["1,250", "Preis"]
    assert place_of(result, "1,250") == pytest.approx(place_of(data, "1,250"), abs=0.01)
    with pikepdf.open(io.BytesIO(result)) as pdf:
        streams = [each.read_bytes() for each in pdf.objects if isinstance(each, pikepdf.Stream)]
    assert not any(b"Secret" in each for each in streams)


def test_a_form_that_pages_share_is_translated_on_each():
    def add_form(pdf):
        form = pdf.make_stream(HELLO.encode(), Subtype=pikepdf.Name.Form, BBox=[0, 0, 600, 800])
        for page in pdf.pages:
            page.Resources.XObject = {"/F": form}

    result = translated(made("/F Do", "1 0 0 1 0 -90 cm /F Do", change=add_form))
    assert [words_on(result, page) for page in (0, 1)] == ["GOOD MORNING"] * 2


def test_size_weight_colour_and_alignment_are_kept():
    data = made("1 0 0 rg " + line(262.2, 700, "Welcome", "B", 17) + "0 g " + HELLO)
    result = translated(data, lambda text: text + " everyone")
    title = read(result).pages[0].passages[0]
    assert (title.size, title.style.face.is_bold, title.style.colour) == (17, True, (1, 0, 0))
    left, _, right, _ = place_of(result, "Welcome everyone")
    assert (left + right) / 2 == pytest.approx(300, abs=1.5)


def test_longer_text_takes_space_then_tightens_then_shrinks():
    def setting(content, text):
        ((placed,),) = read(made(content)).fitted([text], lambda _: None)
        return placed.setting

    assert setting(HELLO, "Einen guten Morgen " * 9) == (1, 1, 1)
    tight, small = setting(CELL, "Guten Morgen, Hanna"), setting(CELL, "Einen wunderschönen Tag")
    assert tight.scale == 1 > tight.squeeze
    assert 0.6 <= small.scale < 1


def test_what_does_not_fit_is_flagged_and_given_whole_in_a_note():
    long, document = "Ein sehr langer Satz " * 12 + "endet.", read(made(CELL))
    assert "note on page 1" in document.notes([long])[0]
    result = rendered(document, lambda _: long)
    with pikepdf.open(io.BytesIO(result)) as pdf:
        assert str(pdf.pages[0].Annots[0].Contents) == long
    ink = np.argwhere(np.asarray(picture_of(result).convert("L")) < 200)
    assert [*ink.min(axis=0), *ink.max(axis=0)] == pytest.approx([288, 48, 306, 148], abs=1.5)
    assert words_on(result).endswith("…")
    assert not document.notes(["Hallo"])


def test_a_growing_paragraph_pushes_the_next_one_down():
    first = ["The committee met in the town hall and", "agreed on the plan for the station."]
    data = made(column(50, 500, first) + line(50, 470, "Nobody objected to any of that."))
    result = translated(data, lambda text: text * 5 + " Ende" if "plan" in text else "Niemand")
    assert place_of(result, "Niemand")[3] < place_of(result, "Ende")[1] < 470


def test_inline_code_and_links_move_with_their_words():
    def add_link(pdf):
        link = {"/Subtype": pikepdf.Name.Link, "/Rect": [49, 497, 86, 509]}
        pdf.pages[0].Annots = [pdf.make_indirect(pikepdf.Dictionary(link))]

    content = (
        "BT /R 10 Tf 50 500 Td (Manuals say that ) Tj /C 10 Tf (open) Tj /R 10 Tf ( is safe.) Tj ET"
    )
    document = read(made(content, change=add_link))
    (source,) = texts(document)
    links = np.eye(len(source) + 8, len(source), -8, dtype=np.float32)
    links[:8, -1] = 1
    result = document.render(["Die und " + source], lambda _: links)
    assert words_on(result) == "Die und Manuals say that open is safe."
    with pikepdf.open(io.BytesIO(result)) as pdf:
        place = [*map(float, pdf.pages[0].Annots[0].Rect)]
    assert place == pytest.approx(place_of(result, "Manuals"), abs=3)


SCRIPTS = {
    "ru": "Доброе утро всем",
    "ar": "صباح الخير يا 25 صديقي",
    "he": "בוקר טוב Tulkki לכולם",
    "hi": "किताब हिन्दी में है",
    "ja": "おはようございます、皆さん。",
    "th": "สวัสดีตอนเช้า",
}


@pytest.mark.parametrize("language", SCRIPTS)
def test_every_script_is_drawn_in_a_subset_font_and_reads_back(language):
    result = translated(made(HELLO), lambda _: SCRIPTS[language], target=language)
    assert texts(read(result, source=language)) == [SCRIPTS[language]]
    assert len(result) < 60_000
    assert (np.asarray(picture_of(result)) < 160).sum() > 150


def test_right_to_left_text_starts_at_the_right():
    result = translated(made(HELLO), lambda _: "אחת 111 שתיים 222", target="he")
    assert place_of(result, "111")[0] > place_of(result, "222")[0]


def test_a_missing_font_is_named(monkeypatch):
    latin = fonts.font_for("a")
    monkeypatch.setattr(fonts, "_ranked", lambda *_: (latin,))
    with pytest.raises(InputError, match="Noto Sans Tamil"):
        translated(made(HELLO), lambda _: "வணக்கம்", target="ta")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_each_original_page_can_stand_to_the_left_of_its_translation(rotation):
    def turn(pdf):
        pdf.pages[0].obj.Rotate, pdf.pages[0].obj.CropBox = rotation, [20, 400, 320, 600]

    data = made(HELLO + line(50, 100, "Cropped away"), change=turn)
    assert texts(read(data)) == ["Good morning"]
    halves = np.hstack([picture_of(data), picture_of(translated(data))]).astype(int)
    assert (
        np.abs(np.asarray(picture_of(translated(data, side_by_side=True))) - halves).mean() < 0.05
    )


def test_a_locked_file_needs_its_password_and_stays_locked():
    data = made(HELLO, encryption=pikepdf.Encryption(user="sesame", owner="other"))
    result = translated(data, password="sesame")
    assert words_on(result, password="sesame") == "GOOD MORNING"
    for password, cause in (("", "locked"), ("wrong", "does not open")):
        with pytest.raises(PasswordNeeded, match=cause):
            read(result, password=password)


def test_bookmarks_and_comments_are_translated():
    def add(pdf):
        with pdf.open_outline() as outline:
            outline.root.append(pikepdf.OutlineItem("First chapter", 0))
        pdf.pages[0].Annots = [{"/Subtype": pikepdf.Name.Text, "/Contents": "Check this"}]

    with pikepdf.open(io.BytesIO(translated(made(HELLO, change=add)))) as pdf:
        assert pdf.Root.Outlines.First.Title == "FIRST CHAPTER"
        assert pdf.pages[0].Annots[0].Contents == "CHECK THIS"


def test_the_text_can_be_saved_for_word():
    document = read(made(line(50, 600, "Notice", "B", 18) + HELLO), saved_as=".docx")
    title, body = docx.Document(io.BytesIO(rendered(document, lambda t: f"<{t}\1"))).paragraphs
    assert (title.text, title.runs[0].bold, body.text) == ("<Notice ", True, "<Good morning ")


@pytest.mark.parametrize("written", [") Tj ET 0 0 600 800 re f (", "a\0b\n\x1b>> \\"])
def test_a_translation_is_never_taken_for_operators(written):
    result = translated(made(HELLO), lambda _: written)
    assert words_on(result).endswith(written[-1])
    assert np.asarray(picture_of(result)).mean() > 250


def test_an_item_whose_lines_happen_to_be_centred_keeps_clear_of_its_number():
    before = column(50, 530, ["The committee met in the town hall and", "agreed on these things."])
    item = line(60, 500, "\\(1\\) Is not a change to the plan,") + line(
        86.1, 488, "or to its date and cost."
    )
    result = translated(made(before + item), lambda text: text + " Yes, indeed it is so.")
    assert place_of(result, "(1)")[2] < place_of(result, "Is not")[0]


def test_a_label_may_grow_into_the_indent_of_a_column():
    wide = "these words run across the whole column of the page, from side to side"
    first = line(200, 700, "First words run to the side of the page and") + column(
        110, 688, [wide, wide, "and end."]
    )
    second = column(110, 645, ["More " + wide[6:], wide, "and they end too."])
    data = made(line(50, 700, "Label") + first + second)
    result = translated(
        data, lambda text: "A longer label than it was" if text == "Label" else text + "!"
    )
    assert words_on(result).count("!") == 2
    assert place_of(result, "it was")[2] < place_of(result, "First")[0]


@pytest.mark.parametrize("dots", ["." * 80, " ." * 40])
def test_the_dots_of_a_table_of_contents_give_way_and_its_numbers_stay(dots):
    data = made(column(50, 500, [f"Costs{dots}17", f"hints{dots}23"]))
    assert texts(read(data)) == ["Costs", "hints"]
    result = translated(data, lambda text: f"{text} in full detail")
    assert place_of(result, "17") == pytest.approx(place_of(data, "17"))
    assert place_of(result, ".")[0] == pytest.approx(place_of(result, "detail")[2] + 4, abs=4)


def test_a_highlight_and_a_line_through_words_move_with_them():
    marks = "1 1 0 rg 70 497.5 21.7 11.5 re f 0 g .5 w 94.5 503 m 108.4 503 l S "
    document = read(made(marks + line(50, 500, "Pay soon not later, please.")))
    assert texts(document) == ["Pay soon not later, please."]
    result = rendered(document, lambda text: text.replace("Pay", "WWW"))
    pixels = np.asarray(picture_of(result))
    yellow = np.argwhere((pixels == (255, 255, 0)).all(axis=2))[:, 1]
    assert (yellow.min(), yellow.max()) == pytest.approx(place_of(result, "soon")[::2], abs=2)
    (runs,) = read(result).pages[0].passages[0].lines
    assert [run.text for run in runs if run.style[0].source.is_struck] == ["not"]


def test_a_column_ends_above_the_page_number():
    lines = ["The committee met in the town hall and", "agreed to build a station by the", "river."]
    data = made(column(50, 140, lines) + line(400, 90, "7"))
    result = translated(data, lambda text: f"{text} {text} {text} Ende")
    assert place_of(result, "Ende")[1] > place_of(result, "7")[3]


def test_thai_wraps_between_syllables_rather_than_shrinks():
    cell = "48 440 100 72 re S " + HELLO
    ((placed,),) = read(made(cell), target="th").fitted(["ไปโรงเรียนเวลาเช้า" * 3], lambda _: None)
    assert placed.setting.scale == 1
    assert all(each.pieces[0].text[0] in "เโไ" for each in placed.lines)


@pytest.mark.parametrize("paint", [".8 g", "/Pale gs"])
@pytest.mark.parametrize("matrix", ["1 0 0 1 60 478", ".8 .6 -.6 .8 80 450"])
def test_a_watermark_neither_cuts_nor_hides_the_text_under_it(paint, matrix):
    def add_state(pdf):
        pdf.pages[0].Resources.ExtGState = {"/Pale": {"/ca": 0.2}}

    lines = ["The committee met in the town hall and", "agreed to build a station by the river"]
    lines += ["as soon as the money for it was found", "in the budget."]
    mark = f"q {paint} {matrix} cm {line(0, 0, 'Draft', 'B', 40)} Q "
    data = made(mark + "90 470 40 1 re f " + column(50, 500, lines), change=add_state)
    assert texts(read(data)) == [" ".join(lines), "Draft"]
    before, after = (
        np.asarray(picture_of(each).convert("L"))
        for each in (data, translated(data, lambda text: text.replace("Draft", "Entwurf")))
    )
    assert (after[before < 60] < 130).all()
    assert (after[before > 190] > 100).all()


def test_slanted_text_stays_on_its_page():
    data = made(".8 .6 -.6 .8 440 400 cm " + line(0, 0, "Only a draft", size=20))
    result = translated(data, lambda _: "Dies ist nur ein erster Entwurf zum Lesen")
    assert all(place_of(result, word)[2] < 600 for word in words_on(result).split())
