import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pipeline import Watched, run
from tulkki.languages.scripts import has_letters
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText
from tulkki.text.protection import protected_spans

FRAGMENTS = [
    *"\n \r\n \r \t \xad \u200d \u2029 \x85 \0 \ud800 \ufeff ß İ 雨 。 ا".split(" "),  # noqa: SIM905
    *'- > # 1. . ? " ( ) ``` ` %d {x} 🎉 ² X 50 Dr. www.a.b a@b.cd'.split(),  # noqa: SIM905
    " ",
    "post-\n",
    "THE END ",
    "Hello there. ",
    "a line that is long enough to have been wrapped\n",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=25).map("".join)
languages = st.sampled_from(["en", "de", "zh-Hans", "th", "ar", "xx", ""])


def segments(text, language="en"):
    return [segment.text for segment in PlainText(text, ReadOptions(language, "de")).segments]


@settings(max_examples=500)
@given(texts, languages, languages, st.booleans())
def test_segments_and_separators_rebuild_the_input(text, source, target, unwrap):
    document = PlainText(text, ReadOptions(source, target, unwrap))
    pairs = zip(document.gaps, [*document.originals, ""], strict=True)
    assert "".join(gap + original for gap, original in pairs) == text
    assert document.render([segment.text for segment in document.segments]) == text
    for segment, original in zip(document.segments, document.originals, strict=True):
        assert has_letters(segment.text)
        assert [c for c in segment.text if c.isalnum()] == [c for c in original if c.isalnum()]


@settings(max_examples=200)
@given(texts)
def test_with_a_faithful_model_no_letter_digit_or_protected_span_is_lost(text):
    outcome = run(text, Watched(answer=lambda source: source + "~"), path=("", "de"))
    for segment, translation in zip(segments(text, ""), outcome.translations, strict=True):
        assert all(span.text in translation.text for span in protected_spans(segment))
    kept = set(outcome.text.upper().casefold())
    assert {c for c in text.upper().casefold() if c.isascii() and c.isalnum()} <= kept


@settings(max_examples=25)
@given(texts)
def test_nothing_raises_with_a_real_model(text):
    outcome = run(text, path=("", "de"), max_length=6)
    assert len(outcome.translations) == len(segments(text, ""))
    assert all(each.text for each in outcome.translations)


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("de", "Im 19. Jahrhundert war es kalt.| Am 3. Mai nicht."),
        ("fr", "M. Dupont est là.| « Il pleut. »| Oui."),
        ("en", '"It is late.| We must go," he said.| "Why?" she asked.'),
        ("en", "I am tired 😀.| So is he 👍🏽.| Good."),
        ("de", "Gut 😀.| Danke."),
        ("de", "„Es ist spät.“| Er ging."),
        ("en", "So do we.| J. K. Example agrees (see above).| See example.org/a.| It is 3.5 m."),
        ("zh-Hans", "他走了。|3个人留下。|他说：“好。”|然后呢？"),
        ("en", "hello there.| how are you?| Let's go!| Use a pen.| It is approx. five."),
        ("en", "It is old.[2][3]| So is he.[note 1]| Lee et al.[4] agree.| \\emph{Yes.}| No."),
        ("de", "Er gab ihm - da er da war - ein Buch zum 31. Fest: 1. Preis.| Gut."),
        ("fi", "Tiedän sen.| Ostin esim. Saarisen leipää.| Hyvä."),
        ("ko", "네.| 잘 지내요?| 좋아요."),
        ("zh-Hans", "城市很老。[2]|人很多。"),
        ("hi", "वह घर गया।| हम यहाँ हैं।"),
        ("en", "Run `a = 1. Then b` now.| Go to https://a.example/X.Y?Z.| Done."),
    ],
)
def test_sentence_ends(language, marked):
    assert segments(marked.replace("|", ""), language) == [
        each.strip() for each in marked.split("|")
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Ms Anna Example",
            "Department of Very Long Names and Titles",
            "12 High Street",
            "Leeds LS1",
        ],
        ["milk", "eggs", "a large bag of flour"],
        ["This sentence fills one line of the page.", "This other one fills the next line too."],
        ["Subject: the plan for the coming week and the one after", "Date: Monday, as agreed."],
    ],
)
def test_addresses_and_lists_stay_lines(lines):
    assert segments("\n".join(lines)) == lines


PROSE = [
    "The harbour bridge, which opened in 1932, will close on Monday for repairs.",
    "Engineers from Leeds found cracks in two of its pillars.",
    "Nobody knows what it will cost.",
]


@pytest.mark.parametrize("width", range(40, 100, 7))
@pytest.mark.parametrize(
    ("first", "rest", "end"), [("", "", "\n"), ("> ", "> ", "\r\n"), ("- ", "  ", "\n")]
)
def test_wrapped_prose_is_joined(width, first, rest, end):
    lines = textwrap.wrap(" ".join(PROSE), width, initial_indent=first, subsequent_indent=rest)
    document = PlainText(end.join(lines) + end, ReadOptions("en", "de"))
    assert [segment.text for segment in document.segments] == PROSE
    assert document.render(["A.", "B.", "C."]) == f"{first}A. B. C.{end}"


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("the well-known and well-\nknown", "the well-known and well-known"),
        ("a state-of-the-\nart tool", "a state-of-the-art tool"),
        ("der Ein-\nund Ausgang", "der Ein- und Ausgang"),
        ("die Ver\xad\nsicherung", "die Versicherung"),
    ],
)
def test_hyphens_at_line_ends(broken, whole):
    assert segments(broken) == [whole]


def test_table_cells_are_apart_and_fenced_code_is_copied():
    assert segments("Name\tPrice\n```python\nprint(it)\n```\nDone") == ["Name", "Price", "Done"]


@pytest.mark.parametrize(
    "marked",
    [
        "See [https://example.org/a_(b)?c=1#d].",
        "(at [www.example.org/x]), or [a.b+c@mail.example.org]!",
        "Open [C:\\Users\\me\\a.txt] or [~/notes] or [/etc/hosts], not and/or 3/12/2020.",
        "Use [`ls -l`] on [report_v2.pdf] with [$HOME].",
        "[%(name)s] has [%.2f] of [{0}], 50% done, 20%ig.",
        "If x<y we stop, but if y>z we don`t and won`t; press [<b class='a'>].",
        "It is 5 [m²] [👍🏽 🇫🇮]",
    ],
)
def test_protected_spans(marked):
    text = marked.replace("[", "").replace("]", "")
    for span in reversed(protected_spans(text)):
        text = f"{text[: span.start]}[{span.text}]{text[span.end :]}"
    assert text == marked
