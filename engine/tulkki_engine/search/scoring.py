"""The log-probability of given translations, in one pass."""

from collections.abc import Sequence

import numpy as np

from tulkki_engine.arrays import flatten
from tulkki_engine.events import Hypothesis
from tulkki_engine.search.columns import LogitColumns, log_softmax
from tulkki_engine.search.decoder import Decoder
from tulkki_engine.search.endings import Ending, hypothesis_of, normalised
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.search.tracing import TraceRecorder


def score(
    decoder: Decoder, plan: SearchPlan, sentences: Sequence[PlannedSentence]
) -> list[Hypothesis]:
    """Each sentence's `prefix` is its whole translation, to which the end token is added."""
    targets = [(*sentence.prefix, plan.end_ids[0]) for sentence in sentences]
    tokens, offsets = flatten([(plan.start_id, *sentence.prefix) for sentence in sentences])
    columns = LogitColumns(decoder.ids, plan.vocabulary_size)
    output = decoder.advance(tokens, offsets)
    recording = TraceRecorder(plan, decoder, columns, output)
    given = flatten(targets)[0]
    if output.leaders is None:
        wanted = np.arange(len(tokens)), columns.of(given)
        for logits in output.logits:
            logits[:, columns.covering(plan.banned)] = -np.inf
    else:
        wanted = np.arange(len(tokens)), (output.leaders == given[:, None]).argmax(axis=1)
        output.logits[0][np.isin(output.leaders, plan.banned)] = -np.inf
    shares = np.stack([log_softmax(logits)[wanted] for logits in output.logits], axis=1)
    shares *= decoder.weights

    hypotheses = []
    for number, (sentence, ids) in enumerate(zip(sentences, targets, strict=True)):
        first, last = offsets[number : number + 2]
        token_scores = tuple(shares[first:last].sum(axis=1).tolist())
        total = float(normalised(plan.options, sum(token_scores), len(ids)))
        ending = Ending(ids, token_scores, total, "end", recording.chain(first, last, shares))
        hypotheses.append(hypothesis_of(plan, ending, len(sentence.source)))
    return hypotheses
