"""The running service."""

import threading
from typing import Self

from tulkki.models.installed import InstalledModel
from tulkki.server.application import application
from tulkki.server.backend import Backend
from tulkki.server.key import checked_key, stored_key
from tulkki.server.listener import HOST, Listener, claim_port
from tulkki.session import Session


class Service:
    """Listens from when it is made until it is closed."""

    def __init__(
        self,
        session: Session,
        port: int,
        key: str | None = None,
        only: InstalledModel | None = None,
        may_run: threading.Event | None = None,
    ) -> None:
        """Without `key`, it has the stored one. It translates only while `may_run` is set."""
        self.key = stored_key(session.home.service_key_file) if key is None else checked_key(key)
        claimed = claim_port(port)
        self._backend = Backend(session, only, may_run)
        self._listener = Listener(claimed, application(self._backend, self.key))
        self.port = self._listener.port
        self.address = f"http://{HOST}:{self.port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels what is under way, and forgets every file."""
        self._backend.close()
        self._listener.close()
