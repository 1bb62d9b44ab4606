"""One file's way from bytes to translated bytes."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

from tulkki.formats.opening import format_of, open_document, read_bytes
from tulkki.models.routes import Leg, ends_of
from tulkki.session.journal import Journal, forget_abandoned
from tulkki.text.document import Links, ReadOptions
from tulkki.translation.alignment import links_along
from tulkki.translation.events import Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.stage import Preferences
from tulkki_engine import CancelToken, InputError, replacing

_SAMPLED_SEGMENTS = 40


def sample_of(path: Path, language: str, cancel: CancelToken) -> str:
    """Sentences from all over the document, to tell its language by."""
    segments = open_document(
        path, read_bytes(path), ReadOptions(language, "", cancel=cancel)
    ).segments
    return " ".join(each.text for each in segments[:: max(1, len(segments) // _SAMPLED_SEGMENTS)])


class FileJob:
    def __init__(
        self,
        path: Path,
        route: Sequence[Leg],
        preferences: Preferences,
        unwrap: bool,
        cancel: CancelToken,
    ) -> None:
        self._path, self._route, self._preferences, self._cancel = path, route, preferences, cancel
        self._data = read_bytes(path)
        self._reading = ReadOptions(*ends_of(route), unwrap, preferences.keep, cancel)
        self.document = open_document(path, self._data, self._reading)
        self.translations: list[Translation] = []

    @property
    def flagged(self) -> list[Translation]:
        return [each for each in self.translations if each.flags]

    def run(
        self,
        pipeline: Pipeline,
        write: Callable[[bytes], object],
        progress: Callable[[int, int], None],
    ) -> None:
        """`progress` gets the source's characters done, and in all."""
        forget_abandoned()
        settings = (pipeline.models.identity(self._route), self._preferences, self._reading)
        segments = self.document.segments
        with closing(Journal(self._data, repr((settings, segments)))) as journal:
            done = journal.read(len(segments))
            if done and self._preferences.uses_memory:  # it may have been corrected meanwhile
                own = pipeline.recall(segments, self._route)
                done = {n: each for n, each in done.items() if segments[n].text not in own}
            left = [index for index in range(len(segments)) if index not in done]
            total = sum(len(each.text) for each in segments)
            finished = total - sum(len(segments[index].text) for index in left)
            progress(finished, total)
            for event in pipeline.translate(
                [segments[n] for n in left], self._route, self._preferences, self._cancel, False
            ):
                if isinstance(event, Translation):
                    index = left[event.index]
                    done[index] = replace(event, index=index, hypotheses=())
                    if not event.is_remembered:
                        journal.add(done[index])
                    progress(finished := finished + len(segments[index].text), total)
            self.translations = [done[index] for index in range(len(segments))]

            def links(index: int) -> Links:
                self._cancel.check()
                texts = (segments[index].text, *done[index].via, done[index].text)
                return links_along(
                    texts, self._route, pipeline.models.load(self._route, self._cancel)
                )

            write(self.document.render([each.text for each in self.translations], links))
            journal.delete()

    def check_folder(self) -> None:
        if not os.access(self._path.parent, os.W_OK):
            raise InputError(
                f"the translation can't be saved in {self._path.parent}: it is read-only"
            )

    def save_beside(self, data: bytes) -> Path:
        """As name.de.ext, or name.de.2.ext and so on if that is taken."""
        suffix = format_of(self._path, self._data).saved_ending or self._path.suffix
        stem = f"{self._path.stem}.{self._reading.target or 'translated'}"
        for number in count(1):
            path = self._path.with_name(stem + f".{number}" * (number > 1) + suffix)
            if not os.path.lexists(path):
                break
        with replacing(path) as file:
            file.write(data)
        return path
