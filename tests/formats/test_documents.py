"""Each format, through the command line's own job, with a small trained model."""

import io
import re
import zipfile

import pytest
from lxml import etree
from markdown_it import MarkdownIt

from tests.support.files import (
    SAMPLES,
    opened,
    parts_of,
    rendered,
    rewritten,
    texts,
    translate_file,
)
from tests.support.pdf import words_on

W = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
TEXT_SAMPLES = ["letter.txt", "guide.md", "page.html", "film.srt", "film.vtt"]


@pytest.mark.parametrize("name", TEXT_SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_text_formats_read_alike_and_render_back_exactly(name, encoding, end):
    data = (SAMPLES / name).read_text("utf-8").replace("\n", end).encode(encoding)
    document = opened(name, data, target="ar")
    assert texts(document) == texts(opened(name))
    assert rendered(document, str) == data
    arabic = rendered(document, lambda text: "مرحبا " + text)
    assert "مرحبا" in arabic.decode("utf-16" if encoding == "utf-16" else "utf-8")


@pytest.mark.parametrize("name", ["report.docx", "report.odt"])
def test_office_files_render_back_exactly(name):
    assert parts_of(rendered(opened(name), str)) == parts_of((SAMPLES / name).read_bytes())


@pytest.mark.parametrize("name", ["report.docx", "report.odt"])
def test_every_part_of_an_office_file_is_translated_or_listed(name):
    document, before = opened(name), parts_of((SAMPLES / name).read_bytes())
    for sentence in (
        "Return the signed copy today.",
        "This letter is confidential.",
        "This is page {_0}.",
        "It was very expensive.",
        "Where is the station?",
        "I am in a small box.",
        "It is very hot.",
        "Thank you.",
    ):
        assert sentence in texts(document)
    assert document.skipped == ["tracked deletions"]
    data = rendered(document, str.upper)
    after = parts_of(data)
    assert texts(opened(name, data)) == list(map(str.upper, texts(document)))
    assert list(after) == list(before)
    changed = {part for part in before if before[part] != after[part]}
    assert all(
        re.search(r"(document|header\d|footer\d|footnotes|content|^styles)\.xml", part)
        for part in changed
    )
    for part in changed:  # nothing but runs and spans comes or goes
        old, new = (
            {etree.QName(each).localname for each in etree.fromstring(parts[part]).iter("{*}*")}
            for parts in (before, after)
        )
        assert old <= new <= old | {"lang", "rPr"}


def test_formatting_in_word_goes_on_the_matching_words(tmp_path):
    root = etree.fromstring(
        parts_of(translate_file("report.docx", tmp_path).read_bytes())["word/document.xml"]
    )

    def words(path):
        return root.xpath(f"//{path}/w:t/text()", namespaces=W)

    assert words("w:r[w:rPr/w:i]") == ["Vater"]
    assert words("w:r[w:rPr/w:color]") == ["rotes Auto"]
    assert "Bericht" in "".join(words("w:hyperlink/w:r"))
    assert "heiß" in "".join(words("w:ins/w:r"))
    assert words("w:r[w:rPr/w:b]")[0].strip()
    assert set(root.xpath("//w:r[w:t[contains(., 'e')]]//w:lang/@w:val", namespaces=W)) == {"de"}


def test_formatting_in_opendocument_goes_on_the_matching_words(tmp_path):
    data = translate_file("report.odt", tmp_path).read_bytes()
    spans = [each.text for each in etree.fromstring(parts_of(data)["content.xml"]).iter("{*}span")]
    assert {"Vater", "rotes Auto"} <= set(spans)
    assert b'fo:language="de"' in parts_of(data)["styles.xml"]
    first = zipfile.ZipFile(io.BytesIO(data)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)


def test_runs_that_split_a_word_and_a_link_made_of_field_codes():
    def run(content, properties=""):
        return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"

    def field(kind):
        return run(f'<w:fldChar w:fldCharType="{kind}"/>')

    link = field("begin") + run("<w:instrText>HYPERLINK x</w:instrText>") + field("separate")
    link += run("<w:t>today</w:t>") + field("end")
    body = (
        run("<w:t>Return the </w:t>") + run("<w:t>signed</w:t>", "<w:b/>") + run("<w:t> co</w:t>")
    )
    body += "<w:proofErr/>" + run("<w:t>py </w:t>", "<w:noProof/>") + link + run("<w:t>.</w:t>")
    xml = f'<w:document xmlns:w="{W["w"]}"><w:body><w:p>{body}</w:p></w:body></w:document>'
    document = opened("a.docx", rewritten("report.docx", {"word/document.xml": xml}))
    assert texts(document)[0] == "Return the signed copy today."
    root = etree.fromstring(parts_of(rendered(document, str.upper))["word/document.xml"])
    assert [each[-1].text or each[-1].values()[0] for each in root.iter("{*}r")] == [
        *("RETURN THE ", "SIGNED", " COPY "),
        *("begin", "HYPERLINK x", "separate", "TODAY", "end", "."),
    ]


@pytest.mark.parametrize(
    ("name", "part", "signs"),
    [
        (
            "report.docx",
            "word/document.xml",
            ['<w:bidi w:val="1"', '<w:rtl w:val="1"', 'w:bidi="ar"'],
        ),
        ("report.odt", "styles.xml", ['writing-mode="rl-tb"', 'language-complex="ar"']),
        ("page.html", None, ['<html dir="rtl" lang="ar">']),
    ],
)
def test_language_and_direction_follow_the_target(name, part, signs):
    data = rendered(opened(name, target="ar"), str.upper)
    assert all(sign in (parts_of(data)[part] if part else data).decode() for sign in signs)


@pytest.mark.parametrize("name", ["guide.md", "page.html", "film.vtt", "report.docx", "report.odt"])
def test_what_a_model_writes_stays_text(name):
    written = "# <b>A</b> &amp; *b* [c](d) _e_ \\f"
    data = rendered(opened(name), lambda text: written + "".join(re.findall(r"\{_\d\}", text)))
    assert any(written[2:] in text for text in texts(opened(name, data)))
    assert b"<b>A</b>" not in data
    assert b"<i>" not in rendered(
        opened("film.srt", b"1\n0:0:1,0 --> 0:0:2,0\nHi\n"), lambda _: "<i>"
    )


def test_markdown_keeps_its_structure(tmp_path):
    before = (SAMPLES / "guide.md").read_text("utf-8")
    after = translate_file("guide.md", tmp_path).read_text("utf-8")

    def tags(text):
        html = MarkdownIt().enable("table").render(text.replace("[^1]:", ""))
        return sorted(re.findall(r"<[^>]*>", re.sub(r' alt="[^"]*"', "", html)))

    assert tags(after) == tags(before)
    assert after.startswith("---\ntitle: Keep this as it is\n---\n# ")
    for kept in (
        'print("Do not translate this.")',
        "`make all`",
        "\\\n>   Wo ",
        "\n2. [ ] ",
        "\n[^1]: D",
    ):
        assert kept in after
    for placed in ("*neues*", "**Vater**", "**Wasser**", "[meine Katze][my cat]"):
        assert placed in after


def test_html_keeps_all_but_its_text(tmp_path):
    before = (SAMPLES / "page.html").read_text("utf-8")
    after = translate_file("page.html", tmp_path).read_text("utf-8")

    def tags(text):
        return sorted(
            re.sub(r""" (alt|title|lang)=["'].*?["']""", "", tag)
            for tag in re.findall(r"<[^<>]*>", text)
        )

    assert tags(after) == tags(before)
    assert after.count("Leave this alone.") == 2
    for kept in (
        "Leave <b>this</b> alone.",
        ">Big Apple<",
        "<code>make all</code>",
        "<p>\n    Ich",
    ):
        assert kept in after
    assert re.search(r"<a [^>]*>(ein )?neues <i>Buch</i></a>", after)
    assert re.search(r'alt="[^"]*Haus', after)


def test_html_in_a_legacy_encoding_says_that_it_is_now_utf8():
    page = '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1"><p>The café'
    assert rendered(opened("a.html", page.encode("latin-1")), str.upper).decode() == (
        '<meta http-equiv="Content-Type" content="text/html; charset=utf-8"><p>THE CAFÉ'
    )


def test_a_sentence_across_two_cues_is_translated_whole():
    cues = "1\r\n00:00:04,000 --> 00:00:06,200\r\n<i>{}</i>\r\n\r\n"
    cues += "2\r\n00:00:06,300 --> 00:00:08,000\r\n{}\r\n"
    document = opened("a.srt", cues.format("If the ferry is full,", "we sleep here.").encode())
    assert texts(document) == ["If the ferry is full, we sleep here."]
    for translation, halves in (
        (
            "Wenn die Fähre voll ist, schlafen wir hier.",
            ("Wenn die Fähre voll ist,", "schlafen wir hier."),
        ),
        ("Ja.", ("Ja.", "Ja.")),
    ):
        assert rendered(document, lambda _, text=translation: text).decode() == cues.format(*halves)


def test_subtitles_keep_timings_and_speakers_and_are_wrapped(tmp_path):
    cues = translate_file("film.srt", tmp_path).read_text("utf-8").strip().split("\n\n")
    originals = (SAMPLES / "film.srt").read_text("utf-8").strip().split("\n\n")
    assert [cue.split("\n")[:2] for cue in cues] == [cue.split("\n")[:2] for cue in originals]
    assert cues[2].split("\n")[2:] == ["- Wo ist der Bahnhof?", "- Ich weiß nicht."]
    lines = cues[3].split("\n")[2:]
    assert lines[0].startswith("{\\an8}Mein Vater")
    assert "<b>neues</b>" in cues[3]
    assert [len(re.sub(r"<.*?>|\{.*?\}", "", line)) <= 42 for line in lines] == [True, True]


def test_webvtt_keeps_notes_settings_and_voices():
    before = (SAMPLES / "film.vtt").read_text("utf-8")
    expected = before.replace("I like the café &amp; the park.", "I LIKE THE CAFÉ &amp; THE PARK.")
    expected = expected.replace("Where is <c.red>my</c> cat?", "WHERE IS <c.red>MY</c> CAT?")
    assert rendered(opened("film.vtt"), str.upper).decode() == expected


def test_a_pdf_stays_a_pdf(tmp_path):
    assert "My father has bought a red car in the city." in " ".join(texts(opened("report.pdf")))
    saved = translate_file("report.pdf", tmp_path)
    assert saved.name == "report.de.pdf"
    assert "Bahnhof" in words_on(saved.read_bytes())


def test_formatting_follows_through_a_pivot(tmp_path):
    (tmp_path / "a.md").write_text("Mein **Vater** hat einen Hund.")
    assert "**père**" in translate_file(
        tmp_path / "a.md", tmp_path, ("de-en", "en-mul"), "fr"
    ).read_text("utf-8")
