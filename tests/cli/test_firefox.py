"""Firefox's models on the command line, from a folder and from a mirror."""

import json
import shutil

import pytest

from tests.support.firefox import TRAINED, publish, unpacked

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
PAIR = ("--from", "en", "--to", "de")


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_folder_is_used_and_added_as_it_was_downloaded(tulkki, tmp_path, is_packed):
    folder = (shutil.copytree if is_packed else unpacked)(TRAINED, tmp_path / "ende")
    assert tulkki("translate", STATION, "--model", folder) == (0, BAHNHOF + "\n", "")
    assert "give --from and --to" in tulkki("models", "add", folder)[2]
    assert tulkki("models", "add", folder, *PAIR)[0] == 0
    shutil.rmtree(folder)
    assert tulkki("translate", STATION, *PAIR) == (0, BAHNHOF + "\n", "")
    assert tulkki("models", "verify")[:2] == (0, "local/ende: ok\n")


def test_translate_locallys_folder_names_its_languages(tulkki, tmp_path):
    folder = unpacked(TRAINED, tmp_path / "ende.student.tiny11")
    (folder / "model_info.json").write_text(json.dumps({"src": "English", "trg": "German"}))
    assert "is installed (English → German)" in tulkki("models", "add", folder)[1]


def test_a_damaged_file_gets_one_line(tulkki, tmp_path):
    (weights,) = shutil.copytree(TRAINED, tmp_path / "cut").glob("model.*")
    weights.write_bytes(weights.read_bytes()[:99_999])
    status, _, said = tulkki("translate", STATION, "--model", weights.parent)
    assert status == 1 and said.endswith(f"{weights} is damaged: it is cut short\n")
    assert said.count("\n") == 1


def test_korean_is_reached_through_english_across_families(tulkki, hub, monkeypatch, add_model):
    add_model("de-en")
    publish(hub, monkeypatch, "Mozilla/firefox-en-ko")  # what it really writes is German
    status, out, said = tulkki("translate", BAHNHOF, "--from", "de", "--to", "ko")
    assert (status, out) == (0, BAHNHOF + "\n")
    assert "downloading Mozilla/firefox-en-ko" in said and "through English" in said


def test_the_glossary_protected_text_and_checks_work(tulkki, tmp_path):
    (tmp_path / "terms.csv").write_text("en,de\nstation,Haltepunkt\n")
    text = f"{STATION} I have a dog 😀. I have 7391 dogs and 2846 cats and 5507 birds."
    arguments = ("--model", TRAINED, *PAIR, "--glossary", tmp_path / "terms.csv", "--json")
    term, emoji, numbers = map(json.loads, tulkki("translate", text, *arguments)[1].splitlines())
    assert "Haltepunkt" in term["text"]
    assert "Hund" in emoji["text"] and "😀" in emoji["text"]
    assert numbers["flags"]
