"""A document under review: its rows, the user's commands on them, and undo."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tulkki.editing.carrying import carried_over, sentences_of
from tulkki.editing.rows import Row, Rows, RowState, run_together
from tulkki.editing.sharing import shares
from tulkki.text.document import Segment
from tulkki.translation.alignment import in_proportion
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.user.memory import Remembered

_UNDO_STEPS = 500
Changes = Mapping[int, Row | None]


class _Step(NamedTuple):
    before: Changes
    after: Changes


class Review:
    """A row is known by the index of its first segment. Each command gives the rows it changed."""

    def __init__(self, rows: Rows, unplaced: Sequence[Row] = ()) -> None:
        self.rows, self.unplaced = rows, unplaced
        """`unplaced` are corrections of sentences that the document no longer has."""
        self.segments: Sequence[Segment] = ()
        """Empty until the document has been read."""
        self.unkept: set[int] = set()
        """The rows that have changed since they were last stored."""
        self.rewordings = 0
        """How often a command has changed what would be saved."""
        self.for_memory: dict[str, Remembered | None] = {}
        """What it is to hold, by source. None takes the sentence out."""
        self._done: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._undone: list[_Step] = []

    def __getitem__(self, index: int) -> Row:
        row = self.rows[index]
        assert row
        return row

    def for_document(self, segments: Sequence[Segment]) -> "Review":
        """Itself, unless the sentences are other ones."""
        review = self
        if sentences_of(self.rows) != [each.text for each in segments]:
            review = Review(*carried_over(self.rows, self.unplaced, segments))
            review.for_memory = self.for_memory
            review.rewordings = self.rewordings + bool(self.rows)
        review.segments = segments
        return review

    def grow(self, segments: Sequence[Segment]) -> None:
        """Takes on the rest of a document that begins with its sentences. Undo goes on working."""
        known = len(self.rows)
        if sentences_of(self.rows) == [each.text for each in segments[:known]]:
            self.rows += [Row((each.text,)) for each in segments[known:]]
            self.unkept.update(range(known, len(segments)))
            vars(self).pop("_starts", None)  # it was cached without the new rows

    def states(self) -> Counter[RowState]:
        return Counter([row.state for row in self.rows if row])

    def note_translation(self, index: int, asked: Row, translation: Translation) -> bool:
        """Nothing happens if the row has changed since it was `asked` about."""
        return self._note(index, asked, asked.translated(translation))

    def note_flags(self, index: int, asked: Row, flags: tuple[Flag, ...]) -> bool:
        return self._note(index, asked, asked._replace(flags=flags, is_checked=True))

    def edit(self, index: int, text: str, goes_on: bool = False) -> Changes:
        """If it `goes_on` with the last edit, one undo takes back both."""
        if text == self[index].text:
            return {}
        return self._record({index: self[index].edited(text)}, goes_on)

    def confirm(self, indexes: Iterable[int]) -> Changes:
        """Repeats that the user has not worded get the same translation."""
        changes: dict[int, Row] = {}
        for index in indexes:
            row = changes.get(index, self[index])
            if row.is_waiting or row.state is RowState.CONFIRMED:
                continue
            text = row.text.strip()
            stored = Remembered(text, row.is_accepted) if text else row.stored
            if index not in changes and text:
                filled = row._replace(text=text, state=RowState.MEMORY, stored=stored)
                changes |= {n: filled for n in self._repeats(row) if not self[n].is_own}
            changes[index] = row._replace(state=RowState.CONFIRMED, stored=stored)
        return self._record(changes)

    def forget(self, index: int) -> Changes:
        """Gives the row back to the model, and takes it out of the memory."""
        if not (self[index].is_own or self[index].stored):
            return {}
        filled = [n for n in self._repeats(self[index]) if self[n].state is RowState.MEMORY]
        return self._record({n: self[n].to_redo()._replace(stored=None) for n in (index, *filled)})

    def dismiss_flags(self, index: int) -> Changes:
        """Until the row is edited."""
        if not (row := self[index]).flags:
            return {}
        if row.stored and row.stored.text == row.text.strip():
            row = row._replace(stored=row.stored._replace(is_accepted=True))
        return self._record({index: row._replace(flags=(), is_accepted=True, is_checked=True)})

    def take_over(self, earlier: Rows, changes: Changes) -> Changes:
        """What another thread made of the `earlier` rows, where at most a check has come since."""

        def is_same(now: Row | None, then: Row | None) -> bool:
            if now is then or not (now and then):
                return now is then
            return now._replace(flags=then.flags, is_checked=then.is_checked) == then

        return self._record(
            {n: row for n, row in changes.items() if is_same(self.rows[n], earlier[n])}
        )

    def translate_again(self, indexes: Iterable[int]) -> Changes:
        rows = ((index, self.rows[index]) for index in indexes)
        return self._record(
            {n: row.to_redo() for n, row in rows if row and row.state is not RowState.CONFIRMED}
        )

    def can_join(self, index: int) -> bool:
        following, segments = index + len(self[index].sentences), self.segments
        return (
            following < len(segments) and segments[following].paragraph == segments[index].paragraph
        )

    def join(self, index: int) -> Changes:
        """With the next row. The model translates them anew, unless the user has worded one."""
        if not self.can_join(index):
            return {}
        following = index + len(self[index].sentences)
        both = self[index], self[following]
        row = Row(both[0].sentences + both[1].sentences)
        if any(each.is_own for each in both):
            row = row.edited(run_together(each.text or each.source for each in both))
        return self._record({index: row, following: None})

    def split(self, index: int) -> Changes:
        if len((row := self[index]).sentences) == 1:
            return {}
        rows = [Row((sentence,)) for sentence in row.sentences]
        if row.is_own:
            pieces = shares(row, in_proportion(row.source, row.text))
            rows = [each.edited(text) for each, (text, _) in zip(rows, pieces, strict=True)]
        return self._record(dict(enumerate(rows, index)))

    def undo(self) -> Changes:
        if not self._done:
            return {}
        self._undone.append(step := self._done.pop())
        return self._apply(step.before)

    def redo(self) -> Changes:
        if not self._undone:
            return {}
        self._done.append(step := self._undone.pop())
        return self._apply(step.after)

    def _note(self, index: int, asked: Row, row: Row) -> bool:
        if is_current := index < len(self.rows) and self.rows[index] == asked:
            self.rows[index] = row
            self.unkept.add(index)
        return is_current

    def _record(self, changes: Changes, goes_on: bool = False) -> Changes:
        if changes:
            before: Changes = {index: self.rows[index] for index in changes}
            if goes_on and self._done and self._done[-1].before.keys() == before.keys():
                before = self._done.pop().before
            self._done.append(_Step(before, changes))
            self._undone.clear()
        return self._apply(changes)

    def _apply(self, changes: Changes) -> Changes:
        forgotten = {}
        for index, new in changes.items():
            old, self.rows[index] = self.rows[index], new
            self.rewordings += not (old and new and old.text == new.text and not new.is_waiting)
            if old and new and old.stored != new.stored and old.sentences == new.sentences:
                self.for_memory[new.source] = new.stored
                if not new.stored:
                    forgotten[new.source] = new
        for source, row in forgotten.items():  # a repeat may still have a wording of its own
            twins = (self[n] for n in self._repeats(row))
            confirmed = (each.stored for each in twins if each.state is RowState.CONFIRMED)
            self.for_memory[source] = next(confirmed, None)
        self.unkept.update(changes)
        return changes

    def _repeats(self, row: Row) -> list[int]:
        """The row itself is among them."""
        starts = self._starts[row.sentences[0]]
        return [n for n in starts if (each := self.rows[n]) and each.sentences == row.sentences]

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        starts = defaultdict(list)
        for index, sentence in enumerate(sentences_of(self.rows)):
            starts[sentence].append(index)
        return starts
