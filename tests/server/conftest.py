import json
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import deepl
import pytest
from libretranslatepy import LibreTranslateAPI

from tests.support.models import MODELS
from tulkki import Session
from tulkki.models.installing import add_folder
from tulkki.server.service import Service
from tulkki.session import shared_batches
from tulkki_engine import CancelToken


class Served:
    """A real service on a free port of loopback, with the ways to ask it."""

    def __init__(self, session):
        self.session, self.may_run = session, threading.Event()
        self.may_run.set()
        self.service = service = Service(session, 0, may_run=self.may_run)
        self.batches = service._backend.session._batches
        self.libre = LibreTranslateAPI(service.address, service.key)
        self.deepl = deepl.Translator(service.key, server_url=service.address)

    def send(self, path, body=None, headers=None, form=False, method="POST"):
        """Gives the connection, with the answer still to be read. A dict gets the key."""
        if isinstance(body, dict):
            body = {"api_key": self.service.key} | body
            body = urlencode(body, doseq=True) if form else json.dumps(body)
        kind = "application/x-www-form-urlencoded" if form else "application/json"
        connection = HTTPConnection("127.0.0.1", self.service.port, timeout=30)
        connection.request(method, path, body, {"Content-Type": kind} | (headers or {}))
        return connection

    def answer(self, connection):
        with closing(connection):
            response = connection.getresponse()
            assert response.headers["Content-Type"] == "application/json"
            return response.status, json.load(response)

    def ask(self, *arguments, **named):
        return self.answer(self.send(*arguments, **named))

    def get(self, path, **named):
        return self.ask(path, method="GET", **named)

    def send_text(self, text, **more):
        return self.send("/translate", {"q": text, "source": "en", "target": "de"} | more)

    def translate(self, text, **more):
        return self.answer(self.send_text(text, **more))

    def hold(self, text):
        """As if typing began just as this text is searched. Later requests still join the queue."""
        self.to_hold = text
        connection = self.send_text(text)
        self.wait(lambda: not self.batches_may_run.is_set())
        return connection

    @property
    def waiting(self):
        """The requests that no batch has taken yet."""
        return len(self.batches._orders)

    @staticmethod
    def wait(condition):
        deadline = time.monotonic() + 15
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)


@pytest.fixture(scope="package")
def _served(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("home")) as session:
        for name in ("en-de", "de-en", "en-mul"):
            add_folder(session.home, MODELS / name, None, None, lambda *_: None, CancelToken())
        session.settings.threads = 1  # one searcher, so that what shares a batch is certain
        served = Served(session)
        with served.service:
            yield served


@pytest.fixture
def other(served):
    """A second service on the same session, for the test to close."""
    return Served(served.session)


@pytest.fixture
def served(_served, monkeypatch):
    monkeypatch.setattr(deepl.http_client, "max_network_retries", 0)
    _served.translate("Good morning.")  # loads the model
    yield _served
    _served.may_run.set()


@pytest.fixture
def searches(served, monkeypatch):
    """For each batch from now on: its sentences, and those that were finished."""
    seen, real = [], shared_batches.translate_route

    def watched(sources, *rest):
        seen.append(record := {"texts": [each.text for each in sources], "done": 0, "over": False})
        if sources[0].text in served.to_hold:
            served.to_hold = ""
            served.batches_may_run.clear()
        try:
            for event in real(sources, *rest):
                record["done"] += 1
                yield event
        finally:
            record["over"] = True

    served.to_hold, served.batches_may_run = "", threading.Event()
    served.batches_may_run.set()
    monkeypatch.setattr(served.batches, "_may_run", served.batches_may_run)
    monkeypatch.setattr(shared_batches, "translate_route", watched)
    yield seen
    served.batches_may_run.set()
