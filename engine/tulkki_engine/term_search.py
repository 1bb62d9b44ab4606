"""A sentence is first translated unaided, and is searched again only if it lacks a term."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tulkki_engine import batching
from tulkki_engine.cancel import CancelToken
from tulkki_engine.events import Draft, Result
from tulkki_engine.options import Request
from tulkki_engine.search.plan import REJOINING_TOKENS, PlannedSentence, SearchPlan
from tulkki_engine.search.scoring import score
from tulkki_engine.searcher import Searcher
from tulkki_engine.slots import Speller, attention_owed, slots_for
from tulkki_engine.splicing import Splice, splice_for, still_fitting, with_prefix_scores
from tulkki_engine.terms import longest, unmet
from tulkki_engine.tokenizers.tokenizer import Encoded

_MAX_GUIDED_ROWS = 64  # each may become several banks, and may need its whole distribution
_CHARS_PER_TOKEN = 3
_GUIDED_BEAM = 6  # a narrower one can't keep the wording that suits a term until the term comes


class TermSearch:
    """Translates batches in which some sentences may have terms."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._plan = searcher, searcher.planner.plan
        self._with_terms: dict[int, Request] = {}
        self._splices: dict[int, Splice] = {}
        self._speller = Speller(searcher.members[0].model.tokenizer)

    def planned(self, index: int, request: Request) -> PlannedSentence:
        if request.terms:
            self._with_terms[index] = request
        return self._searcher.planner.sentence(index, request)

    def translate(
        self, drafts: bool, batch: list[PlannedSentence], cancel: CancelToken
    ) -> Iterator[Draft | Result]:
        by_index, again = {sentence.index: sentence for sentence in batch}, []
        for event in self._searcher.search(self._plan, batch, drafts, cancel):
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
            heads = [member.aligner.heads for member in self._searcher.members]
            for event in self._searcher.search(self._guided_plan, part, drafts, cancel, heads):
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
            decoder = self._searcher.decoder([whole], cancel, by_leaders=True)
            (spliced,) = score(decoder, self._plan, [whole])
            is_cut = len(whole.prefix) < len(found.ids + rest)
            fitting = 0 if is_cut else still_fitting(splice.unaided, spliced, len(rest))
            if fitting > len(rest):
                return Result(guided.index, (spliced,))
            known = spliced.token_scores[: len(found.ids) + max(0, fitting - 1)]
            begun = replace(sentence, prefix=spliced.ids[: len(known)])
            (result,) = self._searcher.search(self._plan, [begun], False, cancel)
            assert isinstance(result, Result)
            guided = result
        ended = (each for each in guided.hypotheses if each.reason != "callback")
        options = self._plan.options
        return Result(guided.index, tuple(with_prefix_scores(h, known, options) for h in ended))

    def _with_unmet(self, result: Result) -> Result:
        terms = self._with_terms.pop(result.index).terms
        marked = (replace(h, unmet_terms=tuple(unmet(terms, h.text))) for h in result.hypotheses)
        return replace(result, hypotheses=tuple(marked))

    def _guided(
        self, sentence: PlannedSentence, request: Request, unaided: Result
    ) -> PlannedSentence | None:
        if not unaided.hypotheses or not unmet(request.terms, unaided.text):
            return None
        forced, member = self._plan.forced(sentence), self._searcher.members[0]
        ids = unaided.hypotheses[0].ids
        if not self._plan.options.return_prefix:
            ids = forced + ids
        source = self._searcher.planner.encoded(request.text)
        attention = member.aligner.align(source, Encoded(ids, ())).weights
        given, written = len(forced), 0
        while given < len(ids) and written < len(sentence.opening.strip()):
            written += len(self._plan.lexicon.texts[ids[given]].strip())
            given += 1
        speller = self._speller
        slots = tuple(slots_for(request.terms, speller, source, ids, given, attention))
        if slots and self._may_splice(sentence):
            splice = splice_for(unaided.hypotheses[0], slots, attention, self._plan.lexicon)
            self._splices[sentence.index], forced = splice, ids[: splice.start]
            sentence = replace(sentence, prefix=forced, rejoins=frozenset(splice.rejoins))
            slots = tuple(slots_for(request.terms, speller, source, ids, len(forced), attention))
        owed = attention_owed(source, attention[len(forced) :])
        growth = sum(max(0, longest(term) - (term.end - term.start)) for term in request.terms)
        fair = len(ids) + 1 + growth // _CHARS_PER_TOKEN
        return replace(sentence, slots=slots, owed=owed, fair_length=fair) if slots else None

    def _may_splice(self, sentence: PlannedSentence) -> bool:
        """It is a kind of pruning, for searches that return nothing but tokens and scores."""
        plan, options = self._plan, self._plan.options
        is_free = not (sentence.prefix or sentence.beginning or sentence.min_length)
        wants_more = options.include_eos or options.callback
        is_plain = options.return_prefix and not (wants_more or plan.needs_attention)
        return (
            bool(plan.pruning)
            and is_free
            and is_plain
            and self._searcher.leaders_suffice(plan, sentence)
        )

    @property
    def _guided_beam(self) -> int:
        return max(_GUIDED_BEAM, self._plan.beam_size)

    @cached_property
    def _guided_plan(self) -> SearchPlan:
        options = self._plan.options
        beam_size = max(self._guided_beam, options.num_hypotheses)
        options = replace(options, beam_size=beam_size, finish="transformers", patience=1)
        return replace(self._plan, options=options, beam_size=beam_size)
