"""Small edits to a step's logits. Only those that an option asks for are built."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tulkki_engine.arrays import Floats, Ids, Ints, ints
from tulkki_engine.options import LogitsProcessor
from tulkki_engine.search.columns import LogitColumns
from tulkki_engine.search.plan import SearchPlan
from tulkki_engine.search.rows import Lanes, Rows

Constraint = Callable[[Floats, Rows], None]

_FEW_TOKENS = 16  # that a step wants or bans, against a couple of hundred leaders


def constraints_for(plan: SearchPlan, lanes: Lanes, columns: LogitColumns) -> list[Constraint]:
    options = plan.options
    ends = columns.covering(plan.end_ids)
    at_start = plan.banned_at_start + (plan.end_ids if options.return_alternatives else ())
    constraints: list[Constraint] = []
    if (lanes.min_steps > 0).any():
        constraints.append(partial(_delay_ending, ends, lanes.min_steps))
    if options.repetition_penalty != 1:
        constraints.append(partial(_penalise_repeats, columns, options.repetition_penalty))
    if options.no_repeat_ngram_size:
        constraints.append(partial(_ban_repeated_ngrams, columns, options.no_repeat_ngram_size))
    constraints += [partial(_ban_sequence, columns, each) for each in plan.banned_sequences]
    constraints += [partial(_call_user, columns, lanes, each) for each in options.logits_processors]
    # After the caller's processors, which therefore can't lift these bans.
    if at_start:
        constraints.append(partial(_ban_at_start, columns.covering(at_start)))
    if plan.banned:
        constraints.append(partial(_ban_always, columns.covering(plan.banned)))
    return constraints


def leaders_suffice(plan: SearchPlan) -> bool:
    """Whether the options can do without the whole distribution."""
    options = plan.options
    return not (
        options.sampling_topk != 1
        or options.repetition_penalty != 1
        or options.no_repeat_ngram_size
        or options.logits_processors
        or options.prefix_bias_beta
        or options.return_alternatives
        or options.return_logits
        or plan.banned_sequences
        or plan.banned_at_start
        or plan.beam_size + len(options.disable_ids) + len(options.end_ids) > _FEW_TOKENS
    )


class LeaderBans:
    """The only constraints of a search for which the leaders suffice."""

    def __init__(self, plan: SearchPlan, lanes: Lanes) -> None:
        self._min_steps = lanes.min_steps
        self._banned = np.zeros(plan.vocabulary_size + 1, bool)  # the spare one is for the id -1
        self._banned[ints(plan.banned)] = True
        self._ends = plan.end_ids if (lanes.min_steps > 0).any() else ()

    def __call__(self, logits: Floats, leaders: Ints, rows: Rows) -> None:
        banned = self._banned.take(leaders)
        for end in self._ends:
            banned |= (leaders == end) & (self._min_steps[rows.lane, None] > rows.steps)
        np.putmask(logits, banned, -np.inf)


def _delay_ending(ends: Ints, min_steps: Ints, logits: Floats, rows: Rows) -> None:
    too_short = np.flatnonzero(min_steps[rows.lane] > rows.steps)
    logits[too_short[:, None], ends] = -np.inf


def _penalise_repeats(columns: LogitColumns, penalty: float, logits: Floats, rows: Rows) -> None:
    produced = columns.of(rows.tokens)
    where = np.nonzero(produced >= 0)[0], produced[produced >= 0]
    values = logits[where]
    logits[where] = np.where(values < 0, values * penalty, values / penalty)


def _ban_repeated_ngrams(columns: LogitColumns, size: int, logits: Floats, rows: Rows) -> None:
    length = rows.tokens.shape[1]
    if length < size:
        return
    ngrams = np.lib.stride_tricks.sliding_window_view(rows.tokens, size, axis=1)
    latest = rows.tokens[:, None, length - size + 1 :]
    row, position = np.nonzero((ngrams[:, :, :-1] == latest).all(axis=2))
    columns.ban(logits, row, ngrams[row, position, -1])


def _ban_sequence(columns: LogitColumns, sequence: Ids, logits: Floats, rows: Rows) -> None:
    start = rows.tokens.shape[1] - len(sequence) + 1
    if start >= 0:
        matching = np.flatnonzero((rows.tokens[:, start:] == ints(sequence[:-1])).all(axis=1))
        columns.ban(logits, matching, np.full(len(matching), sequence[-1]))


def _call_user(
    columns: LogitColumns, lanes: Lanes, processor: LogitsProcessor, logits: Floats, rows: Rows
) -> None:
    wide = columns.widen(logits)
    processor(wide, rows.tokens.copy(), lanes.index[rows.lane])
    logits[:] = columns.narrow(wide)


def _ban_at_start(banned: Ints, logits: Floats, rows: Rows) -> None:
    if rows.steps == 0:
        logits[:, banned] = -np.inf


def _ban_always(banned: Ints, logits: Floats, rows: Rows) -> None:
    logits[:, banned] = -np.inf
