"""Placing terms during the search.

Hypotheses compete only with those that have placed the same terms, in a *bank*, so an unlikely
term is not pruned for being unlikely, and the words around it are chosen to suit it. Attention says
where a term belongs: starting it while the model looks elsewhere is penalised, and so is writing
anything else while the model looks at it.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from operator import add

import numpy as np

from tulkki_engine.arrays import Floats, Ints, Scores, ints
from tulkki_engine.lexicon import binds
from tulkki_engine.search.decoder import Decoder, DecoderOutput
from tulkki_engine.search.plan import REJOINING_TOKENS, PlannedSentence, SearchPlan, Tail, TermSlot
from tulkki_engine.search.rows import Rows, TermProgress
from tulkki_engine.search.step import choose

# A term's focus is the attention on it, as a share of its peak. Costs are in log-probability.
_LEAST_FOCUS = 0.1  # to start a term
_RIVAL_FOCUS = 0.3  # to ban the model's own word for it
_MISPLACED = 3.0  # × log(focus), for starting it
_LATE, _TOO_LATE = 4.0, 1.5  # per focus that was spent on other words, and the most of that
_LEFT_OUT = 5.0  # per source token not attended to, for ending
_SEQUEL_FLOOR = math.log(0.3)
_MOST_BANKS = 4

_Offer = tuple[int, float, TermProgress]
"""A column, what is added to its log-probability, and the row's state after it."""


class TermGuide:
    """Steers a search to its terms. Each lane is a sentence, since nothing is sampled."""

    def __init__(
        self,
        decoder: Decoder,
        plan: SearchPlan,
        sentences: Sequence[PlannedSentence],
    ) -> None:
        self._decoder, self._plan, self._sentences = decoder, plan, sentences
        self._every_id = np.arange(plan.vocabulary_size) if decoder.ids is None else decoder.ids
        self._leaders: Ints | None = None
        self._attention = np.zeros((0, 0), np.float32)
        self._after: list[list[TermProgress]] = []

    def first_placings(self) -> list[TermProgress]:
        return [
            TermProgress(frozenset(range(len(s.slots))), np.asarray(s.owed), (0.0,) * len(s.slots))
            for s in self._sentences
        ]

    def watch(self, output: DecoderOutput) -> None:
        assert output.attention is not None
        self._attention, self._leaders = output.attention, output.leaders

    def draw(self, log_probs: Floats, rows: Rows, count: int) -> tuple[Ints, Scores]:
        """Each row's likeliest free tokens, then the tokens of terms; and their keys."""
        assert rows.placings is not None
        ids = (
            np.broadcast_to(self._every_id, log_probs.shape)
            if self._leaders is None
            else self._leaders
        )
        free, ending_costs = log_probs.copy(), []
        usual: list[tuple[float, TermProgress]] = []
        offers: list[list[_Offer]] = []
        for row, placing in enumerate(rows.placings):
            slots, attention = self._sentences[rows.lane[row]].slots, self._attention[row]
            weights = attention.tolist()
            focus = [min(1.0, sum(weights[n] for n in slot.columns) / slot.peak) for slot in slots]
            ending_costs.append(-_LEFT_OUT * float(np.maximum(placing.owed, 0).sum()))
            placing = placing._replace(owed=placing.owed - attention[: len(placing.owed)])
            offers.append(
                self._term_offers(rows.tokens[row], ids[row], log_probs[row], placing, slots, focus)
            )
            self._limit(ids[row], free[row], placing, slots, focus)
            cost = math.log(1.05 - max(focus))
            spent = tuple(map(add, placing.spent, focus))
            placing = placing._replace(spent=spent, tails=(), fit=placing.fit + cost)
            offers[-1] += self._sequel_offers(ids[row], free[row], placing, cost)
            usual.append((cost, placing._replace(sequel=()) if placing.sequel else placing))
        best, likelihoods = self._decoder.likeliest(free, count)
        width, every_row = best.shape[1], np.arange(len(best))[:, None]
        columns = np.zeros((len(best), width + max(map(len, offers))), np.int64)
        costs = np.full(columns.shape, -np.inf)
        columns[:, :width] = best
        costs[:, :width] = np.where(likelihoods > -np.inf, [[cost] for cost, _ in usual], -np.inf)
        self._after = []
        for row, (_, placing) in enumerate(usual):
            for place, offer in enumerate(offers[row], width):
                columns[row, place], costs[row, place] = offer[:2]
            self._after.append([placing] * width + [offer[2] for offer in offers[row]])
        for end in self._plan.end_ids:
            costs += (ids[every_row, columns] == end) * np.array(ending_costs)[:, None]
        return columns, rows.scores[:, None] + log_probs[every_row, columns] + costs

    def choose(
        self, rows: Rows, ids: Ints, keys: Scores
    ) -> tuple[Ints, Ints, Ints, list[TermProgress]]:
        """The best candidates of each bank: their rows, columns, ranks in the bank, and states."""
        where = np.nonzero(keys > -np.inf)
        lanes = rows.lane.tolist()
        names = [(lanes[r], self._after[r][c].unmet) for r, c in np.transpose(where).tolist()]
        distinct = sorted(set(names), key=lambda name: (name[0], sorted(name[1])))
        numbers = {name: number for number, name in enumerate(distinct)}
        banks = ints([numbers[name] for name in names])
        order = banks.argsort(kind="stable")
        where = where[0][order], where[1][order]
        wanted = np.full(len(distinct), 2 * self._plan.beam_size)
        taken, _, ranks = choose(banks[order], ids[where][:, None], keys[where][:, None], wanted)
        parents, places = where[0][taken], where[1][taken]
        pairs = zip(parents.tolist(), places.tolist(), strict=True)
        return parents, places, ranks, [self._after[row][place] for row, place in pairs]

    def survivors(self, grown: Rows, ranks: Ints, stops: Sequence[bool]) -> Ints:
        """A bank closes when its best candidate ends, so a term is never tacked on afterwards."""
        placings = grown.placings
        assert placings is not None
        starts = np.flatnonzero(ranks == 0).tolist()
        banks = [range(*ends) for ends in zip(starts, [*starts[1:], len(ranks)], strict=False)]
        alive = []
        for _, own in groupby(banks, lambda bank: grown.lane[bank.start]):
            going = [bank for bank in own if not stops[bank.start]]
            is_met = bool(going) and not placings[going[0].start].unmet
            for bank in sorted(going, key=lambda each: -placings[each.start].fit)[:_MOST_BANKS]:
                rows = [row for row in bank if not stops[row]][: self._plan.beam_size]
                if self._plan.pruning:
                    rows = [row for row in rows if self._has_hope(grown, row, bank.start, is_met)]
                alive += rows
        return ints(sorted(alive))

    def rejoined(self, grown: Rows, ranks: Ints) -> list[int]:
        """The leading rows that have every term, and are back on the unaided translation."""
        assert grown.placings is not None
        return [
            row
            for row in np.flatnonzero(ranks == 0).tolist()
            if not (grown.placings[row].unmet or grown.placings[row].tails)
            and tuple(grown.tokens[row, -REJOINING_TOKENS:].tolist())
            in self._sentences[grown.lane[row]].rejoins
        ]

    def _has_hope(self, grown: Rows, row: int, leader: int, is_met: bool) -> bool:
        """`is_met` says whether another row of the lane has every term."""
        assert grown.placings is not None
        placing, slots = grown.placings[row], self._sentences[grown.lane[row]].slots
        if is_met and any(placing.spent[n] - slots[n].lead >= _TOO_LATE for n in placing.unmet):
            return False
        # The words that suit a term may be unlikely until it comes.
        margin = self._plan.pruning * (2 if placing.unmet or placing.tails else 1)
        return bool(grown.scores[row] + margin >= grown.scores[leader])

    def _term_offers(
        self,
        tokens: Ints,
        ids: Ints,
        log_probs: Floats,
        placing: TermProgress,
        slots: Sequence[TermSlot],
        focus: Sequence[float],
    ) -> list[_Offer]:
        offers = self._next_tokens(ids, placing.tails, 0, placing)
        if placing.is_inside_term or all(focus[term] < _LEAST_FOCUS for term in placing.unmet):
            return offers
        written = self._plan.lexicon.spell(token for token in tokens.tolist() if token >= 0)
        may_attach = bool(written.strip()) and not binds(written[-1])
        is_first = not any(map(str.isalnum, written))
        for term in placing.unmet:
            # By then the row has translated the word in its own way, and would say it twice.
            lateness = max(0.0, placing.spent[term] - slots[term].lead)
            if focus[term] >= _LEAST_FOCUS and lateness < _TOO_LATE:
                forms = [
                    form.tail
                    for form in slots[term].forms
                    if (may_attach or not form.is_attached) and (is_first or not form.is_initial)
                ]
                cost = _MISPLACED * math.log(focus[term]) - _LATE * lateness
                begun = placing._replace(unmet=placing.unmet - {term}, sequel=slots[term].sequel)
                # Its first token counts twice, which favours the article that agrees with it.
                offers += [
                    (column, cost + float(log_probs[column]), after)
                    for column, _, after in self._next_tokens(ids, forms, cost, begun)
                ]
        return offers

    def _next_tokens(
        self, ids: Ints, forms: Sequence[Tail | None], cost: float, placing: TermProgress
    ) -> list[_Offer]:
        tails: dict[int, list[Tail | None]] = {}
        for form in filter(None, forms):
            tails.setdefault(form.token, []).extend(form.then)
        return [
            (
                int((ids == token).argmax()),
                cost,
                placing._replace(tails=tuple(rest), fit=placing.fit + cost),
            )
            for token, rest in tails.items()
        ]

    def _sequel_offers(
        self, ids: Ints, free: Floats, placing: TermProgress, cost: float
    ) -> list[_Offer]:
        """A strange term makes the model lose its way, so its earlier way on is kept open."""
        offers = []
        for column in np.flatnonzero(ids == placing.sequel[0]).tolist() if placing.sequel else ():
            if (log_prob := float(free[column])) > -np.inf:
                free[column] = -np.inf
                lift = max(0.0, _SEQUEL_FLOOR - log_prob)
                offers.append((column, cost + lift, placing._replace(sequel=placing.sequel[1:])))
        return offers

    def _limit(
        self,
        ids: Ints,
        free: Floats,
        placing: TermProgress,
        slots: Sequence[TermSlot],
        focus: Sequence[float],
    ) -> None:
        if placing.is_inside_term:
            free[:] = -np.inf
        elif placing.tails:  # a term has just ended, and must stay a whole word
            free[self._plan.lexicon.binding[ids]] = -np.inf
        for slot, share in zip(slots, focus, strict=True):
            if share >= _RIVAL_FOCUS:
                for rival in slot.rivals:
                    free[ids == rival] = -np.inf
