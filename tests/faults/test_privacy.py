"""Python's audit events show the sockets of Python code. strace also shows those of native code."""

import re
import shutil
import subprocess
from functools import cache

import pytest

from tests.faults import tiny
from tests.support.hub import Hub
from tests.support.pictures import needs_reading, picture_of

BAHNHOF = "Wo ist der Bahnhof?"
STRACE = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect", "-e", "signal=none"]


@cache
def can_trace():
    found = shutil.which("strace")
    return bool(found) and not subprocess.run([*STRACE, "true"], capture_output=True).returncode


@pytest.fixture
def watched(program, tmp_path):
    """Adds to the report the system calls on internet sockets, or None without strace."""

    def run(*arguments, **environment):
        if not can_trace():
            return program(*arguments, **environment) | {"calls": None}
        log = tmp_path / "calls"
        report = program(*arguments, under=[*STRACE, "-o", log], **environment)
        return report | {"calls": re.findall(r".*AF_(?:INET|PACKET).*", log.read_text())}

    return run


@pytest.mark.parametrize("kind", ["text", "document", "window"])
def test_translating_opens_no_connection(watched, add_model, hub, document, kind):
    add_model("en-de")
    source, translated = document
    arguments = {
        "text": ["translate", "Where is the station?", "--to=de"],
        "document": ["translate", "--input", source, "--to=de"],
        "window": [source],
    }
    report = watched(*arguments[kind])
    assert (report["network"], hub.requests) == ([], [])
    if kind != "document":
        assert report["translation" if kind == "window" else "out"].strip() == BAHNHOF
    if kind != "text":
        assert "**Bahnhof**" in translated.read_text()
    if report["calls"] is None:
        pytest.skip("without strace, only the sockets of Python code are watched")
    assert report["calls"] == []


@needs_reading
def test_reading_a_picture_opens_no_connection_and_keeps_no_id(watched, add_model, tmp_path):
    add_model("en-de")
    picture_of("Where is the station?").save(path := tmp_path / "a.png")
    (user := tmp_path / "user").mkdir()
    report = watched("translate", "--input", path, "--to=de", "--output=-", HOME=str(user))
    assert report["out"].strip() == BAHNHOF
    assert report["network"] == [] and not report["calls"]
    assert list(user.rglob("*")) == []  # where ONNX Runtime's telemetry keeps its identifier


def test_the_watch_catches_a_download_and_a_connection_from_native_code(watched, hub):
    hub.repos["someone/model"] = tiny.files()
    with Hub() as other:
        report = watched(THEN_DOWNLOAD="someone/model", THEN_CONNECT_FROM_QT=str(other.server_port))
    assert ("socket.connect" in report["network"], report["connected"]) == (True, True)
    if not can_trace():
        pytest.skip("without strace, only the sockets of Python code are watched")
    for server in (hub, other):
        assert any(f"htons({server.server_port})" in call for call in report["calls"])
