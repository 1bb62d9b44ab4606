"""Carrying a review over to another version of its document."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

from tulkki.editing.rows import Row, Rows
from tulkki.text.document import Segment


def sentences_of(rows: Rows) -> list[str]:
    return [sentence for row in rows if row for sentence in row.sentences]


def carried_over(
    rows: Rows, unplaced: Sequence[Row], segments: Sequence[Segment]
) -> tuple[Rows, list[Row]]:
    """The new rows, and the corrections whose sentences are gone but may come back.

    Of several equal sentences, each gets the row that had the same neighbours.
    """
    old, texts = ["", *sentences_of(rows), ""], ["", *(each.text for each in segments), ""]
    candidates = [*rows, *unplaced]
    exact, loose = (defaultdict[Hashable, deque[int]](deque) for _ in range(2))
    for number, row in enumerate(candidates):
        if row:
            loose[row.sentences[0]].append(number)
            if number < len(rows):
                exact[tuple(old[number : number + 3])].append(number)
    new: dict[int, Row | None] = {}

    def place(index: int, numbers: deque[int] | None) -> None:
        while numbers and not candidates[numbers[0]]:
            numbers.popleft()
        if not numbers or index in new or not (row := candidates[numbers[0]]):
            return
        rest = range(index + 1, index + len(row.sentences))
        if not rest or (
            tuple(texts[index + 1 : rest.stop + 1]) == row.sentences
            and segments[index].paragraph == segments[rest[-1]].paragraph
            and not any(each in new for each in rest)
        ):
            candidates[numbers.popleft()] = None
            new.update({index: row, **dict.fromkeys(rest)})

    for index in range(len(segments)):
        place(index, exact.get(tuple(texts[index : index + 3])))
    for index, segment in enumerate(segments):
        if index not in new:
            place(index, loose.get(segment.text))
    placed = [new[n] if n in new else Row((each.text,)) for n, each in enumerate(segments)]
    return placed, [row for row in candidates if row and row.is_own]
