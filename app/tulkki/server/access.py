"""Who may ask: a program on this computer that has the key, and never a web page."""

import re
from secrets import compare_digest

from flask import request
from werkzeug.exceptions import Forbidden

from tulkki.server import parameters

_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")
_SCHEMES = ("deepl-auth-key", "bearer")


def refuse_strangers() -> None:
    """A page can make its own name lead to this computer, but it can't hide that name."""
    if not _OWN_HOST.fullmatch(request.headers.get("Host", "localhost")):
        raise Forbidden("this service answers only to 127.0.0.1 and localhost")
    origin = request.headers.get("Origin")
    if origin is not None and not origin.startswith(_EXTENSIONS):
        raise Forbidden("this service does not answer web pages")


def require_key(key: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() not in _SCHEMES:
        given = parameters.word("auth_key") or parameters.word("api_key")
    if not is_same_secret(given.strip(), key):
        problem = "the key is wrong" if given else "the key is missing"
        raise Forbidden(f"{problem}; 'tulkki serve' and Tulkki's Preferences show it")


def is_same_secret(given: str, secret: str) -> bool:
    return compare_digest(given.encode("utf-8", "replace"), secret.encode())
