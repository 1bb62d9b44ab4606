"""One call of a translator: its batches, their decoders, and the searches over them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from tulkki_engine import batching
from tulkki_engine.alignment import Aligner, Head
from tulkki_engine.arrays import Ids
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.cores import Cores
from tulkki_engine.events import Draft, Hypothesis, NextWord, Result
from tulkki_engine.loading import LoadedModel
from tulkki_engine.models.batch_decoder import AnyOutput, BatchDecoder
from tulkki_engine.models.lexical_output import LexicalLeaders, LexicalOutput
from tulkki_engine.models.output import LeadersLayer, OutputLayer
from tulkki_engine.models.state_cache import StateCache
from tulkki_engine.options import Options, Request
from tulkki_engine.planning import Planner
from tulkki_engine.search.beam import search
from tulkki_engine.search.constraints import leaders_suffice
from tulkki_engine.search.decoder import Decoder
from tulkki_engine.search.ensemble import Ensemble
from tulkki_engine.search.next_words import next_words
from tulkki_engine.search.plan import REJOINING_TOKENS, PlannedSentence, SearchPlan
from tulkki_engine.search.scoring import score
from tulkki_engine.slots import attention_owed, slots_for
from tulkki_engine.splicing import Splice, splice_for, still_fitting, with_prefix_scores
from tulkki_engine.terms import unmet
from tulkki_engine.tokenizers.tokenizer import Encoded
from tulkki_engine.verbatim import with_beginning
from tulkki_engine.workers import in_parallel

_MAX_BATCH_ROWS = 1024  # bounds the logits of wide beams and many alternatives
_MAX_GUIDED_ROWS = 64  # each may become several banks, and needs its whole distribution
_MAX_SCORED_TOKENS = 512  # each has a row of logits
_GUIDED_BEAM = 6  # a narrower one can't keep the wording that suits a term until the term comes


class EnsembleMember:
    """A model with what is kept between its jobs."""

    def __init__(self, model: LoadedModel, cache_bytes: int) -> None:
        self.model, self.states = model, StateCache(cache_bytes)
        self.aligner = Aligner(model, self.states)


class TranslationJob:
    """Runs one call of a translator with its options and target."""

    def __init__(
        self,
        members: Sequence[EnsembleMember],
        weights: tuple[float, ...],
        options: Options,
        target: str | None,
        cancel: CancelToken,
    ) -> None:
        self._members, self._weights, self._cancel = members, weights, cancel
        self._planner = Planner([member.model for member in members], options, target)
        self._plan = self._planner.plan
        self._with_terms: dict[int, Request] = {}
        self._splices: dict[int, Splice] = {}

    def translate(
        self, requests: Iterable[Request], size: int, drafts: bool, cores: Cores
    ) -> Iterator[Draft | Result]:
        size = max(1, min(size, _MAX_BATCH_ROWS // self._plan.rows_per_sentence))
        planned = (self._planned(index, request) for index, request in enumerate(requests))
        batches = (batching.for_reading if drafts else batching.for_throughput)(planned, size)
        options = self._plan.options
        # Drafts come in reading order, and a caller's functions run on the caller's thread.
        if drafts or options.callback or options.logits_processors:
            cores = Cores(1)
        return in_parallel(partial(self._translate_batch, drafts), batches, cores, self._cancel)

    def next_words(self, request: Request, count: int) -> Iterator[tuple[NextWord, ...]]:
        sentence = replace(self._planner.sentence(0, request), opening="")
        decoder = self._decoder([sentence], self._cancel)
        yield from next_words(decoder, self._plan, sentence, count, self._cancel)

    def score(self, texts: Sequence[str], translations: Sequence[Ids | str]) -> list[Hypothesis]:
        planned = map(self._planner.to_score, range(len(texts)), texts, translations)
        return [
            hypothesis
            for batch in batching.in_order(planned, _MAX_SCORED_TOKENS, _MAX_SCORED_TOKENS)
            for hypothesis in score(self._decoder(batch, self._cancel), self._plan, batch)
        ]

    def _planned(self, index: int, request: Request) -> PlannedSentence:
        if request.terms:
            self._with_terms[index] = request
        return self._planner.sentence(index, request)

    def _translate_batch(
        self, drafts: bool, batch: list[PlannedSentence], cancel: CancelToken
    ) -> Iterator[Draft | Result]:
        """A sentence is first translated unaided, and is searched again only if it lacks a term."""
        by_index, again = {sentence.index: sentence for sentence in batch}, []
        for event in self._search(self._plan, batch, drafts, cancel):
            if event.index not in self._with_terms:
                yield event
            elif isinstance(event, Result):
                request = self._with_terms[event.index]
                if guided := self._guided(by_index[event.index], request, event):
                    again.append(guided)
                else:
                    yield self._with_unmet(event)
        again.sort(key=lambda sentence: sentence.index)
        for part in batching.in_order(again, max(1, _MAX_GUIDED_ROWS // self._guided_beam)):
            heads = [member.aligner.heads for member in self._members]
            for event in self._search(self._guided_plan, part, drafts, cancel, heads):
                if isinstance(event, Result):
                    yield self._with_unmet(self._completed(event, by_index[event.index], cancel))
                else:
                    yield event

    def _completed(self, guided: Result, sentence: PlannedSentence, cancel: CancelToken) -> Result:
        """With what the search took over from the unaided translation, before and after it."""
        splice = self._splices.pop(guided.index, None)
        if splice is None or not guided.hypotheses:
            return guided
        found, known = guided.hypotheses[0], splice.unaided.token_scores[: splice.start]
        if found.reason == "callback":
            rest = splice.unaided.ids[splice.rejoins[found.ids[-REJOINING_TOKENS:]] :]
            whole = replace(sentence, prefix=(found.ids + rest)[: sentence.max_length - 1])
            decoder = self._decoder([whole], cancel, by_leaders=True)
            (spliced,) = score(decoder, self._plan, [whole])
            is_cut = len(whole.prefix) < len(found.ids + rest)
            fitting = 0 if is_cut else still_fitting(splice.unaided, spliced, len(rest))
            if fitting > len(rest):
                return Result(guided.index, (spliced,))
            known = spliced.token_scores[: len(found.ids) + max(0, fitting - 1)]
            begun = replace(sentence, prefix=spliced.ids[: len(known)])
            (result,) = self._search(self._plan, [begun], False, cancel)
            assert isinstance(result, Result)
            guided = result
        ended = (each for each in guided.hypotheses if each.reason != "callback")
        options = self._plan.options
        return Result(guided.index, tuple(with_prefix_scores(h, known, options) for h in ended))

    def _with_unmet(self, result: Result) -> Result:
        terms = self._with_terms.pop(result.index).terms
        marked = (replace(h, unmet_terms=tuple(unmet(terms, h.text))) for h in result.hypotheses)
        return replace(result, hypotheses=tuple(marked))

    def _search(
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
            if part := [each for each in batch if self._leaders_suffice(plan, each) == by_leaders]:
                decoder = self._decoder(part, cancel, heads, by_leaders=by_leaders)
                for event in search(decoder, plan, part, cancel, drafts):
                    begun = started.get(event.index)
                    yield with_beginning(event, begun, plan) if begun else event

    def _leaders_suffice(self, plan: SearchPlan, sentence: PlannedSentence) -> bool:
        is_usual = self._weights == (1,) and plan.options.shortlist == "auto"
        return is_usual and leaders_suffice(plan) and not sentence.opening

    def _guided(
        self, sentence: PlannedSentence, request: Request, unaided: Result
    ) -> PlannedSentence | None:
        if not unaided.hypotheses or not unmet(request.terms, unaided.text):
            return None
        forced, member = self._plan.forced(sentence), self._members[0]
        ids = unaided.hypotheses[0].ids
        if not self._plan.options.return_prefix:
            ids = forced + ids
        source = self._planner.encoded(request.text)
        attention = member.aligner.align(source, Encoded(ids, ())).weights
        given, written = len(forced), 0
        while given < len(ids) and written < len(sentence.opening.strip()):
            written += len(self._plan.lexicon.texts[ids[given]].strip())
            given += 1
        tokenizer = member.model.tokenizer
        slots = tuple(slots_for(request.terms, tokenizer, source, ids, given, attention))
        if slots and self._may_splice(sentence):
            splice = splice_for(unaided.hypotheses[0], slots, attention, self._plan.lexicon)
            self._splices[sentence.index], forced = splice, ids[: splice.start]
            sentence = replace(sentence, prefix=forced, rejoins=frozenset(splice.rejoins))
            slots = tuple(slots_for(request.terms, tokenizer, source, ids, len(forced), attention))
        owed = attention_owed(source, attention[len(forced) :])
        return replace(sentence, slots=slots, owed=owed) if slots else None

    def _may_splice(self, sentence: PlannedSentence) -> bool:
        """It is a kind of pruning, for searches that return nothing but tokens and scores."""
        plan, options = self._plan, self._plan.options
        is_free = not (sentence.prefix or sentence.beginning or sentence.min_length)
        wants_more = options.include_eos or options.callback
        is_plain = options.return_prefix and not (wants_more or plan.needs_attention)
        return bool(plan.pruning) and is_free and is_plain and self._leaders_suffice(plan, sentence)

    @property
    def _guided_beam(self) -> int:
        return max(_GUIDED_BEAM, self._plan.beam_size)

    @cached_property
    def _guided_plan(self) -> SearchPlan:
        options = self._plan.options
        beam_size = max(self._guided_beam, options.num_hypotheses)
        options = replace(options, beam_size=beam_size, finish="transformers", patience=1)
        return replace(self._plan, options=options, beam_size=beam_size)

    def _decoder(
        self,
        batch: list[PlannedSentence],
        cancel: CancelToken,
        heads: list[list[Head]] | None = None,
        *,
        by_leaders: bool = False,
    ) -> Decoder:
        planner = self._planner
        sources = [sentence.source for sentence in batch]
        own = [planner.own_tokens(sentence) for sentence in batch]
        decoders = []
        for member, shortlist, reported in zip(
            self._members, planner.shortlists, heads or planner.heads, strict=True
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
