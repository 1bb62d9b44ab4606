"""Awkward homes. The programs give up root's capabilities, so permissions bind root too."""

import os
import shutil

import pytest

from tests.faults import tiny
from tests.faults.tiny import REPO
from tulkki.models import installed
from tulkki.storage.home import find_home
from tulkki.user.settings import SettingsFile

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


@pytest.fixture
def make_read_only():
    home = find_home().data

    def change(folders, files):
        for path in [home, *home.rglob("*")]:
            path.chmod(folders if path.is_dir() else files)

    yield lambda: change(0o555, 0o444)
    change(0o755, 0o644)


def refusal():
    home = find_home().data
    return f"{home} is read-only; make it writable, or set TULKKI_HOME to another folder"


def test_a_read_only_home_translates_and_says_why_it_cannot_change(
    tulkki, add_model, make_read_only, document, tmp_path
):
    add_model("en-de")
    shutil.rmtree(find_home().prepared, ignore_errors=True)
    make_read_only()

    def run(*arguments):
        return tulkki(*arguments, obeys_permissions=True)

    assert run("translate", STATION, "--from=en", "--to=de") == (0, f"{BAHNHOF}\n", "")
    assert run("translate", "--input", document[0], "--from=en", "--to=de")[0] == 0
    assert "Bahnhof" in document[1].read_text()
    assert run("models", "verify") == (0, "local/en-de: ok\n", "")
    folder = tiny.write(tmp_path / "mine")
    for change in (("install", REPO), ("add", folder), ("remove", "local/en-de")):
        assert run("models", *change) == (1, "", f"tulkki: {refusal()}\n")
    assert [model.id for model in installed.scan(find_home())[0]] == ["local/en-de"]


def test_a_home_that_cannot_be_made(tulkki, make_read_only, monkeypatch):
    find_home().data.mkdir()
    make_read_only()
    monkeypatch.setenv("TULKKI_HOME", str(find_home().models.with_name("inner") / "home"))
    result = tulkki("models", "install", REPO, obeys_permissions=True)
    assert result == (1, "", f"tulkki: {refusal()}\n")


def test_the_window_in_a_read_only_home(program, add_model, make_read_only, document):
    add_model("en-de")
    make_read_only()
    report = program(document[0], THEN_DOWNLOAD="someone/model")
    assert (report["translation"], "Bahnhof" in document[1].read_text()) == (BAHNHOF, True)
    assert f"{find_home().settings_file}: Permission denied" in report["notice"]
    assert refusal() in report["notice after download"]


def test_an_unreadable_file_is_named_and_mended(tulkki, get_tiny):
    (get_tiny().folder / tiny.WEIGHTS).chmod(0)
    translate = ("translate", STATION, "--from=en", "--to=de")
    status, _, err = tulkki(*translate, obeys_permissions=True)
    assert (status, err.endswith(f"{tiny.WEIGHTS}: Permission denied\n")) == (1, True)
    assert tulkki("models", "install", REPO, obeys_permissions=True)[0] == 0
    assert tulkki(*translate, obeys_permissions=True)[0] == 0


@pytest.mark.parametrize(
    "name", ["Jörg [試験] 😀", os.fsdecode(b"J\xf6rg")], ids=["UTF-8", "Latin-1"]
)
def test_the_command_line_in_a_home_of_any_name(tulkki, hub, monkeypatch, tmp_path, name):
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / name))
    hub.repos[REPO] = tiny.files()
    assert tulkki("translate", STATION, "--from=en", "--to=de")[0] == 0
    assert tulkki("models", "verify") == (0, f"{REPO}: ok\n", "")
    assert tulkki("doctor")[0] == tulkki("models", "remove", REPO)[0] == 0
    assert installed.disk_used(find_home()) == 0


def test_the_window_in_a_non_ascii_home_under_an_ascii_locale(
    program, add_model, hub, monkeypatch, tmp_path, document
):
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / "Jörg [試験] 😀"))
    add_model("en-de")
    hub.repos["someone/model"] = tiny.files()
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    report = program(document[0], THEN_DOWNLOAD="someone/model", **locale)
    assert (report["translation"], report["notice after download"]) == (BAHNHOF, "")
    assert "Bahnhof" in document[1].read_text()
    assert installed.find(find_home(), "someone/model")
    assert SettingsFile(find_home().settings_file).settings.geometry
