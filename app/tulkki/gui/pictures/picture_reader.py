"""The banner that follows a picture on its way into the source pane."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from tulkki.errors import EXPECTED, describe
from tulkki.formats.opening import read_bytes
from tulkki.gui.common import phrases
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.context import Context
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.gui.picker.installer import Installer
from tulkki.messages import tr, translated
from tulkki.models.recognisers import MissingRecogniser
from tulkki.session.request import TranslationRequest
from tulkki.text.document import Range
from tulkki_engine import CancelToken

Fetch = Callable[[CancelToken], bytes | None]
"""Gives a picture's bytes on a worker's thread, or None if the user thought better of it."""


class PictureReader(Banner):
    """Reads one picture at a time. The text can then be corrected like any other."""

    def __init__(self, context: Context, source: SourcePane, installer: Installer) -> None:
        super().__init__()
        self._context, self._source, self._installer = context, source, installer
        self._worker, self._cancel = context.new_worker(), CancelToken()
        self._awaited: tuple[str, bytes] | None = None
        self._data = b""
        installer.changed.connect(self._follow_download)

    def read_file(self, path: Path) -> None:
        self.read(lambda _: read_bytes(path))

    def read_image(self, image: QImage) -> None:
        self.read(partial(_as_png, image))

    def read(self, fetch: Fetch) -> None:
        selection, session = self._context.selection, self._context.session
        request = TranslationRequest(
            None if selection.detects else selection.source, selection.target
        )

        def work(cancel: CancelToken) -> Iterator[tuple[str, list[Range], list[str]] | None]:
            if data := fetch(cancel):
                self._data = data
                picture = session.read_picture(data, request, cancel)
                yield *picture.as_text(), picture.skipped
            else:
                yield None

        self.stop()
        self.say(
            tr("Reading the picture…"),
            tr("It stays on this computer."),
            (tr("Cancel"), self.stop),
            share=0,
            quiet=True,
        )
        self._cancel = self._worker.ask(work, self._show, self._note_end)

    def stop(self) -> None:
        self._cancel.cancel()
        self._awaited = None
        self.hide()

    def _show(self, outcome: tuple[str, list[Range], list[str]] | None) -> None:
        self.hide()
        if outcome:
            text, doubtful, skipped = outcome
            self._source.replace_text(text)
            self._source.mark_doubtful(doubtful)
            if skipped:
                self._complain(
                    tr("Not all of the picture was read"), "; ".join(map(translated, skipped))
                )

    def _note_end(self, error: Exception | None) -> None:
        data, self._data = self._data, b""
        if isinstance(error, MissingRecogniser):
            download = partial(self._download, error.recogniser.id, data)
            detail = tr("Download it once, then read pictures without a connection.")
            self.say(
                tr("{script} needs a recogniser", script=translated(error.recogniser.script)),
                detail,
                (tr("Download"), download),
            )
        elif isinstance(error, EXPECTED):
            self._complain(tr("The picture could not be read"), describe(error))
        elif error:
            self.hide()

    def _complain(self, heading: str, cause: str) -> None:
        self.say(
            heading, phrases.sentence(cause), (tr("Dismiss"), self.hide), problem=True, quiet=True
        )

    def _download(self, name: str, data: bytes) -> None:
        self._awaited = name, data
        self._installer.download(name)

    def _follow_download(self) -> None:
        if self._awaited:
            name, data = self._awaited
            if task := self._installer.tasks.get(name):
                cancel = tr("Cancel"), partial(self._installer.cancel, name)
                self.say(
                    tr("Getting the recogniser"), task.status, cancel, share=task.share, quiet=True
                )
            else:  # if it failed, this offers it again
                self.read(lambda _: data)


def _as_png(image: QImage, _: CancelToken) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG", 90)  # type: ignore[call-overload]  # the stub wants bytes, Qt a str
    return bytes(buffer.data().data())
