import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tulkki.formats.glossary_entry import entry_from
from tulkki.formats.glossary_table import glossary_bytes, read_glossary
from tulkki.store.glossaries import Entry, merged
from tulkki_engine import InputError

ENTRIES = [
    Entry("car", ("Wagen", "Wagens")),
    Entry("door, front", ("Haustür",)),
    Entry("Tulkki", ()),
]
CLEAN = 'English,German\ncar,Wagen | Wagens\n"door, front",Haustür\nTulkki,do not translate\n'
TABS = "car\tWagen|Wagens\ndoor, front\tHaustür\nTulkki\tTulkki\n"
SEMICOLONS = TABS.replace("\t", ";")


def read(tmp_path, content):
    (path := tmp_path / "terms.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_glossary(path, "en", "de", pytest.fail)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        TABS.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("mac_roman"),
        "Deutsch;Englisch\nWagen|Wagens;car\nHaustür;door, front\nTulkki;Tulkki\n",
        "German term\tEnglish term\nWagen|Wagens\tcar\nHaustür\tdoor, front\nDNT\tTulkki\n",
        "sep=;\n" + SEMICOLONS,
        "Our terms, 2026;;\n;;\nSOURCE;Target;Note\n"
        + SEMICOLONS.replace("\n", ";see, below\n;;\n"),
        "de-DE;fr;en\nWagen;voiture;car\nWagens;;car\nHaustür;porte;door, front\nDNT;;Tulkki\n",
        'Term , Form 1 , Form 2\n car , Wagen , Wagens\n "door, front" , Haustür\nTulkki,Tulkki',
        CLEAN.replace("Wagen | Wagens", '"Wagen\nWagens"') + CLEAN,
        TABS.replace("\n", "\ten\tde\n") + "car\tvoiture\ten\tfr\n",
    ],
)
def test_the_same_terms_however_they_were_saved(tmp_path, content):
    assert read(tmp_path, content) == ENTRIES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("English,German\nhouse,\n", "line 2 has no translation"),
        ("English,German\n,Haus\n", "line 2 has no term"),
        (CLEAN + "house, big,Villa\n", "line 5, there are more cells"),
        (CLEAN + 'a,"b\nc,d\n', "line 5, a quotation mark"),
        ("My terms\n" + TABS, "line 1 is not a term"),
        ("car,Wagen,a note\n", "name the columns English and German in a header"),
        ("Wagen,car\nHaustür,front door\nGröße,size\n", "German seems to come first"),
        (",,\n", "it is empty"),
        ("French,Spanish\nvoiture,coche\n", "its columns are French, Spanish"),
        ("car,Wagen;Wagens\ndog,Hund;Hunde\n", "both commas and semicolons"),
        ("English,German\nplus,#NAME?\n", "line 2 has a spreadsheet's error"),
        ("".join(f"car,Wagen{n}\n" for n in range(51)), "50 forms"),
        ("English,French\ncar,voiture\n", "its columns are English, French"),
        ("a," + "b" * 201, "over the limit of 200"),
        ("a,b\n" * 100_001, "over the limit of 100,000"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
    ids=range(16),
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_terms_that_look_like_a_header_stay_terms(tmp_path):
    rows = [("car", "Wagen"), ("source", "Quelle"), ("term", "Ziel"), ("English", "Deutsch")]
    content = "".join(f"{term},{form}\n" for term, form in rows)
    assert read(tmp_path, content) == [Entry(term, (form,)) for term, form in rows]


words = st.text("=+-@'\", aÖ😀\t", min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(words, words), max_size=4), st.sampled_from([".csv", ".tsv"]))
def test_an_export_holds_no_formula_and_reads_back_the_same(tmp_path, rows, suffix):
    entries = merged(entry_from(*row) for row in rows)
    data = glossary_bytes(entries, "en", "de", suffix)
    table = csv.reader(data.decode().splitlines(), delimiter="," if suffix == ".csv" else "\t")
    assert not any(cell[0] in "=+-@" for row in table for cell in row)
    assert read(tmp_path, data) == entries


@pytest.mark.parametrize(
    ("pair", "row", "page"),
    [
        (("de", "ru"), ("Auto", "машина"), "cp1251"),
        (("de", "pl"), ("Größe", "wielkość"), "cp1250"),
        (("el", "en"), ("αυτοκίνητο", "car"), "cp1253"),
        (("en", "de"), ("size", "Größe und Länge für Übergrößen"), "mac_roman"),
        (("en", "fr"), ("heart", "cœur d’or"), "cp1252"),
    ],
)
def test_the_code_page_is_that_of_the_language_that_needs_one(tmp_path, pair, row, page):
    (path := tmp_path / "terms.csv").write_bytes(";".join(row).encode(page))
    assert read_glossary(path, *pair, pytest.fail) == [Entry(row[0], row[1:])]
