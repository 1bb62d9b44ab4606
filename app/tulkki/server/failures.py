"""Errors, each with the status and the shape that its caller's API gives them."""

import json
from pathlib import Path

from werkzeug.exceptions import HTTPException

from tulkki.errors import EXPECTED, UsageError, describe
from tulkki.models.recognisers import MissingRecogniser
from tulkki.storage.fault_log import log_fault
from tulkki_engine import Cancelled, InputError

DEEPL_PREFIX = "/v2"


def error_body(path: str, message: str) -> bytes:
    key = "message" if path.startswith(DEEPL_PREFIX) else "error"
    return json.dumps({key: message}).encode()


def explained(error: Exception, fault_log: Path) -> tuple[int, str]:
    """The status and the message. A fault of Tulkki's own is logged, without its message."""
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    if isinstance(error, Cancelled):
        return 503, "the service is stopping"
    if isinstance(error, InputError | UsageError | MissingRecogniser):
        return 400, describe(error)
    if isinstance(error, EXPECTED):
        return 500, describe(error)
    log_fault(fault_log, error)
    return 500, f"Tulkki ran into a fault of its own ({type(error).__name__})"
