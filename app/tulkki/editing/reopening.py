"""Finding the user's edits again in a translation that was kept as one text."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from tulkki.editing.parts import Part
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText


def parts_reading_as(
    parts: Sequence[Part], saved: str, language: str
) -> Iterator[tuple[range, list[Part]]]:
    """Runs of the parts, each as it must be for all to read as `saved`.

    A run is one sentence, unless several have become another number of them.
    """
    theirs = PlainText(saved, ReadOptions(language, language, unwrap=False))
    ours, added = [part.text for part in parts[:-1]], ""
    matcher = SequenceMatcher(None, ours, theirs.originals, autojunk=False)
    for _, first, last, start, end in matcher.get_opcodes():
        pieces = [(theirs.gaps[n], theirs.originals[n]) for n in range(start, end)]
        whole = "".join(gap + text for gap, text in pieces)
        if first == last:  # what translates nothing goes between the sentences
            added += whole
        elif last - first == len(pieces):
            for index, (gap, text) in enumerate(pieces, first):
                yield range(index, index + 1), [Part(added + gap, text)]
                added = ""
        else:
            gap = pieces[0][0] if pieces else ""
            emptied = [Part()] * (last - first - 1)
            yield range(first, last), [Part(added + gap, whole[len(gap) :]), *emptied]
            added = ""
    yield range(len(ours), len(parts)), [Part(added + theirs.gaps[-1])]
