import io
import time
from pathlib import Path

import deepl
import pytest

from tulkki.server.documents import SentDocument
from tulkki.server.uploads import Upload
from tulkki.session.request import TranslationRequest
from tulkki_engine import CancelToken

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def test_the_published_client_translates_texts(served):
    client = served.deepl
    before = client.get_usage().character.count
    first, second = client.translate_text([STATION, "The door is green."], target_lang="DE")
    assert (first.text, first.detected_source_lang, first.billed_characters) == (BAHNHOF, "EN", 21)
    assert second.text == "Die Tür ist grün."
    usage = client.get_usage()
    assert (usage.character.count - before, usage.any_limit_reached) == (39, False)
    assert client.translate_text(BAHNHOF, target_lang="EN-GB").text == "Where's the station?"
    same = client.translate_text(BAHNHOF, target_lang="DE", formality="prefer_more")
    assert (same.text, same.detected_source_lang) == (BAHNHOF, "DE")
    assert client.translate_text(STATION, source_lang="EN", target_lang="EN-US").text == STATION
    assert [each.code for each in client.get_source_languages()] == ["DE", "EN"]
    assert [each.code for each in client.get_target_languages()] == ["DE", "EN-GB", "EN-US", "FR"]


def test_the_form_that_libreoffice_posts(served):
    paragraph = '<span style="line-height: 100%">Where is the <b>station</b>?</span>'
    form = {"api_key": "", "auth_key": served.service.key, "target_lang": "DE", "text": paragraph}
    translated = '<span style="line-height: 100%">Wo ist der <b>Bahnhof</b>?</span>'
    assert served.ask("/v2/translate?tag_handling=html", form, form=True) == (
        200,
        {"translations": [{"detected_source_language": "EN", "text": translated}]},
    )
    # It would empty a paragraph that got an error.
    finnish = form | {"text": "Missä on lähin rautatieasema, ja milloin juna lähtee?"}
    _, answer = served.ask("/v2/translate", finnish, {"User-Agent": "LibreOffice 25.2"}, form=True)
    assert answer["translations"] == [{"detected_source_language": "FI", "text": finnish["text"]}]
    query = f"auth_key={served.service.key}&target_lang=de&text=7&text=8"
    _, answer = served.get(f"/v2/translate?{query}")
    assert [each["text"] for each in answer["translations"]] == ["7", "8"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Where is the <g id='1'>station</g>?", {}, "Wo ist der <g id='1'>Bahnhof</g>?"),
        (
            f"<?xml version='1.0'?>\n<A>\n <T n='a > b'>{STATION}</T><!-- Go. --><t>7</t>\n</A>",
            {},
            f"<?xml version='1.0'?>\n<A>\n <T n='a > b'>{BAHNHOF}</T><!-- Go. --><t>7</t>\n</A>",
        ),
        ("Where is <x>the door</x>?", {"ignore_tags": "x,y"}, "Wo ist <x>the door</x>?"),
        ('Where is <x id="0"></x>?', {"ignore_tags": ["x"]}, 'Wo ist <x id="0"></x>?'),
        ("Where is <ph/>? Where is &name;?", {}, "Wo ist <ph/>? Wo ist &name;?"),
        ("Where is https://a.example/?b&amp;c=&#49;?", {}, "Wo ist https://a.example/?b&amp;c=1?"),
        (
            "<p>Where is the </p><p>station?</p>",
            {"non_splitting_tags": "p"},
            "<p>Wo ist der </p><p>Bahnhof?</p>",
        ),
        (
            "<s><p>Where is the </p><p>station?</p></s><s>Where is the car</s>",
            {"outline_detection": False, "splitting_tags": "s"},
            "<s><p>Wo ist der </p><p>Bahnhof?</p></s><s>Wo ist das Auto?</s>",
        ),
        ("Where is\nthe station?", {"split_sentences": "nonewlines"}, BAHNHOF),
    ],
)
def test_xml(served, text, options, expected):
    languages = {"source_lang": "EN", "target_lang": "DE"}
    result = served.deepl.translate_text(text, tag_handling="xml", **languages, **options)
    assert result.text == expected


def test_ignored_tags_stay_in_html_too(served):
    kept = f"<Aside><p>{STATION}</p></Aside>"
    options = {"tag_handling": "html", "ignore_tags": ["x", "ASIDE"], "splitting_tags": "p"}
    result = served.deepl.translate_text(
        f"\ufeff<p>{STATION}</p>{kept}", target_lang="DE", **options
    )
    assert result.text == f"\ufeff<p>{BAHNHOF}</p>{kept}"


def test_lines_are_kept_apart_unless_asked(served):
    text = "Where is\nthe station?"
    assert "\n" in served.deepl.translate_text(text, target_lang="DE").text
    for joining in ("nonewlines", "0"):
        result = served.deepl.translate_text(text, target_lang="DE", split_sentences=joining)
        assert result.text == BAHNHOF


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target_lang": "FI"}, "no model for English to Finnish"),
        ({"target_lang": "XX"}, "target_lang"),
        ({"formality": "more"}, "formality"),
        ({"glossary": "an-id", "source_lang": "EN"}, "glossary_id"),
        ({"tag_handling": "xml"}, "start tag without its end"),
    ],
)
def test_what_cannot_be_honoured_is_refused(served, options, cause):
    with pytest.raises(deepl.DeepLException, match=cause) as raised:
        served.deepl.translate_text("<b>" + STATION, **{"target_lang": "DE"} | options)
    assert raised.value.http_status_code == 400


def test_a_document_is_uploaded_awaited_and_fetched_once(served):
    client, output = served.deepl, io.BytesIO()
    served.may_run.clear()
    cues = f"1\n00:00:01,000 --> 00:00:03,000\n{STATION}\n"
    handle = client.translate_document_upload(cues, filename="film.srt", target_lang="DE")
    assert not client.translate_document_get_status(handle).done
    with pytest.raises(deepl.DocumentNotReadyException):
        client.translate_document_download(handle, output)
    with pytest.raises(deepl.DeepLException, match="no such document"):
        client.translate_document_get_status(deepl.DocumentHandle(handle.document_id, "other"))
    served.may_run.set()
    served.wait(lambda: client.translate_document_get_status(handle).done)
    assert client.translate_document_wait_until_done(handle).billed_characters == len(STATION)
    client.translate_document_download(handle, output)
    assert output.getvalue().decode() == cues.replace(STATION, BAHNHOF)
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_download(handle, output)


def test_a_document_that_fails_says_why(served):
    named = {"filename": "a.txt", "target_lang": "DE"}
    with pytest.raises(deepl.DocumentTranslationException, match="in German already"):
        served.deepl.translate_document(BAHNHOF, io.BytesIO(), **named)
    with pytest.raises(deepl.DeepLException, match="output_format must be one of: txt"):
        served.deepl.translate_document_upload(STATION, output_format="pdf", **named)
    with pytest.raises(deepl.DeepLException, match="no model for Finnish"):
        served.deepl.translate_document_upload(STATION, source_lang="FI", **named)
    with pytest.raises(deepl.DeepLException, match="in German already"):
        served.deepl.translate_document_upload(STATION, source_lang="DE", **named)


def test_the_time_left_is_not_guessed_from_the_first_sentence():
    upload = Upload(Path("a.txt"), b"", ".txt")
    document = SentDocument(upload, TranslationRequest("en", "de"), CancelToken())
    document.started = time.monotonic() - 1000
    document.note_progress(5, 20_000)
    assert document.seconds_left is None
    document.note_progress(16_000, 20_000)
    assert 250 <= document.seconds_left < 300
