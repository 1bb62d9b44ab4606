import logging
import os
import socket

import deepl
import pytest

from tulkki.server import limits
from tulkki.server.application import application
from tulkki.server.key import stored_key
from tulkki.session import shared_batches

STATION = "Where is the station?"
BOTH = pytest.mark.parametrize(
    ("path", "key"), [("/translate", "error"), ("/v2/translate", "message")]
)


def body(text=STATION, **more):
    return {"q": text, "text": text, "source": "en", "target": "de", "target_lang": "DE"} | more


def test_only_the_descriptions_need_no_key(served):
    routes = application(served.service._backend, "key").url_map.iter_rules()
    answers = {
        rule.rule: served.ask(rule.rule, method=min(rule.methods - {"HEAD", "OPTIONS"}))[0]
        for rule in routes
    }
    assert {path: status for path, status in answers.items() if status != 403} == {
        "/languages": 200,
        "/frontend/settings": 200,
        "/spec": 200,
        "/download_file/<name>": 404,
    }
    for wrong in ("", "ä", served.service.key[:-1], True):
        assert served.translate(STATION, api_key=wrong)[0] == 403
    with pytest.raises(deepl.AuthorizationException):
        deepl.Translator("wrong", server_url=served.service.address).get_usage()


@BOTH
def test_a_foreign_host_or_a_pages_origin_is_refused(served, path, key):
    for headers in (
        {"Host": "pages.example"},
        {"Host": "localhost.pages.example:5000"},
        {"Origin": "https://pages.example"},
        {"Origin": served.service.address},
        {"Origin": "null"},
    ):
        status, answer = served.ask(path, body(), headers)
        assert (status, list(answer)) == (403, [key])
        assert served.get("/languages", headers=headers)[0] == 403
    for headers in ({"Host": "localhost:5000"}, {"Origin": "moz-extension://a"}):
        assert served.ask(path, body(), headers)[0] == 200


def test_it_listens_on_loopback_only(served):
    listening = served.service._listener._server.socket
    assert (listening.family, listening.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")


@BOTH
def test_errors_have_each_apis_shape_and_need_no_translator(served, path, key):
    served.may_run.clear()
    for expected, arguments in (
        (413, (path, body("a" * (limits.MAX_CHARACTERS + 1)))),
        (413, (path, body(["a"] * (limits.MAX_TEXTS + 1)))),
        (413, (path, b" " * (limits.MAX_TEXT_BODY_BYTES + 1))),
        (413, (path, None, {"Content-Length": str(10**10)})),  # refused before any of it comes
        (400, (path, "{")),
        (400, (path, "[" * 100_000)),
        (404, (path + "x", body())),
    ):
        status, answer = served.ask(*arguments)
        assert (status, list(answer)) == (expected, [key])
    assert served.ask(path, method="PUT")[0] == 405


def test_full_queues_refuse_at_once(served, searches, monkeypatch):
    held = [served.hold("The queue is long.")]
    held += [served.send_text("The queue is full.") for _ in range(limits.MAX_REQUESTS - 1)]
    served.wait(lambda: served.waiting == len(held) - 1)
    status, answer = served.translate(STATION)
    assert (status, list(answer), served.get("/languages")[0]) == (429, ["error"], 200)
    with pytest.raises(deepl.TooManyRequestsException, match="try again later"):
        served.deepl.translate_text(STATION, target_lang="DE")
    for limit in ("MAX_HELD_BYTES", "MAX_WAITING_FILES"):
        with monkeypatch.context() as patch, pytest.raises(deepl.TooManyRequestsException):
            patch.setattr(limits, limit, 0)
            served.deepl.translate_document_upload(STATION, filename="a.txt", target_lang="DE")
    served.batches_may_run.set()
    assert {served.answer(each)[0] for each in held} == {200}


def test_no_request_downloads_even_where_the_session_may(served, hub, monkeypatch):
    asked = []
    monkeypatch.setattr(served.session.models, "download", asked.append)
    assert served.translate(STATION, target="fi")[0] == 400
    assert (asked, hub.requests) == ([], [])


def test_a_fault_fails_only_its_own_request_and_logs_no_text(
    served, searches, monkeypatch, caplog, capfd
):
    secret, watched = "My word is xylophone.", shared_batches.translate_route

    def faulty(sources, *rest):
        if secret in [each.text for each in sources]:
            raise KeyError(secret)
        return watched(sources, *rest)

    monkeypatch.setattr(shared_batches, "translate_route", faulty)
    caplog.set_level(logging.DEBUG)
    first = served.hold("This one comes first.")
    failing, sound = served.send_text(secret), served.send_text("This one is sound.")
    served.wait(lambda: served.waiting == 2)
    served.batches_may_run.set()
    (status, answer), *others = map(served.answer, (failing, first, sound))
    assert [status, *(each[0] for each in others)] == [500, 200, 200]
    logged = served.session.home.fault_log.read_text()
    assert "KeyError" in logged
    assert "xylophone" not in "".join([logged, caplog.text, *capfd.readouterr(), answer["error"]])


def test_the_key_is_made_once_and_only_its_owner_can_read_it(tmp_path):
    key = stored_key(path := tmp_path / "new" / "service.json")
    modes = [path.stat().st_mode & 0o777]
    path.chmod(0o644)
    assert stored_key(path) == key
    assert os.name == "nt" or [*modes, path.stat().st_mode & 0o777] == [0o600, 0o600]
    path.write_text('{"format": 1, "key": ""}')
    assert len(other := stored_key(path)) == 36 and other != key
