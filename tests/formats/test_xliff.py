import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tests.support.files import SAMPLES, opened, rendered, texts, translate_file
from tests.support.markup import chinese, reordered, translated
from tulkki_engine import InputError

MARKED = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
PIECES = [
    *("Some words", " ", ". Then more", '<x id="#"/>', '<g id="#">bold. And so</g>', '<g id="#"/>'),
    *('<g id="#">a<g id="#i">b</g></g>', '<bx id="#"/>one <ex id="#"/>', '<ept id="#">a</ept>'),
    *('<bpt id="#"/>a <bpt id="#i"/>b<ept id="#"/> c<ept id="#i"/>', '<x id="#" ctype="lb"/>'),
    *('<g id="#">1</g>', '<mrk mid="#" mtype="protected">Big</mrk>', "&lt;b>it&lt;/b>", "%@"),
]


def first(units, language=""):
    file = f'<file source-language="en"{language}><body>{units}</body></file>'
    return f'<xliff version="1.2" xmlns:t="urn:t">{file}</xliff>'


def second(units):
    return f'<xliff version="2.0" srcLang="en"><file>{units}</file></xliff>'


def unit(source, rest="", attributes=""):
    return f"<trans-unit {attributes}><source>{source}</source>{rest}</trans-unit>"


def upper(text):
    return rendered(opened("a.xlf", text.encode()), str.upper).decode()


@pytest.mark.parametrize(
    ("name", "code", "marks"),
    [
        ("job.xlf", "g", [MARKED, 'target-language="de"']),
        ("job.xliff", "pc", ['state="translated" subState="tulkki:mt"', 'trgLang="de"']),
    ],
)
def test_a_model_adds_targets_and_changes_nothing_else(tmp_path, name, code, marks):
    before, after = (p.read_text("utf-8") for p in (SAMPLES / name, translate_file(name, tmp_path)))
    assert etree.fromstring(after.encode()).findtext(f".//{{*}}target/{{*}}{code}") == "Vater"
    assert all(mark in after for mark in marks)
    added = r'\s*<target[^>]*/>|\s*<target.*</target>| (target-language|trgLang|\w*tate)="[^"]*"'
    assert re.sub(added, "", after) == re.sub(added, "", before)
    assert after.count("<target") == 3


@pytest.mark.parametrize(
    "kept",
    [
        unit("No", "<target>Nein</target>"),
        unit("No", "<target>No</target>"),
        unit("No", '<target state="new">Nein</target>'),
        unit("No", '<target state="final"/>'),
        unit("No", attributes='approved="yes"'),
        unit("No", attributes='t:locked="locked"'),
        unit("No", '<t:seg-defs><t:seg locked="true"/></t:seg-defs>'),
        f'<group translate="no"><group>{unit("No")}</group></group>',
        f"<t:own>{unit('No')}</t:own>",
    ],
)
def test_a_unit_that_is_done_or_locked_is_kept(kept):
    waiting = unit("Yes", '<target state="new">Yes</target>', 'translate="yes" t:locked="false"')
    result = upper(first(f'{kept}<group translate="no">{waiting}</group>'))
    assert kept in result
    assert f"<target {MARKED}>YES</target>" in result


def test_a_final_segment_is_kept_and_codes_may_span_segments():
    final = '<unit><segment state="final"><source>No</source><target/></segment></unit>'
    sources = [
        '<sc id="1"/>Yes, <sm id="2" translate="no"/>Big<em startRef="2"/>.',
        '<ec startRef="1"/>',
    ]
    segments = "".join(f"<segment><source>{each}</source></segment>" for each in sources)
    result = upper(second(f"{final}<unit>{segments}</unit>"))
    assert final in result
    assert re.findall("<target>(.*?)</target>", result) == [
        each.replace("Yes", "YES") for each in sources
    ]


def test_only_the_empty_segments_of_a_target_are_filled():
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    rest = f"<seg-source>{marks.format('No.', 'Yes.')}</seg-source>"
    rest += f"<target>{marks.format('Nein.', '')}</target>"
    assert f"<target {MARKED}>{marks.format('Nein.', 'YES.')}</target>" in upper(
        first(unit("No. Yes.", rest))
    )


def test_the_branches_of_a_choice_are_translated_apart():
    source = "{n, plural, =0 {no cats} other {{g, select, a {his} other {her}} # cats of {name}}}"
    document = opened("a.xlf", first(unit(source)).encode())
    assert texts(document) == ["no cats", "his", "her", "{_0} cats of {name}"]
    expected = source.replace("cats", "Katzen")
    assert (
        f">{expected}</target>"
        in rendered(document, lambda t: t.replace("cats", "Katzen")).decode()
    )


@given(st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from([reordered, chinese]))
def test_every_code_comes_back_once(pieces, model):
    source = "".join(each.replace("#", str(n)) for n, each in enumerate(pieces)) + " end"
    root = etree.fromstring(translated("a.xlf", first(unit(source)), model))
    old, new = (
        Counter((each.tag, *each.values()) for each in root.find(f".//{name}").iterdescendants())
        for name in ("source", "target")
    )
    assert new == old
    assert [each in "".join(root.find(".//target").itertext()) for each in ("%@", "<b>")] == [
        each in source for each in ("%@", "&lt;b>")
    ]


def test_the_language_is_changed_only_if_nothing_would_be_mixed():
    assert 'target-language="de"' in upper(first(unit("Yes"), ' target-language="fr"'))
    assert 'target-language="de-CH"' in upper(first(unit("Yes"), ' target-language="de-CH"'))
    with pytest.raises(InputError, match="translations into French"):
        upper(first(unit("Yes") + unit("No", "<target>Non</target>"), ' target-language="fr"'))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (first(unit("No", "<target>Nein</target>")), "have a translation already"),
        ("\n<xliff>\n<file></xliff>", "line 3 is not well-formed"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><xliff>&e;</xliff>', "declares entities"),
        ("<a>" * 5000, "limit of 256 levels"),
        ("<tmx/>", "not XLIFF"),
    ],
)
def test_refusals_give_the_true_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        upper(text)


def test_an_old_encoding_becomes_utf8_and_says_so():
    text = '<?xml version="1.0" encoding="windows-1252"?>' + first(unit("The café"))
    data = rendered(opened("a.sdlxliff", text.encode("cp1252")), str.upper)
    assert etree.fromstring(data).findtext(".//target") == "THE CAFÉ"
