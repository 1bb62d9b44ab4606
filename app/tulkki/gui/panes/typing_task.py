"""What the typist's thread does with the text in the window."""

from collections.abc import Iterator
from typing import NamedTuple

from tulkki.session import Session
from tulkki.session.job import Job
from tulkki.session.request import TranslationRequest
from tulkki.text.plain import PlainText
from tulkki.translation.events import Partial, Recalled, Translation
from tulkki.translation.plan import Plan
from tulkki_engine import CancelToken

LONG_TEXT_CHARS = 20_000
_PREVIEW_CHARS = 1500


class Typed(NamedTuple):
    """The source pane's text, and what to make of it."""

    text: str
    number: int
    """The same for texts that are edits of each other."""
    request: TranslationRequest
    """Without a route while a model is missing."""
    detects: bool


class Detected(NamedTuple):
    """The text is in another language than the last one."""

    language: str


class Preview(NamedTuple):
    """The first words of a long text, shown while the rest is cut into sentences."""

    text: str


class Opened(NamedTuple):
    """The text's sentences. Those that are known come along, so that the pane is never blanked."""

    document: PlainText
    plan: Plan
    known: list[Partial | Translation]
    other_language: str | None


TypingEvent = Detected | Preview | Opened | Partial | Translation


def translate_typed(
    session: Session, typed: Typed, previews: bool, loading: CancelToken, cancel: CancelToken
) -> Iterator[TypingEvent]:
    """Typing cancels a task but not the `loading` of its model, which the next one needs too."""
    text, request = typed.text, typed.request
    if typed.detects and (found := session.detect(text, request.target or "")) not in (
        None,
        request.source,
    ):
        yield Detected(str(found))
        return
    if not request.route:
        return
    plan = session.plan(request, text.strip)
    session.load(plan, loading)
    if previews and len(text) > LONG_TEXT_CHARS:
        yield from _previews(
            *session.text_job(text[:_PREVIEW_CHARS], request, plan, cancel), cancel
        )
    document, job = session.text_job(text, request, plan, cancel)
    events, known = job.events(cancel, drafts=True), []
    for event in events:
        if isinstance(event, Recalled):
            break
        known.append(event)
    yield Opened(document, plan, known, job.other_language())
    yield from (event for event in events if not isinstance(event, Recalled))


def _previews(start: PlainText, job: Job, cancel: CancelToken) -> Iterator[Preview]:
    """Without the last sentence, which is cut short, unless there is no other."""
    finished, position = "", 0
    for segment in job.results(job.events(cancel, drafts=True)):
        if segment.index == position:
            yield Preview(shown := finished + start.target_gaps[position] + segment.text)
            if segment.is_final:
                finished, position = shown, position + 1
                if position >= len(start.segments) - 1:
                    return
