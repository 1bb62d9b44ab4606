"""Making the decoder for a batch, and searching with it."""

from collections.abc import Iterator, Sequence

from tulkki_engine.alignment import Aligner, Head
from tulkki_engine.cancel import CancelToken
from tulkki_engine.events import Draft, Result
from tulkki_engine.loading import LoadedModel
from tulkki_engine.models.batch_decoder import AnyOutput, BatchDecoder
from tulkki_engine.models.lexical_output import LexicalLeaders, LexicalOutput
from tulkki_engine.models.output import LeadersLayer, OutputLayer
from tulkki_engine.models.state_cache import StateCache
from tulkki_engine.options import Options
from tulkki_engine.planning import Planner
from tulkki_engine.search.beam import search
from tulkki_engine.search.constraints import leaders_suffice
from tulkki_engine.search.decoder import Decoder
from tulkki_engine.search.ensemble import Ensemble
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.verbatim import with_beginning


class EnsembleMember:
    """A model with what is kept between its jobs."""

    def __init__(self, model: LoadedModel, cache_bytes: int) -> None:
        self.model, self.states = model, StateCache(cache_bytes)
        self.aligner = Aligner(model, self.states)


class Searcher:
    """Searches batches with one call's models, options and target. Threads may share it."""

    def __init__(
        self,
        members: Sequence[EnsembleMember],
        weights: tuple[float, ...],
        options: Options,
        target: str | None,
    ) -> None:
        self.members, self._weights = members, weights
        self.planner = Planner([member.model for member in members], options, target)

    def search(
        self,
        plan: SearchPlan,
        batch: list[PlannedSentence],
        drafts: bool,
        cancel: CancelToken,
        heads: list[list[Head]] | None = None,
    ) -> Iterator[Draft | Result]:
        started = {sentence.index: sentence for sentence in batch if sentence.beginning}
        # Searched apart, so that no sentence's logits depend on its neighbours.
        for by_leaders in (True, False):
            if part := [each for each in batch if self.leaders_suffice(plan, each) == by_leaders]:
                decoder = self.decoder(part, cancel, heads, by_leaders=by_leaders)
                for event in search(decoder, plan, part, cancel, drafts):
                    begun = started.get(event.index)
                    yield with_beginning(event, begun, plan) if begun else event

    def leaders_suffice(self, plan: SearchPlan, sentence: PlannedSentence) -> bool:
        is_usual = self._weights == (1,) and plan.options.shortlist == "auto"
        return is_usual and leaders_suffice(plan) and not sentence.opening

    def decoder(
        self,
        batch: list[PlannedSentence],
        cancel: CancelToken,
        heads: list[list[Head]] | None = None,
        *,
        by_leaders: bool = False,
    ) -> Decoder:
        planner = self.planner
        sources = [sentence.source for sentence in batch]
        own = [planner.own_tokens(sentence) for sentence in batch]
        decoders = []
        for member, shortlist, reported in zip(
            self.members, planner.shortlists, heads or planner.heads, strict=True
        ):
            network, backend = member.model.network, member.model.backend
            output: AnyOutput
            if planner.lexical:
                allowed = [planner.allowed_tokens(sentence) for sentence in batch]
                output = (LexicalLeaders if by_leaders else LexicalOutput)(network.output, allowed)
            elif by_leaders and backend.leaders:
                output = LeadersLayer(backend.leaders, own)
            else:
                output = OutputLayer(network.output, shortlist, own)
            decoders.append(
                BatchDecoder(network, backend, member.states, output, sources, reported, cancel)
            )
        return decoders[0] if self._weights == (1,) else Ensemble(decoders, self._weights)
