import os
import subprocess
import sys

import pytest
from libretranslatepy import LibreTranslateAPI

from tests.support.models import MODELS
from tulkki import Session
from tulkki.server.service import Service

THINGS = ["door", "car", "house", "book", "table", "dog", "cat", "train"]
LONG = " ".join(f"I have {number} red apples." for number in range(70))


def test_requests_that_arrive_together_share_a_batch(served, searches):
    texts = [f"I can see the {thing}." for thing in THINGS]
    first = served.hold("Somebody is typing.")
    together = [served.send_text(text) for text in texts]
    french = served.send_text(texts[0], target="fr")
    served.wait(lambda: served.waiting == 9)
    assert searches[0]["done"] == 0
    served.batches_may_run.set()
    answers = [served.answer(each)[1]["translatedText"] for each in (first, *together, french)]
    assert answers[1:-1] == [served.session.translate(t, "de", source="en").text for t in texts]
    assert answers[-1].startswith("Je ")
    assert sorted(len(each["texts"]) for each in searches) == [1, 1, 8]


def test_a_short_text_overtakes_a_long_one(served, searches):
    first = served.hold("Somebody is still typing.")
    long = served.send_text(LONG)
    served.wait(lambda: served.waiting == 1)
    short = served.send_text("This is short.")
    served.wait(lambda: served.waiting == 2)
    served.batches_may_run.set()
    assert [served.answer(each)[0] for each in (first, short)] == [200, 200]
    assert "This is short." in searches[1]["texts"]
    assert served.answer(long)[0] == 200


def test_a_client_that_hangs_up_cancels_its_work(served, searches):
    served.hold(LONG.replace("red", "green")).close()
    served.wait(lambda: searches[0]["over"])
    served.batches_may_run.set()
    assert served.translate("Somebody else is here.")[0] == 200
    assert [each["done"] for each in searches] == [0, 1]


def test_closing_ends_what_is_under_way_and_frees_the_port(served, other):
    other.may_run.clear()
    waiting = other.send_text("Nobody will translate this.")
    other.deepl.translate_document_upload("Nor this.", filename="a.txt", target_lang="DE")
    other.service.close()
    assert other.answer(waiting) == (503, {"error": "the service is stopping"})
    Service(served.session, other.service.port).close()


def test_the_command_serves_one_model_with_a_profiles_words(tulkki, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("station,Haltestelle\n")
    with Session() as session:
        session.profiles.create("Trains")
    pair = "--from=en", "--to=de", "--profile=Trains"
    assert tulkki("glossary", "import", terms, *pair)[0] == 0
    (memory := tmp_path / "memory.tmx").write_text(
        '<tmx version="1.4"><header srclang="en"/><body><tu>'
        '<tuv xml:lang="en"><seg>Sit down.</seg></tuv>'
        '<tuv xml:lang="de"><seg>Nimm Platz!</seg></tuv></tu></body></tmx>'
    )
    assert tulkki("memory", "import", memory, *pair)[0] == 0
    arguments = ["serve", "--port=0", "--profile=Trains", "--model", MODELS / "en-de"]
    command = [sys.executable, "-m", "tulkki", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address, key = (process.stdout.readline().split()[-1] for _ in range(2))
            client = LibreTranslateAPI(address, key)
            text = client.translate("Sit down. The station is at a@b.example.", "auto", "de")
            assert (
                text.startswith("Nimm Platz! ") and "Haltestelle" in text and "a@b.example" in text
            )
            assert [each["targets"] for each in client.languages()] == [[], ["de"]]
            status, _, error = tulkki("serve", "--port", address.rpartition(":")[2])
            assert status == 1 and "is taken by another program" in error
        finally:
            process.terminate()
    assert process.returncode == 0 or os.name == "nt"


@pytest.mark.parametrize("arguments", [["--port=0", "--key="], ["--port=70000"]])
def test_the_command_refuses_an_empty_key_or_an_impossible_port(tulkki, arguments):
    assert tulkki("serve", *arguments)[0] == 2
