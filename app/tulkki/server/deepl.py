"""DeepL's calls, version 2."""

from functools import partial

from flask import Blueprint, Flask, Response, jsonify, request
from werkzeug.exceptions import BadRequest, NotFound, ServiceUnavailable

from tulkki import languages
from tulkki.formats.snippets import HtmlSnippet, PlainSnippet, SnippetReader
from tulkki.formats.xml_snippet import TagRules, XmlSnippet
from tulkki.server import parameters
from tulkki.server.backend import Backend
from tulkki.server.documents import SentDocument
from tulkki.server.failures import DEEPL_PREFIX
from tulkki.server.uploads import as_download, uploaded
from tulkki.session.installed_pairs import NoInstalledRoute
from tulkki.session.request import TranslationRequest
from tulkki.session.unattended import TranslatedSnippet

_NO_LIMIT = 10**12  # what DeepL itself reports for an account without one
_PATIENCE_SECONDS = 0.5
_TARGET_CODES = {
    "en": ("EN-GB", "EN-US"),
    "pt": ("PT-BR", "PT-PT"),
    "zh-Hans": ("ZH", "ZH-HANS"),
}
_TAG_LISTS = ("ignore_tags", "splitting_tags", "non_splitting_tags")
_REFUSED = (
    "glossary_id",
    "glossary_ids",
    "style_id",
    "translation_memory_id",
    "custom_instructions",
)


class DeeplApi:
    """Each public method is a route."""

    def __init__(self, backend: Backend, app: Flask) -> None:
        self._backend = backend
        routes, either = Blueprint("deepl", __name__), ["GET", "POST"]
        routes.route("/translate", methods=either)(self.translate)
        routes.route("/languages", methods=either)(self.languages)
        routes.route("/usage", methods=either)(self.usage)
        routes.post("/document")(self.upload)
        routes.route("/document/<document_id>", methods=either)(self.status)
        routes.route("/document/<document_id>/result", methods=either)(self.result)
        app.register_blueprint(routes, url_prefix=DEEPL_PREFIX)

    def translate(self) -> Response:
        texts = parameters.texts("text")
        joins_lines = parameters.choice("split_sentences", "1", "0", "nonewlines") != "1"
        shows_count = parameters.flag("show_billed_characters", False)
        try:
            results = self._backend.translate(texts, _wanted(joins_lines), _reader())
        except NoInstalledRoute as error:
            # LibreOffice shows no error: it empties the paragraph.
            if not request.user_agent.string.startswith("LibreOffice"):
                raise
            results = [TranslatedSnippet(text, error.source, text) for text in texts]
        return jsonify(
            translations=[
                {"detected_source_language": _source_code(each.source_language), "text": each.text}
                | ({"billed_characters": len(text)} if shows_count else {})
                for text, each in zip(texts, results, strict=True)
            ]
        )

    def languages(self) -> Response:
        targets = self._backend.session.pairs().targets()
        if parameters.choice("type", "source", "target") == "source":
            names = {
                _source_code(code): languages.english_name(code)
                for code in targets
                if targets[code]
            }
            return jsonify([{"language": code, "name": name} for code, name in names.items()])
        names = {
            spelled: languages.english_name(code)
            for code in sorted(set().union(*targets.values()))
            for spelled in _TARGET_CODES.get(code, (code.upper(),))
        }
        return jsonify(
            [
                {"language": c, "name": name, "supports_formality": False}
                for c, name in names.items()
            ]
        )

    def usage(self) -> Response:
        return jsonify(character_count=self._backend.characters, character_limit=_NO_LIMIT)

    def upload(self) -> Response:
        wanted, upload = _wanted(None), uploaded(parameters.word("output_format"))
        document = self._backend.documents.add(upload, wanted, self._backend.lasting_token())
        return jsonify(document_id=document.id, document_key=document.key)

    def status(self, document_id: str) -> Response:
        document = self._document(document_id)
        # DeepL's client asks at once, and then sleeps five seconds, so a moment here saves them.
        document.ended.wait(_PATIENCE_SECONDS)
        state: dict[str, object] = {"status": "translating" if document.started else "queued"}
        if not document.ended.is_set():
            if (seconds := document.seconds_left) is not None:
                state["seconds_remaining"] = seconds
        elif document.failure:
            _, message = document.failure
            state = {"status": "error", "error_message": message, "message": message}
        else:
            state = {"status": "done", "billed_characters": document.characters}
        return jsonify(document_id=document.id, **state)

    def result(self, document_id: str) -> Response:
        document = self._document(document_id)
        if not document.ended.is_set():
            raise ServiceUnavailable("the document is not ready")
        if document.failure:
            raise NotFound(document.failure[1])
        self._backend.documents.forget(document)
        return as_download(document.saved_name, document.data)

    def _document(self, document_id: str) -> SentDocument:
        if not (key := parameters.word("document_key")):
            raise BadRequest("document_key is missing")
        return self._backend.documents.find(document_id, key)


def _wanted(joins_lines: bool | None) -> TranslationRequest:
    """What would change the translation, and can't be done, is refused."""
    for name in _REFUSED:
        if parameters.value(name):
            raise BadRequest(f"{name} is not supported; Tulkki's own glossary and memory apply")
    parameters.choice("formality", "default", "prefer_more", "prefer_less")
    pair = parameters.source_language("source_lang"), parameters.language("target_lang")
    return TranslationRequest(*pair, unwrap=joins_lines)


def _reader() -> SnippetReader:
    markup = parameters.choice("tag_handling", "", "html", "xml")
    ignored, splitting, non_splitting = map(_tags, _TAG_LISTS)
    if markup == "xml":
        detects_outline = parameters.flag("outline_detection", True)
        return partial(
            XmlSnippet, rules=TagRules(ignored, splitting, non_splitting, detects_outline)
        )
    if markup == "html":  # which says by itself where a sentence ends
        return partial(HtmlSnippet, ignored={name.lower() for name in ignored})
    return PlainSnippet


def _tags(name: str) -> frozenset[str]:
    return frozenset(" ".join(parameters.strings(name)).replace(",", " ").split())


def _source_code(code: str) -> str:
    return languages.base(code).upper()
