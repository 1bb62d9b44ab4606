"""Step 2: the engine's search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tulkki.models.loaded import LoadedLeg
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Prepared
from tulkki_engine import CancelToken, Draft, Request, Result


def search(
    inputs: Sequence[Prepared], leg: LoadedLeg, plan: Plan, cancel: CancelToken, drafts: bool
) -> Iterator[Draft | Result]:
    options = plan.options
    if options.pruning is None and options.num_hypotheses == 1:
        options = replace(options, pruning=leg.translator.pruning)  # as if no more were asked for
    # Under these rules the runners-up cost nothing, and the checks may prefer one.
    if options.finish != "ctranslate2" and not options.return_alternatives:
        beam_size = options.beam_size or leg.translator.beam_size
        options = replace(options, num_hypotheses=max(beam_size, options.num_hypotheses))
    return leg.translator.stream(
        [
            Request(masked.text, terms=terms if options.takes_terms else ())
            for masked, terms in inputs
        ],
        options,
        target=leg.token,
        batch_size=plan.batch_size,
        cancel=cancel,
        drafts=drafts,
    )
