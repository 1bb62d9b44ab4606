"""The likeliest whole words after a prefix, each with a few words of what would follow.

A word may take several tokens, and words share first tokens. So rows branch until their first word
ends, are ranked by that word alone, and then go on greedily.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tulkki_engine.arrays import ints
from tulkki_engine.cancel import CancelToken
from tulkki_engine.events import NextWord
from tulkki_engine.lexicon import binds, is_letter, readable
from tulkki_engine.search.columns import LogitColumns
from tulkki_engine.search.decoder import Decoder
from tulkki_engine.search.plan import PlannedSentence, SearchPlan

PREVIEW_WORDS = 3
_MOST_STEPS = 14
_FAR_BEHIND = 9.0  # in log-probability; beyond it the words are noise


@dataclass(frozen=True)
class _Row:
    score: float = 0.0
    text: str = ""
    word_length: int = 0
    """0 until the first word has ended."""
    is_ended: bool = False
    parent: int = 0
    token: int = 0

    @property
    def is_done(self) -> bool:
        following = self.text[self.word_length :]
        return self.is_ended or (self.word_length > 0 and following.count(" ") > PREVIEW_WORDS)

    def shown(self) -> NextWord:
        following = self.text[self.word_length :]
        if not self.is_ended and " " in following:  # the last word may be unfinished
            following = following[: following.rindex(" ")]
        word = readable(self.text[: self.word_length])
        return NextWord(word, readable(following), self.is_ended, self.score)


def next_words(
    decoder: Decoder, plan: SearchPlan, sentence: PlannedSentence, count: int, cancel: CancelToken
) -> Iterator[tuple[NextWord, ...]]:
    """The list so far, best first, whenever it changes. Its order never changes."""
    columns = LogitColumns(decoder.ids, plan.vocabulary_size)
    fed = (plan.start_id, *sentence.prefix)
    if sentence.prefix:
        decoder.prime([fed[:-1]])
    rows, shown = [_Row(token=fed[-1])], 0
    for step in range(min(_MOST_STEPS, sentence.max_length - len(sentence.prefix))):
        cancel.check()
        live = [row for row in rows if not row.is_done]
        if not live:
            break
        members = decoder.advance(ints([row.token for row in live])).logits
        logits = members[0] if len(members) == 1 else np.average(members, 0, decoder.weights)
        logits = logits.astype(np.float32, copy=False)
        banned = plan.banned + plan.end_ids if step == 0 else plan.banned
        logits[:, columns.covering(banned)] = -np.inf
        best, log_probs = decoder.likeliest(logits, 2 * count if step == 0 else count)
        grown = [row for row in rows if row.is_done]
        for parent, row in enumerate(live):
            tokens = columns.ids_of(best[parent]).tolist()
            grown += _children(plan, row, parent, tokens, log_probs[parent].tolist())
        rows = _best_distinct(grown, count)
        decoder.select(ints([row.parent for row in rows if not row.is_done]))
        # A row's score only falls, so words above every unfinished one keep their places.
        shown = next((n for n, row in enumerate(rows) if not row.word_length), len(rows))
        if shown:
            yield tuple(row.shown() for row in rows[:shown])
    if any(row.word_length for row in rows[shown:]):
        yield tuple(row.shown() for row in rows if row.word_length)


def _children(
    plan: SearchPlan, row: _Row, parent: int, tokens: list[int], log_probs: list[float]
) -> list[_Row]:
    children, endings = [], []
    for log_prob, token in sorted(zip(log_probs, tokens, strict=True), reverse=True):
        piece, is_end = plan.lexicon.texts[token], token in plan.end_ids
        text, score = row.text + piece, row.score + log_prob
        if row.word_length:
            return [_Row(row.score, text, row.word_length, is_end, parent, token)]
        goes_on = binds(piece[:1]) or piece[:1] in ("-", "'", "’") or row.text[-1:] == "-"
        if any(map(is_letter, row.text)) and (is_end or not goes_on or piece[:1] == " "):
            endings.append(_Row(score, text, len(row.text), is_end, parent, token))
        elif not is_end:
            children.append(_Row(score, text, 0, False, parent, token))
    if endings:  # however it goes on, it is the same word
        total = float(np.logaddexp.reduce([ending.score for ending in endings]))
        children.append(replace(endings[0], score=total))
    return children


def _best_distinct(rows: list[_Row], count: int) -> list[_Row]:
    best: dict[tuple[str, bool], _Row] = {}
    rows.sort(key=lambda row: -row.score)
    for row in rows:
        if len(best) < count and row.score > rows[0].score - _FAR_BEHIND:
            best.setdefault((row.text[: row.word_length or None].strip(), not row.word_length), row)
    return list(best.values())
