"""ASS and SSA. Only the text of dialogue lines is replaced."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from tulkki.formats.encoding import decode
from tulkki.formats.runs import Run
from tulkki.formats.subtitles.ass_events import OVERRIDE, Event, read_events
from tulkki.formats.subtitles.chains import merge_lines
from tulkki.formats.subtitles.cues import LINE, Cue, Turn
from tulkki.formats.subtitles.layout import wrapped
from tulkki.formats.subtitles.speakers import set_speakers_apart
from tulkki.formats.subtitles.speech import Speech, written
from tulkki.formats.subtitles.untranslated import SPEAKERS
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_OVERLAP_SECONDS = 0.1
_TITLE = re.compile(r"(?i)title:(?!\s*default aegisub file)(.*)")


class Ass:
    """A script. Lines of one style and layer may share a sentence; a sign stands alone."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source = decode(data, options.encoding)
        self._lines: list[tuple[str, str]] = LINE.findall(self._source.text)
        texts = [text for text, _ in self._lines]
        events = list(read_events(texts))
        if not events:
            raise InputError(tr("it has no dialogue lines"))
        self._cues = [(each, each.cue()) for each in events if _is_spoken(each)]
        kinds = list(_kinds_left(texts, events))
        if set_speakers_apart([turn for _, cue in self._cues for turn in cue.turns]):
            kinds.append(SPEAKERS)
        tracks = defaultdict[tuple[str, str], list[tuple[Event, Cue]]](list)
        for event, cue in sorted(self._cues, key=lambda each: each[1].start):
            tracks[event.get("style"), event.get("layer")].append((event, cue))
        for track in tracks.values():
            _mark_new_speakers(track)
        self._line_counts = {event.line: len(cue.turns) for event, cue in self._cues}
        for _, cue in self._cues:
            merge_lines(cue, is_stamp=lambda _: True)  # an override must stay in its line
        self._speech = Speech([[cue for _, cue in each] for each in tracks.values()], options)
        self.segments, self.encoding = self._speech.segments, self._source.guessed
        self.skipped = list(dict.fromkeys(kinds))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        new = self._speech.translated(translations, links)
        lines = [text + end for text, end in self._lines]
        for event, cue in self._cues:
            if any(turn in new for turn in cue.turns):
                old, end = self._lines[event.line]
                count = self._line_counts[event.line] if len(cue.turns) == 1 else 1
                text = "\\N".join(_written(t, new.get(t, t.runs), count) for t in cue.turns)
                lines[event.line] = old.removesuffix(event.text) + text + end
        return self._source.encode("".join(lines))


def _is_spoken(event: Event) -> bool:
    """Karaoke templates make a line for each syllable, with the effect fx."""
    return not event.is_comment and event.get("effect") != "fx"


def _mark_new_speakers(track: list[tuple[Event, Cue]]) -> None:
    for (before, earlier), (event, cue) in pairwise(track):
        is_apart = event.is_placed or before.is_placed or event.get("name") != before.get("name")
        cue.turns[0].is_new_speaker |= is_apart or cue.start < earlier.end - _OVERLAP_SECONDS
    for event, cue in track:
        for turn in cue.turns[1:] if event.is_placed else ():
            turn.is_new_speaker |= not turn.text[:1].islower()


def _written(turn: Turn, runs: list[Run], lines: int) -> str:
    """In as many lines as it had. The player wraps one that is too long."""
    return written(turn, wrapped(runs, lines) if runs else runs, _escaped)


def _escaped(text: str) -> str:
    """The format has no escapes."""
    text = re.sub(r"\\(?=[Nnh]|$)", "⧵", text).replace("{", "(").replace("}", ")")
    return re.sub(r"[\r\n]+", r"\\N", text).replace("\xa0", "\\h")


def _kinds_left(lines: Sequence[str], events: Sequence[Event]) -> Iterator[str]:
    if any(is_prose(title[1]) for title in map(_TITLE.match, lines) if title):
        yield tr("the script's title")
    for event in events:
        remarks = (each.partition("\\")[0] for each in OVERRIDE.findall(event.text))
        if has_letters(event.text) if event.is_comment else any(map(is_prose, remarks)):
            yield "comments"
        elif not event.is_comment and not _is_spoken(event):
            yield tr("lines made by a karaoke template")
        if has_letters(event.get("name")):
            yield SPEAKERS
