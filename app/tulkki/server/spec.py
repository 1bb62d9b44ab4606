"""LibreTranslate's calls, described in Swagger 2.0, where its clients look for them."""

from importlib.metadata import version

from flask import Response, jsonify

from tulkki.server import limits

Part = dict[str, object]
_STRING: Part = {"type": "string"}


def _object(**properties: Part) -> Part:
    return {"type": "object", "properties": properties}


def _list(items: Part) -> Part:
    return {"type": "array", "items": items}


def _field(name: str, description: str, required: bool = True, **more: object) -> Part:
    known = {"in": "formData", "name": name, "description": description, "required": required}
    return known | _STRING | more


def _get(summary: str, answer: Part) -> Part:
    responses = {"200": {"description": summary, "schema": answer}}
    return {"get": {"summary": summary, "responses": responses}}


def _post(summary: str, answer: Part, *fields: Part, **more: object) -> Part:
    errors = {
        "400": "The request is wrong, or no model for its languages is installed",
        "403": "The key is missing or wrong",
        "413": "The request is too large",
        "429": "Too many requests are waiting",
        "500": "The translation failed",
    }
    responses = {"200": {"description": summary, "schema": answer}} | {
        status: {"description": cause, "schema": _object(error=_STRING)}
        for status, cause in errors.items()
    }
    given = [*fields, _field("api_key", "The service's key")]
    return {"post": {"summary": summary, "parameters": given, "responses": responses} | more}


def spec() -> Response:
    pair = _field("source", "A language code, or auto"), _field("target", "A language code")
    found = _object(language=_STRING, confidence={"type": "number", "minimum": 0, "maximum": 100})
    either: Part = {"description": "One value, or a list of them if q was a list"}
    paths = {
        "/translate": _post(
            "A text's translation",
            _object(translatedText=either, detectedLanguage=either, alternatives=either),
            _field("q", "The text; in JSON also a list of texts"),
            *pair,
            _field("format", "What q is written in", False, enum=["text", "html"], default="text"),
            _field(
                "alternatives",
                "How many other wordings to give, at most",
                False,
                type="integer",
                minimum=0,
                maximum=limits.MAX_ALTERNATIVES,
            ),
        ),
        "/detect": _post("A text's language", _list(found), _field("q", "The text")),
        "/translate_file": _post(
            "The address of a file's translation",
            _object(translatedFileUrl=_STRING),
            _field("file", "The document", type="file"),
            *pair,
            consumes=["multipart/form-data"],
        ),
        "/languages": _get(
            "The installed languages",
            _list(_object(code=_STRING, name=_STRING, targets=_list(_STRING))),
        ),
        "/frontend/settings": _get(
            "The service's limits and formats",
            _object(
                charLimit={"type": "integer"},
                keyRequired={"type": "boolean"},
                supportedFilesFormat=_list(_STRING),
            ),
        ),
    }
    return jsonify(
        swagger="2.0",
        # Some clients tell the API by this title.
        info={"title": "LibreTranslate", "description": "By Tulkki", "version": version("tulkki")},
        consumes=["application/x-www-form-urlencoded"],
        produces=["application/json"],
        paths=paths,
    )
