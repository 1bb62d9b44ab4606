"""One step of beam search over ragged rows, as pure functions."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tulkki_engine.arrays import Ints, Scores, group_and_place, offsets_of, places_in_runs
from tulkki_engine.errors import InputError


class BeamStep(NamedTuple):
    """The new rows: sentence by sentence, best first."""

    tokens: Ints
    scores: Scores
    parents: Ints
    offsets: Ints


def choose(groups: Ints, ids: Ints, scores: Scores, wanted: Ints) -> tuple[Ints, Ints, Ints]:
    """The best `wanted[g]` candidates of each group g: their rows, columns and ranks.

    `groups` gives each row's group, in ascending order. Candidates scoring -inf don't count.
    """
    rows, columns = np.nonzero(scores > -np.inf)
    owners = groups[rows]
    order = np.lexsort((ids[rows, columns], rows, -scores[rows, columns], owners))
    ranks = places_in_runs(owners)
    taken = ranks < wanted[owners]
    order = order[taken]
    return rows[order], columns[order], ranks[taken]


def beam_step(
    offsets: ArrayLike,
    candidate_ids: ArrayLike,
    candidate_scores: ArrayLike,
    k: int,
    *,
    last_tokens: ArrayLike | None = None,
    last_scores: ArrayLike | None = None,
    end_ids: Collection[int] = (),
    accumulated: bool = True,
) -> BeamStep:
    """Pick the best `k` continuations of each sentence, whose rows `offsets` marks out.

    Unless `accumulated`, each row's last score is added to its candidates' scores. A row whose
    last token is in `end_ids` competes with its score unchanged, and a sentence whose rows have
    all ended gets no new rows. Ties go to the earlier row, then the lower id.
    """
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or k < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r}")
    ids = _integers("candidate_ids", candidate_ids)
    if ids.ndim != 2 or ids.shape[1] == 0:
        raise InputError("candidate_ids must be a table of rows × candidates")
    scores = _numbers("candidate_scores", candidate_scores, ids.shape)
    bounds = _integers("offsets", offsets)
    if bounds.ndim != 1 or len(bounds) == 0 or bounds[0] != 0:
        raise InputError("offsets must be a list that starts at 0")
    if (np.diff(bounds) < 0).any():
        raise InputError("offsets must not descend")
    if bounds[-1] != len(ids):
        raise InputError(f"offsets must end at the row count, {len(ids)}, not at {bounds[-1]}")

    sentences = len(bounds) - 1
    groups, _ = group_and_place(bounds)
    wanted = np.full(sentences, min(k, ids.size))
    if not accumulated:
        scores += _numbers("last_scores", last_scores, (len(ids),))[:, None]
    if len(end_ids):
        tokens = _integers("last_tokens", last_tokens)
        if tokens.shape != (len(ids),):
            raise InputError("last_tokens must hold one token per row")
        ended = np.isin(tokens, list(end_ids))
        scores[ended] = -np.inf
        scores[ended, 0] = _numbers("last_scores", last_scores, (len(ids),))[ended]
        ids[ended, 0] = tokens[ended]
        wanted[np.bincount(groups[~ended], minlength=sentences) == 0] = 0
    rows, columns, _ = choose(groups, ids, scores, wanted)
    counts = np.bincount(groups[rows], minlength=sentences)
    return BeamStep(ids[rows, columns], scores[rows, columns], rows, offsets_of(counts))


def _integers(name: str, values: ArrayLike | None) -> Ints:
    try:
        array = np.asarray(values)
        return array.astype(np.int64, casting="same_kind" if array.size else "unsafe")
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of whole numbers") from None


def _numbers(name: str, values: ArrayLike | None, shape: tuple[int, ...]) -> Scores:
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if array.shape != shape or np.isnan(array).any():
        raise InputError(f"{name} must be an array of numbers with the shape {shape}")
    return array
