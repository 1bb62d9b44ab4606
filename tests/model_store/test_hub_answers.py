"""Each way in which a hub may send a model, through huggingface_hub and the command line."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

from tests.support.hub import Hub
from tests.support.stored import bytes_in
from tulkki.cli.main import main
from tulkki.models import installed
from tulkki.models.installing import install
from tulkki.storage.home import find_home
from tulkki_engine import Cancelled, CancelToken

REPO, WEIGHTS = "Helsinki-NLP/opus-mt-en-de", "pytorch_model.bin"
NEEDED = ("config.json", "vocab.json", "source.spm", "target.spm", WEIGHTS)
TRANSLATED = (0, "Wo ist der Bahnhof?\n")

# The words are the test hub's habits. GET: and HEAD: name its first answers to those requests.
THE_LIBRARY_ACCEPTS = [
    "cache-redirect",
    "cache-redirect absolute",
    "cache-redirect chunked cdn xet",
    "cache-redirect gzip chunked weak-etag cdn",
    "cache-redirect unsized renamed",
    "renamed",
    "renamed absolute cdn",
    "cdn",
    "cdn no-linked-size",
    "cdn no-linked-size chunked",
    "unsized",
    "unsized-head",
    "chunked",
    "gzip unsized-head",
    "weak-etag",
    "bare-etag",
    "sha1-etag",
    "opaque-etag",
    "opaque-etag chunked",
    "HEAD:429 HEAD:500 HEAD:502 HEAD:503 HEAD:504",
    "HEAD:nothing HEAD:408",
    "GET:429 GET:408",
    "cdn GET:429 GET:drop",
    "chunked GET:drop GET:drop",
    "chunked GET:drop GET:ignore-range",
]
ONLY_TULKKI_ACCEPTS = [
    "GET:500 GET:503",
    "no-ranges GET:drop",
    "gzip chunked GET:drop",
    "unsized GET:drop",
    "chunked GET:corrupt",
    "empty-head",
]


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """A slip in these tests must not reach the real hub."""

    def look_up(host, *more, real=socket.getaddrinfo):
        assert host == "127.0.0.1"
        return real(host, *more)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def _second_server():
    with Hub() as server:
        yield server


@pytest.fixture
def cdn(_second_server):
    _second_server.reset()
    return _second_server


@pytest.fixture
def answering(hub, cdn):
    def arrange(answers):
        words = answers.split()

        def first(method):
            named = [word.removeprefix(method) for word in words if word.startswith(method)]
            return [int(each) if each.isdigit() else each for each in named]

        hub.renamed = {REPO: "moved/elsewhere"} if "renamed" in words else {}
        hub.cdn, cdn.repos = cdn.url if "cdn" in words else None, hub.repos
        hub.habits = cdn.habits = set(words)
        hub.faults = cdn.faults = first("GET:")
        hub.head_faults = first("HEAD:")
        return hub.publish(hub.renamed.get(REPO, REPO), "en-de")

    return arrange


@pytest.fixture
def translate(capsys):
    def run():
        status = main(["translate", "Where is the station?", "--from=en", "--to=de"])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("answers", THE_LIBRARY_ACCEPTS)
def test_the_library_accepts_these_answers(hub, answering, monkeypatch, answers):
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)  # the test hub has no Xet storage
    files = answering(answers)
    for name in ("config.json", WEIGHTS):
        assert Path(hf_hub_download(REPO, name, endpoint=hub.url)).read_bytes() == files[name]
    assert hub.faults == hub.head_faults == []


@pytest.mark.parametrize("answers", THE_LIBRARY_ACCEPTS + ONLY_TULKKI_ACCEPTS)
def test_a_model_installs_and_translates(hub, answering, translate, answers):
    files = answering(answers)
    assert translate()[:2] == TRANSLATED
    folder = installed.folder_of(find_home(), REPO)
    assert [name for name in NEEDED if (folder / name).read_bytes() != files[name]] == []
    assert hub.faults == hub.head_faults == []


def test_a_download_of_no_stated_size_resumes_in_the_next_run(hub, answering, translate):
    files = answering("chunked GET:drop GET:400")
    assert translate()[0] == 1
    hub.requests.clear()
    assert translate()[:2] == TRANSLATED
    ranges = [headers.get("Range") for name in NEEDED for headers in hub.gets(name)]
    assert ranges == [f"bytes={len(files[WEIGHTS]) // 2}-"]


@pytest.mark.parametrize("answers", ["cache-redirect chunked cdn", "unsized-head", "chunked"])
def test_progress_never_goes_back_and_states_only_the_true_total(answering, answers):
    files, reports = answering(answers), []
    install(find_home(), REPO, lambda *report: reports.append(report), CancelToken())
    total = sum(len(files[name]) for name in NEEDED[1:])
    assert len(reports) > 10 and reports == sorted(reports) and reports[-1] == (total, total)
    assert {stated for _, stated in reports} == ({0, total} if answers == "chunked" else {total})


@pytest.mark.parametrize("answers", ["chunked GET:endless", "gzip chunked", "unsized-head", "cdn"])
def test_the_limit_holds_whenever_the_size_comes_out(answering, translate, monkeypatch, answers):
    answering(answers)
    monkeypatch.setattr("tulkki.models.download.MAX_MODEL_BYTES", 5_000_000)
    status, _, err = translate()
    assert status == 1 and "the model is larger than the limit" in err
    assert installed.disk_used(find_home()) == 0


def test_a_small_file_cannot_unpack_to_fill_the_disk(answering, translate):
    answering("gzip chunked")["config.json"] = bytes(65 * 2**20)
    status, _, err = translate()
    assert status == 1 and "config.json is larger than the limit of 64 MB" in err
    assert installed.disk_used(find_home()) == 0


def test_a_sign_in_page_is_not_taken_for_a_file_of_no_stated_size(answering, translate):
    answering("chunked opaque-etag GET:portal")
    status, _, err = translate()
    assert status == 1 and "sign in" in err


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("403", "answered HTTP 403"),
        ("404", "answered HTTP 404"),
        ("451", "answered HTTP 451"),
        ("503", "answered HTTP 503"),
        ("portal", "sent a web page"),
        ("unsized-portal", "sent a web page"),
        ("portal-redirect", "sent a web page"),
        ("nothing", "keeps dropping the connection"),
    ],
)
def test_a_blocked_cdn_is_named_and_no_other_model_is_tried(
    hub, cdn, answering, translate, fault, problem
):
    answering("cdn" + f" GET:{fault}" * 9)
    status, _, err = translate()
    assert status == 1 and f"on to 127.0.0.1:{cdn.server_port}, which {problem}" in err
    assert all(REPO in path for _, path, _ in hub.requests)


def test_an_unreachable_cdn_is_named(hub, answering, translate):
    answering("")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unanswered.getsockname()[1]}"
        hub.cdn = f"http://{host}"
        status, _, err = translate()
    assert status == 1 and f"on to {host}, which can't be reached" in err
    assert all(REPO in path for _, path, _ in hub.requests)


@pytest.mark.parametrize("headers", [{"Retry-After": 280}, {"RateLimit": '"resolvers";r=0;t=280'}])
def test_a_long_wait_is_told_instead_of_sat_out(hub, answering, translate, headers):
    answering("HEAD:429")
    hub.wait_headers = headers
    status, _, err = translate()
    assert (status, len(hub.requests)) == (1, 1) and "try again in 5 minutes" in err


def test_a_short_wait_can_be_cancelled(hub, answering):
    answering("HEAD:429")
    hub.wait_headers, token = {"Retry-After": 59}, CancelToken()
    threading.Timer(0.3, token.cancel).start()
    with pytest.raises(Cancelled):
        install(find_home(), REPO, lambda *_: None, token)
    assert len(hub.requests) <= 1 and bytes_in(find_home().staging) == 0


HOST_PROGRAM = """
import os, sys
import httpx2, huggingface_hub
from huggingface_hub import constants

def only_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        os._exit(9)

sys.addaudithook(only_loopback)
huggingface_hub.set_client_factory(lambda: sys.exit("the host's client was used"))
before = dict(os.environ), dict(vars(constants))

from tulkki.cli.main import main
import tulkki.models.hub

assert (dict(os.environ), vars(constants)) == before
assert main(sys.argv[1:]) == 0
assert vars(constants) == before[1] and not constants.HF_HUB_DISABLE_TELEMETRY
"""


def test_a_program_that_uses_the_library_neither_leaks_nor_loses_its_settings(
    hub, answering, monkeypatch, tmp_path
):
    for name in ("HF_HUB_DISABLE_TELEMETRY", "DISABLE_TELEMETRY", "DO_NOT_TRACK"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    answering("")
    subprocess.run([sys.executable, "-c", HOST_PROGRAM, "models", "install", REPO], check=True)
    assert installed.find(find_home(), REPO)
    assert [path for _, path, _ in hub.requests if REPO not in path] == []
    sent = {(h.get("User-Agent"), h.get("Authorization")) for *_, h in hub.requests}
    assert sent == {("tulkki", None)}
