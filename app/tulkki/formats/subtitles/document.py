"""SRT and WebVTT. Only the text lines of cues are replaced."""

import re
from collections.abc import Callable, Sequence
from html import escape

from tulkki.formats.encoding import decode
from tulkki.formats.runs import Run
from tulkki.formats.subtitles.chains import merge_lines
from tulkki.formats.subtitles.cues import LINE, WINDOWS_PATH, Turn, read_cues
from tulkki.formats.subtitles.layout import wrapped
from tulkki.formats.subtitles.rolling import link_repeats
from tulkki.formats.subtitles.speakers import set_speakers_apart
from tulkki.formats.subtitles.speech import Speech, shown, written
from tulkki.formats.subtitles.untranslated import SPEAKERS, kinds_left
from tulkki.messages import tr
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_ASS_CODE = re.compile(rf"({WINDOWS_PATH})|(?<=\{{)\\|\\(?=[Nnh])")


class Subtitles:
    """A subtitle file, whose segments are its sentences, however they are spread over cues."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source = decode(data, options.encoding)
        self.encoding = self._source.guessed
        self._is_vtt = self._source.text.lstrip()[:6].upper() == "WEBVTT"
        self._lines: list[tuple[str, str]] = LINE.findall(self._source.text)
        texts = [text for text, _ in self._lines]
        self._cues = list(read_cues(texts, self._is_vtt))
        if not self._cues:
            raise InputError(tr("it has no subtitle cues"))
        kinds = list(kinds_left(texts, self._cues, self._is_vtt))
        if set_speakers_apart([turn for cue in self._cues for turn in cue.turns]):
            kinds.append(SPEAKERS)
        link_repeats(self._cues)
        for cue in self._cues:
            merge_lines(cue, is_stamp=lambda tag: tag[1].isdigit())
        self._speech = Speech([self._cues], options)
        self.segments, self.skipped = self._speech.segments, list(dict.fromkeys(kinds))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        new = self._speech.translated(translations, links)
        lines = [text + end for text, end in self._lines]
        for cue in self._cues:
            if any((turn.original or turn) in new for turn in cue.turns):
                may_wrap = not cue.is_rolling and sum(bool(t.runs) for t in cue.turns) == 1
                texts = (self._written(t, shown(t, new), may_wrap) for t in cue.turns)
                text = "\n".join(filter(str.strip, texts))  # an empty line would end the cue
                first, last = cue.lines[0], cue.lines[-1]
                text = text.replace("\n", self._lines[first - 1][1]) + self._lines[last][1]
                lines[first : last + 1] = [text, *[""] * (last - first)]
        return self._source.encode("".join(lines))

    def _written(self, turn: Turn, runs: list[Run], may_wrap: bool) -> str:
        return written(turn, wrapped(runs) if may_wrap else runs, self._escape)

    def _escape(self, text: str) -> str:
        text = _ASS_CODE.sub(
            lambda code: code[1] or "⧵", text
        )  # players obey the codes of ASS here too
        if self._is_vtt:
            return escape(text, quote=False)
        return re.sub(r"<(?=[A-Za-z/])", "‹", text).replace("-->", "→")  # SRT has no escapes
