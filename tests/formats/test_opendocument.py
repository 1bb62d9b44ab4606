"""What the three kinds of OpenDocument file share."""

import pytest

from tests.support.files import opened, parts_of, rendered, rewritten, texts
from tests.support.office import found, opendocument, shouted

CONTENT = "content.xml"


def lines(data):
    return ["".join(each.itertext()) for each in found(data, CONTENT, "//text:p | //text:h")]


def test_a_reference_follows_its_heading():
    body = "<text:p>See <text:bookmark-ref>The bridge</text:bookmark-ref></text:p>"
    body += "<text:h>The bridge</text:h>"
    document = opened("a.odt", opendocument("text", body))
    new = {"See {_0}": "Siehe {_0}", "The bridge": "Der Steg"}
    assert texts(document) == list(new)
    assert lines(rendered(document, new.get)) == ["Siehe Der Steg", "Der Steg"]


def test_a_variable_is_translated_with_its_value_unless_a_condition_tests_it():
    body = "".join(
        f'<text:user-field-decl text:name="{name}" office:string-value="{name} text"/><text:p>'
        f'<text:user-field-get text:name="{name}">{name} text</text:user-field-get></text:p>'
        for name in ("free", "tested")
    )
    body += '<text:section text:condition="ooow:tested == 1"/>'
    data = shouted("a.odt", opendocument("text", body))
    assert (
        lines(data)
        == found(data, CONTENT, "//@office:string-value")
        == ["FREE TEXT", "tested text"]
    )


def test_white_space_between_spans_is_one_space():
    spans = "\n  ".join(
        f'<text:span text:style-name="{w}">{w} </text:span>' for w in ("a", "big", "dog")
    )
    document = opened("a.odt", opendocument("text", f"<text:p>\n  {spans}</text:p>"))
    assert texts(document) == ["a big dog"]
    data = rendered(document, str.upper)
    assert (lines(data), found(data, CONTENT, "//text:s")) == (["A BIG DOG "], [])


def test_a_bare_space_between_formatted_words():
    spans = " ".join(f'<text:span text:style-name="{w}">{w}</text:span>' for w in ("big", "dog"))
    assert lines(shouted("a.odt", opendocument("text", f"<text:p>{spans}</text:p>"))) == ["BIG DOG"]


def test_ruby_does_not_split_a_word():
    ruby = "<text:ruby-base>東</text:ruby-base><text:ruby-text>とう</text:ruby-text>"
    document = opened(
        "a.odt", opendocument("text", f"<text:p><text:ruby>{ruby}</text:ruby>京</text:p>")
    )
    assert (texts(document), document.skipped) == (["東京"], [])
    assert lines(rendered(document, lambda _: "Tokio")) == ["Tokio"]


def test_code_is_left_alone():
    styles = (
        '<style:style style:name="Preformatted_20_Text" style:family="paragraph"/>'
        '<style:style style:name="Source_20_Text" style:family="text"/>'
    )
    own = '<style:style style:name="P1" style:family="paragraph" '
    own += 'style:parent-style-name="Preformatted_20_Text"/>'
    body = '<text:p text:style-name="P1">import sys</text:p>'
    body += (
        '<text:p>Call <text:span text:style-name="Source_20_Text">print</text:span> now.</text:p>'
    )
    named = {"styles.xml": f"<office:styles>{styles}</office:styles>"}
    data = shouted("a.odt", opendocument("text", body, named, own))
    assert lines(data) == ["import sys", "CALL print NOW."]


@pytest.mark.parametrize(
    ("target", "ending", "side"), [("he", "complex", "right"), ("ja", "asian", "start")]
)
def test_bold_size_and_side_follow_the_script(target, ending, side):
    style = (
        '<style:style><style:paragraph-properties fo:text-align="start"/>'
        '<style:text-properties fo:font-weight="bold" fo:font-size="20pt"/></style:style>'
    )
    data = shouted("a.odt", opendocument("text", "<text:p>Hello</text:p>", styles=style), target)
    path = f"//@fo:text-align | //@style:font-weight-{ending} | //@style:font-size-{ending}"
    assert sorted(found(data, CONTENT, path)) == ["20pt", "bold", side]


@pytest.mark.parametrize("name", ["report.odt", "talk.odp", "budget.ods"])
def test_a_stale_signature_is_removed(name):
    signature, manifest = "META-INF/documentsignatures.xml", "META-INF/manifest.xml"
    entry = f'<manifest:file-entry manifest:full-path="{signature}"/></manifest:manifest>'
    listing = (
        parts_of(rewritten(name, {}))[manifest].decode().replace("</manifest:manifest>", entry)
    )
    document = opened(name, rewritten(name, {signature: "<a/>", manifest: listing}))
    after = parts_of(rendered(document, str.upper))
    assert signature not in after
    assert b"signatures" not in after[manifest]
    assert "signature was removed" in " ".join(document.notes([e.upper() for e in texts(document)]))
