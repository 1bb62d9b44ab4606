"""Resolving options and requests against a model, before any search starts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tulkki_engine.arrays import Ids, Ints, ints
from tulkki_engine.compute.backend import Shortlist
from tulkki_engine.errors import InputError, OptionError
from tulkki_engine.loading import LoadedModel
from tulkki_engine.models.architecture import NetworkShape
from tulkki_engine.options import Options, Request
from tulkki_engine.search.plan import PlannedSentence, SearchPlan
from tulkki_engine.terms import longest
from tulkki_engine.tokenizers.tokenizer import Encoded

_LENGTH_ALLOWANCE = 10
_LONGEST_PIECE = 16  # SentencePiece's limit


class Planner:
    """The members of an ensemble share a vocabulary, so the first speaks for all."""

    def __init__(self, models: Sequence[LoadedModel], options: Options, target: str | None) -> None:
        if options.beam_size is None:
            options = replace(options, beam_size=models[0].beam_size)
        self._options = options
        self._tokenizer = models[0].tokenizer
        self._shape = models[0].network.shape
        self._positions = min(model.network.shape.positions for model in models)
        self._lead = self._tokenizer.lead_for(target, raw=options.raw)
        self.plan = self._plan()
        self._prefix = self._sequence("target_prefix", options.target_prefix)
        self._check_room(self._prefix, options.min_length, options.max_length)
        self.lexical = models[0].lexical_shortlist if options.shortlist == "auto" else None
        self.shortlists = self._shortlists(models)
        self.heads = [self._heads(model.network.shape) for model in models]

    def sentence(self, index: int, request: Request) -> PlannedSentence:
        options, source = self._options, self.source(index, request.text)
        prefix = self._prefix
        if request.target_prefix is not None:
            prefix = self._sequence("target_prefix", request.target_prefix)
        opening = ""
        if request.beginning.strip():
            prefix, opening = self._split(request.beginning)
            self._check_fits(f"the beginning of translation {index + 1}", len(prefix) + 1)
        self._check_request(request)
        least = options.min_length if request.min_length is None else request.min_length
        most = request.max_length or options.max_length
        self._check_room(prefix, least, most)
        uncounted = 0 if options.return_prefix else len(prefix)
        if most is None:
            usual = int(options.max_length_factor * len(source))
            most = max(usual, least, len(prefix) - uncounted) + _LENGTH_ALLOWANCE
            most += len(opening) + sum(map(longest, request.terms))
        limit = min(most + uncounted, self._positions)
        start = request.beginning if request.beginning.strip() else ""
        return PlannedSentence(index, source, limit, least + uncounted, prefix, opening, start)

    def to_score(self, index: int, text: str, translation: Ids | str) -> PlannedSentence:
        target = self._sequence("translations", translation)
        self._check_fits(f"translation {index + 1}", len(target) + 1)
        return PlannedSentence(index, self.source(index, text), len(target) + 1, prefix=target)

    def encoded(self, text: str) -> Encoded:
        return self._tokenizer.encode(text, self._lead, raw=self._options.raw)

    def source(self, index: int, text: str) -> Ids:
        ids = self.encoded(text).ids
        self._check_fits(f"sentence {index + 1}", len(ids))
        return ids

    def own_tokens(self, sentence: PlannedSentence) -> Ids:
        """What a shortlist must also cover for this sentence."""
        tokenizer = self._tokenizer
        is_joint = tokenizer.source_vocabulary is tokenizer.target_vocabulary
        copied = sentence.source if self._options.shortlist == "auto" and is_joint else ()
        forms = (token for slot in sentence.slots for token in slot.tokens)
        opening = self._sequence("beginning", sentence.opening.strip())
        sequels = (token for slot in sentence.slots for token in slot.sequel)
        return (*copied, *sentence.prefix, *opening, *forms, *sequels, *self.plan.end_ids)

    def allowed_tokens(self, sentence: PlannedSentence) -> Ints:
        """Under a lexical shortlist. A user's own beginning may lead anywhere, and so lifts it."""
        if self.lexical is None or sentence.beginning:
            return np.arange(self._shape.target_tokens)
        return self.lexical.allowed(sentence.source, self.own_tokens(sentence))

    def _split(self, start: str) -> tuple[Ids, str]:
        """The tokens that are settled, and the characters whose tokens depend on what follows."""
        ids, opening = list(self._sequence("beginning", start)), ""
        if start[-1].isspace():
            return tuple(ids), " "
        texts = self.plan.lexicon.texts
        while ids and texts[ids[-1]] and opening[:1] != " " and len(opening) < _LONGEST_PIECE:
            opening = texts[ids.pop()] + opening
        return tuple(ids), opening

    def _check_request(self, request: Request) -> None:
        options = self._options
        if request.beginning and (options.prefix_bias_beta or not options.return_prefix):
            raise OptionError("beginning", "needs return_prefix, and no prefix_bias_beta")
        if request.terms and not options.takes_terms:
            raise OptionError("terms", "conflict with sampling and return_alternatives")

    def _check_fits(self, what: str, length: int) -> None:
        if length > self._positions:
            raise InputError(f"{what} has {length} tokens; this model takes {self._positions}")

    def _check_room(self, prefix: Ids, least: int, most: int | None) -> None:
        options = self._options
        counted = options.return_prefix and not options.prefix_bias_beta
        if most is not None and least > most:
            raise OptionError("min_length", "exceeds max_length")
        if least > self._positions:
            raise OptionError("min_length", f"exceeds the model's {self._positions} positions")
        if len(prefix) >= self._positions:
            raise OptionError("target_prefix", f"fills the model's {self._positions} positions")
        if counted and most is not None and len(prefix) >= most:
            raise OptionError("target_prefix", f"has {len(prefix)} tokens and fills max_length")

    def _plan(self) -> SearchPlan:
        options, vocabulary = self._options, self._tokenizer.target_vocabulary
        banned = list(self._tokens("disable_ids", options.disable_ids))
        if self._shape.pad_id is not None:
            banned.append(self._shape.pad_id)
        if not (options.raw if options.allow_unk is None else options.allow_unk):
            banned += [vocabulary.unknown, *vocabulary.nameless]
        sequences = [self._sequence("disable_sequences", s) for s in options.disable_sequences]
        if not all(sequences):
            raise OptionError("disable_sequences", "holds an empty sequence")
        return SearchPlan(
            options=options,
            spelling=self._tokenizer,
            vocabulary_size=self._shape.target_tokens,
            beam_size=options.beam_size or 1,
            start_id=self._shape.start_id,
            end_ids=tuple(
                dict.fromkeys([vocabulary.end, *self._tokens("end_ids", options.end_ids)])
            ),
            banned=tuple(banned),
            banned_at_start=self._tokens("disable_ids_begin", options.disable_ids_begin),
            banned_sequences=tuple(sequences),
        )

    def _shortlists(self, models: Sequence[LoadedModel]) -> list[Shortlist | None]:
        wanted = self._options.shortlist
        if not isinstance(wanted, str):
            listed = [
                self._sequence("shortlist", s if isinstance(s, str) else (s,)) for s in wanted
            ]
            ids = ints(sorted(set(self.plan.end_ids).union(*listed)))
        elif wanted == "off" or models[0].network.shortlist is None:
            return [None] * len(models)
        elif len(models) == 1:
            return [models[0].network.shortlist]
        else:
            ids = models[0].network.shortlist[0]
        return [(ids, model.network.output.subset(ids)) for model in models]

    def _heads(self, shape: NetworkShape) -> list[tuple[int, int]]:
        if not self.plan.needs_attention:
            return []
        layers, heads = shape.decoder_layers, shape.decoder_heads
        chosen = self._options.alignment_heads or [(-1, head) for head in range(heads)]
        if not all(-layers <= layer < layers and 0 <= head < heads for layer, head in chosen):
            raise OptionError("alignment_heads", f"must lie in {layers} layers of {heads} heads")
        return [(layer % layers, head) for layer, head in chosen]

    def _sequence(self, option: str, value: Ids | str) -> Ids:
        if isinstance(value, str):
            return self._tokenizer.encode_target(value, raw=self._options.raw).ids if value else ()
        size = self._shape.target_tokens
        if not all(0 <= token < size for token in value):
            raise OptionError(option, f"holds an id outside the vocabulary of {size} tokens")
        return tuple(value)

    def _tokens(self, option: str, values: Iterable[int | str]) -> Ids:
        """Text names the token spelled that way, whether it starts a word or not."""
        ids: list[int] = []
        for value in values:
            if not isinstance(value, str):
                ids += self._sequence(option, (value,))
            elif spelled := self._tokenizer.target_vocabulary.spelled(value):
                ids += spelled
            else:
                raise OptionError(option, f"needs single tokens, and {value!r} is not one")
        return tuple(ids)
