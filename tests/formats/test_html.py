"""Web pages. Capitals stand for the translation."""

import re

import pytest

from tests.support.files import SAMPLES, opened, rendered, texts
from tests.support.markup import reordered, translated

META = '<meta charset="utf-8"/>'


def upper(source, target="de"):
    return rendered(opened("a.html", source.encode(), target), str.upper).decode()


@pytest.mark.parametrize(
    "expected",
    [
        '<div translate="no">a<p translate="yes">ONE <b translate=no>b</b>.</p><p>c</div>TWO',
        '<div class="x notranslate"><img alt="a"><p translate>ONE<img alt="TWO"></div>',
        '<p translate="no" title="a" lang="en">b <i translate="yes" title="ONE">TWO</i> c</p>',
        '<p>ONE <span translate="no">red <b translate="yes">TWO</b> house</span>.</p>',
        "<ul><li translate=no>a<ul><li>b</ul><li>ONE</ul>",
        "<table><tr translate=no><td>a<tr><td translate=no>b<td>ONE</table>",
        '<p><code title="ONE">a</code> TWO <code translate="yes">THREE</code></p>',
        '<p><span class="material-icons" title="ONE">home</span> TWO</p>',
        '<p>ONE <mat-icon>arrow_back</mat-icon><i class="fas">user</i></p>',
        '<i class="ui-icon">save</i><span class="icon-label">ONE</span>',
        "<p><b style=\"font-family: 'Material Symbols Sharp'\">home</b> ONE</p>",
        '<textarea placeholder="ONE">\n  TWO  THREE.\r\n\n\tFOUR &lt; FIVE\n</textarea>',
        '<select><optgroup label="ONE"><option value="a">TWO</select>',
        '<meta property="og:title" content="ONE"><meta name="robots" content="all">',
        '<p><a href=/a/>ONE</a> <a title="TWO" href="a>b">THREE</a></p>',
        '<script>a = "<p>b</p>"</script><p <?php $a->b() ?>>ONE<!-- <p>c --></p>',
        "---\nlayout: page\n---\n<p>ONE</p>",
    ],
)
def test_prose_is_translated_and_nothing_else(expected):
    assert upper(re.sub(r"\b[A-Z]+\b", lambda word: word[0].lower(), expected)) == expected


def test_tags_in_a_text_area_are_text():
    assert upper("<textarea>one <3 </p></textarea>") == (
        "<textarea>ONE &lt;3 &lt;/P&gt;</textarea>"
    )


@pytest.mark.parametrize(
    "ruby",
    [
        "<ruby>house<rp>(</rp><rt>hows</rt><rp>)</rp></ruby>",
        "<ruby>ho<rt>h</rt>use<rt>ows</ruby>",
        "<ruby><rb>ho<rb>use<rt>h<rt>ows<rtc>haus</rtc></ruby>",
    ],
)
def test_ruby_is_read_as_its_base_text(ruby):
    document = opened("a.html", f"<p>A {ruby} stands.</p>".encode())
    assert rendered(document, str.upper) == b"<p>A HOUSE STANDS.</p>"
    assert document.skipped == ["ruby readings, which are left out"]


@pytest.mark.parametrize(
    "source",
    [
        '<span id="a">I have </span><span id="b">seen </span><span id="c">a house.</span>',
        'So <a name="a" href="/">it rains. It is</a> cold now.',
        'So <b>it <i id="a">rains. It</i> is</b> cold.',
        'The 1<sup id="a">st</sup> <ruby id="b">day<rt id="c">dei</rt></ruby> came.',
        'Go <a id="a" href="/">to <img id="b"> the <code id="c">x</code></a> old house.',
    ],
)
def test_every_id_comes_back_once(source):
    def ids(page):
        return sorted(re.findall(r'(?:id|name)="\w"', page))

    assert ids(translated("a.html", source, reordered)) == ids(source)
    assert ids(rendered(opened("a.html", source.encode()), lambda _: "Ja.").decode()) == ids(source)


@pytest.mark.parametrize(
    "page",
    [
        "{}<p>é</p>",
        "<!DOCTYPE html>{}\n<title>é</title>",
        '<!-- a -->\n<!doctype html>\n<html lang="de">{}<body>é</body></html>',
        '<html lang="de">\n<head>{}<meta name="a" content="charset=b"></head>é',
    ],
)
def test_a_page_says_utf8_once_it_needs_to(page):
    assert upper(page.format("")) == page.format(META).replace("é", "É")


def test_a_page_without_a_root_gets_one_for_its_direction():
    assert upper("<!doctype html><p>a", "ar") == '<!doctype html><html dir="rtl" lang="ar"><p>A'


@pytest.mark.parametrize(
    ("source", "skipped"),
    [
        ("<svg><text>House</text></svg>", ["text in SVG pictures"]),
        ("<svg><style>a{}</style><path d='M 0 0'/></svg>", []),
        ("<math><mi>x</mi><mtext>if</mtext></math>", ["text in formulas"]),
        ("<pre>Roses are red</pre>", ["preformatted text"]),
        ('<pre><code>run it now</code></pre><svg translate="no"><text>A</text></svg>', []),
        ('<input value="Search">', ["values of form fields"]),
        ('<b data-tip="Open the door" class="a b c"></b>', ["text in other attributes"]),
        ('<iframe srcdoc="Hi"></iframe>', ["embedded pages"]),
        ("<![CDATA[House]]>", ["CDATA sections"]),
        ("<!-- Open the door", ["comments"]),
        ('<a href="/>Open the door.</a>', ["all that follows a tag that never ends"]),
    ],
)
def test_prose_that_is_left_is_listed(source, skipped):
    assert opened("a.html", f"<p>Hello.</p>{source}".encode()).skipped == skipped


@pytest.mark.parametrize("piece", ["<b", "<!--", '<a href="', "<?", "<![", "&"])
def test_markup_repeated_very_often_is_kept(piece):
    source = "<p>Hi. " + piece * 100_000
    document = opened("a.html", source.encode())
    assert texts(document)[0].startswith("Hi.")
    result = rendered(document, lambda text: text.replace("Hi", "Ho")).decode()
    assert result.replace("&amp;", "&") == source.replace("Hi", "Ho")


@pytest.mark.parametrize(
    "data",
    [(SAMPLES / "page.html").read_bytes(), b'<html><head></head><p title="One">Two</p></html>'],
    ids=["sample", "no charset"],
)
def test_rendering_leaves_the_document_as_it_was(data):
    def only_text(text):
        return text.upper() if text in ("Two", "My house") else text

    document = opened("a.html", data, "ar")
    first = rendered(document, str.upper)
    assert rendered(document, only_text) == rendered(opened("a.html", data, "ar"), only_text)
    assert rendered(document, str) == data
    assert rendered(document, str.upper) == first
