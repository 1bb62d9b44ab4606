"""Workbooks: what is translated, and what stays so that every formula computes as before."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.files import SAMPLES, opened, rendered, texts, translate_file
from tests.support.office import SHEET, found, ods, shouted, xlsx, xml
from tulkki.formats.packaged.easy_sentences import easy_sentences
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText
from tulkki_engine import InputError

GRID = [[f"cell {column}{row}" for column in "ABC"] for row in (1, 2, 3)]
EVERY_CELL = {text[-2:] for row in GRID for text in row}
TABLE = "xl/tables/table1.xml"
VALIDATION = '<x:dataValidation type="{}" sqref="{}"><x:formula1>{}</x:formula1></x:dataValidation>'
CONDITION = '<x:a sqref="{}"><x:cfRule type="{}"><x:formula>{}</x:formula></x:cfRule></x:a>'
FILTER = '<x:autoFilter ref="A1:C3"><x:filterColumn colId="2">{}</x:filterColumn></x:autoFilter>'
FORMULAS = {
    "SUM(A1:C3)+COUNTA(A:A)+ROW(B2)": "",
    'IF(A1="","",IF(B1<>"",1,2))': "",
    "SUM(OFFSET(A1,1,1))+SUM(IF(TRUE,A1:A3))": "",
    "LEN(B2)": "B2",
    "SUM(LEN($A$1),A2)": "A1",
    'A1&" and "&Sheet1!C3': "A1 C3",
    'COUNTIF(B:B,"cell*")': "B1 B2 B3",
    "SUMIF(A2:A3,C1,B2:B3)": "A2 A3 C1",
    "SUMIFS(A2:A3,B2:B3,1)": "B2 B3",
    'SUMPRODUCT((A2:A3="x")*1,B2:B3)': "A2 A3",
    'VLOOKUP("x",A2:C3,3,0)': "A2 A3 C2 C3",
    'VLOOKUP("x",A2:C3,D9,0)': "A2 A3 B2 B3 C2 C3",
    'INDEX(C2:C3,MATCH("x",A2:A3,0))': "A2 A3 C2 C3",
    "OFFSET(A1,D9,1)": "B1 B2 B3",
    'INDIRECT("C"&D9)': "C1 C2 C3",
    'LEN("A1")+LOG10(2)': "",
}


def stays(name, data):
    return " ".join(sorted(EVERY_CELL - {text[-2:] for text in texts(opened(name, data))}))


def in_opendocument(formula):
    def bracketed(match):
        address = f"[{match[1] or ''}.{match[2].replace(':', ':.')}]" if match[2] else None
        return address or match[0]

    pattern = r'"[^"]*"|(?:(\w+)!)?((?<!\w)\$?[A-D]\$?\d(?::[A-D]\d)?|[A-D]:[A-D])'
    return re.sub(pattern, bracketed, formula).replace(",", ";")


def table(names, cells="A1:C3", attributes=""):
    columns = "".join(f'<x:tableColumn name="{name}"/>' for name in names)
    return {TABLE: xml("x:table", columns, f'displayName="T" ref="{cells}" {attributes}')}


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_cell_stays_only_if_a_formula_reads_its_words(formula):
    assert stays("a.xlsx", xlsx([*GRID, [f"={formula}"]])) == FORMULAS[formula]
    assert stays("a.ods", ods([*GRID, [f"={in_opendocument(formula)}"]])) == FORMULAS[formula]


@pytest.mark.parametrize(
    ("formula", "kept"),
    [
        ("LEN(Outer)", "B2"),
        ("SUM(Outer)", ""),
        ("LEN(Ring)", ""),
        ("LEN('Sheet1'!a1)+LEN(Other!B1)+LEN([1]Sheet1!C1)", "A1"),
        ("LEN(Sheet0:Sheet9!A1)", "A1"),
        ("COUNTIF(2:2,1)", "A2 B2 C2"),
        ("SUM(T[cell B1])", "B1"),
        ("LEN(T[[#This Row],[cell B1]:[cell C1]])", "B1 B2 B3 C1 C2 C3"),
        ("LEN(T[[#This Row],cell A1])", "A1 A2 A3"),
        ("COUNTIF(T,1)", "A2 A3 B2 B3 C2 C3"),
        ('INDIRECT("Outer")', "B2"),
    ],
)
def test_formulas_are_followed_through_names_sheets_and_tables(formula, kept):
    defined = {"Outer": "Inner", "Inner": "Sheet1!$B$2", "Ring": "Ring"}
    names = "".join(f'<x:definedName name="{k}">{v}</x:definedName>' for k, v in defined.items())
    assert stays("a.xlsx", xlsx([*GRID, [f"={formula}"]], "", table(GRID[0]), names)) == kept


def test_a_formula_that_may_read_anything_is_the_reason_for_a_refusal():
    with pytest.raises(InputError, match="INDIRECT may read any"):
        opened("a.xlsx", xlsx([*GRID, ["=INDIRECT(ADDRESS(D8,D9))"]]))


def test_a_shared_formula_reads_for_each_of_its_cells():
    shared = '<x:c r="A4"><x:f t="shared" ref="A4:B4">LEN(A1)+LEN($A3)</x:f></x:c>'
    assert stays("a.xlsx", xlsx([*GRID, [shared]])) == "A1 A3 B1"


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        (VALIDATION.format("list", "A1", '"CELL A1, cell B3"'), "A1 B3"),
        (VALIDATION.format("list", "A1", "$C$2:$C$3"), "C2 C3"),
        (VALIDATION.format("textLength", "A1 B2", 9), "A1 B2"),
        (CONDITION.format("A2:B3", "expression", '$C2="x"'), "C2 C3"),
        (CONDITION.format("A2:A3", "cellIs", '"x"'), "A2 A3"),
        (CONDITION.format("A2:A3", "cellIs", -5), ""),
        (CONDITION.format("B2:B3", "duplicateValues", ""), "B2 B3"),
        (FILTER.format('<x:filter val="cell B2"/>'), "B2"),
        (FILTER.format("<x:customFilters/>"), "C2 C3"),
    ],
)
def test_rules_and_filters_keep_what_they_test(rule, kept):
    assert stays("a.xlsx", xlsx(GRID, rule)) == kept


@pytest.mark.parametrize(
    ("after", "kept"),
    [
        (
            '<table:content-validation table:name="v" '
            'table:condition="of:cell-content-is-in-list([$Sheet1.$C$2:.$C$3])"/>',
            "C2 C3",
        ),
        (
            '<a calcext:target-range-address="Sheet1.A2:Sheet1.B3"><calcext:condition '
            'calcext:value="formula-is([.$C2]=1)" calcext:base-cell-address="Sheet1.A2"/></a>',
            "C2 C3",
        ),
        (
            '<a calcext:target-range-address="Sheet1.A2:Sheet1.A3">'
            '<calcext:condition calcext:value="contains-text(&quot;x&quot;)"/></a>',
            "A2 A3",
        ),
        ('<table:filter-condition table:value="cell B2" table:operator="="/>', "B2"),
        ('<table:source-cell-range table:cell-range-address="Sheet1.A1:Sheet1.A2"/>', "A1 A2"),
        ('<table:named-range table:name="Mine" table:cell-range-address="$Sheet1.$B$1"/>', "B1"),
    ],
)
def test_so_do_those_of_opendocument(after, kept):
    last = ['<table:table-cell table:content-validation-name="v"/>', "=LEN(Mine)"]
    assert stays("a.ods", ods([*GRID, last], after)) == kept


def test_a_pivot_table_keeps_its_data():
    cache = {"xl/pivotCache1.xml": '<x:worksheetSource sheet="Sheet1" ref="A1:A3"/>'}
    assert stays("a.xlsx", xlsx(GRID, "", cache)) == "A1 A2 A3"


def test_repeated_cells_count_for_their_places_and_cost_nothing():
    wide = '<table:table-cell table:number-columns-repeated="16000"><text:p>Far and wide</text:p>'
    data = ods([[wide + "</table:table-cell>", "The last", "Not read"], ["=LEN([.WQK1])"]])
    assert texts(opened("a.ods", data)) == ["Far and wide", "Not read"]


@pytest.mark.parametrize(("reader", "shown"), [(1, "GOOD DAY"), ("=LEN(B1)", "Good day")])
def test_a_cell_that_repeats_another_follows_it_unless_it_is_read(reader, shown):
    repeating = '<x:c t="str"><x:f>A1</x:f><x:v>Good day</x:v></x:c>'
    data = shouted("a.xlsx", xlsx([["Good day", repeating, reader, "Hello"]]))
    assert found(data, SHEET, "//x:c[position() < 3]//text()") == [shown, "A1", shown]


def test_column_names_follow_their_cells_and_stay_apart():
    names = ["Start", "Beginning", "The end", "Two\nlines"]
    parts = table([each.replace("\n", "_x000a_") for each in names], "A1:D2")
    document = opened("a.xlsx", xlsx([names], "", parts))
    new = {"Start": "Anfang", "Beginning": "anfang", "The end": "Start"}
    translations = [new.get(each, each.upper()) for each in texts(document)]
    data = document.render(translations, None)
    assert found(data, SHEET, "//x:t/text()") == [*names[:3], "TWO\nLINES"]
    assert found(data, TABLE, "//x:tableColumn/@name") == [*names[:3], "TWO_x000a_LINES"]
    assert "“Start”, “Beginning”, “The end”" in document.notes(translations)[0]


def test_a_message_that_excel_would_refuse_as_too_long_stays():
    document = opened("a.xlsx", xlsx([], '<x:dataValidation promptTitle="Title" prompt="Text"/>'))
    data = rendered(document, lambda text: text * 7)
    assert found(data, SHEET, "//x:dataValidation/@*") == ["Title", "Text" * 7]


def test_codes_are_not_translated():
    rows = [["AB-12", "user_name", "TRUE", "#N/A", "Q1", "12 kg", "Room 12", "Open"]]
    assert texts(opened("a.xlsx", xlsx(rows))) == texts(opened("a.ods", ods(rows))) == rows[0][-2:]


@pytest.mark.parametrize("written", ["=1+1", "12"])
def test_a_translation_stays_a_text(written):
    data = rendered(opened("a.xlsx", xlsx([["Hello"]])), lambda _: written)
    assert found(data, SHEET, "//x:c[@t='inlineStr'][not(x:f)]//text()") == [written]
    data = rendered(opened("a.ods", ods([["Hello"]])), lambda _: written)
    assert found(data, "content.xml", "//table:table-cell[not(@*)]//text()") == [written]


@pytest.mark.parametrize("written", ["An _x0041_ here", "Two  spaces"])
def test_a_translation_is_read_back_as_it_was_written(written):
    for name, make in (("a.xlsx", xlsx), ("a.ods", ods)):
        data = rendered(opened(name, make([["Hello"]])), lambda _: written)
        assert texts(opened(name, data)) == [written]


def test_a_blank_translation_does_not_empty_a_cell():
    data = rendered(opened("a.xlsx", xlsx([["Hello"]])), lambda _: " ")
    assert found(data, SHEET, "//x:t/text()") == ["Hello"]


def test_a_header_keeps_its_codes_and_gains_none():
    header = "&amp;L&amp;12Tom &amp;&amp; me&amp;RPage &amp;P of &amp;N"
    data = xlsx([], f"<x:headerFooter><x:oddHeader>{header}</x:oddHeader></x:headerFooter>")
    new = {"Tom & me": "2 &Freunde", "Page {_0} of {_1}": "Seite {_0} von {_1}"}
    result = rendered(opened("a.xlsx", data), new.get)
    assert found(result, SHEET, "//x:oddHeader/text()") == ["&L&12 2 &&Freunde&RSeite &P von &N"]


def test_a_comment_keeps_its_author_and_a_mention_its_place():
    runs = "<x:r><x:rPr><x:b/></x:rPr><x:t>Office:</x:t></x:r><x:r><x:t>\nCall me.</x:t></x:r>"
    comment = f'<x:comment authorId="0"><x:text>{runs}</x:text></x:comment>'
    mention = '<x:mentions><x:mention startIndex="4" length="7"/></x:mentions>'
    parts = {
        "xl/comments1.xml": f"<x:author>Office</x:author>{comment}",
        "xl/threaded1.xml": f"<x:a><x:text>Ask @Office</x:text>{mention}</x:a>",
    }
    data = rendered(opened("a.xlsx", xlsx([], "", parts)), lambda text: f"Now: {text}")
    assert found(data, "xl/comments1.xml", "//x:t/text()") == ["Office:", "\nNow: Call me."]
    assert found(data, "xl/threaded1.xml", "//@startIndex") == ["9"]


def test_a_real_workbook_keeps_its_formatting_formulas_and_chart(tmp_path):
    before = (SAMPLES / "budget.xlsx").read_bytes()
    data = translate_file("budget.xlsx", tmp_path).read_bytes()
    strings = "xl/sharedStrings.xml"
    assert found(data, strings, "//x:r[x:rPr/x:b]/x:t/text()") == ["Vater"]
    assert found(data, SHEET, "//x:f/text() | //x:v/text()") == found(
        before, SHEET, "//x:f/text() | //x:v/text()"
    )
    cells = set(found(data, strings, "//x:t/text()"))
    assert {"Open", "Paid", "Wood", "Amount", "AB-12"} < cells
    copies = found(data, "xl/charts/chart1.xml", "//c:strCache//c:v/text()")
    assert copies != found(before, "xl/charts/chart1.xml", "//c:strCache//c:v/text()")
    assert {*copies, *found(data, TABLE, "//x:tableColumn/@name")} < cells


@pytest.mark.parametrize("formula", ["(" * 5000, "Name0"])
def test_a_formula_that_is_nested_too_deep_is_refused(formula):
    names = "".join(
        f'<x:definedName name="Name{n}">Name{n + 1}</x:definedName>' for n in range(999)
    )
    with pytest.raises(InputError, match="limit of 128"):
        opened("a.xlsx", xlsx([["Hello", f"={formula}"]], names=names))


PIECES = [
    "The",
    "Smith",
    "Dr.",
    "approx.",
    "etc.",
    "house.",
    "what?",
    "a)",
    "ii.",
    "3.5",
    "2.",
    "(it",
    "is)",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES, '"No', 'go."', "-", "", "ca.", "I"]), min_size=1, max_size=7)
)
def test_the_short_cut_finds_the_same_sentences_as_the_rules(words):
    text = " ".join(words)
    for language in ("en", "de"):
        plain = PlainText(text, ReadOptions(language, "fr", unwrap=False))
        assert easy_sentences(text, language) in (None, tuple(e.text for e in plain.segments))
