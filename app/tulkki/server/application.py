"""The routes of both APIs, behind the checks that every request passes."""

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tulkki.server import access, limits
from tulkki.server.backend import Backend
from tulkki.server.deepl import DeeplApi
from tulkki.server.failures import error_body
from tulkki.server.libretranslate import KEYLESS, LibreTranslateApi

_UPLOADS = ("translate_file", "deepl.upload")


def application(backend: Backend, key: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        MAX_FORM_MEMORY_SIZE=limits.MAX_TEXT_BODY_BYTES, MAX_FORM_PARTS=2 * limits.MAX_TEXTS
    )
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    LibreTranslateApi(backend, app)
    DeeplApi(backend, app)

    @app.before_request
    def admit() -> None:
        access.refuse_strangers()
        is_upload = request.endpoint in _UPLOADS and request.mimetype == "multipart/form-data"
        most = limits.MAX_FILE_BODY_BYTES if is_upload else limits.MAX_TEXT_BODY_BYTES
        if (request.content_length or 0) > most:
            raise RequestEntityTooLarge(f"this request may have {most // 10**6} MB at most")
        if request.endpoint and request.endpoint not in KEYLESS:
            access.require_key(key)

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        """Flask would log the error's message, which may quote the text."""
        status, message = backend.explain(error)
        headers = error.get_headers() if isinstance(error, HTTPException) else []
        if status == 429:
            headers.append(("Retry-After", "1"))
        body = error_body(request.path, message)
        return Response(body, status, headers, content_type="application/json")

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
        return response

    return app
