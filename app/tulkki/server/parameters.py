"""A request's values, wherever they were put: in JSON, in a form or in the address."""

import json
from typing import Any

from flask import g, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from tulkki import languages
from tulkki.server import limits

_TRUTHS = {"1": True, "true": True, "0": False, "false": False}
_OLD_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}  # LibreTranslate's


def _json() -> dict[str, Any]:
    if "json" not in g:
        try:
            body = request.get_data() if request.is_json else b""
            g.json = json.loads(body) if body else {}
        except (ValueError, RecursionError):
            raise BadRequest("the body is not valid JSON") from None
        if not isinstance(g.json, dict):
            raise BadRequest("the body must be a JSON object")
    return dict(g.json)


def value(name: str) -> object:
    """None if it is missing, and a list if it was repeated."""
    if (given := _json().get(name)) is not None:
        return given
    for values in (request.form, request.args):  # also the form of a GET, which DeepL reads
        if found := values.getlist(name):
            return found[0] if len(found) == 1 else found
        if found := values.getlist(f"{name}[]"):
            return found
    return None


def word(name: str) -> str:
    """Empty if it is missing."""
    given = value(name)
    if isinstance(given, list | dict):
        raise BadRequest(f"{name} must be a single value")
    return "" if given is None else str(given).strip()


def choice(name: str, *allowed: str) -> str:
    """The first, if it is missing."""
    given = word(name).lower() or allowed[0]
    if given not in allowed:
        raise BadRequest(f"{name} must be one of: {', '.join(filter(None, allowed))}")
    return given


def flag(name: str, usual: bool) -> bool:
    return _TRUTHS[choice(name, *_TRUTHS)] if word(name) else usual


def strings(name: str) -> list[str]:
    given = value(name)
    items = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(items, list) or not all(isinstance(each, str) for each in items):
        raise BadRequest(f"{name} must be a string or a list of strings")
    return items


def texts(name: str) -> list[str]:
    if not (given := strings(name)):
        raise BadRequest(f"{name} is missing")
    if len(given) > limits.MAX_TEXTS:
        raise RequestEntityTooLarge(f"a request may have {limits.MAX_TEXTS:,} texts at most")
    if sum(map(len, given)) > limits.MAX_CHARACTERS:
        raise RequestEntityTooLarge(
            f"a request may have {limits.MAX_CHARACTERS:,} characters at most"
        )
    try:
        "".join(given).encode()
    except UnicodeEncodeError:
        raise BadRequest(f"{name} holds half of a surrogate pair") from None
    return given


def language(name: str) -> str:
    if not (given := word(name)[:100]):
        raise BadRequest(f"{name} is missing")
    if code := _OLD_CODES.get(given.lower()) or languages.find(given):
        return code
    raise BadRequest(f"{name} names no language that is known")


def source_language(name: str) -> str | None:
    """None if it is to be detected."""
    return None if word(name).lower() in ("", "auto") else language(name)
