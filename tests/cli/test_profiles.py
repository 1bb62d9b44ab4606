import json

import pytest

from tests.support.models import MODELS
from tulkki import Session
from tulkki.session.request import TranslationRequest
from tulkki.storage.home import find_home
from tulkki.user.memory import TextPair
from tulkki.user.profiles import UnknownProfile

MODEL = str(MODELS / "en-de")
STATION = "Where is the station?"


def test_a_profiles_words_are_its_own(tulkki, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("car,Wagen\n")
    (tmx := tmp_path / "a.tmx").write_text(
        f'<tmx><tu><tuv lang="en"><seg>{STATION}</seg></tuv>'
        '<tuv lang="de"><seg>Wo geht es zum Zug?</seg></tuv></tu></tmx>'
    )
    for name in ("../Acme & Söhne", "Other"):
        assert tulkki("profiles", "create", name)[:2] == (0, f"created {name}\n")
    acme = ("--profile", "../ACME &  söhne", "--from", "en", "--to", "de")
    assert tulkki("glossary", "import", terms, *acme)[0] == 0
    assert tulkki("memory", "import", tmx, *acme)[0] == 0
    translate = ("translate", f"I bought a new car. {STATION}", "--model", MODEL)
    assert {"Wagen", "Zug?"} < set(tulkki(*translate, *acme)[1].split())
    for other in ((), ("--profile", "default"), ("--profile", "Other")):
        assert {"Auto", "Bahnhof?"} < set(tulkki(*translate, *other)[1].split())
        assert tulkki("memory", "list", *other)[1] == tulkki("glossary", "list", *other)[1] == ""
    assert [path.name for path in find_home().data.iterdir() if "Acme" in path.name] == []
    assert tulkki("profiles", "rename", acme[1], "Acme")[0] == 0
    listed = "Default  empty\nAcme     1 term, 1 sentence\nOther    empty\n"
    assert tulkki("profiles", "list")[1] == listed
    assert "--yes" in tulkki("profiles", "delete", "Acme")[2]
    assert tulkki("profiles", "delete", "Acme", "--yes")[0] == 0
    assert [path.name for path in find_home().profiles.glob("*/*")] == ["profile.json"]


def test_wrong_names_get_one_clear_error(tulkki):
    tulkki("profiles", "create", "Acme")
    for arguments, cause in (
        (("translate", "Hi.", "--model", MODEL, "--profile", "Acne"), "Default, Acme"),
        (("memory", "list", "--profile", ""), "tulkki profiles create"),
        (("profiles", "create", "ACME"), "already"),
        (("profiles", "rename", "Acme", "default"), "already"),
        (("profiles", "create", "Ac\u202eme\u200d"), "already"),
        (("profiles", "create", " \u200b"), "1 to 60"),
        (("profiles", "create", "a\x1b"), "control"),
        (("profiles", "delete", "Default"), "can't be"),
    ):
        status, out, error = tulkki(*arguments)
        assert (status, out, error.count("\n"), cause in error) == (2, "", 1, True), error


def test_a_plan_keeps_its_profile_through_a_switch_and_a_renaming():
    key = Session().profiles.create("Acme")
    with Session(profile="acme") as session:
        plan = session.plan(TranslationRequest("en", "de", (MODEL,)), str)
        session.profile_key = session.profiles.create("Other")
        session.profiles.rename(key, "Acme Ltd")
        session.memory_of(plan).remember([TextPair("en", "de", "Hi.", "Moin.")])
        assert (session.profile, session.memory.recall("en", "de", ["Hi."])) == ("Other", {})
        assert Session(profile="Acme Ltd").translate("Hi.", model=MODEL).text == "Moin."
        (find_home().profiles / key / "profile.json").write_text(json.dumps([]))
        assert session.profiles.find(key) == key
        session.profiles.delete(key)
        with pytest.raises(UnknownProfile, match="deleted"):
            session.memory_of(plan)
