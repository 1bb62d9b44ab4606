import io
from pathlib import Path

import docx
import pytest
import requests

from tulkki.server import limits

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
SAMPLES = Path(__file__).parent.parent / "formats" / "samples"


def test_the_published_client_works(served):
    client = served.libre
    assert client.translate(STATION, "en", "de") == BAHNHOF
    assert client.translate(BAHNHOF, "auto", "en") == "Where's the station?"
    assert "gare" in client.translate(BAHNHOF, "de", "fr")  # through English
    (found,) = client.detect("Ich weiß nicht, wo der Bahnhof ist.")
    assert found["language"] == "de" and 90 < found["confidence"] <= 100
    assert client.languages() == [
        {"code": "de", "name": "German", "targets": ["en", "fr"]},
        {"code": "en", "name": "English", "targets": ["de", "fr"]},
        {"code": "fr", "name": "French", "targets": []},
    ]


def test_a_list_gives_lists_and_each_text_has_its_own_language(served):
    german = "Ich weiß leider nicht, wo der Bahnhof ist."
    texts = [STATION, german, "", " 12 "]
    status, answer = served.translate(texts, source="auto")
    assert (status, answer["translatedText"]) == (200, [BAHNHOF, german, "", " 12 "])
    assert [each["language"] for each in answer["detectedLanguage"][:2]] == ["en", "de"]
    assert served.translate([STATION]) == (200, {"translatedText": [BAHNHOF]})
    assert served.translate(f" {STATION}\r\n{STATION}\n")[1] == {
        "translatedText": f" {BAHNHOF}\r\n{BAHNHOF}\n"
    }


@pytest.mark.parametrize("text", ["Table", "Open the door", "Total price", "Hand", "Menu item"])
def test_a_few_words_are_taken_for_a_language_that_can_be_translated(served, text):
    assert served.translate(text, source="auto")[1]["detectedLanguage"]["language"] == "en"


def test_a_short_text_is_translated_among_neighbours_in_the_target_language(served):
    texts = ["The ferry is late.", "Das Schiff ist schon lange weg und kommt nicht wieder.", "Name"]
    found = served.translate(texts, source="auto")[1]["detectedLanguage"]
    assert [each["language"] for each in found] == ["en", "de", "de"]


def test_alternatives_differ_from_the_translation_and_from_each_other(served):
    _, answer = served.translate("I want to buy a new car.", alternatives=3)
    wordings = [answer["translatedText"], *answer["alternatives"]]
    assert len(set(wordings)) == 4 and all("kaufen" in each for each in wordings)
    _, answer = served.translate([STATION, "7"], alternatives="1")
    assert [len(each) for each in answer["alternatives"]] == [1, 0]


def test_html_keeps_its_tags_and_gains_none(served):
    html = '<p>Where is the <a href="/a?b=1&amp;c">station</a>?</p><p>The door is green.</p>'
    _, answer = served.translate(html + "<code>The door</code>", format="html", source="auto")
    assert answer["translatedText"] == (
        '<p>Wo ist der <a href="/a?b=1&amp;c">Bahnhof</a>?</p><p>Die Tür ist grün.</p>'
        "<code>The door</code>"
    )


def upload(served, name, data, **fields):
    values = {"source": "auto", "target": "de", "api_key": served.service.key} | fields
    return requests.post(
        f"{served.service.address}/translate_file", values, files={"file": (name, data)}
    )


def test_a_file_is_fetched_from_an_address_that_cannot_be_guessed_and_expires(served, monkeypatch):
    before = set(served.session.home.data.rglob("*"))
    address = upload(served, '../../a/"Bericht; ü.DOCX', (SAMPLES / "report.docx").read_bytes())
    address = address.json()["translatedFileUrl"]
    assert address.startswith(served.service.address + "/download_file/")
    download = requests.get(address)
    assert download.headers["Content-Disposition"].endswith("''_Bericht_%20%C3%BC.de.docx")
    assert "rotes Auto" in "".join(
        p.text for p in docx.Document(io.BytesIO(download.content)).paragraphs
    )
    assert set(served.session.home.data.rglob("*")) == before
    assert requests.get(address[:-6] + "x.docx").status_code == 404
    assert requests.get(address.rsplit(".", 2)[0]).status_code == 404
    monkeypatch.setattr(limits, "KEPT_SECONDS", 0)
    expired = upload(served, "a.txt", STATION).json()["translatedFileUrl"]
    assert requests.get(expired).status_code == 404


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("a.exe", "x", "formats"), ("a.docx", "x", "a.docx can't"), ("a.txt", "", "no text")],
)
def test_a_bad_file_is_the_callers_fault(served, name, data, cause):
    answer = upload(served, name, data)
    assert answer.status_code == 400 and cause in answer.json()["error"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"q": None}, "q is missing"),
        ({"q": [1]}, "q must be"),
        ({"q": "\ud800"}, "surrogate"),
        ({"source": ""}, "source is missing"),
        ({"target": "auto"}, "target names no language"),
        ({"target": ["de"]}, "single value"),
        ({"format": "rtf"}, "format must be"),
        ({"alternatives": -1}, "alternatives must be"),
        ({"target": "zt"}, "no model for English to Chinese"),
        (
            {"q": "Missä on lähin rautatieasema, ja milloin juna lähtee?", "source": "auto"},
            "Finnish",
        ),
    ],
)
def test_a_wrong_request_is_told_what_is_wrong(served, changes, cause):
    status, answer = served.translate(STATION, **changes)
    assert (status, list(answer)) == (400, ["error"]) and cause in answer["error"]


def test_the_descriptions_need_no_key_and_are_true(served):
    status, settings = served.get("/frontend/settings")
    assert (status, settings["keyRequired"], settings["language"]["target"]["code"]) == (
        200,
        True,
        "de",
    )
    assert {".docx", ".srt", ".pdf"} <= set(settings["supportedFilesFormat"])
    _, spec = served.get("/spec")
    for path, calls in spec["paths"].items():
        (method,) = calls
        assert served.ask(path, method=method.upper())[0] == {"get": 200, "post": 403}[method]
