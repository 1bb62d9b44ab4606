"""Recording attention, logits and members' shares, for the options that return them."""

from tulkki_engine.arrays import Floats
from tulkki_engine.search.columns import LogitColumns, weighted_sum
from tulkki_engine.search.decoder import Decoder, DecoderOutput
from tulkki_engine.search.plan import SearchPlan
from tulkki_engine.search.rows import TokenTrace


class TraceRecorder:
    """What one `DecoderOutput` holds worth keeping, taken before the search overwrites it."""

    def __init__(
        self, plan: SearchPlan, decoder: Decoder, columns: LogitColumns, output: DecoderOutput
    ) -> None:
        self._attention = output.attention
        self._logits = None
        if plan.options.return_logits:
            wide = columns.widen(weighted_sum(decoder.weights, output.logits))
            self._logits = [row.copy() for row in wide]  # so that pruned rows are freed

    def trace(
        self, before: TokenTrace | None, row: int, shares: Floats | None = None
    ) -> TokenTrace:
        attention = None if self._attention is None else self._attention[row]
        return TokenTrace(
            before, attention, None if self._logits is None else self._logits[row], shares
        )

    def chain(self, first: int, last: int, shares: Floats | None = None) -> TokenTrace | None:
        """The traces of a known sequence, whose output is rows `first:last`."""
        trace = None
        for row in range(first, last):
            trace = self.trace(trace, row, None if shares is None else shares[row])
        return trace
