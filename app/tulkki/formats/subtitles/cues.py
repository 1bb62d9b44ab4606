"""Finding the cues of a subtitle file, and the words and tags of their lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape

from tulkki.formats.runs import Role, Run, Style, Wrapper, check_depth
from tulkki.text.appearance import look_of_tag

LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|$)")
_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
TIMING = re.compile(rf"[\s\ufeff]*{_TIME}\s*-{{1,3}}\s?>\s*{_TIME}")
_TAG = re.compile(
    r"(<rt>[^<>]{0,200}</rt>|</?[A-Za-z][^<>]{0,200}>|<\d[\d:.]{0,15}>|\{\\[^{}]{0,200}\})"
)
# What conversions leave of other formats' breaks and spaces. In a Windows path they are neither.
WINDOWS_PATH = r"(?<![\w\\])(?:[A-Za-z]:\\|\\\\)\S+"
_CODE = re.compile(rf"{WINDOWS_PATH}|(\\[Nn]|<[Bb][Rr] ?/?>|\[br\])|(\\h)")
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")  # int() refuses thousands of digits


@dataclass(eq=False)
class Turn:
    """A line of a cue, or the lines that one speaker says in it."""

    lead: list[Run]
    """What stays before the words: a dash, a name, a tag."""
    runs: list[Run]
    is_new_speaker: bool = False
    style: Style = ()
    """What encloses all of the runs."""
    stamps: list[tuple[float, Run]] = field(default_factory=list)
    """The timestamps among the words, each with how far along it stands, from 0 to 1."""
    original: "Turn | None" = None
    """In rolling captions, the line of another cue that this one repeats or begins."""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass
class Cue:
    """The text that is on screen from `start` to `end`, in seconds."""

    lines: range
    start: float
    end: float
    turns: list[Turn]
    is_rolling: bool = False


def read_cues(lines: Sequence[str], is_vtt: bool) -> Iterator[Cue]:
    """Each line of a cue is a turn."""
    timings = [(n, match) for n, text in enumerate(lines) if (match := TIMING.match(text))]
    limits = [n for n, _ in timings[1:]] + [len(lines)]
    for (number, timing), limit in zip(timings, limits, strict=False):
        own = [n for n in range(number + 1, limit) if lines[n].strip()]
        if is_vtt:  # an empty line ends a cue; notes and styles may follow
            end = next((n for n in range(number + 1, limit) if not lines[n]), limit)
            own = [n for n in own if n < end]
        elif own and limit < len(lines) and lines[own[-1]].strip(" \t\ufeff").isdecimal():
            own.pop()  # the next cue's number
        if own:
            times = timing.groups("0")
            turns = list(_turns("\n".join(lines[n] for n in own), is_vtt))
            yield Cue(range(own[0], own[-1] + 1), _seconds(*times[:4]), _seconds(*times[4:]), turns)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _turns(text: str, is_vtt: bool) -> Iterator[Turn]:
    text = _CODE.sub(lambda code: "\n" if code[1] else " " if code[2] else code[0], text)
    closed = set(re.findall(r"</([^<>]*)>", text.lower()))
    style: Style = ()
    for line in filter(None, map(str.strip, text.split("\n"))):
        turn = Turn([], [], is_new_speaker=line.startswith("<v"))
        for number, piece in enumerate(_TAG.split(line)):
            name = re.split(r"[\s.>]", piece[1:])[0].lower()
            if number % 2 == 0:
                if piece:
                    turn.runs.append(Run(_unescaped(piece) if is_vtt else piece, style))
            elif name[:1] == "/" and style:
                style = style[:-1]
            elif piece[0] == "<" and name in closed and "</" not in piece:
                own = Wrapper(piece, (piece, f"</{name}>"), look=look_of_tag(name))
                style = check_depth((*style, own))
            else:
                (turn.runs or turn.lead).append(Run("", style, Role.MARK, piece))
        yield turn


def _unescaped(text: str) -> str:
    """An escaped line break becomes a space: written out, it could end its cue."""
    text = _OVERLONG_REFERENCE.sub("\ufffd", text)
    return re.sub(r"[\r\n]+", " ", unescape(text))
