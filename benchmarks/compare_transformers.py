"""Is float32 exact? Compares translations, token ids and logits with transformers'."""

import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import sacrebleu
import torch

from benchmarks import material
from tulkki_engine import Options, Translator

SAMPLES = [
    "I am a small frog.",
    "“Don’t” — she said… 1 000 € for ﬁve crêpes 🎉",
    "我叫沃尔夫冈，我住在柏林。",
    "J'ai adoré l'Angleterre,\nmais   pas la pluie.",
]


def reference(folder: Path, target: str | None, sentences: list[str], beam: int) -> list[str]:
    """transformers' output under our length limit. Like lengths share a batch: no padding."""
    tokenizer, model = material.transformers_pair(folder)
    lead = material.T5_PREFIX if target == "de" else f">>{target}<< " if target else ""
    by_length = defaultdict(list)
    for index, ids in enumerate(tokenizer([lead + text for text in sentences]).input_ids):
        by_length[len(ids)].append((index, ids))
    texts = {}
    for length, group in by_length.items():
        outputs = model.generate(
            torch.tensor([ids for _, ids in group]),
            num_beams=beam,
            max_new_tokens=min(3 * length + 10, 511),
        )
        decoded = tokenizer.batch_decode(
            outputs, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        texts.update(zip([index for index, _ in group], decoded, strict=True))
    return [texts[index].strip() for index in range(len(sentences))]


def compare_translations(data: Path, work: Path, only: str) -> bool:
    rows, worst = [], 1.0
    for name, (folder, target, pairs) in material.test_sets(data, work, news=200).items():
        if only not in name:
            continue
        translator = Translator(folder, precision="float32", state_cache_bytes=0)
        sources, references = map(list, zip(*pairs, strict=True))
        for beam in (1, 4):
            theirs = reference(folder, target, sources, beam)
            row = [name, beam]
            for batch_size in (1, 32):
                options = Options(raw=True, beam_size=beam)
                results = translator.translate(
                    sources, options, target=target, batch_size=batch_size
                )
                ours = [result.text for result in results]
                differing = [pair for pair in zip(ours, theirs, strict=True) if len(set(pair)) > 1]
                print(name, beam, batch_size, *differing, sep="\n  ", file=sys.stderr)
                row.append(f"{len(ours) - len(differing)} of {len(ours)}")
                worst = min(worst, 1 - len(differing) / len(ours))
            bleu = [sacrebleu.corpus_bleu(texts, [references]).score for texts in (ours, theirs)]
            rows.append(row + [f"{score:.2f}" for score in bleu])
    header = ["Model and text", "Beam", "Same, one by one", "Same, batched", "BLEU", "Their BLEU"]
    material.print_table(header, rows)
    return worst >= 0.995


def random_models(data: Path, work: Path) -> list[Path]:
    tokenizers = sorted(path for path in (data / "tokenizers").iterdir() if path.is_dir())
    folders = [material.random_marian(p, work / p.name, "tc-big" in p.name) for p in tokenizers]
    base = data / "tokenizers" / "en-fr"
    tiny = {"d_model": 256, "encoder_ffn_dim": 1536, "decoder_ffn_dim": 1536, "decoder_layers": 2}
    tiny |= {"activation_function": "relu", "max_position_embeddings": 256}
    folders.append(material.random_marian(base, work / "tiny-shape", half=True, **tiny))
    folders.append(
        material.random_marian(base, work / "untied-output", **tiny, tie_word_embeddings=False)
    )
    separate = material.random_marian(
        base, work / "separate-vocabularies", **tiny, share_encoder_decoder_embeddings=False
    )
    shutil.copyfile(base / "vocab.json", separate / "target_vocab.json")
    (separate / "tokenizer_config.json").write_text(json.dumps({"separate_vocabs": True}))
    return [*folders, separate]


def compare_logits(data: Path, work: Path) -> bool:
    pairs = material.sentence_pairs(data, "tatoeba.en-fr")
    texts = SAMPLES + [side for pair in pairs for side in pair]
    rows, exact = [], True
    for folder in random_models(data, work):
        tokenizer, model = material.transformers_pair(folder)
        translator = Translator(folder, precision="float32")
        lead = f">>{translator.targets[0]}<< " if translator.targets else ""
        same = sum(
            list(translator.tokenize(lead + text, raw=True).ids) == tokenizer(lead + text).input_ids
            for text in texts
        )
        options, error = Options(raw=True, return_logits=True, include_eos=True), 0.0
        for text, (_, translation) in zip(texts[:8], pairs, strict=False):
            (ours,) = translator.score([lead + text], [translation], options)
            with torch.no_grad():
                inputs = tokenizer(lead + text, return_tensors="pt")
                fed = torch.tensor([[model.config.decoder_start_token_id, *ours.ids[:-1]]])
                theirs = model(**inputs, decoder_input_ids=fed).logits[0].numpy()
            error = max(error, float(np.abs(ours.logits - theirs).max()))
        rows.append([folder.name, f"{same} of {len(texts)}", f"{error:.1e}"])
        exact &= same == len(texts) and error < 1e-4
    material.print_table(["Random weights", "Same token ids", "Largest logit difference"], rows)
    return exact


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--only", default="", help="logits, or part of a row's name such as t5")
    given = parser.parse_args()
    material.print_setting("numpy", "transformers", "torch")
    passed = given.only not in ("", "logits") or compare_logits(given.data, given.work)
    if given.only != "logits":
        passed &= compare_translations(given.data, given.work, given.only)
    sys.exit(0 if passed else 1)
