"""Do the options mean what CTranslate2's mean? Both engines in float32, on the small en-de model.

A sentence agrees when every hypothesis has the same tokens and its numbers are within 0.001.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import ctranslate2
import numpy as np
from sentencepiece import SentencePieceProcessor

from benchmarks import material
from tulkki_engine import Options, Request, Translator

SENTENCES = 200
TOLERANCE = 1e-3
MODEL = material.SMALL_MODELS / "en-de"
THEIR_NAMES = {"min_length": "min_decoding_length", "max_length": "max_decoding_length"}
DELIBERATE = "Biased prefix, 0.2"
CASES = {
    "Beam 4": {},
    "Greedy": {"beam_size": 1},
    "n-best, 4": {"num_hypotheses": 4},
    "Patience 2, 8-best": {"patience": 2, "num_hypotheses": 8},
    "Patience 0.625": {"patience": 0.625},
    "Length penalty 0, 2-best": {"length_penalty": 0, "num_hypotheses": 2},
    "Length penalty 0.6": {"length_penalty": 0.6},
    "Coverage penalty 0.2": {"coverage_penalty": 0.2},
    "Repetition penalty 1.5": {"repetition_penalty": 1.5},
    "No repeated 1-grams": {"no_repeat_ngram_size": 1},
    "No repeated 2-grams, at least 20 tokens": {"no_repeat_ngram_size": 2, "min_length": 20},
    "Minimum length 12": {"min_length": 12},
    "Maximum length 6": {"max_length": 6},
    "Forced prefix": {"prefix": 2},
    "Forced prefix, 4-best": {"prefix": 2, "num_hypotheses": 4},
    "Biased prefix, 0.2, greedy": {"prefix": 4, "prefix_bias_beta": 0.2, "beam_size": 1},
    DELIBERATE: {"prefix": 4, "prefix_bias_beta": 0.2},
    "The same, with departure by slot": {"prefix": 4, "prefix_bias_beta": 0.2, "by_slot": True},
    "Biased prefix, 0.7": {"prefix": 4, "prefix_bias_beta": 0.7},
    "Alternatives, greedy": {
        "prefix": 2,
        "return_alternatives": True,
        "num_hypotheses": 3,
        "beam_size": 1,
    },
    "Alternatives, beam 4": {"prefix": 2, "return_alternatives": True, "num_hypotheses": 3},
    "Alternatives above 1%": {
        "prefix": 2,
        "return_alternatives": True,
        "num_hypotheses": 3,
        "min_alternative_expansion_prob": 0.01,
    },
    "Banned sequences": {"banned": ["ist", "Ich habe", "nicht."]},
    "Attention": {"return_attention": True},
}


def close(ours: object, theirs: object) -> bool:
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, atol=TOLERANCE)


class _Converter(ctranslate2.converters.TransformersConverter):
    """The same model, with a start token whose embedding is zero.

    As converted by default, CTranslate2 4.9 zeroes the whole of a Marian prefix that it feeds in
    one pass, not just the start token, which garbles its alternatives.
    """

    def _load(self):
        spec = super()._load()
        spec.decoder.start_from_zero_embedding = False
        spec.decoder.embeddings.weight = spec.decoder.embeddings.weight.clone()
        spec.decoder.embeddings.weight[0] = 0  # </s>, which it starts from
        return spec


class _BiasBySlot:
    """CTranslate2's prefix bias, as a logits processor, to show that it is the only difference.

    It remembers which places in the beam have left the prefix, whatever row holds them now.
    """

    def __init__(self, prefixes: list[list[int]], beta: float) -> None:
        self._prefixes, self._beta, self._departed = prefixes, beta, set()

    def __call__(self, logits, tokens, sentences) -> None:
        step = tokens.shape[1]
        logits[:, -1] = -np.inf  # padding
        for row, sentence in enumerate(sentences):
            prefix, slot = (
                self._prefixes[sentence],
                (sentence, row - sentences.searchsorted(sentence)),
            )
            if step >= len(prefix) or (step and tokens[row, -1] != prefix[step - 1]):
                self._departed.add(slot)
            if slot not in self._departed:
                total = np.logaddexp.reduce(logits[row].astype(np.float64))
                extra = total + np.log(self._beta / (1 - self._beta))
                logits[row, prefix[step]] = np.logaddexp(logits[row, prefix[step]], extra)


class Comparison:
    def __init__(self, data, work) -> None:
        pairs = material.sentence_pairs(data, "tatoeba.en-de")[:SENTENCES]
        self.sources, self.references = map(list, zip(*pairs, strict=True))
        self.ours = Translator(MODEL, precision="float32")
        converted = _Converter(str(MODEL)).convert(str(work / "en-de.ctranslate2"), force=True)
        self.theirs = ctranslate2.Translator(converted)
        split = SentencePieceProcessor(str(MODEL / "source.spm")).encode_as_pieces
        self.source_pieces = [[*split(text), "</s>"] for text in self.sources]
        self.split_target = SentencePieceProcessor(str(MODEL / "target.spm")).encode_as_pieces

    def search(self, prefix: int = 0, banned=(), by_slot=False, **shared) -> Iterator[bool]:
        shared = {"beam_size": 4, "max_length": 60} | shared
        attends = shared.get("return_attention") or shared.get("coverage_penalty")
        options = Options(
            **shared,
            finish="ctranslate2",
            raw=True,
            disable_sequences=banned,
            alignment_heads=[(-1, 0)] if attends else [],  # the head that their converter picks
        )
        prefixes = [" ".join(text.split()[:prefix]) for text in self.references]
        requests = [
            Request(s, target_prefix=p) for s, p in zip(self.sources, prefixes, strict=True)
        ]
        if by_slot:
            given = self.ours.score(self.sources, prefixes, Options(raw=True))
            bias = _BiasBySlot([each.ids for each in given], options.prefix_bias_beta)
            options = replace(options, prefix_bias_beta=0, logits_processors=[bias])
            requests = self.sources
        their_results = self.theirs.translate_batch(
            self.source_pieces,
            [self.split_target(text) for text in prefixes] if prefix else None,
            suppress_sequences=[self.split_target(text) for text in banned],
            return_scores=True,
            max_batch_size=1,  # in a batch its coverage penalty changes
            **{"min_decoding_length": 0} | {THEIR_NAMES.get(k, k): v for k, v in shared.items()},
        )
        for ours, theirs in zip(self.ours.translate(requests, options), their_results, strict=True):
            same = [list(each.tokens) for each in ours.hypotheses] == theirs.hypotheses
            if same:
                same = close([each.score for each in ours.hypotheses], theirs.scores)
            if same and options.return_attention:
                same = close(ours.hypotheses[0].attention, theirs.attention[0])
            if not same:
                mine = [(" ".join(each.tokens), round(each.score, 4)) for each in ours.hypotheses]
                other = list(zip(map(" ".join, theirs.hypotheses), theirs.scores, strict=True))
                print(f"{shared}\n  ours   {mine}\n  theirs {other}", file=sys.stderr)
            yield same

    def scoring(self) -> Iterator[bool]:
        ours = self.ours.score(self.sources, self.references, Options(raw=True, include_eos=True))
        targets = [self.split_target(text) for text in self.references]
        for mine, theirs in zip(
            ours, self.theirs.score_batch(self.source_pieces, targets), strict=True
        ):
            yield close(mine.token_scores, theirs.log_probs)


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("numpy", "ctranslate2")
    comparison = Comparison(given.data, given.work)
    counts = {name: sum(comparison.search(**case)) for name, case in CASES.items()}
    counts["Scoring"] = sum(comparison.scoring())
    material.print_table(["Option", f"Agreeing, of {SENTENCES}"], [[*c] for c in counts.items()])
    del counts[DELIBERATE]
    sys.exit(0 if min(counts.values()) >= 0.98 * SENTENCES else 1)
