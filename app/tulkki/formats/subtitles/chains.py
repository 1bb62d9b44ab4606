"""Which lines and cues go on with one another's sentence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import regex

from tulkki.formats.runs import Role, Run
from tulkki.formats.subtitles.cues import Cue, Turn
from tulkki.languages.scripts import is_unspaced
from tulkki.text.sequences import shared_length

_LONGEST_PAUSE_SECONDS = 3
_MOST_CUES_IN_A_SENTENCE = 6
_TAIL = 24  # characters, enough for a last word and what closes it
_CLOSERS = r"""["'\p{Pi}\p{Pf}\p{Pe}\p{Cf}\s]*$"""
# Greek asks with a semicolon, and Unicode does not count Tibetan's stroke as a sentence's end.
_END = regex.compile(
    r"(?:(?<!\.|\b(?:Mrs?|Ms|Dr|Prof))\.|(?!\.)\p{Sentence_Terminal}|[\u037e།♪♫\])）】]"
    rf"|(?<=\p{{Greek}});){_CLOSERS}"
)
_FULL_STOP = regex.compile(r"(?![!?！？؟])(?<!\.)\p{Sentence_Terminal}(?![.\d])")
_GOES_ON = regex.compile(rf"(?:[,;:،؛，、；：]|\b(?:Mrs?|Ms|Dr|Prof)\.){_CLOSERS}")
_TRAILS_OFF = regex.compile(rf"(?:\.\.|[…–—-]){_CLOSERS}")
_FIRST_WORD = regex.compile(r"[\p{L}\p{N}]+")
_NEVER_LAST = regex.compile(
    r"(?<![\w'’])(?:the|an?|of|to|from|with|at|in|into|for|and|or|but|because|if|than|my|your|our"
    r"|their|der|die|dem|den|des|eine[mnrs]?|und|oder|dass|von|nach|im|zum|zur|meine?[mnrs]?"
    r"|le|la|les|une?|du|de|et|à|el|los|las|una|del|y|il|di)\s*$"
)
_NEVER_A_NAME = regex.compile(
    r"The|An?|This|That|These|Those|There|Here|He|She|It|We|You|They|My|Your|His|Her|Our|What|Where"
    r"|When|Why|Who|How|Is|Are|Do|Does|Did|Can|Let|Please|Thanks?|Yes|No|But|And"
    r"|Der|Die|Das|Ein|Eine|Ich|Du|Er|Es|Wir|Was|Wo|Wer|Wie|Warum|Je|Tu|Il|Elle|Nous|Vous|Où"
)


def merge_lines(cue: Cue, is_stamp: Callable[[str], bool]) -> None:
    """One turn for each speaker. A line that rolls stays apart, to be shown again."""
    groups: list[list[Turn]] = []
    for turn in cue.turns:
        if groups and groups[-1][0].is_new_speaker and not groups[-1][0].runs:
            turn.is_new_speaker = True  # the name has a line of its own
        if not groups or turn.is_new_speaker or cue.is_rolling:
            groups.append([])
        groups[-1].append(turn)
    for first, *others in groups:
        first.runs = joined([first.runs, *(turn.lead + turn.runs for turn in others)])
        _lift_stamps_and_style(first, is_stamp)
    cue.turns = [group[0] for group in groups]


def _lift_stamps_and_style(turn: Turn, is_stamp: Callable[[str], bool]) -> None:
    """A timestamp must stay in its cue and in its order, wherever its word goes."""
    runs, position, length = [], 0, max(1, len(turn.text))
    for run in turn.runs:
        if run.role is Role.MARK and is_stamp(run.source):
            turn.stamps.append((position / length, replace(run, style=())))
        else:
            runs.append(run)
        position += len(run.text)
    if runs:
        turn.style = runs[0].style[: min(shared_length(runs[0].style, run.style) for run in runs)]
    turn.runs = [replace(run, style=run.style[len(turn.style) :]) for run in runs]


def joined(lines: Sequence[list[Run]]) -> list[Run]:
    runs: list[Run] = []
    for line in filter(None, lines):
        if runs and not (is_unspaced(runs[-1].text[-1:]) and is_unspaced(line[0].text[:1])):
            runs.append(Run(" ", line[0].style[: shared_length(runs[-1].style, line[0].style)]))
        runs += line
    return runs


def chains(cues: Sequence[Cue]) -> Iterator[list[Turn]]:
    """Turns that the model should read together."""
    texts = [turn.text for cue in cues for turn in cue.turns if not turn.original]
    is_punctuated = sum(bool(_FULL_STOP.search(text)) for text in texts) > len(texts) / 3
    chain: list[Turn] = []
    ended = 0.0
    for cue in cues:
        is_after_pause = cue.start - ended > _LONGEST_PAUSE_SECONDS
        for turn in (turn for turn in cue.turns if turn.text.strip()):
            if chain and (
                is_after_pause
                or not (turn.original or _continues(chain, turn, is_punctuated or cue.is_rolling))
            ):
                yield chain
                chain = []
            if not turn.original:
                chain.append(turn)
            ended, is_after_pause = cue.end, False
    if chain:
        yield chain


def _continues(chain: list[Turn], turn: Turn, ends_are_marked: bool) -> bool:
    """Where ends are not marked, a cue is a whole utterance unless it shows otherwise."""
    before, after = chain[-1].text, turn.text
    if turn.is_new_speaker or len(chain) == _MOST_CUES_IN_A_SENTENCE or before == after:
        return False
    tail, first = before[-_TAIL:], _FIRST_WORD.search(after)
    word = first[0] if first else ""
    if _END.search(tail):
        return False
    if _GOES_ON.search(tail) or word[:1].islower():
        return True
    if _TRAILS_OFF.search(tail):
        return after.lstrip().startswith(("..", "…"))
    if _NEVER_A_NAME.fullmatch(word) and not after.isupper():  # so its capital starts a sentence
        return False
    if ends_are_marked or _NEVER_LAST.search(tail):
        return True
    return not is_unspaced(word[:1]) and bool(_FULL_STOP.search(after))
