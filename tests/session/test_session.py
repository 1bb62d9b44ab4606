import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.models import MODELS
from tulkki import Session
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import TextPair
from tulkki_engine import Cancelled, CancelToken, Options, TulkkiError

CAR, AUTO = "I bought a new car.", "Ich habe mir ein neues Auto gekauft."
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
ENGLISH = "The children are playing in the garden with their friends today."
GERMAN = "Die Kinder spielen heute mit ihren Freunden im Garten."


@pytest.fixture
def session(add_model):
    add_model("en-de")
    with Session() as opened:
        yield opened


def test_a_text_comes_back_with_its_layout_and_its_sentences_places(session):
    text = f"😀 {CAR}\r\n\r\n- {STATION}\n"
    result = session.translate(text, target="German")
    assert (result.text, result.source_language) == (f"😀 {AUTO}\r\n\r\n- {BAHNHOF}\n", "en")
    assert [text[s.start : s.end] for s in result.segments] == [s.source for s in result.segments]
    assert session.translate(" 12\n", "de").text == " 12\n"


def test_a_model_a_glossary_and_options_can_be_given(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("English,German\ncar,Wagen\n")
    with Session() as session:
        for glossary in (terms, str(terms), {"car": "Wagen"}, {"car": ["Wagen", "Wagens"]}):
            assert "Wagen" in session.translate(CAR, model=MODELS / "en-de", glossary=glossary).text
        options = Options(beam_size=4, num_hypotheses=3)
        (segment,) = session.translate(CAR, "fr", model=MODELS / "en-mul", options=options).segments
        assert len(segment.hypotheses) == 3


def test_a_sentence_with_stand_ins_streams_and_never_shows_one(session):
    address = "info@example.org"
    *drafts, final = session.stream(f"I wrote a long letter to {address} last night.", "de")
    assert final.is_final and address in final.text
    assert len(drafts) > 3 and not any(each.is_final for each in drafts)
    assert any(address in each.text for each in drafts)
    assert not any("Tom" in each.text or each.text.endswith((" T", " To")) for each in drafts)


def test_two_homes_work_in_one_process(tmp_path, session):
    session.memory.remember([TextPair("en", "de", STATION, "Wo geht es zum Zug?")])
    with Session(tmp_path / "other") as other:
        with pytest.raises(TulkkiError, match="tulkki models install"):
            other.translate(STATION, "de", source="en")
        other.models.add_folder(MODELS / "en-de", (None, None), lambda *_: None, CancelToken())
        other.glossaries.change("en", "de", [GlossaryEntry("car", ("Wagen",))])
        with ThreadPoolExecutor(4) as threads:
            both = [session, other] * 4
            texts = threads.map(lambda each: each.translate(f"{CAR} {STATION}", "de").text, both)
    ours, theirs = dict.fromkeys(texts)
    assert ours == f"{AUTO} Wo geht es zum Zug?"
    assert "Wagen" in theirs and theirs.endswith(BAHNHOF)


def test_a_missing_model_is_not_downloaded(hub):
    with Session() as session, pytest.raises(TulkkiError, match="not installed"):
        session.translate(STATION, "de", source="en")
    assert not hub.requests


def test_text_in_another_language_is_warned_of_and_flagged(session):
    with pytest.warns(UserWarning, match="seems to be in German"):
        result = session.translate(GERMAN, "de", source="en")
    assert "language" in result.segments[0].flags


def test_a_file_shares_the_model_and_reports_what_it_skipped(session, tmp_path):
    (page := tmp_path / "page.html").write_text(f"<p>{STATION}</p><pre>Some words here</pre>")
    session.translate(CAR, "de")
    report = session.translate_file(page, target="de")
    assert (report.path.name, report.skipped) == ("page.de.html", ("preformatted text",))
    assert [each.text for each in report.segments] == [BAHNHOF]
    assert len(session.loaded) == 1
    with pytest.raises(TulkkiError, match="destroy the original"):
        session.translate_file(page, "de", output=page)


def test_a_resumed_file_equals_an_uninterrupted_one(session, tmp_path):
    french = "Les enfants jouent dans le jardin avec leurs amis aujourd'hui."
    paragraphs = [ENGLISH, *(f"I have {n} books." for n in range(2, 40)), french, GERMAN]
    (path := tmp_path / "mixed.txt").write_text("\n\n".join(paragraphs))
    whole = session.translate_file(path, "de", source="en")
    assert whole.segments[-1].text == GERMAN and "language" in whole.segments[-2].flags
    journal = session.home.unfinished

    class AfterSome(CancelToken):
        def check(self):
            if sum(len(each.read_text().splitlines()) for each in journal.glob("*")) > 5:
                raise Cancelled("enough")

    with pytest.raises(Cancelled):
        session.translate_file(path, "de", source="en", cancel=AfterSome())
    (kept,) = journal.glob("*")
    # Everything but the last paragraph, which alone would not look out of place.
    done = [f'[{s.index}, "{s.text}", {list(map(str, s.flags))}, []]' for s in whole.segments[:-1]]
    kept.write_text("\n".join(done).replace("['language']", '["language"]'), "utf-8")
    resumed = Session().translate_file(path, "de", source="en")
    assert resumed.segments == whole.segments
    assert resumed.path.read_bytes() == whole.path.read_bytes() and not kept.exists()


def test_importing_loads_neither_qt_nor_a_model():
    code = (
        "import sys, tulkki; assert 'numpy' not in sys.modules; tulkki.Session();"
        "assert not {'PySide6', 'httpx2', 'lxml', 'chardet'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_tables_columns_and_plain_text_can_be_chosen(session, tmp_path):
    (table := tmp_path / "a.csv").write_text(f"First,Second\n{CAR},{STATION}\n")
    report = session.translate_file(table, "de", source="en", columns=["Second"])
    assert report.path.read_text("utf-8").endswith(f"{CAR},{BAHNHOF}\n")
    (notes := tmp_path / "a.yaml").write_text(STATION)
    assert session.translate_file(notes, "de", plain_text=True).path.read_text() == BAHNHOF
