"""Between a request, the record of its review, and the rows that the review begins with."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tulkki.editing.review import Review
from tulkki.editing.rows import Row, Rows
from tulkki.models.routes import Leg
from tulkki.session.request import TranslationRequest
from tulkki.session.results import FileReport
from tulkki.session.review_store import ReviewRecord, ReviewStore
from tulkki.session.reviewed_file import digest_of
from tulkki.session.session import Session
from tulkki.text.document import Segment
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan
from tulkki.user.glossary import Glossary
from tulkki.user.profiles import DEFAULT


def record_for(path: Path, request: TranslationRequest, copy: Path | None) -> ReviewRecord:
    """`copy` is a translation that Tulkki has saved, and nobody has changed."""
    return ReviewRecord(
        str(path.resolve()),
        request.source or "",
        request.target or "",
        request.profile or "",
        request.encoding,
        request.plain_text,
        request.columns,
        request.side_by_side,
        str(copy.absolute()) if copy else "",
    )


def request_for(
    record: ReviewRecord, usual: TranslationRequest, route: tuple[Leg, ...], password: str
) -> TranslationRequest:
    return replace(
        usual,
        source=record.source,
        target=record.target,
        route=route,
        profile=record.profile,
        encoding=record.encoding,
        plain_text=record.plain_text,
        columns=tuple(record.columns),
        side_by_side=record.side_by_side,
        password=password,
    )


def planned(session: Session, request: TranslationRequest) -> tuple[TranslationRequest, Plan]:
    """A review whose profile has been deleted goes on, without a glossary or a memory."""
    if session.profiles.exists(profile := request.profile or DEFAULT):
        return request, session.plan(request, str)
    request = replace(request, profile=DEFAULT, uses_memory=False)
    return request, replace(session.plan(request, str), glossary=Glossary(), profile=profile)


def opened_review(
    store: ReviewStore, asked: ReviewRecord, report: FileReport | None, beginning: Sequence[Segment]
) -> tuple[ReviewRecord, Review, bool]:
    """The kept review if there is one, else the report's or the beginning's; and if it is new."""
    kept = store.read(asked.name)
    record, review = kept or (asked, Review(_rows_of(report) if report else []))
    if beginning and not review.rows:
        record, review = replace(record, is_partial=True), review.for_document(beginning)
    if asked.copy and not asked.copy_digest:
        digest = digest_of(Path(asked.copy))
        record = replace(record, copy=asked.copy, copy_digest=digest, is_saved=not kept)
    record = replace(
        record,
        encoding=asked.encoding or record.encoding,
        plain_text=asked.plain_text or record.plain_text,
        columns=asked.columns or record.columns,
        side_by_side=asked.side_by_side or record.side_by_side,
    )
    return record, review, not kept


def _rows_of(report: FileReport) -> Rows:
    return [
        Row((each.source,)).translated(
            Translation(each.index, each.text, each.flags, (), each._via, each.from_memory)
        )
        for each in report.segments
    ]
