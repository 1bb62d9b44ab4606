"""Translating the files and folders that `--input` names."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tulkki.cli.output import explained, job_progress, say, warn
from tulkki.cli.results import Write, is_standard_output, json_line, report_flags, text_destination
from tulkki.cli.text import TextCommand, lines_of
from tulkki.errors import EXPECTED, DownloadError, TargetNeeded, UsageError
from tulkki.formats.opening import read_bytes
from tulkki.formats.table import BY_ENDING
from tulkki.session import FileReport, Session, saving
from tulkki.session.folders import documents_in
from tulkki.session.request import TranslationRequest
from tulkki_engine import CancelToken, InputError, OptionError


def translate_documents(
    session: Session,
    request: TranslationRequest,
    inputs: Sequence[Path],
    typed_output: str | None,
    as_json: bool,
) -> int:
    """The exit status: 1 if any file failed."""
    output = None if typed_output is None else Path(typed_output)
    is_lone = len(inputs) == 1 and not inputs[0].is_dir()
    names = _names(inputs, output)
    command = _DocumentCommand(session, request, is_lone)
    if as_json or request.raw:
        with text_destination(output, list(names)) as write:
            each = command.raw if request.raw else command.list_segments
            return command.for_each(list(names), partial(each, write, as_json))
    if output is None:
        return command.for_each(list(names), lambda path: command.save_and_print(path, None))
    if is_standard_output(output):
        return command.for_each(list(names), command.show)
    if is_lone and not output.is_dir() and not str(typed_output).endswith(("/", os.sep)):
        return command.for_each(list(names), lambda path: command.save(path, output))
    if output.is_file() or (output.suffix.lower() in BY_ENDING and not output.is_dir()):
        raise UsageError(f"for several documents, --output must be a folder, not {output}")
    taken = {path.resolve() for path in names}

    def save_mirrored(path: Path) -> None:
        kind = BY_ENDING.get(path.suffix.lower())
        saved = (output / names[path]).with_suffix((kind and kind.saved_ending) or path.suffix)
        saving.refuse_original(saved, [path])
        for each in (saved, saved.with_suffix(".txt")) if saved.suffix == ".pdf" else (saved,):
            if each.resolve() in taken:
                raise UsageError(f"{each} is another of these documents, or its translation")
            taken.add(each.resolve())
        saved.parent.mkdir(parents=True, exist_ok=True)
        command.save_and_print(path, saved)

    return command.for_each(list(names), save_mirrored)


def _names(inputs: Sequence[Path], output: Path | None) -> dict[Path, Path]:
    """Each document, and its name within a folder that mirrors the inputs."""
    names = {}
    for given in inputs:
        if not given.is_dir():
            names[given] = Path(given.name)
            continue
        under = Path(given.resolve().name if len(inputs) > 1 else "")
        names |= {
            path: under / path.relative_to(given) for path in documents_in(given, warn, output)
        }
    if not names:
        raise InputError(f"there is no document to translate in {', '.join(map(str, inputs))}")
    return names


class _DocumentCommand:
    def __init__(self, session: Session, request: TranslationRequest, is_lone: bool) -> None:
        self._session, self._request, self._is_lone = session, request, is_lone

    def for_each(self, paths: Sequence[Path], action: Callable[[Path], object]) -> int:
        """One bad file does not stop the rest."""
        status = 0
        for path in paths:
            try:
                action(path)
            except (BrokenPipeError, OptionError, TargetNeeded, DownloadError):
                raise  # the next would fare no better
            except EXPECTED as error:
                if self._is_lone:
                    raise
                message, status = explained(error), 1
                say(message if str(path) in message else f"{path}: {message}")
        return status

    def save(self, path: Path, output: Path | None, with_text: bool = False) -> FileReport:
        request = replace(self._request, with_text=with_text)
        with job_progress() as progress:
            report = self._session.save_translation(path, request, output, CancelToken(), progress)
        self._tell(path, report)
        return report

    def save_and_print(self, path: Path, output: Path | None) -> None:
        """For a PDF, scripts rely on the text file, and on its name being the one printed."""
        report = self.save(path, output, with_text=True)
        if report.text_path not in (None, report.path):
            say(f"saved the PDF as {report.path}")
        print(report.text_path or report.path)

    def show(self, path: Path) -> None:
        def save(translated: bytes) -> Path:
            sys.stdout.buffer.write(translated)
            return Path("-")

        request = replace(self._request, saved_as=".txt")
        file = self._session.file_job(path, read_bytes(path), request, CancelToken())
        with job_progress() as progress:
            report = file.run(save, progress, CancelToken())
        self._tell(path, report)

    def raw(self, write: Write, as_json: bool, path: Path) -> None:
        with path.open("rb") as file:
            lines = lines_of(file, str(path), self._request.encoding)
            TextCommand(self._session, self._request, write, as_json).translate(lines)

    def list_segments(self, write: Write, _as_json: bool, path: Path) -> None:
        file = self._session.file_job(path, read_bytes(path), self._request, CancelToken())
        job, document = file.job, file.document
        with job_progress() as progress:
            for segment in job.results(job.events(CancelToken())):
                progress(segment.index + 1, len(job.segments))
                report_flags(segment, self._about(path))
                more = {} if self._is_lone else {"file": str(path)}
                write(json_line(segment, self._session, job.plan, **more))
        skipped, notes = tuple(document.skipped), tuple(job.warnings())
        self._tell(path, FileReport(path, None, (), skipped, notes, document.encoding))

    def _about(self, path: Path) -> str:
        return "" if self._is_lone else f"{path}: "

    def _tell(self, path: Path, report: FileReport) -> None:
        about = self._about(path)
        if report.encoding:
            say(f"read {path} as {report.encoding}; if that is wrong, give --encoding")
        for segment in report.segments:
            report_flags(segment, about)
        for message in (*report.notes, *(f"not translated: {kind}" for kind in report.skipped)):
            warn(about + message)
