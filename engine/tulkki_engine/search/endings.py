"""Finished hypotheses: keeping, ranking and spelling them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar, cast

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints, Scores, shared_length
from tulkki_engine.events import Draft, Hypothesis, Reason, Result
from tulkki_engine.options import Options
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.search.rows import Lanes, Rows, TokenTrace

Number = TypeVar("Number", float, Scores)


def normalised(options: Options, total: Number, length: int | Ints) -> Number:
    divisor = np.maximum(length, 1.0) ** options.length_penalty
    return cast(Number, (total - options.word_penalty * length) / divisor)


@dataclass(frozen=True)
class Ending:
    """`ids` hold a returned prefix and the end token; `score` lacks the coverage penalty."""

    ids: Ids
    token_scores: tuple[float, ...]
    score: float
    reason: Reason
    trace: TokenTrace | None
    steering: float = 0.0
    """The part of `score` that only serves to place terms, and is not reported."""


def shown_length(options: Options, ending: Ending) -> int:
    return len(ending.ids) - (ending.reason == "end" and not options.include_eos)


def hypothesis_of(plan: SearchPlan, ending: Ending, source_length: int) -> Hypothesis:
    options = plan.options
    traces: list[TokenTrace] = []
    trace = ending.trace
    while trace is not None:
        traces.append(trace)
        trace = trace.before
    traces.reverse()

    def table(rows: list[Floats | None], width: int) -> Floats:
        kept = [row[:width] for row in rows if row is not None]
        return np.array(kept, np.float32).reshape(len(kept), width)

    score, shown = ending.score - ending.steering, shown_length(options, ending)
    attention = table([trace.attention for trace in traces], source_length)
    if options.coverage_penalty:
        coverage = attention.sum(axis=0)
        score += options.coverage_penalty * float(np.log(coverage[coverage > 0].clip(max=1)).sum())
    logits = table([trace.logits for trace in traces], plan.vocabulary_size)
    shares = [trace.shares for trace in traces if trace.shares is not None]
    return Hypothesis(
        text=plan.spelling.decode(ending.ids[:shown]),
        ids=ending.ids[:shown],
        tokens=plan.spelling.pieces(ending.ids[:shown]),
        score=score,
        token_scores=ending.token_scores[:shown],
        reason=ending.reason,
        member_scores=tuple(np.sum(shares, 0).tolist()) if shares else (sum(ending.token_scores),),
        attention=attention[:shown] if options.return_attention else None,
        logits=logits[:shown] if options.return_logits else None,
    )


class Endings:
    """Each lane's finished hypotheses, best first, at most `keep` of them."""

    def __init__(
        self, plan: SearchPlan, sentences: Sequence[PlannedSentence], lanes: Lanes, keep: int | None
    ) -> None:
        self._plan, self._sentences, self._lanes, self._keep = plan, sentences, lanes, keep
        self._kept: list[list[Ending]] = [[] for _ in range(lanes.count)]
        self.counts = np.zeros(lanes.count, np.int64)
        self.best = np.full(lanes.count, -np.inf)
        self.worst = np.full(lanes.count, -np.inf)
        self.top_ended = np.zeros(lanes.count, bool)
        """Whether the step's very best candidate has ever been an ending."""

    def add(self, rows: Rows, row: int, reason: Reason) -> None:
        lane = rows.lane[row]
        kept = self._kept[lane]
        kept.append(self._ending(rows, row, reason))
        kept.sort(key=lambda ending: -ending.score)
        del kept[self._keep or len(kept) :]
        self.counts[lane], self.worst[lane] = len(kept), kept[-1].score
        self.best[lane] = kept[0].score

    def draft(self, sentence: int, live: Rows) -> Draft:
        options, spelling = self._plan.options, self._plan.spelling
        lanes = self._lanes.of_sentence(sentence)
        rows = live.in_lanes(lanes)
        length = int(self._lanes.returned_prefix[lanes.start]) + live.steps
        rivals = live.tokens[rows.start : rows.stop, -length:].tolist()
        scores = normalised(options, live.scores[rows.start : rows.stop], length).tolist()
        if live.placings is not None:
            scores = [score - live.handicap(row) for score, row in zip(scores, rows, strict=True)]
        for lane in lanes:
            rivals += [ending.ids[: shown_length(options, ending)] for ending in self._kept[lane]]
            scores += [ending.score for ending in self._kept[lane]]
        best = tuple(rivals[scores.index(max(scores))])
        stable = min(shared_length(best, rival) for rival in rivals)
        index = self._sentences[sentence].index
        return Draft(
            index, spelling.decode(best), best, len(spelling.decode(best[:stable])), stable
        )

    def result(self, sentence: int) -> Result:
        options, job = self._plan.options, self._sentences[sentence]
        per_lane = options.num_hypotheses // self._lanes.per_sentence
        ranked: list[tuple[float, Hypothesis]] = []
        for lane in self._lanes.of_sentence(sentence):
            finalists = self._kept[lane][: None if options.coverage_penalty else per_lane]
            spelled = [hypothesis_of(self._plan, each, len(job.source)) for each in finalists]
            keyed = [(-h.score - e.steering, h) for h, e in zip(spelled, finalists, strict=True)]
            ranked += sorted(keyed, key=itemgetter(0))[:per_lane]
            self._kept[lane] = []
        if not options.return_alternatives:  # those stay in the order of their first tokens
            ranked.sort(key=itemgetter(0))
        return Result(job.index, tuple(hypothesis for _, hypothesis in ranked))

    def _ending(self, rows: Rows, row: int, reason: Reason) -> Ending:
        options = self._plan.options
        prefix = int(self._lanes.returned_prefix[rows.lane[row]])
        length, total = prefix + rows.steps, float(rows.scores[row])
        if options.return_alternatives and options.finish == "ctranslate2":
            first = float(rows.token_scores[row, 0])  # it normalises only what follows
            score = first + normalised(options, total - first, rows.steps - 1)
        else:
            sentence = self._sentences[self._lanes.sentence[rows.lane[row]]]
            score = normalised(options, total, min(length, sentence.fair_length or length))
        score, steering = float(score) - rows.handicap(row), 0.0
        if rows.placings is not None:
            steering = score - normalised(options, float(rows.token_scores[row].sum()), length)
        return Ending(
            steering=float(steering),
            ids=tuple(rows.tokens[row, rows.tokens.shape[1] - length :].tolist()),
            token_scores=(0.0,) * prefix + tuple(rows.token_scores[row].tolist()),
            score=score,
            reason=reason,
            trace=None if rows.traces is None else rows.traces[row],
        )
