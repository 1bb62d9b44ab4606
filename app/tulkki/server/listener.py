"""The one socket that Tulkki listens on, and waitress behind it."""

import errno
import logging
import socket
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from tulkki.errors import UsageError
from tulkki.messages import tr
from tulkki.server import limits
from tulkki.server.failures import error_body
from tulkki_engine import TulkkiError

HOST = "127.0.0.1"
_SPARE_THREADS = 8  # so that a refusal, or a list of languages, never waits for a translation
_MAX_CONNECTIONS = 400


class PortUnavailable(TulkkiError):
    """Another program has the port, or the system does not give it."""


class _JsonErrorTask(ErrorTask):
    """For what waitress refuses by itself, such as a body that is too large to be read at all."""

    def execute(self) -> None:
        refused: Any = self.request
        error, headers = refused.error, {"Content-Type": "application/json", "Connection": "close"}
        message = error.reason
        if error.code == 413:
            message = f"a request may have {limits.MAX_FILE_BYTES // 10**6} MB at most"
        body = error_body(getattr(refused, "path", ""), message)
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers, self.close_on_finish = list(headers.items()), True
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask


def claim_port(port: int) -> socket.socket:
    """0 takes any that is free."""
    if not 0 <= port <= 65535:
        raise UsageError(tr("a port is a number from 0 to 65535"))
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = tr("port {port} is taken by another program; choose another", port=port)
        else:
            problem = tr("the system does not allow port {port}; choose another", port=port)
        raise PortUnavailable(problem) from None


class Listener:
    """Answers on threads of its own until it is closed."""

    def __init__(self, claimed: socket.socket, app: Flask) -> None:
        # Its lines may quote a request.
        logging.getLogger("waitress").setLevel(logging.CRITICAL + 1)
        self.port: int = claimed.getsockname()[1]
        self._channels: dict[int, Any] = {}
        server: Any = create_server(
            app,
            self._channels,
            sockets=[claimed],
            threads=limits.MAX_REQUESTS + _SPARE_THREADS,
            connection_limit=_MAX_CONNECTIONS,
            max_request_body_size=limits.MAX_FILE_BODY_BYTES,
            channel_request_lookahead=1,  # it goes on reading, and so sees a client hang up
            asyncore_use_poll=True,
            ident="Tulkki",
        )
        server.channel_class, self._server = _Channel, server
        self._thread = threading.Thread(target=self._server.run, name="tulkki-service", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))
        self._thread.join()
