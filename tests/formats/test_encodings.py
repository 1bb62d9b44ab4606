"""Old code pages and every form of Unicode, through the command line."""

import codecs
import json

import pytest

from tests.support.files import opened
from tests.support.models import MODELS
from tulkki.cli.main import main
from tulkki.formats.exchange.glossary_table import read_glossary
from tulkki.user.glossary import GlossaryEntry

TRANSLATE = ["translate", "--model", str(MODELS / "en-de")]
FINNISH = "Hyvää päivää, mitä sinulle kuuluu tänään?"
CZECH = "Děkuji, už jsem šťastný a půjdu do školy."
RUSSIAN = "Где находится вокзал?"
OLD = [
    ("cp1252", FINNISH),
    ("cp1252", "I don’t know where she lives."),
    ("cp1252", "It costs £40 – or €45."),
    ("iso8859-2", CZECH),
    ("cp1250", CZECH),
    ("iso8859-2", "Zażółć gęślą jaźń, proszę."),
    ("cp1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("cp866", RUSSIAN),
    ("cp1253", "Πού είναι ο σταθμός"),
    ("cp1254", "İstasyon nerede, çok teşekkür ederim."),
    ("cp1255", "איפה תחנת הרכבת?"),
    ("cp1256", "أين محطة القطار؟"),
    ("cp1257", "Ačiū, kur yra geležinkelio stotis?"),
    ("cp850", "Größe und Länge für Übergrößen"),
    ("mac-roman", "Größe und Länge für Übergrößen"),
    ("shift_jis", "駅はどこですか。"),
    ("gbk", "请问火车站在哪里"),
    ("big5", "請問火車站在哪裡"),
    ("euc-kr", "기차역이 어디에 있습니까?"),
]
UNICODE = [
    (form, mark)
    for form in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
    for mark in ("", "\ufeff")
]
CUE = "00:00:01.000 --> 00:00:03.000\n{}\n"
FRAMES = {
    "txt": "{}\n",
    "md": "{}\n",
    "html": "<p>{}",
    "srt": "1\n" + CUE,
    "vtt": "WEBVTT\n\n" + CUE,
}


@pytest.mark.parametrize("ending", ["txt", "srt"])
@pytest.mark.parametrize(("page", "sentence"), OLD, ids=[page for page, _ in OLD])
def test_an_old_code_page_is_guessed(tmp_path, capsys, ending, page, sentence):
    (path := tmp_path / f"a.{ending}").write_bytes(FRAMES[ending].format(sentence).encode(page))
    assert main([*TRANSLATE, "--input", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["source"] == sentence


@pytest.mark.parametrize(("form", "mark"), UNICODE)
def test_a_byte_order_mark_decides_the_translations_form(tmp_path, form, mark):
    (path := tmp_path / "a.txt").write_bytes(f"{mark}The door is open.\r\n".encode(form))
    assert main([*TRANSLATE, "--input", str(path)]) == 0
    expected = f"{mark}Die Tür ist offen.\r\n".encode(form if mark else "utf-8")
    assert (tmp_path / "a.de.txt").read_bytes() == expected


@pytest.mark.parametrize(("form", "mark"), [*UNICODE, ("cp1252", "")])
def test_a_glossary_in_any_form_applies(tmp_path, capsys, form, mark):
    (path := tmp_path / "a.csv").write_bytes(f"{mark}English;German\ncar;Gefährt\n".encode(form))
    assert main([*TRANSLATE, "--glossary", str(path), "I bought a new car."]) == 0
    assert "Gefährt" in capsys.readouterr().out


@pytest.mark.parametrize(("page", "sentence"), OLD, ids=[page for page, _ in OLD])
def test_a_glossary_in_an_old_code_page(tmp_path, page, sentence):
    (path := tmp_path / "a.csv").write_bytes(f"Term;Translation\nhello;{sentence}\n".encode(page))
    assert read_glossary(path, "en", "de", pytest.fail) == [GlossaryEntry("hello", (sentence,))]


def test_a_glossarys_encoding_can_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("house;tŷ\n".encode("iso8859-14"))
    assert read_glossary(path, "en", "cy", pytest.fail, "iso8859-14") == [
        GlossaryEntry("house", ("tŷ",))
    ]


@pytest.mark.parametrize("ending", FRAMES)
def test_a_document_tells_only_of_a_guess(ending):
    def guessed(sentence, page, named=None):
        data = FRAMES[ending].format(sentence).encode(page)
        return opened(f"a.{ending}", data, encoding=named).encoding

    assert codecs.lookup(guessed(FINNISH, "cp1252")).name == "cp1252"
    assert guessed(FINNISH, "cp1252", named="cp1252") is None
    assert guessed("Plain words.", "ascii") is None
    assert [guessed(FINNISH, form) for form in ("utf-8", "utf-8-sig", "utf-16")] == [None] * 3


@pytest.mark.parametrize("name", ["report.docx", "report.odt", "report.pdf"])
def test_a_binary_format_has_no_encoding(name):
    assert opened(name).encoding is None


def test_the_first_letter_beyond_ascii_may_come_late():
    data = ("We walked home after the show.\n\n" * 7000 + f"\n{FINNISH}\n").encode("cp1252")
    assert opened("a.txt", data).segments[-1].text == FINNISH
