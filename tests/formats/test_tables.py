import csv
import io
from pathlib import Path

import pytest

from tests.support.files import SAMPLES, opened, rendered, texts, translate_file
from tulkki.formats.opening import open_document
from tulkki.formats.tables import cells
from tulkki.text.document import ReadOptions
from tulkki_engine import InputError


def upper(text, name="a.csv", columns=()):
    document = open_document(Path(name), text.encode(), ReadOptions("en", "de", columns=columns))
    return rendered(document, str.upper).decode()


def test_a_model_changes_only_the_prose(tmp_path):
    before, after = (
        list(csv.reader(io.StringIO(path.read_text("utf-8"))))
        for path in (SAMPLES / "stock.csv", translate_file("stock.csv", tmp_path))
    )
    assert [[row[0], *row[3:]] for row in after[1:]] == [[row[0], *row[3:]] for row in before[1:]]
    assert "schnell" in after[1][2]
    assert after[2][2].count("\n") == 1


@pytest.mark.parametrize(
    "expected",
    [
        "id;text;price\r\n1;YES, IT IS.;1,5\r\n2;NO, NEVER.;2,5\r\n",
        "1;YES, IT IS.\n2;NO, NEVER.\n",
        '1,"YES; IT IS."\n2,"NO; NEVER."\n',
        "id|text\n1|YES, IT IS.\n",
        "sep=;\nid;text\n1;YES, IT IS, OR NOT.\n",
        'OUR PRICES,,\n\n,,\nid,LONG NAME,price\n1, "RED CAR" ,3\n\n2,"""OLD"" BOOK"',
        "text\nRED CAR\nTHE BOOK IS OLD; READ IT.\nBLUE SKY\n",
        '"id","text"\n"1","<p>MY <b>RED</b> CAR &amp; <a href=""x"">BOOK</a></p>"\n',
        "key,text\nsave,SAVE\nopen,OPEN\n",
    ],
)
def test_only_the_words_change(expected):
    assert upper(expected.lower().replace("our prices", "Our prices")) == expected


@pytest.mark.parametrize(
    "value",
    [
        "1,299.50",
        "12 kg",
        "USD 5",
        "12 Mar 2024",
        "March 3, 2024 10:30 pm",
        "2024-03-01T10:00:00Z",
        "ab-100",
        "user_name",
        "a@example.com",
        "https://a.example/b",
        "photo.png",
        "iPhone",
        "true",
        "-inf",
        "N/A",
        "#DIV/0!",
        "=SUM(a1) + b",
        '{"a": "b c"}',
        "en-GB",
    ],
)
def test_a_value_among_prose_is_kept(value):
    document = opened("a.tsv", f"The door is open.\nIt is late.\n{value}\n".encode())
    assert texts(document) == ["The door is open.", "It is late."]


def test_words_that_look_like_values_are_translated_or_listed():
    document = opened("a.csv", b"text\nMarket 5\n5 men\nRed\nYES\n")
    assert texts(document) == ["Market 5", "5 men", "Red"]
    assert document.skipped == ["what seem to be names or codes in the column text"]
    assert texts(opened("a.csv", b"Price,ISO\n5,EUR\n")) == ["Price"]


def test_names_and_codes_are_kept_and_listed():
    table = "first name,ref,tongue,text\nRose,ab1,en,Red\nBill,ab2,de,Blue\nMark,none,fi,Red\n"
    document = opened("a.csv", table.encode())
    assert texts(document) == ["first name", "Red", "Blue"]
    assert [each.rpartition("column ")[2] for each in document.skipped] == [
        *("first name", "ref", "tongue")
    ]


@pytest.mark.parametrize("columns", [("author",), (" AUTHOR ",), ("2",), ("b",), ("2", "Author")])
def test_chosen_columns_alone_are_translated(columns):
    table = "Title,Author\nA book,my father\nA film,12\n"
    assert upper(table, columns=columns) == table.replace("my father", "MY FATHER")


def test_a_wrong_choice_of_columns_is_explained():
    with pytest.raises(InputError, match="no column 'Txet'; its columns are id, Text"):
        upper("id,Text\n1,Hello\n", columns=("Txet",))
    with pytest.raises(InputError, match="chosen columns have no text"):
        upper("id,Text\n1,Hello\n", columns=("id",))
    with pytest.raises(InputError, match="no columns to choose"):
        upper("Hello", "a.txt", columns=("1",))


@pytest.mark.parametrize(
    ("name", "source", "written", "expected"),
    [
        ("a.csv", "1,Yes", 'Ja, "gut"', '1,"Ja, ""gut"""'),
        ("a.csv", "1;Yes", "Ja, gut", "1;Ja, gut"),
        ("a.csv", "Yes", "Ja, gut", '"Ja, gut"'),
        ("a.csv", "1,Yes", "-2+3", "1,'-2+3"),
        ("a.csv", "1,- Yes", "Ja", "1,- Ja"),
        ("a.csv", "1,- Yes", "cmd|a!b", "1,'- cmd|a!b"),
        ("a.tsv", "1\tYes", "Ja,\tgut", "1\tJa, gut"),
        ("a.tsv", "1\tYes", '"Ja', '1\t"""Ja"'),
    ],
)
def test_a_translation_stays_one_cell_of_text(name, source, written, expected):
    assert rendered(opened(name, source.encode()), lambda _: written).decode() == expected


def test_an_open_quote_and_too_many_cells_are_refused(monkeypatch):
    with pytest.raises(InputError, match="on line 2, a quotation mark is not closed"):
        upper('id,text\n1,"Hello\n2,"Yes"\n')
    monkeypatch.setattr(cells, "MAX_SEPARATORS", 5)
    with pytest.raises(InputError, match="limit of 5 separators"):
        opened("stock.csv")
