"""The events of an ASS or SSA script, and the words and override tags of their text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from tulkki.formats.runs import Role, Run, Style, Wrapper
from tulkki.formats.subtitles.cues import Cue, Turn
from tulkki.messages import tr
from tulkki.text.appearance import look_of_tag
from tulkki_engine import InputError

_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_EVENT = re.compile(r"(?i)\s*(dialogue|comment|format)\s*:")
_TIME = re.compile(r"(\d{1,4}):(\d{1,2}):(\d{1,2})(?:[.:,](\d{1,3}))?")
OVERRIDE = re.compile(r"\{[^{}]*+\}")
# After \p1 come the points of a drawing, up to \p0.
_PIECE = re.compile(
    r"(\{(?=[^{}]*?\\p0*[1-9])[^{}]*+\}.*?(?:\{(?=[^{}]*?\\p0)[^{}]*+\}|$)|\{[^{}]*+\}|\\N)"
)
_FORMATTING = re.compile(
    r"\\(fs[cp][xy]?|fs|fn|[1-4]?c|[1-4]a|alpha|[bius]|r)(?:(?<=fn|\\r)[^\\}]*|[\d.&][^\\}]*)?"
)


@dataclass(frozen=True)
class Event:
    """A line of dialogue, or one that is commented out."""

    line: int
    is_comment: bool
    fields: dict[str, str]
    """By their names in small letters."""

    @property
    def text(self) -> str:
        return self.fields["text"]

    @property
    def is_placed(self) -> bool:
        """As a sign or a title is."""
        return "\\pos(" in self.text or "\\move(" in self.text

    def get(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def cue(self) -> Cue:
        times = (_seconds(self.get("start")), _seconds(self.get("end")))
        return Cue(range(self.line, self.line + 1), *times, list(_turns(self.text)))


def read_events(lines: Sequence[str]) -> Iterator[Event]:
    names = _USUAL_FIELDS.split(",")
    for number, line in enumerate(lines):
        if not (match := _EVENT.match(line)):
            continue
        kind, rest = match[1].lower(), line[match.end() :]
        if kind == "format":
            stated = [name.strip() for name in rest.lower().split(",")]
            names = stated if stated[-1] == "text" else names  # else it is the styles'
        elif len(values := rest.split(",", len(names) - 1)) == len(names):
            yield Event(number, kind == "comment", dict(zip(names, values, strict=True)))
        elif kind == "dialogue":
            raise InputError(
                tr("it is damaged: line {number} has too few fields", number=number + 1)
            )


def _seconds(time: str) -> float:
    match = _TIME.match(time)
    hours, minutes, seconds, fraction = match.groups("0") if match else "0000"
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _turns(text: str) -> Iterator[Turn]:
    """One for each line. Tags that switch formatting on and off again go with their words."""
    pieces = _PIECE.split(text)
    style: Style = ()
    turn, end = Turn([], []), None
    for number, piece in enumerate(pieces):
        if number % 2 == 0:
            words = piece.replace("\\n", " ").replace("\\h", "\xa0")
            if pieces[number + 1 : number + 2] in ([], ["\\N"]):
                words = words.rstrip(" \t")
            if words := words if turn.runs else words.lstrip(" "):
                turn.runs.append(Run(words, style))
        elif piece == "\\N":
            yield turn
            turn = Turn([], [])
        elif number == end:
            style, end = (), None
        elif not style and (end := _undoing(pieces, number)):
            look = reduce(or_, map(look_of_tag, _formatting(piece)))
            style = (Wrapper(number, (piece, pieces[end]), "emphasis", look),)
        else:
            (turn.runs or turn.lead).append(Run("", style, Role.MARK, piece))
    yield turn


def _undoing(pieces: Sequence[str], number: int) -> int | None:
    """The next override, if words come before it and it sets the same tags, or resets all."""
    if not (names := _formatting(pieces[number])) or re.search(r"\\[bius]0|\\r", pieces[number]):
        return None
    following = next((n for n in range(number + 2, len(pieces), 2) if pieces[n] != "\\N"), None)
    if following is None or not any(map(str.strip, pieces[number + 1 : following : 2])):
        return None
    if not any(map(str.strip, [*pieces[:number:2], *pieces[following + 1 :: 2]])):
        return None  # they enclose the whole text, and simply stay
    return following if _formatting(pieces[following]) in (names, {"r"}) else None


def _formatting(override: str) -> set[str]:
    """The names of its tags, if all that they do is format text."""
    if _FORMATTING.sub("", override) != "{}":
        return set()
    return {name.replace("1c", "c") for name in _FORMATTING.findall(override)}
