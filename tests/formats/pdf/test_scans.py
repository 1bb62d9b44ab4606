import io

import fpdf
import pytest
from PIL import Image

from tests.support.files import texts
from tests.support.pdf import column, line, made, picture_of, read, translated, words_on
from tulkki.formats.pictures import recognition
from tulkki_engine import InputError

SENTENCE = "The train leaves the station at noon."


def small(pdf):
    pdf.pages[0].MediaBox = [30, 470, 300, 540]


def scan(hidden="", typed=""):
    pdf = fpdf.FPDF(unit="pt", format=(270, 70))
    pdf.add_page()
    pdf.image(picture_of(made(line(50, 500, SENTENCE, size=12), change=small), scale=3), 0, 0, 270)
    pdf.set_font("helvetica", size=12)
    with pdf.local_context(text_mode="INVISIBLE"):
        pdf.text(20, 40, hidden)
    if typed:
        pdf.add_page()
        pdf.text(20, 40, typed)
    return bytes(pdf.output())


def test_a_scanned_page_in_a_mixed_file_comes_back_translated():
    pytest.importorskip("rapidocr")
    data = scan(typed="It is late.")
    assert texts(read(data)) == [SENTENCE, "It is late."]
    result, seen = translated(data, lambda _: "Der Zug"), io.BytesIO()
    assert words_on(result) == "Der Zug"
    picture_of(result, scale=3).save(seen, "PDF", resolution=216)
    assert texts(read(seen.getvalue())) == ["Der Zug"]


def test_a_scan_keeps_its_sizes_and_its_bold_headings():
    def crop(pdf):
        pdf.pages[0].MediaBox = [30, 430, 300, 540]

    pytest.importorskip("rapidocr")
    body = column(50, 490, ["The train leaves the station at noon and", "arrives in the evening."])
    page = line(50, 510, "Summer timetable", "B", 14) + body + line(50, 450, "NO DOGS", size=7)
    picture_of(made(page, change=crop), scale=3).save(data := io.BytesIO(), "PDF", resolution=216)
    found = [
        (each.size, each.style.face.is_bold) for each in read(data.getvalue()).pages[0].passages
    ]
    assert found == [(pytest.approx(size, rel=0.1), size == 14) for size in (14, 10, 7)]


def test_a_scrambled_layer_is_read_as_a_picture_and_removed():
    def scramble(pdf):
        small(pdf)
        table = b"begincmap 1 beginbfrange <21> <7E> <E021> endbfrange endcmap"
        pdf.pages[0].Resources.Font.R.ToUnicode = pdf.make_stream(table)

    pytest.importorskip("rapidocr")
    data = made(line(50, 500, SENTENCE, size=12), change=scramble)
    assert texts(read(data)) == [SENTENCE]
    assert words_on(translated(data, lambda _: "Der Zug")) == "Der Zug"


def test_without_the_picture_reader_scans_are_named_and_a_text_layer_is_still_used(monkeypatch):
    def missing(*_):
        raise InputError("install the reader")

    monkeypatch.setattr(recognition, "read_lines", missing)
    with pytest.raises(InputError, match="install the reader"):
        read(scan())
    assert "(install the reader) on page 1" in read(scan(typed="It is late.")).skipped[-1]
    assert words_on(translated(scan(hidden=SENTENCE), lambda _: "Der Zug")) == "Der Zug"


def illustrated(picture):
    pdf = fpdf.FPDF(unit="pt", format=(400, 300))
    pdf.add_page()
    pdf.set_font("helvetica", size=12)
    pdf.text(20, 40, "Read the notice.")
    pdf.image(picture, 20, 60, 270)
    return bytes(pdf.output())


def test_prose_in_a_picture_on_a_text_page_is_translated():
    pytest.importorskip("rapidocr")
    notice = "35 475 260 60 re S " + column(50, 510, [SENTENCE, "Do not be late for it."], size=12)
    document = read(data := illustrated(picture_of(made(notice, change=small), scale=3)))
    assert texts(document) == ["Read the notice.", SENTENCE, "Do not be late for it."]
    assert not document.skipped
    assert SENTENCE.upper() in words_on(translated(data))


def test_other_pictures_are_listed_without_being_read(monkeypatch):
    monkeypatch.delattr(recognition, "read_lines")
    document = read(illustrated(Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 50)))
    assert document.skipped == ["any words within pictures on page 1"]


def test_the_cells_of_a_scanned_table_keep_apart_and_keep_their_rules():
    pytest.importorskip("rapidocr")
    grid = "".join(f"48 {y} 90 18 re S " for y in (511, 493, 475))
    cells = line(50.5, 516, "Colour") + line(50.5, 498, "dark red") + line(50.5, 480, "white")
    before = picture_of(made(grid + cells, change=small), scale=3)
    before.save(data := io.BytesIO(), "PDF", resolution=216)
    assert texts(read(data.getvalue())) == ["Colour", "dark red", "white"]
    after = picture_of(translated(data.getvalue()), scale=3).convert("L")
    assert after.crop((54, 36, 55, 190)).getextrema()[1] < 128
