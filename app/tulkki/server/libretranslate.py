"""LibreTranslate's calls."""

from flask import Flask, Response, jsonify, url_for
from werkzeug.exceptions import BadRequest, abort

from tulkki import languages
from tulkki.formats.snippets import HtmlSnippet, PlainSnippet, SnippetReader
from tulkki.formats.table import BY_ENDING
from tulkki.languages.detection import chances_of
from tulkki.server import limits, parameters
from tulkki.server.backend import Backend
from tulkki.server.spec import spec
from tulkki.server.uploads import as_download, uploaded
from tulkki.session.request import TranslationRequest
from tulkki.text.protection import prose_of

KEYLESS = ("languages", "settings", "spec", "download_file")
"""The endpoints that need no key. A download's address is as hard to guess as the key."""
_READERS: dict[str, SnippetReader] = {"text": PlainSnippet, "html": HtmlSnippet}
_POLL_SECONDS = 0.05


class LibreTranslateApi:
    """Each public method is a route."""

    def __init__(self, backend: Backend, app: Flask) -> None:
        self._backend = backend
        app.post("/translate")(self.translate)
        app.post("/detect")(self.detect)
        app.get("/languages")(self.languages)
        app.post("/translate_file")(self.translate_file)
        app.get("/download_file/<name>")(self.download_file)
        app.get("/frontend/settings")(self.settings)
        app.get("/spec")(spec)

    def translate(self) -> Response:
        texts, wanted, count = parameters.texts("q"), _wanted(False), _alternatives()
        read = _READERS[parameters.choice("format", *_READERS)]
        results = self._backend.translate(texts, wanted, read, count)
        answer: dict[str, list[object]] = {"translatedText": [each.text for each in results]}
        if count:
            answer["alternatives"] = [each.alternatives for each in results]
        if not wanted.source:
            answer["detectedLanguage"] = [_found(e.prose, e.source_language) for e in results]
        if isinstance(parameters.value("q"), list):
            return jsonify(answer)
        return jsonify({key: values[0] for key, values in answer.items()})

    def detect(self) -> Response:
        text = " ".join(parameters.texts("q"))
        return jsonify([_found(text, self._backend.session.pairs().detect(text))])

    def languages(self) -> Response:
        targets = self._backend.session.pairs().targets()
        return jsonify([_named(code) | {"targets": each} for code, each in targets.items()])

    def translate_file(self) -> Response:
        wanted, upload, documents = _wanted(None), uploaded(), self._backend.documents
        with self._backend.admitted() as cancel:
            document = documents.add(upload, wanted, cancel)
            try:
                while not document.ended.wait(_POLL_SECONDS):
                    cancel.check()
                if document.failure:
                    abort(*document.failure)
            except Exception:
                documents.forget(document)
                raise
        name = f"{document.id}.{document.key}{upload.saved_as}"
        return jsonify(translatedFileUrl=url_for("download_file", name=name, _external=True))

    def download_file(self, name: str) -> Response:
        document = self._backend.documents.find(*f"{name}.".split(".")[:2])
        if not document.ended.is_set() or document.failure:
            abort(404, "the document has not been translated")
        return as_download(document.saved_name, document.data)

    def settings(self) -> Response:
        targets = sorted(set().union(*self._backend.session.pairs().targets().values()))
        chosen = self._backend.settings.target
        target = chosen if chosen in targets or not targets else targets[0]
        return jsonify(
            apiKeys=True,
            keyRequired=True,
            charLimit=limits.MAX_CHARACTERS,
            filesTranslation=True,
            supportedFilesFormat=list(BY_ENDING),
            frontendTimeout=500,
            suggestions=False,
            language={"source": {"code": "auto", "name": "Auto Detect"}, "target": _named(target)},
        )


def _wanted(joins_lines: bool | None) -> TranslationRequest:
    if not parameters.word("source"):
        raise BadRequest("source is missing; give a language, or auto")
    source, target = parameters.source_language("source"), parameters.language("target")
    return TranslationRequest(source, target, unwrap=joins_lines)


def _alternatives() -> int:
    given = parameters.word("alternatives") or "0"
    if given not in map(str, range(limits.MAX_ALTERNATIVES + 1)):
        raise BadRequest(f"alternatives must be a number from 0 to {limits.MAX_ALTERNATIVES}")
    return int(given)


def _named(code: str) -> dict[str, object]:
    return {"code": code, "name": languages.english_name(code)}


def _found(text: str, code: str) -> dict[str, object]:
    chance = chances_of(prose_of(text), [code])[code]
    return {"confidence": round(100 * chance, 1), "language": code}
