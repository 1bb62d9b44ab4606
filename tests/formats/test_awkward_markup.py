"""Markup as it is found in real files. Capitals stand for the translation."""

import re

import pytest
from lxml import etree

from tests.support.files import opened, parts_of, rendered, rewritten, texts

CUE = "00:00:01,000 --> 00:00:02,000\n"


@pytest.mark.parametrize(
    ("name", "source", "segments"),
    [
        ("a.html", '<p>See the report<sup><a href="#n">4</a></sup> now.', ["See the report now."]),
        (
            "a.html",
            "<p>A king.<sup><a><i>[</i>1<i>]</i></a></sup> It fell.",
            ["A king.", "It fell."],
        ),
        (
            "a.html",
            '<a href="/">Home</a><a href="/a">About</a> | <a>Us</a>',
            ["Home", "About |", "Us"],
        ),
        ("a.html", "<p>A <a>French</a> <a>painter</a>.", ["A French painter."]),
        ("a.html", "<p>Use <code>a<p>Next one.</p>", ["Use {_0}", "Next one."]),
        ("a.html", "<p>Use <code>x</b> is y</code> <label>now</label>.", ["Use {_0} now."]),
        ("a.html", "<p>Hi <?php echo $a->b; ?>there {_0} <kbd>x</kbd>", ["Hi there {_0} {_1}"]),
        (
            "a.md",
            "[![Build](b.svg)](b) [![Docs](d.svg)](d)![Logo](l.png)",
            ["Build", "Docs", "Logo"],
        ),
        ("a.md", "So\n$$\n\\frac{a}{b}_{i}\n$$", ["So {_0}"]),
        ("a.md", "[^1]: Note\n[^2]: Another note.", ["Note", "Another note."]),
        ("a.md", ":::tip\nSave often.\n:::", ["Save often."]),
        ("a.md", "Run <code>git go</code> on [[My Page]].", ["Run {_0} on {_1}."]),
        ("a.md", "---\nA title\n\nWords.\n\n---\n", ["A title", "Words."]),
        ("a.txt", "~~~~~~\nClosed on Monday.\n~~~~~~\n", ["Closed on Monday."]),
        ("a.vtt", f"WEBVTT\n\n{CUE} \nhello<00:00:01.500><c> all</c>\n", ["hello all"]),
        ("a.srt", f"1\n{CUE}Hi.\n\n\ufeff2\n{CUE.replace('--', '-')}Bye.\n", ["Hi.", "Bye."]),
        ("a.srt", f"1\n{CUE}ANN: Hello\nBEN: -5 degrees\n", ["Hello", "-5 degrees"]),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_only_the_words_change(name, source, segments):
    document = opened(name, source.encode())
    assert texts(document) == segments
    translated = rendered(document, str.upper).decode()
    assert translated != source
    assert "".join(translated.lower().split()) == "".join(source.lower().split())
    assert translated.count("\n") >= source.count("\n") - source.startswith("So\n")


def test_a_link_whose_words_are_gone_is_kept():
    document = opened("a.html", '<p>Read more <a href="/n">»</a> here.</p>'.encode())
    assert rendered(document, lambda _: "Mehr.").decode() == (
        '<meta charset="utf-8"/><p>Mehr. <a href="/n">»</a></p>'
    )


def test_a_tracked_insertion_does_not_spread_or_multiply():
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    body = (
        f"{run('It is ')}<w:ins>{run('a very large and quite old brick')}</w:ins>{run(' house.')}"
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<w:document xmlns:w="{namespace}"><w:body><w:p>{body}</w:p></w:body></w:document>'
    document = opened("a.docx", rewritten("report.docx", {"word/document.xml": xml}))
    root = etree.fromstring(parts_of(rendered(document, str.upper))["word/document.xml"])
    assert ["".join(e.itertext()) for e in root.iter("{*}ins")] == [
        "A VERY LARGE AND QUITE OLD BRICK"
    ]


def test_xhtml_stays_well_formed():
    page = '<?xml version="1.0" encoding="ISO-8859-1"?><html><head></head><p>Café&#160;X</p></html>'
    data = rendered(opened("a.xhtml", page.encode("latin-1")), str.upper)
    assert re.sub(r"\s", " ", etree.fromstring(data).findtext("p")) == "CAFÉ X"


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.html", "<b>The door is open</b>."), ("a.md", "“*The door is open*”, 1!")],
)
def test_punctuation_may_be_all_that_is_not_formatted(name, source):
    result = rendered(opened(name, source.encode()), lambda text: text.replace("door", "gate"))
    assert result.decode() == source.replace("door", "gate")
