"""What the pop-up's thread does with the selected text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tulkki.gui.panes.typing_task import Typed, TypingEvent, translate_typed
from tulkki.languages.detection import load_detector
from tulkki.models.routes import likely_sources
from tulkki.session import Session
from tulkki.session.direction import direction_of, second_language
from tulkki.session.request import TranslationRequest
from tulkki_engine import CancelToken


class Routed(NamedTuple):
    """The languages of the text, and whether their models are here."""

    pair: tuple[str, str]
    is_installed: bool


def translate_selection(
    session: Session, text: str, is_formatted: bool, cancel: CancelToken
) -> Iterator[Routed | TypingEvent]:
    """It never downloads."""
    selection = session.selection
    pair = direction_of(
        text,
        None if selection.detects else selection.source,
        selection.target,
        second_language(session.settings, selection, session.models),
        likely_sources("", session.models.installed),
    )
    request = _request(session, pair)
    yield Routed(pair, bool(request.route))
    typed = Typed(text, 0, replace(request, unwrap=False) if is_formatted else request, False)
    yield from translate_typed(session, typed, False, CancelToken(), cancel)


def load_models(session: Session, cancel: CancelToken) -> list[None]:
    """For both ways, so that the first selection is as quick as any."""
    load_detector()
    target = session.selection.target
    second = second_language(session.settings, session.selection, session.models)
    for pair in ((target, second), (second, target)):
        if (request := _request(session, pair)).route:
            session.load(session.plan(request, str), cancel)
    return []


def _request(session: Session, pair: tuple[str, str]) -> TranslationRequest:
    offer = session.models.offer(*pair)
    route = offer.legs if offer and not offer.missing else ()
    return session.with_settings(TranslationRequest(*pair, (), route, session.settings.options))
