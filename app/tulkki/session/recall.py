"""What the memory holds for a document, also in entries of several sentences."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from tulkki import languages
from tulkki.languages.scripts import is_unspaced
from tulkki.text.document import Segment
from tulkki.text.sentences import split_sentences
from tulkki.user.memory import Memory, Remembered

_LONGEST_RUN = 4  # sentences, or else a whole paragraph


def recalled(
    memory: Memory, segments: Sequence[Segment], pair: tuple[str, str]
) -> dict[str | int, Remembered]:
    """By a sentence's text; and by its index where it has a share of a longer entry.

    Such an entry gives way to one that was stored later for one of its sentences.
    """
    space = " " if languages.uses_spaces(pair[0]) else ""
    texts = [each.text for each in segments]
    runs = {run: space.join(texts[run.start : run.stop]) for run in _runs(segments)}
    found = memory.recall_in_order(*pair, {*texts, *runs.values()})
    own: dict[str | int, Remembered] = {text: found[text][1] for text in texts if text in found}
    for run in sorted((run for run in runs if runs[run] in found), key=len, reverse=True):
        order, whole = found[runs[run]]
        if any(n in own or (texts[n] in found and found[texts[n]][0] > order) for n in run):
            continue
        shares = shared_out(whole.text, texts[run.start : run.stop], pair[1])
        own |= {n: whole._replace(text=share) for n, share in zip(run, shares, strict=False)}
    return own


def sentences_of(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, language)]


def shared_out(translation: str, sources: Sequence[str], language: str) -> list[str]:
    """A piece for each source sentence, or none if it is too short. Together they are all of it."""
    ends = [end for _, end in split_sentences(translation, language)][:-1]
    breaks = [n for n in range(1, len(translation)) if _may_break(translation, n, language)]
    clauses = [n for n in breaks if translation[n - 1] in ",;:.!?–—，、；。"]
    lengths = list(accumulate(map(len, sources)))
    if not (places := next((p for p in (ends, clauses, breaks) if len(p) >= len(sources) - 1), [])):
        return []
    cuts = [0]
    for to_come, length in zip(range(len(sources) - 2, -1, -1), lengths, strict=False):
        free = [n for n in places[: len(places) - to_come] if n > cuts[-1]]
        due = len(translation) * length / lengths[-1]
        cuts.append(min((abs(n - due), n) for n in free)[1])
    return [translation[start:end].strip() for start, end in pairwise([*cuts, len(translation)])]


def _may_break(text: str, place: int, language: str) -> bool:
    if languages.uses_spaces(language):
        return text[place] == " " and text[place - 1] != " "
    return is_unspaced(text[place - 1]) and text[place].isalnum()


def _runs(segments: Sequence[Segment]) -> Iterator[range]:
    for _, group in groupby(range(len(segments)), lambda index: segments[index].paragraph):
        indexes = list(group)
        paragraph = range(indexes[0], indexes[-1] + 1)
        if len(paragraph) > _LONGEST_RUN:
            yield paragraph
        for length in range(2, _LONGEST_RUN + 1):
            yield from (paragraph[n : n + length] for n in range(len(paragraph) - length + 1))
