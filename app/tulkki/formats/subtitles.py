"""SRT and WebVTT. Only the text lines of cues are replaced."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape, unescape

from tulkki.formats.cue_layout import shared_out, wrapped
from tulkki.formats.encoding import decode
from tulkki.formats.inline import Blocks
from tulkki.formats.runs import Role, Run, Style, Wrapper, as_markup, check_depth
from tulkki.text.document import Links, Reading
from tulkki.text.scripts import is_unspaced, weight
from tulkki_engine import InputError
from tulkki_engine.arrays import shared_length

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|$)")
_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"[\s\ufeff]*{_TIME}\s*-{{1,3}}\s?>\s*{_TIME}")
_TAG = re.compile(r"(</?[A-Za-z][^<>]{0,200}>|<\d[\d:.]{0,15}>|\{\\[^{}]{0,200}\})")
_SPEAKER = re.compile(r"\s*(?:[-–—](?!\d)|>>|[A-Z][A-Z .]{1,20}:(?=\s))\s*")
_ENDS_A_SENTENCE = re.compile(r"""(?:(?<!\.)\.|[!?。！？♪\])])["”’']*\s*$""")
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")  # int() refuses thousands of digits
_LONGEST_PAUSE_SECONDS = 3
_MOST_CUES_IN_A_SENTENCE = 6


@dataclass
class _Turn:
    """What one speaker says in one cue. `style` encloses all of it; `lead` is the dash."""

    lead: list[Run]
    runs: list[Run]
    style: Style = ()

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass
class _Cue:
    lines: range
    start: int
    end: int
    turns: list[_Turn]


class Subtitles:
    skipped: Sequence[str] = ()

    def __init__(self, data: bytes, reading: Reading) -> None:
        self._source, blocks = decode(data, reading.encoding), Blocks(reading)
        self.encoding = self._source.guessed
        self._is_vtt = self._source.text.lstrip()[:6].upper() == "WEBVTT"
        self._lines: list[tuple[str, str]] = _LINE.findall(self._source.text)
        self._cues = list(self._read_cues())
        if not self._cues:
            raise InputError("it has no subtitle cues")
        self._chains = [
            (chain, block)
            for chain in _chains(self._cues)
            if (block := blocks.add(_joined([turn.runs for turn in chain])))
        ]
        self.segments = blocks.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        new: dict[int, list[Run]] = {}
        for chain, block in self._chains:
            if runs := block.translated(translations, links):
                shares = shared_out(runs, [weight(turn.text) for turn in chain])
                new.update(zip(map(id, chain), shares, strict=True))
        lines = [text + end for text, end in self._lines]
        for cue in self._cues:
            if any(id(turn) in new for turn in cue.turns):
                alone = len(cue.turns) == 1
                text = "\n".join(self._written(t, new.get(id(t), t.runs), alone) for t in cue.turns)
                first, last = cue.lines[0], cue.lines[-1]
                text = text.replace("\n", self._lines[first - 1][1]) + self._lines[last][1]
                lines[first : last + 1] = [text, *[""] * (last - first)]
        return self._source.encode("".join(lines))

    def _written(self, turn: _Turn, runs: list[Run], may_wrap: bool) -> str:
        styled = [
            replace(run, style=turn.style + run.style)
            for run in (wrapped(runs) if may_wrap else runs)
        ]
        return as_markup([*turn.lead, *styled], self._escape)

    def _escape(self, text: str) -> str:
        if self._is_vtt:
            return escape(text, quote=False)
        return re.sub(r"<(?=[A-Za-z/])", "‹", text).replace("-->", "→")  # SRT has no escapes

    def _read_cues(self) -> Iterator[_Cue]:
        texts = [text for text, _ in self._lines]
        timings = [(n, match) for n, text in enumerate(texts) if (match := _TIMING.match(text))]
        limits = [n for n, _ in timings[1:]] + [len(texts)]
        for (number, timing), limit in zip(timings, limits, strict=False):
            own = [n for n in range(number + 1, limit) if texts[n].strip()]
            if self._is_vtt:  # an empty line ends a cue; notes and styles may follow
                end = next((n for n in range(number + 1, limit) if not texts[n]), limit)
                own = [n for n in own if n < end]
            elif own and limit < len(texts) and texts[own[-1]].strip(" \t\ufeff").isdecimal():
                own.pop()  # the next cue's number
            if own:
                hours, minutes, seconds, *until = (int(part or 0) for part in timing.groups())
                times = (
                    hours * 3600 + minutes * 60 + seconds,
                    until[0] * 3600 + until[1] * 60 + until[2],
                )
                yield _Cue(range(own[0], own[-1] + 1), *times, self._turns([texts[n] for n in own]))

    def _turns(self, lines: list[str]) -> list[_Turn]:
        turns: list[_Turn] = []
        style: Style = ()
        whole = "\n".join(lines).lower()
        for line in lines:
            runs, lead = list[Run](), list[Run]()
            for number, piece in enumerate(_TAG.split(line.strip())):
                text = _unescaped(piece) if self._is_vtt else piece
                name = re.split(r"[\s.>]", piece[1:])[0].lower()
                if number % 2 == 0:
                    if not runs and (dash := _SPEAKER.match(text)):
                        lead.append(Run(dash[0], style))
                        text = text[dash.end() :]
                    runs += [Run(text, style)] * bool(text)
                elif name[:1] == "/" and style:
                    style = style[:-1]
                elif piece[0] == "<" and f"</{name}>" in whole:
                    style = check_depth((*style, Wrapper(piece, (piece, f"</{name}>"))))
                else:
                    (runs or lead).append(Run("", style, Role.MARK, piece))
            if not turns or any(run.text for run in lead) or line.lstrip().startswith("<v"):
                turns.append(_Turn(lead, runs))
            else:
                turns[-1].runs = _joined([turns[-1].runs, lead + runs])
        for turn in (turn for turn in turns if turn.runs):
            first = turn.runs[0].style
            turn.style = first[: min(shared_length(first, run.style) for run in turn.runs)]
            turn.runs = [replace(run, style=run.style[len(turn.style) :]) for run in turn.runs]
        return turns


def _unescaped(text: str) -> str:
    """An escaped line break becomes a space: written out, it could end its cue."""
    text = _OVERLONG_REFERENCE.sub("\ufffd", text)
    return re.sub(r"[\r\n]+", " ", unescape(text))


def _joined(lines: list[list[Run]]) -> list[Run]:
    runs: list[Run] = []
    for line in filter(None, lines):
        if runs and not (is_unspaced(runs[-1].text[-1:]) and is_unspaced(line[0].text[:1])):
            runs.append(Run(" ", line[0].style[: shared_length(runs[-1].style, line[0].style)]))
        runs += line
    return runs


def _chains(cues: list[_Cue]) -> Iterator[list[_Turn]]:
    """Turns that continue one another's sentence."""
    chain: list[_Turn] = []
    ended = 0
    for cue in cues:
        for turn in (turn for turn in cue.turns if turn.text.strip()):
            if chain and (
                turn is not cue.turns[0]
                or any(run.text or str(run.source).startswith("<v") for run in turn.lead)
                or _ENDS_A_SENTENCE.search(chain[-1].text[-9:])
                or cue.start - ended > _LONGEST_PAUSE_SECONDS
                or len(chain) == _MOST_CUES_IN_A_SENTENCE
            ):
                yield chain
                chain = []
            chain.append(turn)
            ended = cue.end
    if chain:
        yield chain
