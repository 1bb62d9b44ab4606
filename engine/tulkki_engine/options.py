"""The search options. The command line's flags are generated from these fields."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Literal

from tulkki_engine.arrays import Floats, Ids, Ints
from tulkki_engine.errors import OptionError
from tulkki_engine.events import Draft
from tulkki_engine.terms import MAX_TERMS, Term

MAX_BEAM = 1024
MAX_LENGTH = 1_000_000

LogitsProcessor = Callable[[Floats, Ints, Ints], None]
"""Edits logits [rows, vocabulary] in place, given each row's tokens and sentence index."""

Check = Callable[[str, Any], Any]


def whole(low: int, high: int) -> Check:
    def check(name: str, value: Any) -> int:
        if (
            isinstance(value, bool)
            or not isinstance(value, Integral)
            or not low <= int(value) <= high
        ):
            raise OptionError(name, f"must be a whole number from {low} to {high}, not {value!r}")
        return int(value)

    return check


def number(wanted: str, holds: Callable[[float], bool]) -> Check:
    def check(name: str, value: Any) -> float:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and math.isfinite(value) and holds(value)):
            raise OptionError(name, f"must be a number {wanted}, not {value!r}")
        return float(value)

    return check


def _between(low: float, high: float) -> Check:
    return number(f"from {low:g} to {high:g}", lambda value: low <= value <= high)


def _instance(kind: Any, wanted: str) -> Check:
    def check(name: str, value: Any) -> Any:
        if not isinstance(value, kind):
            raise OptionError(name, f"must be {wanted}, not {value!r}")
        return value

    return check


def one_of(*choices: str) -> Check:
    def check(name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            raise OptionError(name, f"must be one of {', '.join(choices)}, not {value!r}")
        return value

    return check


def list_of(item: Check) -> Check:
    def check(name: str, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise OptionError(name, f"must be a list, not {value!r}")
        return tuple(item(name, each) for each in value)

    return check


def _text_or(other: Check) -> Check:
    return lambda name, value: value if isinstance(value, str) else other(name, value)


def _head(name: str, value: Any) -> Any:
    pair = list_of(whole(-1000, 1000))(name, value)
    if len(pair) != 2:
        raise OptionError(name, f"must hold (layer, head) pairs, not {value!r}")
    return pair


def _shortlist(name: str, value: Any) -> Any:
    return one_of("auto", "off")(name, value) if isinstance(value, str) else _tokens(name, value)


_id = whole(0, 2**31)
_tokens = list_of(_text_or(_id))
_sequence = _text_or(list_of(_id))
_switch = _instance(bool, "true or false")
_function = _instance(Callable, "a function")
_length = whole(0, MAX_LENGTH)
_limit = whole(1, MAX_LENGTH)


def _option(default: Any, check: Check, summary: str) -> Any:
    return field(default=default, metadata={"check": check, "summary": summary})


def _check_fields(instance: Any) -> None:
    for each in fields(instance):
        value = getattr(instance, each.name)
        if "check" in each.metadata and not (value is None and each.default is None):
            object.__setattr__(instance, each.name, each.metadata["check"](each.name, value))


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to search; `docs/decoding.md` defines each field. Lists are stored as tuples."""

    beam_size: int | None = _option(
        None, whole(1, MAX_BEAM), "hypotheses kept at each step; 1 is greedy search"
    )
    finish: Literal["transformers", "ctranslate2", "marian"] = _option(
        "transformers",
        one_of("transformers", "ctranslate2", "marian"),
        "whose rule ends a beam search: transformers, ctranslate2 or marian",
    )
    patience: float = _option(
        1.0, _between(0.001, 100), "under the ctranslate2 rule, wait for beam size × this endings"
    )
    pruning: float | None = _option(
        None, _between(0, 1000), "drop hypotheses this far behind in log-probability; 0 keeps all"
    )
    num_hypotheses: int = _option(1, whole(1, MAX_BEAM), "translations to return per sentence")
    length_penalty: float = _option(1.0, _between(-10, 10), "divide scores by length to this power")
    word_penalty: float = _option(0.0, _between(-100, 100), "subtract this per token from scores")
    coverage_penalty: float = _option(
        0.0, _between(0, 100), "rank down translations that leave source tokens unattended"
    )
    min_length: int = _option(0, _length, "tokens to produce before ending is allowed")
    max_length: int | None = _option(None, _limit, "most tokens to produce")
    max_length_factor: float = _option(
        3.0, _between(0, 1000), "without a maximum length, allow this × source length + 10"
    )
    repetition_penalty: float = _option(
        1.0, _between(0.001, 1000), "above 1, discourage tokens already produced"
    )
    no_repeat_ngram_size: int = _option(0, _length, "never repeat this many tokens in a row")
    disable_ids: tuple[int | str, ...] = _option((), _tokens, "never produce this token")
    disable_ids_begin: tuple[int | str, ...] = _option(
        (), _tokens, "never produce this token at the first free step"
    )
    disable_sequences: tuple[Ids | str, ...] = _option(
        (), list_of(_sequence), "never produce this text"
    )
    allow_unk: bool | None = _option(None, _switch, "let the model produce its unknown token")
    end_ids: tuple[int | str, ...] = _option((), _tokens, "also end a translation at this token")
    target_prefix: Ids | str = _option("", _sequence, "text that the translation starts with")
    prefix_bias_beta: float = _option(
        0.0,
        number("from 0 to below 1", lambda value: 0 <= value < 1),
        "above 0, the prefix is a preference of this strength instead of a rule",
    )
    return_prefix: bool = _option(True, _switch, "include a forced prefix in the result")
    include_eos: bool = _option(False, _switch, "include the end token in the result's tokens")
    return_alternatives: bool = _option(
        False, _switch, "return one translation for each of the likeliest tokens after the prefix"
    )
    min_alternative_expansion_prob: float = _option(
        0.0, _between(0, 1), "leave out alternatives whose first token is less likely than this"
    )
    sampling_topk: int = _option(
        1, whole(0, 2**31), "sample among this many tokens; 0 is all, 1 is no sampling"
    )
    sampling_temperature: float = _option(
        1.0, _between(0.001, 1000), "below 1 sharpens sampling, above 1 flattens it"
    )
    sampling_topp: float = _option(
        1.0,
        number("above 0 and at most 1", lambda value: 0 < value <= 1),
        "sample among the likeliest tokens that add up to this probability",
    )
    seed: int | None = _option(None, whole(0, 2**64 - 1), "make sampling repeatable")
    return_attention: bool = _option(False, _switch, "return target × source attention")
    alignment_heads: tuple[tuple[int, int], ...] = _option(
        (), list_of(_head), "average attention over this head instead of the last layer's"
    )
    return_logits: bool = _option(False, _switch, "return the logits of every step")
    shortlist: tuple[int | str, ...] | Literal["auto", "off"] = _option(
        "auto", _shortlist, "tokens the output layer covers: auto, off, or those of given text"
    )
    raw: bool = _option(False, _switch, "give the text to the model exactly as transformers would")
    logits_processors: tuple[LogitsProcessor, ...] = _option(
        (), list_of(_function), "functions that edit each step's logits"
    )
    callback: Callable[[Draft], bool | None] | None = _option(
        None, _function, "called with each draft; returning true ends that sentence"
    )

    def __post_init__(self) -> None:
        _check_fields(self)
        samples = self.sampling_topk != 1
        alternatives = self.return_alternatives
        biased = self.prefix_bias_beta > 0
        for option, refused, problem in (
            ("min_length", self.min_length > (self.max_length or MAX_LENGTH), "exceeds max_length"),
            (
                "patience",
                self.patience != 1 and self.finish != "ctranslate2",
                "needs finish to be ctranslate2",
            ),
            ("prefix_bias_beta", biased and alternatives, "conflicts with return_alternatives"),
            (
                "return_prefix",
                biased and not self.return_prefix,
                "must be on with prefix_bias_beta",
            ),
            (
                "min_alternative_expansion_prob",
                self.min_alternative_expansion_prob > 0 and not alternatives,
                "needs return_alternatives",
            ),
            (
                "sampling_temperature",
                self.sampling_temperature != 1 and not samples,
                "needs a sampling_topk other than 1",
            ),
            (
                "sampling_topp",
                self.sampling_topp != 1 and not samples,
                "needs a sampling_topk other than 1",
            ),
            (
                "alignment_heads",
                bool(self.alignment_heads) and not (self.return_attention or self.coverage_penalty),
                "needs return_attention or coverage_penalty",
            ),
            ("shortlist", self.shortlist == (), "is empty"),
        ):
            if refused:
                raise OptionError(option, problem)
        if self.beam_size is not None:
            _check_hypothesis_count(self, self.beam_size)

    @property
    def takes_terms(self) -> bool:
        """Whether a request may have terms under these options."""
        return self.sampling_topk == 1 and not self.return_alternatives


def endings_awaited(options: Options, beam_size: int) -> int:
    """How many hypotheses a beam finishes: `beam_size × patience`, halves rounding up."""
    return max(1, math.floor(beam_size * options.patience + 0.5)) if beam_size > 1 else 1


def searches_per_sentence(options: Options, beam_size: int) -> int:
    """Alternatives and greedy samples are each searched on their own."""
    separate = options.return_alternatives or (beam_size == 1 and options.sampling_topk != 1)
    return options.num_hypotheses if separate else 1


def _check_hypothesis_count(options: Options, beam_size: int) -> None:
    most = endings_awaited(options, beam_size) * searches_per_sentence(options, beam_size)
    if options.num_hypotheses > most:
        raise OptionError(
            "num_hypotheses", f"can be at most {most} with a beam_size of {beam_size}"
        )


@dataclass(frozen=True)
class Request:
    """A sentence with its own prefix and limits, each overriding the option of that name.

    `beginning` is how the translation starts, to the letter. It may stop inside a word.
    """

    MAX_TERMS: ClassVar = MAX_TERMS

    text: str = field(metadata={"check": _instance(str, "text")})
    target_prefix: Ids | str | None = field(
        default=None, kw_only=True, metadata={"check": _sequence}
    )
    min_length: int | None = field(default=None, kw_only=True, metadata={"check": _length})
    max_length: int | None = field(default=None, kw_only=True, metadata={"check": _limit})
    beginning: str = field(default="", kw_only=True, metadata={"check": _instance(str, "text")})
    terms: tuple[Term, ...] = field(
        default=(), kw_only=True, metadata={"check": list_of(_instance(Term, "Term objects"))}
    )

    def __post_init__(self) -> None:
        _check_fields(self)
        if self.beginning and self.target_prefix is not None:
            raise OptionError("beginning", "conflicts with target_prefix")
        if len(self.terms) > MAX_TERMS or any(term.end > len(self.text) for term in self.terms):
            raise OptionError("terms", f"must lie within the text, and be {MAX_TERMS} at most")
