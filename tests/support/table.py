"""A decoder whose next-token distribution is a table of source and history."""

from functools import cache

import numpy as np

from tulkki_engine import CancelToken, Draft, Options
from tulkki_engine.compute.exact import ExactBackend
from tulkki_engine.search.beam import search
from tulkki_engine.search.decoder import DecoderOutput
from tulkki_engine.search.ensemble import Ensemble
from tulkki_engine.search.plan import PlannedSentence, SearchPlan

END, A, B, C, START = range(5)
SIZE = 5


@cache
def _random_logits(seed, source, history):
    return np.random.default_rng([seed, len(history), *source, *history]).normal(0, 1.5, SIZE)


def random_table(seed):
    return lambda source, history: _random_logits(seed, source, history)


def written_table(rows):
    """Probabilities of END, A, B and C by history. After any other history comes END."""
    return lambda _, history: np.log(np.array([*rows.get(history, (1, 0, 0, 0)), 0]) + 1e-30)


def log_probs(table, source, history):
    logits = table(source, tuple(history))[:START]
    return logits - np.logaddexp.reduce(logits)


class TableDecoder:
    ids, weights = None, (1.0,)

    def __init__(self, table, sources):
        self._table, self._rows = table, [(source, ()) for source in sources]

    def advance(self, tokens, offsets=None):
        offsets = range(len(tokens) + 1) if offsets is None else offsets
        logits = []
        for row, (source, fed) in enumerate(self._rows):
            for token in tokens[offsets[row] : offsets[row + 1]].tolist():
                fed = (*fed, token)
                logits.append(self._table(source, fed[1:]))
            self._rows[row] = source, fed
        return DecoderOutput((np.array(logits, np.float32),))

    def prime(self, sequences):
        self._rows = [(row[0], fed) for row, fed in zip(self._rows, sequences, strict=True)]

    def select(self, parents):
        self._rows = [self._rows[parent] for parent in parents]

    likeliest = staticmethod(ExactBackend().likeliest)


class Letters:
    def pieces(self, ids):
        return tuple(".abc_"[each] for each in ids)

    def decode(self, ids):
        return "".join(self.pieces(ids))


def sentence(index=0, limit=6, **more):
    return PlannedSentence(index, more.pop("source", (index,)), limit, **more)


def events(tables, sentences, weights=None, plan=None, cancel=None, drafts=True, **options):
    options = Options(**{"beam_size": 3, "include_eos": True} | options)
    orders = {"end_ids": (END,), "banned": (START,)} | (plan or {})
    plan = SearchPlan(options, Letters(), SIZE, options.beam_size, START, **orders)
    sources = [each.source for each in sentences]
    decoder = (
        Ensemble([TableDecoder(table, sources) for table in tables], weights)
        if weights
        else TableDecoder(tables, sources)
    )
    return search(decoder, plan, sentences, cancel or CancelToken(), drafts)


def results(*arguments, **options):
    found = (e for e in events(*arguments, drafts=False, **options) if not isinstance(e, Draft))
    return sorted(found, key=lambda result: result.index)


def hypotheses(table, one=None, **options):
    return results(table, [one or sentence()], **options)[0].hypotheses
