"""Step 3: from what the model wrote back to the user's own addresses, code and letter case."""

from dataclasses import dataclass, replace

from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import Masked
from tulkki.translation.events import Partial
from tulkki.translation.placement import with_protected_text
from tulkki_engine import Draft, Hypothesis, Result


@dataclass(frozen=True, eq=False)
class Candidate:
    """A hypothesis that has kept every stand-in."""

    masked: Masked
    written: Hypothesis
    leg: LoadedLeg

    def restored(self) -> Hypothesis:
        """Only on demand: placing a span that has no stand-in takes a pass through the model."""
        text = with_protected_text(self.masked, self.written.text, self.leg)
        return replace(self.written, text=text)


def restore(masked: Masked, result: Result, leg: LoadedLeg) -> list[Candidate]:
    """Empty if every hypothesis lost a stand-in."""
    kept = (each for each in result.hypotheses if masked.keeps_stand_ins(each.text))
    return [Candidate(masked, each, leg) for each in kept]


def restore_draft(index: int, masked: Masked, draft: Draft, leg: LoadedLeg) -> Partial:
    text, stable = (
        masked.unmasked(masked.before_broken_marker(each), leg.target)
        for each in (draft.text, draft.text[: draft.stable_chars])
    )
    return Partial(index, text, min(len(text), len(stable)))
