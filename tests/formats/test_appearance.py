"""Where each sentence is, and how it looks, as a review shows them."""

import io

import docx
import numpy as np
import pytest
from docx.oxml import OxmlElement

from tests.support.files import SAMPLES, opened
from tulkki.text.appearance import Look


def places(name, data=None):
    document = opened(name, data or (SAMPLES / name).read_bytes())
    return {each.text: each.where for each in document.segments}


def looks(segment, text=None, links=None):
    text = text or segment.text
    return [(text[a:b].strip(), look) for a, b, look in segment.formatting(text, lambda: links)]


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        (
            "a.srt",
            b"1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n2\n01:02:03,900 --> 01:02:05,000\nBye.\n",
            {"Hello.": ("time", "0:00:01"), "Bye.": ("time", "1:02:03")},
        ),
        (
            "a.csv",
            b'id,The text\n\n1,"It is red.\nIt is new."\n2,It is old.\n',
            {"It is new.": ("cell", "B3"), "It is old.": ("cell", "B4")},
        ),
        (
            "a.po",
            b'msgctxt "menu"\nmsgid "Open it"\nmsgstr ""\n\nmsgid "Close it"\nmsgstr ""\n',
            {"Open it": ("message", "menu"), "Close it": None},
        ),
    ],
)
def test_a_sentence_knows_its_place(name, data, expected):
    assert expected.items() <= places(name, data).items()


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ("pptx", "slide"),
        ("odp", "slide"),
        ("xlsx", "cell"),
        ("ods", "cell"),
        ("pdf", "page"),
        ("epub", "part"),
        ("ass", "time"),
        ("xlf", "message"),
    ],
)
def test_each_format_names_its_own_kind_of_place(ending, kind):
    found = places(next(SAMPLES.glob(f"*.{ending}")).name).values()
    assert any(each and each.kind == kind and each.label for each in found)


def test_word_gives_pages_and_looks():
    document = docx.Document()
    paragraph = document.add_paragraph("The ")
    paragraph.add_run("red").bold = True
    paragraph.add_run(" car is ").bold = False
    paragraph.add_run("new", "Emphasis")
    paragraph.add_run(".")
    second = document.add_paragraph("It is fast.").runs[0]
    second._r.insert(0, OxmlElement("w:lastRenderedPageBreak"))
    document.sections[0].footer.paragraphs[0].text = "For you only"
    document.save(data := io.BytesIO())
    first, fast, footer = opened("a.docx", data.getvalue()).segments
    assert looks(first) == [("red", Look.BOLD), ("new", Look.ITALIC)]
    assert [each.where for each in (first, fast, footer)] == [
        ("page", "1"),
        ("page", "2"),
        ("footer", ""),
    ]
    assert fast.formatting is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<p>See <b>the <a href="x">map</a></b> now.</p>'),
        ("a.md", "See **the [map](x)** now."),
    ],
)
def test_looks_follow_the_words_into_a_translation(name, text):
    (segment,) = opened(name, text.encode()).segments
    assert looks(segment) == [("the", Look.BOLD), ("map", Look.BOLD | Look.LINK)]
    links = np.eye(16, dtype=np.float32)[[12, 13, 14, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15]]
    assert looks(segment, "Nun gib den Weg.", links) == [
        ("den", Look.BOLD),
        ("Weg", Look.BOLD | Look.LINK),
    ]
