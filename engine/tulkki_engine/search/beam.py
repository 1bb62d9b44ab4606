"""The one search: greedy, beam, sampling and alternatives differ only in its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tulkki_engine.arrays import Ints, Mask, flatten, ints, places_in_runs
from tulkki_engine.cancel import CancelToken
from tulkki_engine.events import Draft, Result
from tulkki_engine.search.candidates import CandidateProposer
from tulkki_engine.search.columns import LogitColumns
from tulkki_engine.search.decoder import Decoder
from tulkki_engine.search.endings import Endings, normalised
from tulkki_engine.search.finishing import rule_for
from tulkki_engine.search.guide import TermGuide
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.search.rows import Lanes, Rows, TokenTrace
from tulkki_engine.search.step import choose
from tulkki_engine.search.tracing import TraceRecorder


def search(
    decoder: Decoder,
    plan: SearchPlan,
    sentences: Sequence[PlannedSentence],
    cancel: CancelToken,
    drafts: bool,
) -> Iterator[Draft | Result]:
    """A result for each sentence as it finishes and, if asked, a draft after each step before."""
    return _Search(decoder, plan, sentences).run(cancel, drafts)


class _Search:
    def __init__(
        self, decoder: Decoder, plan: SearchPlan, sentences: Sequence[PlannedSentence]
    ) -> None:
        self._decoder, self._plan, self._sentences = decoder, plan, sentences
        self._lanes = Lanes(plan, sentences)
        self._columns = LogitColumns(decoder.ids, plan.vocabulary_size)
        self._guide = None
        if any(sentence.slots for sentence in sentences):
            self._guide = TermGuide(decoder, plan, sentences)
        self._proposer = CandidateProposer(
            decoder, plan, sentences, self._lanes, self._columns, self._guide
        )
        self._rule = rule_for(plan, self._lanes)
        self._endings = Endings(plan, sentences, self._lanes, self._rule.keep)
        self._is_end = np.zeros(plan.vocabulary_size, bool)
        self._is_end[ints(plan.end_ids)] = True

    def run(self, cancel: CancelToken, drafts: bool) -> Iterator[Draft | Result]:
        cancel.check()
        rows, tokens = self._start()
        callback = self._plan.options.callback
        while len(rows.lane):
            cancel.check()
            before = rows
            grown, parents, ranks = self._grow(rows, tokens)
            alive = self._settle(grown, ranks)
            rows, parents = grown.take(alive), parents[alive]
            if drafts or callback:
                for sentence in np.flatnonzero(self._busy(rows)).tolist():
                    draft = self._endings.draft(sentence, rows)
                    if drafts:
                        yield draft
                    if callback and callback(draft):
                        alive = self._interrupt(rows, sentence)
                        rows, parents = rows.take(alive), parents[alive]
            for sentence in np.flatnonzero(self._busy(before) & ~self._busy(rows)).tolist():
                yield self._endings.result(sentence)
            self._decoder.select(parents)
            tokens = rows.tokens[:, -1]

    def _start(self) -> tuple[Rows, Ints]:
        """Feed the forced prefixes, all but the token that the first step will feed."""
        plan, decoder = self._plan, self._decoder
        prefixes = [plan.forced(sentence) for sentence in self._sentences]
        inputs = [(plan.start_id, *prefix) for prefix in prefixes]
        records = plan.needs_attention or plan.options.return_logits
        traces: list[TokenTrace | None] | None = None
        if records or len(decoder.weights) > 1:
            traces = [None] * len(prefixes)
        if any(prefixes) and records and plan.options.return_prefix:
            tokens, offsets = flatten([each[:-1] for each in inputs])
            recording = TraceRecorder(
                plan, decoder, self._columns, decoder.advance(tokens, offsets)
            )
            traces = [recording.chain(*offsets[n : n + 2]) for n in range(len(prefixes))]
        elif any(prefixes):
            decoder.prime([each[:-1] for each in inputs])
        decoder.select(self._lanes.sentence)
        last = ints([each[-1] for each in inputs])
        rows = Rows.first(self._lanes, prefixes, traces)
        if self._guide:
            rows = replace(rows, placings=self._guide.first_placings())
        return rows, last[self._lanes.sentence]

    def _grow(self, rows: Rows, tokens: Ints) -> tuple[Rows, Ints, Ints]:
        """Each lane's best continuations, with their parent rows and their ranks in the lane."""
        output = self._decoder.advance(tokens)
        recording = TraceRecorder(self._plan, self._decoder, self._columns, output)
        wanted = self._rule.wanted(self._endings)
        if self._guide:
            self._guide.watch(output)
        found = self._proposer.propose(output, rows, int(wanted.max()))
        if self._guide:
            parents, places, ranks, placings = self._guide.choose(rows, found.ids, found.keys)
        else:
            parents, places, ranks = choose(rows.lane, found.ids, found.keys, wanted)
        traces = None
        if rows.traces is not None:
            shares = found.shares
            traces = [
                recording.trace(rows.traces[row], row, None if shares is None else shares[row, n])
                for row, n in zip(parents.tolist(), places.tolist(), strict=True)
            ]
        chosen = parents, places
        grown = rows.extended(parents, found.ids[chosen], found.log_probs[chosen], traces)
        if self._guide:
            grown = replace(grown, scores=found.keys[chosen], placings=placings)
        if found.keys.min() == -np.inf:
            self._end_blocked_lanes(rows, grown)
        return grown, parents, ranks

    def _settle(self, grown: Rows, ranks: Ints) -> Ints:
        """Record the candidates that end, and return those that stay live."""
        beam_size, endings = self._plan.beam_size, self._endings
        is_end = self._is_end[grown.tokens[:, -1]]
        stops = is_end | (self._lanes.max_steps[grown.lane] <= grown.steps)
        for row in np.flatnonzero(stops & (ranks < beam_size)).tolist():
            endings.add(grown, row, "end" if is_end[row] else "length")
            endings.top_ended[grown.lane[row]] |= ranks[row] == 0
        if self._guide:
            alive = self._guide.survivors(grown, ranks, stops.tolist())
            for row in self._guide.rejoined(grown, ranks):
                endings.add(grown, row, "callback")
                alive = alive[grown.lane[alive] != grown.lane[row]]
            return alive
        alive = np.flatnonzero(~stops)
        alive = alive[places_in_runs(grown.lane[alive]) < beam_size]
        if self._plan.pruning:
            alive = alive[self._within_reach(grown, alive)]
        if endings.counts.any():
            over = self._rule.is_over(endings, grown.take(alive))
            alive = alive[~over[grown.lane[alive]]]
        return alive

    def _within_reach(self, grown: Rows, alive: Ints) -> Mask:
        """The rows near enough to their lane's best row, and to its best ending at their length."""
        lanes, scores = grown.lane[alive], grown.scores[alive]
        hopeful = scores + self._plan.pruning
        near: Mask = hopeful >= scores[lanes.searchsorted(lanes)]
        if self._endings.counts.any():
            length = self._lanes.returned_prefix[lanes] + grown.steps
            near &= normalised(self._plan.options, hopeful, length) >= self._endings.best[lanes]
        return near

    def _end_blocked_lanes(self, rows: Rows, grown: Rows) -> None:
        """Where the bans leave no token and nothing has finished, keep what there is."""
        if self._plan.options.return_alternatives and rows.steps == 0:
            return
        blocked = self._endings.counts == 0
        blocked[grown.lane] = False
        for row in np.flatnonzero(blocked[rows.lane]).tolist():
            self._endings.add(rows, row, "blocked")

    def _interrupt(self, rows: Rows, sentence: int) -> Ints:
        """End one sentence's rows as they are, and return the other rows."""
        own = self._lanes.sentence[rows.lane] == sentence
        for row in np.flatnonzero(own).tolist():
            self._endings.add(rows, row, "callback")
        return np.flatnonzero(~own)

    def _busy(self, rows: Rows) -> Mask:
        busy = np.zeros(len(self._sentences), bool)
        busy[self._lanes.sentence[rows.lane]] = True
        return busy
