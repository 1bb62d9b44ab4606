import csv

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tulkki.formats.exchange.glossary_entry import entry_from, made_exact, tidy, written_forms
from tulkki.formats.exchange.glossary_table import glossary_bytes, read_glossary
from tulkki.user.glossary import GlossaryEntry, merged
from tulkki_engine import InputError

ENTRIES = [
    GlossaryEntry("car", ("Wagen", "Wagens")),
    GlossaryEntry("door, front", ("Haustür",)),
    GlossaryEntry("Tulkki", ()),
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
        ("English,Exact\ncar,no\n", "name the columns English and German"),
        ("a," + "b" * 201, "over the limit of 200"),
        ("a,b\n" * 100_001, "over the limit of 100,000"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
    ids=range(17),
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_terms_that_look_like_a_header_stay_terms(tmp_path):
    rows = [("car", "Wagen"), ("source", "Quelle"), ("term", "Ziel"), ("English", "Deutsch")]
    content = "".join(f"{term},{form}\n" for term, form in rows)
    assert read(tmp_path, content) == [GlossaryEntry(term, (form,)) for term, form in rows]


@pytest.mark.parametrize(
    "header",
    [
        "SourceTerm,TargetTerm,Comment",
        "sourceterm,targetterm",
        "SOURCE_TEXT,TARGET_TEXT",
        "src-term,tgt-term",
        "Source.Term,Translated.Term",
        "OriginalPhrase,TranslatedPhrase",
        "EnglishTerm,GermanTranslation",
        "englishterm,germanterm",
        "term_en,term_de",
        "TermEN,TermDE",
        "Source EN,Target DE",
        "SourceLanguage,TargetLanguage",
        "Ausgangsbegriff,Zielbegriff",
    ],
)
def test_header_words_may_run_together(tmp_path, header):
    assert read(tmp_path, CLEAN.replace("English,German", header)) == ENTRIES


def test_columns_of_language_codes_are_not_forms(tmp_path):
    content = "SourceLanguage,TargetLanguage,SourceTerm,TargetTerm\nen,de,car,Wagen\n"
    assert read(tmp_path, content) == [GlossaryEntry("car", ("Wagen",))]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (CLEAN + "secret,\n", "line 5 has no translation, so it is skipped"),
        (CLEAN + "secret\nsecret, \nsecret,|\n", "lines 5, 6 and 7 have no translation"),
        (CLEAN + "secret,-\nsecret,???\nsecret,TBD\n", "lines 5, 6 and 7 have no translation"),
        (CLEAN + ",secret\n", "line 5 has no term"),
        (CLEAN + "secret,#N/A\n", "line 5 has a spreadsheet's error value"),
        (CLEAN + "secret,\n" * 30, "12, 13 and 21 more have no translation, so they are skipped"),
        ("secret\t\n" + TABS, "line 1 has no translation"),
        (("secret\t\n" + TABS).replace("\n", "\ten\tde\n"), "line 1 has no translation"),
    ],
    ids=range(8),
)
def test_incomplete_rows_are_skipped_and_named_by_line(tmp_path, content, warning):
    (path := tmp_path / "terms.csv").write_text(content, "utf-8")
    warnings = []
    assert read_glossary(path, "en", "de", warnings.append) == ENTRIES
    assert [warning in each and "secret" not in each for each in warnings] == [True]


@pytest.mark.parametrize(
    ("row", "forms"),
    [
        ("car,Wagen; Wagens|Auto", ("Wagen", "Wagens", "Auto")),
        ('car,"""Wagen""; ""Auto"" 1"', ('"Wagen"', '"Auto" 1')),
        ("car,C:\\;D:\\", ("C:\\", "D:\\")),
        ("this; that,dies; das | jenes; das", ("dies; das", "jenes; das")),
        ("a|b,a|b", ()),
        ('car,"""a|b"" | ""DNT"""', ("a|b", "DNT")),
    ],
)
def test_how_a_cell_is_parted_into_forms(tmp_path, row, forms):
    assert read(tmp_path, f"English,German\n{row}\n")[0].forms == forms


@pytest.mark.parametrize(
    ("piece", "times", "cause"),
    [
        ("a,b\n", 4_900_000, "limit of 1,100,000 lines"),
        ("a,b\n", 1_000_000, "limit of 250,000 rows"),
        ("\r", 2_000_000, "limit of 1,100,000 lines"),
        ("a,", 1_000_000, "line 5 is over the limit of 1,000 columns"),
        ("a", 200_000, "line 5, a cell is over the limit"),
    ],
)
def test_a_huge_table_is_refused_by_its_shape(tmp_path, piece, times, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, CLEAN + piece * times)


def test_a_spreadsheet_may_save_its_empty_columns_and_rows(tmp_path):
    assert read(tmp_path, ",\n" * 150_000 + CLEAN.replace("\n", "," * 16_380 + "\n")) == ENTRIES


PIECES = [*"=+-@'\", ;|\\?aÖ😀\t", " | ", '" ,', "do not translate", "DNT", "sep=", "term", "de"]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).map(tidy).filter(len)
glossaries = st.lists(
    st.builds(GlossaryEntry, words, st.lists(words, max_size=3).map(tuple), st.booleans()),
    max_size=4,
).map(merged)


@settings(max_examples=300)
@given(glossaries, st.sampled_from([".csv", ".tsv"]))
@example([GlossaryEntry("a;b", ("a;b", "c")), GlossaryEntry("English", ("German",))], ".csv")
@example([GlossaryEntry("a | b", ("a", "b")), GlossaryEntry("c", ('"d', 'e"', "#N/A"))], ".csv")
def test_an_export_holds_no_formula_and_reads_back_the_same(tmp_path, entries, suffix):
    data = glossary_bytes(entries, "en", "de", suffix)
    table = csv.reader(data.decode().splitlines(), delimiter="," if suffix == ".csv" else "\t")
    assert not any(cell[0] in "=+-@" for row in table for cell in row)
    assert read(tmp_path, data) == entries


@given(glossaries)
def test_the_editors_fields_give_back_the_entry_that_they_show(entries):
    assert [
        made_exact(entry_from(e.term, written_forms(e)), e.is_exact) for e in entries
    ] == entries


@pytest.mark.parametrize(
    "content",
    [
        "English,German,Exact\ncar,Wagen,yes\ndoor,Tür,no\nAcme,Acme,yes\n",
        "Exact match;Source;Target\nWAHR;car;Wagen\n;door;Tür\n0;Acme;DNT\n",
        "car\tWagen\texact\ndoor\tTür\nAcme\tAcme\n",
        "door,Tür,\ncar,Wagen,Exact\nAcme,Acme\n",
    ],
)
def test_a_column_says_which_terms_are_exact(tmp_path, content):
    expected = [("Acme", (), False), ("car", ("Wagen",), True), ("door", ("Tür",), False)]
    assert sorted(read(tmp_path, content)) == expected


def test_an_unclear_switch_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2, 'maybe' does not say whether"):
        read(tmp_path, "English,German,Exact\ncar,Wagen,maybe\n")


def test_in_the_editor_a_semicolon_is_part_of_a_form():
    assert entry_from("so", "also; daher | drum").forms == ("also; daher", "drum")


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
    assert read_glossary(path, *pair, pytest.fail) == [GlossaryEntry(row[0], row[1:])]
