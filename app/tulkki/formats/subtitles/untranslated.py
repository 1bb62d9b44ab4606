"""The text of a subtitle file that is not spoken in a cue."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tulkki.formats.subtitles.cues import TIMING, Cue
from tulkki.formats.untranslated import RUBY, is_prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr, tr_later

SPEAKERS = tr_later("speakers' names")
_OUTSIDE = tr_later("text outside cues")
_SETTING = re.compile(r"(?<!\S)[\w-]+:\S+")
_METADATA = re.compile(r"(?:Kind|Language): \S+\s*$|X-TIMESTAMP-MAP")


def kinds_left(lines: Sequence[str], cues: Sequence[Cue], is_vtt: bool) -> Iterator[str]:
    spoken = {number for cue in cues for number in cue.lines}
    others = ("" if number in spoken else line for number, line in enumerate(lines))
    for is_block, block in groupby(others, bool):
        if is_block:
            yield from _in_block(list(block), is_vtt)
    for turn in (turn for cue in cues for turn in cue.turns):
        for run in (*turn.lead, *turn.runs):
            for tag in (run.source or "", *(wrapper.source[0] for wrapper in run.style)):
                yield from _in_tag(tag)


def _in_block(lines: list[str], is_vtt: bool) -> Iterator[str]:
    keyword, *rest = lines[0].split(maxsplit=1) or [""]
    timing = next(filter(None, map(TIMING.match, lines)), None)
    words = [line for line in lines if not TIMING.match(line) and not _METADATA.match(line)]
    if timing and has_letters(_SETTING.sub("", timing.string[timing.end() :])):
        yield _OUTSIDE
    if is_vtt and keyword.upper() in ("WEBVTT", "NOTE"):
        if any(map(has_letters, rest + words[1:])):
            yield tr("notes") if keyword == "NOTE" else tr("the header's text")
    elif is_vtt and timing:
        if any(map(is_prose, words)):
            yield tr("the names of cues")
    elif not (is_vtt and keyword in ("STYLE", "REGION")) and any(map(has_letters, words)):
        yield _OUTSIDE


def _in_tag(tag: str) -> Iterator[str]:
    if tag.startswith(("<v ", "<v.")):
        yield SPEAKERS
    elif tag.startswith("<rt>"):
        yield RUBY
    elif tag.startswith("<") and not tag.startswith("<lang ") and "=" not in tag and " " in tag:
        yield tr("text in angle brackets")
