import random
from contextlib import suppress

import pikepdf
import pytest

from tests.support.files import rendered, texts
from tests.support.pdf import column, line, made, read, translated
from tulkki.formats.pdf import limits, operators
from tulkki.formats.pictures import recognition
from tulkki_engine import InputError

START = [
    "The committee met in the town hall",
    "and agreed that the new railway sta-",
    "tion should be built beside the river,",
]
END = [
    "where the old harbour used to be, as",
    "soon as the money for it is found in",
    "the budget.",
]
WHOLE = (
    "The committee met in the town hall and agreed that the new railway station should be built "
    "beside the river, where the old harbour used to be, as soon as the money for it is found in "
    "the budget."
)


def text_of(data):
    return rendered(read(data, saved_as=".txt"), str).decode()


@pytest.mark.parametrize("order", [1, -1])
def test_a_sentence_is_whole_across_columns_however_they_are_drawn(order):
    parts = [line(50, 650, "Minutes", "B", 16), column(50, 600, START), column(230, 620, END)]
    assert texts(read(made("".join(parts[::order])))) == ["Minutes", WHOLE]


def test_heads_page_numbers_line_numbers_and_footnotes_stay_out_of_a_sentence():
    head = line(50, 770, "Report of the committee")
    note = line(50, 103, "1", size=5) + line(54, 100, "It met twice.", size=8)
    first = head + column(50, 160, START) + column(25, 160, "123") + note + line(300, 30, "1")
    second = head + column(50, 700, END) + column(25, 700, "456") + line(300, 30, "2")
    assert set(texts(read(made(first, second)))) == {
        "Report of the committee",
        WHOLE,
        "It met twice.",
    }


def test_a_raised_mark_does_not_join_a_number():
    data = made(
        "BT /R 10 Tf 50 500 Td (It has 83,190,556) Tj /R 6 Tf 4 Ts (2) Tj "
        "/R 10 Tf 0 Ts ( people.) Tj ET"
    )
    assert texts(read(data)) == ["It has 83,190,556 people."]
    assert text_of(data) == "It has 83,190,556² people.\n"


def test_cells_do_not_fuse_and_a_wrapped_cell_is_whole():
    grid = "48 480 62 32 re S 110 480 70 32 re S "
    ruled = grid + column(50, 500, ["Eye bleeding", "at night"]) + line(112, 500, "Common")
    rows = [("Anaemia", "Rare"), ("Nausea", "Often"), ("Fever", "Never")]
    bare = column(50, 400, [a for a, _ in rows]) + column(110, 400, [b for _, b in rows])
    assert texts(read(made(ruled + bare))) == ["Eye bleeding at night", "Common", *sum(rows, ())]
    assert "Nausea\tOften" in text_of(made(bare))


def test_a_symbol_fonts_bullet_starts_an_item():
    def private_bullet(pdf):
        table = b"begincmap 1 beginbfchar <B7> <F0B7> endbfchar endcmap"
        pdf.pages[0].Resources.Font.S.ToUnicode = pdf.make_stream(table)

    items = column(50, 500, "··", "S") + column(68, 500, ["some fresh bread", "a little milk"])
    assert text_of(made(items, change=private_bullet)) == "• some fresh bread\n\n• a little milk\n"


def test_code_and_formulas_are_not_sent_to_the_model():
    inline = (
        "BT /R 10 Tf 50 500 Td (Call ) Tj /C 10 Tf (open) Tj /R 10 Tf ( before you read.) Tj ET"
    )
    formula = "BT /T 10 Tf 200 450 Td (y = 2) Tj /S 10 Tf (pa) Tj ET"
    data = made(inline + formula + line(50, 400, "import os", "C"))
    assert texts(read(data)) == ["Call {_0} before you read."]


@pytest.mark.parametrize("matrix", ["0 1 -1 0 700 0", "-1 0 0 -1 600 900", ".8 .6 -.6 .8 500 0"])
def test_turned_text_is_read_along_itself(matrix):
    assert texts(read(made(f"{matrix} cm " + column(50, 500, START + END)))) == [WHOLE]


def test_text_that_is_drawn_twice_is_read_once():
    assert texts(read(made(line(50, 500, "Bold words") + line(50.3, 500, "Bold words")))) == [
        "Bold words"
    ]


def test_a_form_that_draws_itself_ends():
    def add_form(pdf):
        form = pdf.make_stream((line(50, 500, "Hello there") + "/F Do").encode())
        form.Subtype, form.BBox = pikepdf.Name.Form, [0, 0, 600, 800]
        pdf.pages[0].Resources.XObject = {"/F": form}

    assert texts(read(translated(made("/F Do", change=add_form)))) == ["HELLO THERE"]


@pytest.mark.parametrize(
    ("module", "limit"),
    [(limits, "MAX_PAGES"), (operators, "MAX_GLYPHS"), (operators, "MAX_OPERATORS")],
)
def test_limits_are_stated(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match="limit of 1 "):
        read(made(line(50, 500, "One page"), ""))


def test_a_mangled_file_is_translated_or_refused(monkeypatch):
    monkeypatch.setattr(recognition, "read_lines", lambda *_: [])  # a second for each broken font
    chance, done = random.Random(0), 0
    whole = made("48 400 300 120 re S " + column(50, 500, START + END), compress_streams=False)
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(9, len(data))] = chance.choice(b"0 9/([<-.qQ")
        with suppress(InputError):
            done += rendered(read(bytes(data)), str.upper).startswith(b"%PDF")
    assert done > 20


def test_a_short_heading_under_two_columns_is_read_after_both():
    lines = ["the words of a column that goes on and on"] * 5
    left = column(50, 700, ["First come the words of the left column and", *lines])
    right = column(300, 700, [*lines, "until they end."])
    below = line(50, 610, "Notes", "B") + line(50, 592, "This one runs across both columns. " * 3)
    assert "until they end. Notes This" in " ".join(texts(read(made(left + right + below))))


def justified(x, y, lines, width):
    """In Courier, whose letters are all 6 wide."""
    spacings = [(width - 6 * len(text)) / max(1, text.count(" ")) for text in lines]
    return "".join(
        f"{spacing} Tw " + line(x, y - 12 * number, text, "C")
        for number, (text, spacing) in enumerate(zip(lines, spacings, strict=True))
    )


def test_a_sentence_is_whole_in_very_narrow_justified_columns():
    first = ["The people who had", "several outages", "during last autumn", "are all to be paid"]
    first += ["some money back by", "the water admin-"]
    second = ["istration, if they", "apply before", "the end of the new", "year, and can show"]
    second += ["a copy of the last", "bill that is paid."]
    data = made(justified(50, 500, first, 108) + justified(175, 500, second, 108))
    assert texts(read(data)) == [" ".join(first + second).replace("- ", "")]


def test_the_numbers_of_widely_spaced_lines_stay_out_of_them():
    rows = [(str(5 + n), text) for n, text in enumerate(START + END)]
    data = made(
        "".join(
            line(45 - 5.56 * len(number), 600 - 26 * n, number) + line(56, 600 - 26 * n, text)
            for n, (number, text) in enumerate(rows)
        )
    )
    assert texts(read(data)) == [WHOLE]


def test_a_paragraph_may_start_on_a_pages_last_line():
    first = column(50, 110, START + END[:2]) + line(50, 50, "the budget.")
    first += line(50, 34, "The mayor said that all the work")
    data = made(first, column(50, 740, ["would be done before the end of", "the year."]))
    assert texts(read(data))[1] == (
        "The mayor said that all the work would be done before the end of the year."
    )


def test_a_column_that_starts_higher_is_still_read_second():
    title = line(50, 700, "A title that is long enough to run right across both of the columns")
    second = line(230, 630, "where it will stand.") + column(230, 610, [*START, "too."])
    data = made(title + column(50, 612, START) + second)
    assert texts(read(data))[1].endswith("beside the river, where it will stand.")


def test_rows_in_small_letters_do_not_fuse():
    cells = column(50, 500, ["cast iron", "plastic", "red clay"])
    assert len(texts(read(made(cells + column(130, 500, ["84", "12", "60"]))))) == 3


def test_a_displayed_formula_is_no_part_of_the_lines_around_it():
    data = made(
        column(50, 512, START[1:])
        + line(110, 486, "y = ax + b", "T")
        + line(50, 472, "where the slope is known from the start.")
    )
    assert not any("=" in text for text in texts(read(data)))
    assert texts(read(data))[-1] == "where the slope is known from the start."


def test_an_address_is_whole_when_each_of_its_lines_has_a_link():
    def add_links(pdf):
        link = {"/Subtype": pikepdf.Name.Link, "/A": {"/URI": "https://example.org/all/rules"}}
        places = [92, 497, 185, 509], [49, 485, 85, 497]
        shared = [pdf.make_indirect(pikepdf.Dictionary(link | {"/Rect": each})) for each in places]
        for page in pdf.pages:
            page.Annots = shared

    lines = ["Read it at https://example.org/", "all/rules before you sign."]
    data = made(*[column(50, 500, lines)] * 2, change=add_links)
    whole = ["Read it at https://example.org/all/rules before you sign."] * 2
    assert texts(read(data)) == whole
    result = translated(data, lambda text: text.replace("Read it at", "See"))
    assert texts(read(result)) == [text.replace("Read it at", "See") for text in whole]


def test_an_address_is_whole_across_three_lines():
    def add_links(pdf):
        link = {"/Subtype": pikepdf.Name.Link, "/A": {"/URI": "https://example.org/reports"}}
        places = [126, 497, 220, 509], [49, 485, 220, 497], [49, 473, 85, 485]
        pdf.pages[0].Annots = [pikepdf.Dictionary(link | {"/Rect": each}) for each in places]

    lines = ["You can read it at https://example.org/", "reports/of_the_water_authority/2018-"]
    data = made(
        column(50, 500, [*lines, "035.pdf before you sign the contract."]), change=add_links
    )
    assert texts(read(data)) == ["".join(lines) + "035.pdf before you sign the contract."]
