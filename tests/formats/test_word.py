"""Word's fields, controls and other places where text is more than runs."""

import pytest

from tests.support.files import opened, parts_of, rendered, rewritten, texts
from tests.support.office import WORD, docx, found, shouted, word_field, word_run
from tulkki.formats.opening import open_document
from tulkki.text.document import ReadOptions

STORE = "{11111111-2222-3333-4444-555555555555}"
DATA = "customXml/item1.xml"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def lines(data):
    return [
        "".join(each.xpath(".//*[local-name()='t']/text()")) for each in found(data, WORD, "//w:p")
    ]


def control(text, properties):
    content = f"<w:sdtContent>{word_run(text)}</w:sdtContent>"
    return paragraph(f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>")


def bound(text, path, data, properties=""):
    binding = (
        f'<w:dataBinding w:prefixMappings="xmlns:n=\'urn:a\'" w:xpath="{path}" '
        f'w:storeItemID="{STORE}"/>'
    )
    parts = {
        DATA: f'<data xmlns="urn:a">{data}</data>',
        "customXml/itemProps1.xml": f'<item itemID="{STORE}"/>',
    }
    return docx(control(text, binding + properties) + paragraph(word_run("Hello")), parts)


@pytest.mark.parametrize(
    "reference",
    [
        word_field(" REF _Ref1 \\h ", word_run("The new ") + word_run("bridge")),
        f'<w:fldSimple w:instr="REF _Ref1">{word_run("The new bridge")}</w:fldSimple>',
    ],
)
def test_a_cross_reference_follows_its_heading_even_through_a_correction(reference):
    body = paragraph(word_run("See "), reference) + paragraph(word_run("The new bridge"))
    document = opened("a.docx", docx(body))
    assert sorted(texts(document)) == ["See {_0}", "The new bridge"]
    new = {"See {_0}": "Siehe {_0}", "The new bridge": "Der Steg"}
    assert lines(rendered(document, new.get)) == ["Siehe Der Steg", "Der Steg"]


def test_a_reference_to_a_number_stays():
    body = paragraph(word_run("See "), word_field("REF _Ref1 \\r \\h", word_run("2(a)")))
    assert lines(shouted("a.docx", docx(body))) == ["SEE 2(a)"]


def test_a_simple_link_field_is_part_of_its_sentence():
    link = f'<w:fldSimple w:instr="HYPERLINK a">{word_run("report")}</w:fldSimple>'
    data = docx(paragraph(word_run("Read the "), link, word_run(" today.")))
    assert texts(opened("a.docx", data)) == ["Read the report today."]
    assert found(shouted("a.docx", data), WORD, "//w:fldSimple[@w:instr]//text()") == ["REPORT"]


def test_a_title_field_takes_its_property_along():
    core = {"docProps/core.xml": "<dc:title>The bridge</dc:title><dc:creator>Someone</dc:creator>"}
    data = shouted("a.docx", docx(paragraph(word_field("TITLE", word_run("The bridge"))), core))
    assert lines(data) == ["THE BRIDGE"]
    assert found(data, "docProps/core.xml", "//text()") == ["THE BRIDGE", "Someone"]


def test_a_form_field_inside_a_condition_never_becomes_code():
    inner = word_field("FORMTEXT", "<w:r><w:instrText>Your name</w:instrText></w:r>")
    outer = word_field(
        'IF 1 = 1 "</w:instrText></w:r>' + inner + '<w:r><w:instrText>"', word_run("Your name")
    )
    data = rendered(opened("a.docx", docx(paragraph(outer))), lambda _: 'Ihr "Name"')
    assert "".join(found(data, WORD, "//w:instrText/text()")) == 'IF 1 = 1 "FORMTEXTIhr ”Name”"'
    assert lines(data) == ['Ihr "Name"']


@pytest.mark.parametrize(
    ("path", "data", "after"),
    [
        ("/n:data[1]/n:b[2]", "<b>Not this</b><b>Good day</b>", ["Not this", "GOOD DAY"]),
        ("/n:data/n:b/@c", '<b c="Good day"/>', ["GOOD DAY"]),
    ],
)
def test_a_bound_control_takes_its_data_along(path, data, after):
    result = shouted("a.docx", bound("Good day", path, data))
    assert lines(result)[0] == "GOOD DAY"
    assert found(result, DATA, "//text() | //@c") == after


@pytest.mark.parametrize("path", ["//*[count(//*) > 0]", "/other:data", "/n:data/n:missing"])
def test_a_binding_that_is_not_followed_is_listed(path):
    document = opened("a.docx", bound("Good day", path, "<b>Good day</b>"))
    assert "the data behind content controls" in document.skipped[0]


def test_a_drop_down_shows_translations_and_stores_the_same_values():
    items = '<w:listItem w:displayText="Red wine" w:value="red"/><w:listItem w:value="Water"/>'
    data = bound(
        "Red wine", "/n:data/n:b", "<b>red</b>", f"<w:dropDownList>{items}</w:dropDownList>"
    )
    result = shouted("a.docx", data)
    assert found(result, WORD, "//@w:displayText") == ["RED WINE", "WATER"]
    assert found(result, WORD, "//@w:value") == ["red", "Water"]
    assert lines(result)[0] == "RED WINE"
    assert parts_of(result)[DATA] == parts_of(data)[DATA]


def test_only_the_default_of_a_text_field_is_a_text():
    fields = (
        '<w:checkBox><w:default w:val="false"/></w:checkBox>'
        '<w:textInput><w:type w:val="date"/><w:default w:val="1 May"/></w:textInput>'
        '<w:textInput><w:default w:val="Your name"/></w:textInput>'
    )
    data = shouted("a.docx", docx(paragraph(f"<w:r><w:fldChar>{fields}</w:fldChar></w:r>")))
    assert found(data, WORD, "//w:default/@w:val") == ["false", "1 May", "YOUR NAME"]


def test_a_drop_cap_moves_to_the_first_letter_of_the_translation():
    cap = paragraph(
        word_run("W", '<w:sz w:val="120"/>'), properties='<w:framePr w:dropCap="drop"/>'
    )
    data = docx(cap + paragraph(word_run("here is it?")))
    document = opened("a.docx", data)
    assert texts(document) == ["Where is it?"]
    result = rendered(document, lambda _: "¿Dónde está?")
    assert lines(result) == ["¿D", "ónde está?"]
    assert found(result, WORD, "//w:r[.//w:sz]/w:t/text()") == ["¿D"]
    assert lines(rendered(opened("a.docx", data, "ar"), lambda _: "أين هو؟")) == ["أين هو؟"]


def test_ruby_does_not_split_a_word():
    ruby = f"<w:rt>{word_run('とう')}</w:rt><w:rubyBase>{word_run('東')}</w:rubyBase>"
    document = opened(
        "a.docx", docx(paragraph(f"<w:r><w:ruby>{ruby}</w:ruby></w:r>", word_run("京")))
    )
    assert (texts(document), document.skipped) == (["東京"], [])
    assert lines(rendered(document, lambda _: "Tokio")) == ["Tokio"]
    assert "ruby" in document.notes(["Tokio"])[0]


def test_code_is_left_alone_and_a_typed_letter_is_not():
    typed = '<w:rFonts w:ascii="Courier New"/>'
    styles = (
        '<w:style w:styleId="a"><w:name w:val="Source Code"/></w:style>'
        '<w:style w:styleId="b"><w:name w:val="Mine"/><w:basedOn w:val="a"/></w:style>'
        '<w:style w:styleId="c"><w:name w:val="Postal Code"/></w:style>'
    )
    body = "".join(
        paragraph(word_run(text), properties=f'<w:pStyle w:val="{style}"/>')
        for style, text in {"a": "import sys", "b": "import os", "c": "Your town"}.items()
    )
    body += paragraph(word_run("total = price", typed)) + paragraph(word_run("Dear friend", typed))
    body += paragraph(word_run("Call "), word_run("print", typed), word_run(" now."))
    data = docx(body, {"word/styles.xml": styles})
    assert lines(shouted("a.docx", data)) == [
        *("import sys", "import os", "YOUR TOWN"),
        *("total = price", "DEAR FRIEND", "CALL print NOW."),
    ]
    assert opened("a.docx", data).skipped == ["program code"]


def test_an_imported_page_is_translated_and_says_its_encoding():
    data = docx('<w:altChunk r:id="chunk"/>', {"word/chunk.html": "<p>The <b>café</b></p>"})
    page = parts_of(shouted("a.docx", data))["word/chunk.html"].decode()
    assert page.startswith("\ufeff")
    assert "<p>THE <b>CAFÉ</b></p>" in page


@pytest.mark.parametrize("target", ["ar", "he", "hi"])
def test_bold_italic_and_size_survive_in_complex_scripts(target):
    formatted = (
        '<w:b/><w:i w:val="0"/><w:color w:val="FF0000"/><w:sz w:val="40"/><w:szCs w:val="9"/>'
    )
    styles = {"word/styles.xml": f"<w:style><w:rPr>{formatted}</w:rPr></w:style>"}
    data = shouted("a.docx", docx(paragraph(word_run("Hello", formatted)), styles), target)
    for part in (WORD, "word/styles.xml"):
        properties = [
            (e.tag.partition("}")[2], *e.values()) for e in found(data, part, "//w:rPr/*")
        ]
        assert properties[:7] == [
            *(("b",), ("bCs",), ("i", "0"), ("iCs", "0")),
            *(("color", "FF0000"), ("sz", "40"), ("szCs", "40")),
        ]


def test_they_survive_the_way_back_too(tmp_path):
    data = docx(paragraph(word_run("مرحبا", '<w:bCs/><w:szCs w:val="40"/><w:rtl/>')))
    document = open_document(tmp_path / "a.docx", data, ReadOptions("ar", "en"))
    result = rendered(document, lambda _: "Hello")
    assert found(result, WORD, "//w:rPr[w:b][w:rtl/@w:val='0']/w:sz/@w:val") == ["40"]


@pytest.mark.parametrize("name", ["report.docx", "talk.pptx", "budget.xlsx"])
def test_a_stale_signature_is_removed_with_all_that_refers_to_it(name):
    whole = parts_of(rewritten(name, {}))
    entry = b'<Override PartName="/_xmlsignatures/sig1.xml" ContentType="a.digital-signature+xml"/>'
    origin = b'<Relationship Id="s" Type="a/digital-signature/origin" Target="_xmlsignatures/o"/>'
    changes = {
        "[Content_Types].xml": whole["[Content_Types].xml"].replace(b"</Ty", entry + b"</Ty"),
        "_rels/.rels": whole["_rels/.rels"].replace(
            b"</Relationships", origin + b"</Relationships"
        ),
        "_xmlsignatures/sig1.xml": "<a/>",
        "_xmlsignatures/o": "",
    }
    signed = rewritten(name, changes)
    document = opened(name, signed)
    assert (rendered(document, str), document.notes(texts(document))) == (signed, [])
    after = parts_of(rendered(document, str.upper))
    assert list(after) == list(whole)
    assert b"signature" not in after["[Content_Types].xml"] + after["_rels/.rels"]
    assert "signature was removed" in " ".join(document.notes([e.upper() for e in texts(document)]))
