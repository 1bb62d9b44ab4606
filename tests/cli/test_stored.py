import json

from tests.support.models import MODELS
from tests.support.stored import memory, recalled, terms
from tulkki.storage.home import find_home
from tulkki.translation import route
from tulkki.user.memory import TextPair

TRANSLATE = ("translate", "--model", MODELS / "en-de")
EN_DE = ("--from", "English", "--to", "de")


def store_settings(**settings):
    find_home().data.mkdir(exist_ok=True)
    find_home().settings_file.write_text(json.dumps({"format": 1} | settings))


def test_a_glossary_is_imported_listed_and_exported(tulkki, tmp_path, monkeypatch):
    (table := tmp_path / "in.csv").write_text('English,German\ncar,Wagen | Wagens\n"a; b",c\n')
    assert tulkki("glossary", "import", table)[0] == 2
    assert tulkki("glossary", "import", table, *EN_DE)[:2] == (0, "imported 2 terms\n")
    assert tulkki("glossary", "list")[1] == "en  de  car   Wagen | Wagens\nen  de  a; b  c\n"
    assert tulkki("glossary", "list", "--to", "fr")[1] == ""
    assert tulkki("glossary", "export", tmp_path / "out.tsv", *EN_DE)[0] == 0
    assert tulkki("glossary", "export", tmp_path / "out.xlsx", *EN_DE)[0] == 2
    stored = terms("en", "de")
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / "another"))
    tulkki("glossary", "import", tmp_path / "out.tsv", *EN_DE)
    assert terms("en", "de") == stored
    assert stored == [("car", ("Wagen", "Wagens"), False), ("a; b", ("c",), False)]
    table.write_text("car,Wagen\n")
    tulkki("glossary", "import", table, "--exact", *EN_DE)
    assert tulkki("glossary", "list")[1] == "en  de  a; b  c\nen  de  car   Wagen  exact\n"


def test_the_memory_is_listed_exported_and_imported_by_language(tulkki, tmp_path, monkeypatch):
    memory().remember(
        [TextPair("en", "de", "Hi.", "Moin\x1b."), TextPair("en", "fr", "Hi.", "Salut.")]
    )
    assert tulkki("memory", "list", *EN_DE)[1] == "en  de  Hi.  Moin .\n"
    assert tulkki("memory", "export", tmp_path / "all.tmx")[1] == "exported 2 sentences\n"
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / "another"))
    assert (
        tulkki("memory", "import", tmp_path / "all.tmx", "--to", "fr")[1] == "imported 1 sentence\n"
    )
    assert (recalled("en", "fr", ["Hi."]), recalled("en", "de", ["Hi."])) == ({"Hi.": "Salut."}, {})


def test_models_are_listed_as_json(tulkki, add_model):
    add_model("en-de")
    first, *offered = map(
        json.loads, tulkki("models", "list", "--json", "--all", *EN_DE)[1].splitlines()
    )
    assert first.items() >= {"id": "local/en-de", "targets": ["de"], "installed": True}.items()
    assert offered and not any(each["installed"] for each in offered)


def test_stored_terms_that_are_never_translated_apply_but_not_under_raw(tulkki):
    store_settings(keep=["station"])
    assert "station" in tulkki(*TRANSLATE, "Where is the station?")[1]
    assert "Bahnhof" in tulkki(*TRANSLATE, "Where is the station?", "--raw")[1]


def test_a_typed_option_outranks_a_stored_one_that_it_conflicts_with(tulkki):
    store_settings(beam_size=1)
    out = tulkki(*TRANSLATE, "Where is the station?", "--json", "--num-hypotheses", 3)[1]
    assert len(json.loads(out)["hypotheses"]) == 3


def test_a_remembered_slip_is_flagged(tulkki):
    memory().remember([TextPair("en", "de", "It costs 1250 euros.", "Es kostet 1259 Euro.")])
    _, out, error = tulkki(*TRANSLATE, "It costs 1250 euros.", "--json")
    assert json.loads(out)["flags"] == ["digits"] and "A number differs" in error


def test_text_in_another_language_is_warned_of(tulkki):
    assert "seems to be in German" in tulkki(*TRANSLATE, "Wo ist der nächste Bahnhof, bitte?")[2]


def test_a_fault_is_logged_without_the_users_text(tulkki, monkeypatch):
    def fail(sources, *_):
        raise KeyError(sources[0].text)

    monkeypatch.setattr(route, "translate_leg", fail)
    secret = "My diagnosis is private."
    status, _, error = tulkki(*TRANSLATE, secret)
    log = find_home().fault_log.read_text()
    assert status == 1 and str(find_home().fault_log) in error
    assert "KeyError" in log and "diagnosis" not in log + error
