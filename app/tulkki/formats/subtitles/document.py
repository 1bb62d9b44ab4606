"""SRT and WebVTT. Only the text lines of cues are replaced."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Blocks
from tulkki.formats.runs import Role, Run, as_markup
from tulkki.formats.subtitles.chains import chains, joined, merge_lines
from tulkki.formats.subtitles.cues import Turn, read_cues
from tulkki.formats.subtitles.layout import shared_out, with_stamps, wrapped
from tulkki.formats.subtitles.rolling import link_repeats
from tulkki.formats.subtitles.speakers import set_speakers_apart
from tulkki.formats.subtitles.untranslated import SPEAKERS, kinds_left
from tulkki.languages.scripts import weight
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|$)")


class Subtitles:
    """A subtitle file, whose segments are its sentences, however they are spread over cues."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source, blocks = decode(data, options.encoding), Blocks(options)
        self.encoding = self._source.guessed
        self._is_vtt = self._source.text.lstrip()[:6].upper() == "WEBVTT"
        self._lines: list[tuple[str, str]] = _LINE.findall(self._source.text)
        texts = [text for text, _ in self._lines]
        self._cues = list(read_cues(texts, self._is_vtt))
        if not self._cues:
            raise InputError("it has no subtitle cues")
        kinds = list(kinds_left(texts, self._cues, self._is_vtt))
        if set_speakers_apart([turn for cue in self._cues for turn in cue.turns]):
            kinds.append(SPEAKERS)
        link_repeats(self._cues)
        for cue in self._cues:
            merge_lines(cue)
        self._chains = [
            (chain, block)
            for chain in chains(self._cues)
            if (block := blocks.add(joined([turn.runs for turn in chain])))
        ]
        self.segments, self.skipped = blocks.segments, list(dict.fromkeys(kinds))

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        new: dict[Turn, list[Run]] = {}
        for chain, block in self._chains:
            if runs := block.translated(translations, links):
                shares = shared_out(runs, [weight(turn.text) for turn in chain])
                new.update(zip(chain, shares, strict=True))
        lines = [text + end for text, end in self._lines]
        for cue in self._cues:
            if any((turn.original or turn) in new for turn in cue.turns):
                may_wrap = not cue.is_rolling and sum(bool(t.runs) for t in cue.turns) == 1
                written = (self._written(t, _shown(t, new), may_wrap) for t in cue.turns)
                text = "\n".join(filter(str.strip, written))  # an empty line would end the cue
                first, last = cue.lines[0], cue.lines[-1]
                text = text.replace("\n", self._lines[first - 1][1]) + self._lines[last][1]
                lines[first : last + 1] = [text, *[""] * (last - first)]
        return self._source.encode("".join(lines))

    def _written(self, turn: Turn, runs: list[Run], may_wrap: bool) -> str:
        if may_wrap:
            runs = wrapped(runs)
        styled = [replace(r, style=turn.style + r.style) for r in with_stamps(runs, turn.stamps)]
        return as_markup([*turn.lead, *styled], self._escape)

    def _escape(self, text: str) -> str:
        if self._is_vtt:
            return escape(text, quote=False)
        return re.sub(r"<(?=[A-Za-z/])", "‹", text).replace("-->", "→")  # SRT has no escapes


def _shown(turn: Turn, new: Mapping[Turn, list[Run]]) -> list[Run]:
    """A repeated line shows as much of its original's translation as it did of its words."""
    if turn.original is None or turn.original not in new:
        return new.get(turn, turn.runs)
    runs = [run for run in new[turn.original] if run.role is Role.TEXT]
    part, whole = weight(turn.text.strip()), weight(turn.original.text.strip())
    if part < whole:
        runs = shared_out(runs, [part, whole - part])[0]
    return runs + [run for run in turn.runs if run.role is not Role.TEXT]
