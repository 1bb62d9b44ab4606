"""What is said in a file's cues: read as sentences, and shared out among the cues again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tulkki.formats.inline import Block, Blocks
from tulkki.formats.runs import Role, Run, as_markup
from tulkki.formats.subtitles.chains import chains, joined
from tulkki.formats.subtitles.cues import Cue, Turn
from tulkki.formats.subtitles.layout import shared_out, with_stamps
from tulkki.languages.scripts import weight
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions


class Speech:
    """A sentence may run through the cues of one track, never from one track to another."""

    def __init__(self, tracks: Sequence[Sequence[Cue]], options: ReadOptions) -> None:
        blocks = Blocks(options)
        self._chains: list[tuple[list[Turn], Block]] = []
        for cues in tracks:
            starts = {turn: cue.start for cue in cues for turn in cue.turns}
            for chain in chains(cues):
                minutes, seconds = divmod(int(starts[chain[0]]), 60)
                blocks.where = Where("time", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
                if block := blocks.add(joined([turn.runs for turn in chain])):
                    self._chains.append((chain, block))
        self.segments = blocks.segments

    def translated(
        self, translations: Sequence[str], links: Callable[[int], Links]
    ) -> dict[Turn, list[Run]]:
        """The turns that change."""
        new: dict[Turn, list[Run]] = {}
        for chain, block in self._chains:
            if runs := block.translated(translations, links):
                shares = shared_out(runs, [weight(turn.text) for turn in chain])
                new.update(zip(chain, shares, strict=True))
        return new


def shown(turn: Turn, new: Mapping[Turn, list[Run]]) -> list[Run]:
    """A repeated line shows as much of its original's translation as it did of its words."""
    if turn.original is None or turn.original not in new:
        return new.get(turn, turn.runs)
    runs = [run for run in new[turn.original] if run.role is Role.TEXT]
    part, whole = weight(turn.text.strip()), weight(turn.original.text.strip())
    if part < whole:
        runs = shared_out(runs, [part, whole - part])[0]
    return runs + [run for run in turn.runs if run.role is not Role.TEXT]


def written(turn: Turn, runs: list[Run], escape: Callable[[str], str]) -> str:
    styled = [replace(r, style=turn.style + r.style) for r in with_stamps(runs, turn.stamps)]
    return as_markup([*turn.lead, *styled], escape)
