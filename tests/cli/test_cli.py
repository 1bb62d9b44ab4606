import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import fields

import pytest

from tests.support.hub import Hub
from tests.support.models import MODELS
from tests.support.stored import glossaries, memory
from tulkki import system_libraries
from tulkki.models import installed
from tulkki.storage.home import find_home
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import TextPair
from tulkki_engine import Options

EN_DE, EN_MUL = (["--model", str(MODELS / name)] for name in ("en-de", "en-mul"))
REPO = "Helsinki-NLP/opus-mt-en-de"
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def process(*arguments, before="", **environment):
    code = f"import sys\n{before}\nfrom tulkki.cli.main import main\nsys.exit(main())"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments], env=os.environ | environment, **pipes
    )


def test_text_from_an_argument_standard_input_or_a_file(tulkki, tmp_path):
    assert tulkki("translate", STATION, *EN_DE) == (0, BAHNHOF + "\n", "")
    assert (
        tulkki("translate", *EN_DE, stdin=f"- {STATION}\r\n\r\n".encode())[1]
        == f"- {BAHNHOF}\r\n\r\n"
    )
    (tmp_path / "in").write_text(STATION)
    assert tulkki("translate", *EN_DE, "--input", tmp_path / "in", "--output", tmp_path / "out")[
        :2
    ] == (0, "")
    assert (tmp_path / "out").read_text() == BAHNHOF
    assert tulkki("translate", "--to", "de", stdin=b"\n12\n") == (0, "\n12\n", "")


def test_a_document_goes_beside_itself_or_where_asked(tulkki, tmp_path, add_model):
    add_model("en-de")
    (tmp_path / "a.md").write_text("# Where is the **station**?\n\n<div>Hello</div>\n")
    command = "translate", "--to", "de", "--input", tmp_path / "a.md"
    status, out, err = tulkki(*command)
    assert (status, out) == (0, f"{tmp_path / 'a.de.md'}\n")
    assert "not translated: HTML blocks" in err
    expected = "# Wo ist der **Bahnhof**?\n\n<div>Hello</div>\n"
    assert (tmp_path / "a.de.md").read_text() == tulkki(*command, "--output", "-")[1] == expected
    assert json.loads(tulkki(*command, "--json")[1])["source"] == STATION


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(tulkki, encoding):
    text = "The café’s menu costs €9."
    _, out, _ = tulkki("translate", *EN_DE, "--json", stdin=text.encode(encoding))
    assert json.loads(out)["source"] == text


def test_raw_gives_one_line_for_each_line(tulkki):
    cases = [
        json.loads(line) for line in (MODELS / "en-mul" / "expected.jsonl").open(encoding="utf-8")
    ]
    cases = [case for case in cases if case["beam_size"] == 4][:6]
    lines = "".join(f">>{case['to']}<< {case['source']}\n" for case in cases) + "\nOne. Two."
    _, out, _ = tulkki(
        "translate", *EN_MUL, "--raw", "--precision", "float32", stdin=lines.encode()
    )
    assert out.split("\n")[:6] == [case["text"] for case in cases]
    assert out.count("\n") == 8


def test_json_has_a_line_per_segment_and_flags_are_warnings(tulkki):
    text = f"{STATION} Please pay 7700311 dollars."
    status, out, err = tulkki(
        "translate", text, *EN_DE, "--json", "--num-hypotheses", 2, "--return-attention"
    )
    first, second = map(json.loads, out.splitlines())
    assert (status, first["source"], first["text"], first["flags"]) == (0, STATION, BAHNHOF, [])
    assert [each["score"] < 0 for each in first["hypotheses"]] == [True, True]
    assert len(first["hypotheses"][0]["attention"]) == len(first["hypotheses"][0]["tokens"])
    assert "digits" in second["flags"]
    assert "sentence 2: A number differs" in err
    assert "7700311" not in err


def test_every_option_that_can_be_typed_is_a_flag(tulkki):
    usage = tulkki("translate", "--help")[1]
    missing = {
        each.name for each in fields(Options) if f"--{each.name.replace('_', '-')}" not in usage
    }
    assert missing == {"logits_processors", "callback"}


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        (["--target-prefix", "Der Bahnhof"], "Der Bahnhof"),
        (["--target-prefix", "Wo ist", "--no-return-prefix", "--raw"], "der Bahnhof"),
        (["--shortlist", "ist", "--shortlist", "Wo?"], "Wo ist"),
        (["--end-ids", "der", "--beam-size", 1, "--raw"], "Wo ist\n"),
        (["--sampling-topk", 2, "--sampling-temperature", 0.01, "--seed", 1], BAHNHOF),
        ([*EN_DE, "--weights", "0.7,0.3", "--finish", "marian", "--threads", 1], BAHNHOF),
    ],
)
def test_search_flags(tulkki, flags, start):
    assert tulkki("translate", STATION, *EN_DE, *flags)[1].startswith(start)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["Hi"], 2, "--to"),
        (["Hi", "--to", "elvish"], 2, "unknown language 'elvish'"),
        (["Hi", *EN_MUL], 2, "writes German, French; choose one with --to"),
        (["Hi", *EN_MUL, "--to", "es"], 2, "not Spanish"),
        (["Hi", *EN_DE, "--from", "fi"], 2, "reads English, not Finnish"),
        (["Hi", "--to", "de", "--beam-size", 0], 2, "--beam-size must be"),
        (["Hi", "--to", "de", "--min-length", 5, "--max-length", 2], 2, "exceeds --max-length"),
        (["Hi", *EN_DE, "--weights", "1,1"], 2, "--weights"),
        (["Hi", "--model", "no/such/folder"], 2, "neither a folder nor"),
        (["Hi", "--from", "en", "--to", "ace"], 1, "no model for English to Acehnese"),
        (["--input", "nowhere.txt", *EN_DE], 1, "nowhere.txt: No such file"),
        (["--input", MODELS / "en-de" / "source.spm", *EN_DE], 1, "not plain text"),
        (["Hi", *EN_DE, "--output", "nowhere/out.txt"], 1, "nowhere/out.txt: No such file"),
        (["Hi", "--model", MODELS], 1, "config.json is missing"),
        (["I " * 600, *EN_DE, "--raw"], 1, "601 tokens"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_one_line(tulkki, hub, arguments, status, cause):
    found, out, err = tulkki("translate", *arguments)
    assert (found, out, err.count("\n"), hub.requests) == (status, "", 1, [])
    assert cause in err


def test_a_failure_leaves_the_output_file_as_it_was(tulkki, tmp_path):
    (tmp_path / "out").write_text("earlier")
    assert tulkki("translate", "I " * 600, *EN_DE, "--raw", "--output", tmp_path / "out")[0] == 1
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*out*")] == [
        ("out", "earlier")
    ]


def test_it_downloads_what_it_needs_and_takes_the_next_on_a_refusal(tulkki, hub):
    hub.statuses[REPO] = 403
    hub.publish("Helsinki-NLP/opus-mt_tiny_eng-deu", "en-de")
    status, out, err = tulkki("translate", STATION, "--from", "EN-us", "--to", "German")
    assert (status, out) == (0, BAHNHOF + "\n")
    assert f"refused {REPO}" in err
    assert "100%" in err


def test_it_gives_up_after_a_few_refusals(tulkki, hub):
    status, _, err = tulkki("translate", STATION, "--from", "en", "--to", "de")
    assert (status, len(hub.requests)) == (1, 4)  # two of OPUS-MT, Firefox's and T5
    assert err.endswith("no model for English to German could be downloaded\n")


def test_the_source_is_detected_and_a_pivot_is_announced(tulkki, add_model):
    add_model("de-en"), add_model("en-mul")
    status, out, err = tulkki("translate", "Ich habe heute keine Zeit.", "--to", "fr")
    assert (status, out) == (0, "Je n'ai pas le temps aujourd'hui.\n")
    assert "detected German" in err
    assert "through English" in err


def test_managing_models(tulkki, hub):
    hub.publish(REPO, "en-de")
    assert tulkki("models", "install", "OPUS-MT-EN-DE")[0] == 0
    assert tulkki("models", "add", MODELS / "en-mul")[0] == 0
    assert [line.split()[0] for line in tulkki("models", "list")[1].splitlines()] == [
        REPO,
        "local/en-mul",
    ]
    assert tulkki("models", "list", "--all")[1].count("\n") == 1630
    assert tulkki("models", "verify")[0] == 0
    (installed.folder_of(find_home(), REPO) / "source.spm").unlink()
    status, out, err = tulkki("models", "verify")
    assert (status, out, "source.spm is missing" in err) == (1, "local/en-mul: ok\n", True)
    assert [tulkki("models", "remove", REPO)[0] for _ in range(2)] == [0, 1]


def test_doctor_names_a_language_whose_catalogue_is_missing(tulkki, monkeypatch, tmp_path):
    from tulkki.gui.common import interface_language

    assert "Window languages:   en, ar, de, es, fi, fr, zh\n" in tulkki("doctor")[1]
    fewer = shutil.copytree(interface_language.CATALOGUES, tmp_path / "fewer")
    (fewer / "fi.qm").unlink()
    monkeypatch.setattr(interface_language, "CATALOGUES", fewer)
    assert "zh; files are missing for fi\n" in tulkki("doctor")[1]


def test_doctor_and_the_window_name_a_missing_library(tulkki, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux has these libraries")
    monkeypatch.setattr(system_libraries, "_loads", lambda name: name != "libxcb-icccm.so.4")
    monkeypatch.setattr("shutil.which", lambda name: name == "apt-get")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    advice = "sudo apt-get install libxcb-icccm4\n"
    assert tulkki("doctor")[1].endswith(advice)
    status, _, err = tulkki()
    assert (status, err.endswith(advice)) == (1, True)


def test_translating_needs_no_qt_no_network_no_kernel_and_no_utf8_locale(add_model):
    add_model("en-de")
    before = (
        "sys.modules['PySide6'] = sys.modules['tulkki_engine.compute._native'] = None\n"
        "sys.addaudithook(lambda name, _: name.startswith('socket.') and sys.exit(name))"
    )
    run = process(
        "translate", "I am tired.", "--from=en", "--to=de", before=before, PYTHONIOENCODING="ascii"
    )
    assert run.communicate() == ("Ich bin müde.\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdout")
def test_output_to_standard_output_by_name_appends(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        command = ["-m", "tulkki", "translate", STATION, *EN_DE, "--output", "/dev/stdout"]
        subprocess.run([sys.executable, *command], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == f"earlier\n{BAHNHOF}\n"


def test_offline_mode(hub):
    run = process("models", "install", REPO, HF_HUB_OFFLINE="1")
    assert "HF_HUB_OFFLINE" in run.communicate()[1]
    assert (run.returncode, hub.requests) == (1, [])


def test_a_proxy_is_used(hub):
    with Hub() as proxy:
        proxy.publish(REPO, "en-de")
        run = process("models", "install", REPO, http_proxy=proxy.url, NO_PROXY="", no_proxy="")
        assert "is installed" in run.communicate()[0]
    assert hub.requests == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_download_is_not_installed_and_resumes(tulkki, hub, name, status):
    hub.publish(REPO, "en-de")
    hub.faults = ["drop", "stall"]  # by the second answer, the first half is on the disk
    run = process(
        "models",
        "install",
        REPO,
        before="import signal; signal.signal(2, signal.default_int_handler)",
    )
    assert hub.stalled.wait(30)
    run.send_signal(getattr(signal, name))
    assert "Traceback" not in run.communicate()[1]
    assert (run.returncode, installed.scan(find_home())) == (status, ([], {}))
    assert tulkki("models", "install", REPO)[0] == 0
    assert "Range" in hub.gets("pytorch_model.bin")[-1]


def test_a_glossary_file_outranks_the_stored_one_and_applies_to_documents(tulkki, tmp_path):
    glossaries().change(
        "en", "de", [GlossaryEntry("station", ("Hafen",)), GlossaryEntry("car", ("Karre",))]
    )
    (terms := tmp_path / "terms.tsv").write_text("car\tWagen\n")
    (page := tmp_path / "a.html").write_text(f"<p>{STATION}</p><p>I bought a <b>car</b>.</p>")
    status, out, _ = tulkki(
        "translate", "--input", page, "--output", "-", "--glossary", terms, *EN_DE
    )
    assert status == 0
    assert "Hafen" in out and "Wagen</b>" in out
    assert tulkki("translate", STATION, "--raw", *EN_DE)[1] == BAHNHOF + "\n"
    assert tulkki("translate", STATION, "--raw", "--glossary", terms, *EN_DE)[0] == 2
    terms.write_text("car\t\nhouse\t\n")
    status, out, error = tulkki("translate", STATION, "--glossary", terms, *EN_DE)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert "lines 1 and 2" in error


def test_pruning_is_typed_as_a_number(tulkki):
    assert tulkki("translate", STATION, "--pruning", "2.5", *EN_DE)[:2] == (0, BAHNHOF + "\n")
    assert tulkki("translate", STATION, "--pruning", "-1", *EN_DE)[0] == 2


def test_the_memory_is_used_marked_and_can_be_done_without(tulkki):
    memory().remember([TextPair("en", "de", STATION, "Wo geht's zum Zug?")])
    record = json.loads(tulkki("translate", STATION, "--json", *EN_DE)[1])
    assert (record["text"], record["from_memory"]) == ("Wo geht's zum Zug?", True)
    assert tulkki("translate", STATION, "--no-memory", *EN_DE)[1] == BAHNHOF + "\n"
    find_home().memory_file.write_text("x" * 200)
    status, out, error = tulkki("translate", STATION, *EN_DE)
    assert (status, out) == (0, BAHNHOF + "\n")
    assert "set aside" in error
