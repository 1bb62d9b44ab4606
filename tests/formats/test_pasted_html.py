"""Clipboard HTML, in the shapes that browsers, Word, Google Docs and mail programs give it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tulkki.formats.web.pasted_html import MAX_TAGS, read_html

TABLE = '<table border="1" cellpadding="4" style="border-collapse:collapse">'
INDENT = "\xa0" * 3


def word_item(marker, text, level=1, name="l0"):
    return (
        f"<p class=MsoListParagraph style='text-indent:-.25in;mso-list:{name} level{level} lfo1'>"
        f"<![if !supportLists]><span style='font-family:Symbol'><span style='mso-list:Ignore'>"
        f"{marker}<span style='font:7.0pt \"Times New Roman\"'>&nbsp;&nbsp;\r\n</span></span>"
        f"</span><![endif]>{text}<o:p></o:p></p>\r\n\r\n"
    )


WORD = (
    "<html xmlns:o='urn:schemas-microsoft-com:office:office'><head><title>Letter</title>"
    "<!--[if gte mso 9]><xml><o:Author>A</o:Author></xml><![endif]--><style>p {margin:0}</style>"
    "</head><body><!--StartFragment--><p class=MsoNormal>A <b style='mso-bidi-font-weight:normal'>"
    "new\r\ncar</b><o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>"
    + word_item("·", "Red")
    + word_item("o", "Dark", 2)
    + word_item("·", "Blue")
    + word_item("3.", "Pay", name="l1")
    + word_item("4.", "Go", name="l1")
    + "<!--EndFragment--></body></html>"
)
DOCS = (
    '<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1"><p dir="ltr">'
    '<span style="font-weight:400;white-space:pre-wrap;">A </span><span style="font-weight:700;'
    'font-style:italic;">car</span></p><br><ul><li><p>'
    '<a href="https://example.org/?a&amp;b"'
    ' style="text-decoration:none;"><span style="text-decoration:underline;">Red</span></a></p>'
    "</li>"
    '<ul><li><p><span>Dark</span></p></li></ul></ul></b><br class="Apple-interchange-newline">'
)


@pytest.mark.parametrize(
    ("pasted", "text", "written"),
    [
        (
            WORD,
            f"A new car\n\n• Red\n{INDENT}• Dark\n• Blue\n\n3. Pay\n4. Go",
            "<p>A <b>new car</b></p><ul><li>Red<ul><li>Dark</li></ul></li><li>Blue</li></ul>"
            '<ol start="3"><li>Pay</li><li>Go</li></ol>',
        ),
        (
            DOCS,
            f"A car\n\n• Red\n{INDENT}• Dark",
            '<p>A <b><i>car</i></b></p><ul><li><a href="https://example.org/?a&amp;b">Red</a>'
            "</li><ul><li>Dark</li></ul></ul>",
        ),
        (
            "<TABLE>\n<tr><th></th><th colspan=2>Price\n<tr><td>Car<td><td><p>12</p><p>Net</table>",
            " \tPrice\nCar\t \t12\nNet",
            f'{TABLE}<tr><th></th><th colspan="2">Price</th></tr>'
            "<tr><td>Car</td><td></td><td><p>12</p><p>Net</p></td></tr></table>",
        ),
        ("<td>A</td><td>B</td>", "A\tB", f"{TABLE}<tr><td>A</td><td>B</td></tr></table>"),
        ("<li>1. May</li><li>B</li>", "• 1. May\n• B", "<ul><li>1. May</li><li>B</li></ul>"),
        (
            "<div><div>Hi,</div><div><br></div><div><em>Jörg</em><br>a &lt; b<br></div></div>",
            "Hi,\n\nJörg\na < b",
            "<div>Hi,</div><div><i>J&#246;rg</i><br>a &lt; b</div>",
        ),
        (
            "<h2>Run</h2><pre>  a\n  b</pre>",
            "Run\n\n  a\n  b",
            "<h2>Run</h2><pre>  a\n  b</pre>",
        ),
        (
            '<p onclick="x()"><script>x()</script><img src="https://example.org/a.png"><b>A</b> '
            '<a href=" javascript:x()">b</a><span style="display: none">c</span>'
            '<iframe src="https://example.org/">d</iframe></p>',
            "A b",
            "<b>A</b> b",
        ),
        (
            '<div style="display: flex;"><b>Home</b><span>About</span></div><div>Thanks to <div'
            ' style="display: inline-flex;"><span>the crew</span></div>.</div><div><span'
            ' style="display: block;">One</span><span style="display: block;">Two</span></div>',
            "Home\nAbout\nThanks to the crew.\nOne\nTwo",
            "<div><b>Home</b></div><div>About</div><div>Thanks to the crew.</div><div>One</div>"
            "<div>Two</div>",
        ),
        (
            '<b>A</b><hr>B <img alt="👍🏽" src="a.png"> <img alt="1" src="b.png"><span style='
            '"white-space: break-spaces;">C\nD</span><span style="white-space-collapse: preserve;">'
            "\nE</span>",
            "A\nB 👍🏽 C\nD\nE",
            "<b>A</b><br>B &#128077;&#127997; C<br>D<br>E",
        ),
        (
            '<ol start="4" type="a"><li>D<li value="9">I<li>J</ol>'
            '<ol style="list-style-type: upper-roman;"><li>One</ol>',
            "d. D\ni. I\nj. J\n\n1. One",
            '<ol start="4" type="a"><li>D</li><li value="9">I</li><li>J</li></ol>'
            '<ol type="I"><li>One</li></ol>',
        ),
        (
            word_item("2.1", "Terms").replace("<p ", "<h2 ").replace("</p>", "</h2>")
            + word_item("b)", "Pay", name="l1")
            + word_item("c)", "Go", name="l1"),
            "2.1 Terms\n\nb. Pay\nc. Go",
            '<h2>2.1 Terms</h2><ol start="2" type="a"><li>Pay</li><li>Go</li></ol>',
        ),
    ],
    ids=[
        "word",
        "docs",
        "table",
        "cells",
        "items",
        "mail",
        "code",
        "active",
        "boxes",
        "chat",
        "letters",
        "numbered",
    ],
)
def test_what_is_shown_and_what_is_written_again(pasted, text, written):
    formatted = read_html(pasted)
    assert formatted.text == text
    assert formatted.as_html() == '<meta charset="utf-8">' + written


@pytest.mark.parametrize(
    "pasted",
    ["", "<p>One</p><p style='color:red'>Two</p>", "<b> </b>", "<b>a</b>" * MAX_TAGS],
    ids=["empty", "plain", "blank", "huge"],
)
def test_the_plain_text_is_better_for(pasted):
    assert read_html(pasted) is None


def test_without_a_plain_text_any_html_is_read():
    assert read_html("<p>One</p><p>Two</p>", has_plain_text=False).text == "One\n\nTwo"


PIECES = [
    *(
        f"<{slash}{n}>"
        for n in ["b", "p", "ul", "ol", "li", "table", "tr", "td", "div", "pre", "script"]
        for slash in ("", "/")
    ),
    *("<a href='https://example.org/\"><img src=x>'>", "</a>", "<br>", "<img src=x onerror=y>"),
    *("<p style='mso-list:l0 level3'>", "word", " ", "&lt;script&gt;", "\n", "<", "<!--"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markup_gives_only_known_tags_and_loses_no_word(pasted):
    formatted = read_html("<i>first</i>" + pasted)
    root = html.fragment_fromstring(formatted.as_html().partition(">")[2], create_parent=True)
    for element in root.iter():
        assert re.fullmatch("a|b|i|p|br|ul|ol|li|table|tr|td|div|pre", element.tag)
        assert set(element.attrib) <= {"href", "border", "cellpadding", "style"}
    assert root.text_content().count("word") == formatted.text.count("word")
