"""Write a model folder in the format of Firefox Translations.

    python firefox_export.py OUT_DIR --shape tiny|base-memory|base [--two-vocabularies] [--pieces 32000] [--seed 0]

Run as a script it writes RANDOM weights, for speed and shape tests; `firefox_train.py` imports it to save trained ones.
Needs numpy and sentencepiece.
"""

import argparse
import io
import json
import random
import struct
from pathlib import Path

import numpy as np
import sentencepiece as spm

# Width, feed-forward width, encoder layers, decoder layers.
SHAPES = {"tiny": (256, 1536, 6, 2), "base-memory": (384, 1536, 6, 4), "base": (512, 2048, 6, 2)}
HEADS = 8
FLOAT32, INT8_WITH_MULTIPLIER, TEXT = 0x0404, 0x4101, 0x0101
SHORTLIST_MAGIC = 0xF11A48D5013417F5
FIRST = BEST = 50
RESERVED = [f"__{word}__" for word in ("source", "target", "done", "start", "end", "sep", *(f"misc{i}" for i in range(10)))]


def train_vocabulary(lines, size, model_type="unigram"):
    """The bytes of a SentencePiece model with Mozilla's special ids and options."""
    out = io.BytesIO()
    spm.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=out, vocab_size=size, model_type=model_type, bos_id=-1, eos_id=0,
        unk_id=1, user_defined_symbols=RESERVED, byte_fallback=True, split_digits=True, num_threads=1, minloglevel=2)
    return out.getvalue()


def tensor_shapes(shape, pieces, shared=True):
    """Every tensor's name and shape, apart from the activation multipliers."""
    width, inner, encoder_layers, decoder_layers = shape
    shapes = {name: (pieces, width) for name in (["Wemb"] if shared else ["encoder_Wemb", "decoder_Wemb"])}
    shapes["decoder_ff_logit_out_b"] = (1, pieces)

    def block(prefix, matrices, norm):
        for key, (rows, columns) in matrices.items():
            shapes[f"{prefix}_W{key}"] = (rows, columns)
            if key:
                shapes[f"{prefix}_b{key}"] = (1, columns)
        shapes[f"{prefix}_{norm}_ln_scale"] = shapes[f"{prefix}_{norm}_ln_bias"] = (1, width)

    attention, feed_forward = dict.fromkeys("qkvo", (width, width)), {"1": (width, inner), "2": (inner, width)}
    for layer in range(1, encoder_layers + 1):
        block(f"encoder_l{layer}_self", attention, "Wo")
        block(f"encoder_l{layer}_ffn", feed_forward, "ffn")
    for layer in range(1, decoder_layers + 1):
        block(f"decoder_l{layer}_rnn", dict.fromkeys(("", "f"), (width, width)), "ffn")
        block(f"decoder_l{layer}_context", attention, "Wo")
        block(f"decoder_l{layer}_ffn", feed_forward, "ffn")
    return shapes


def configuration(shape, pieces, shared):
    """The YAML stored in the model file. It has every key of a released model, the unused ones too."""
    width, inner, encoder_layers, decoder_layers = shape
    transformer = {
        "dim-ffn": inner, "heads": HEADS, "decoder-autoreg": "rnn", "ffn-activation": "relu", "ffn-depth": 2,
        "postprocess": "dan", "postprocess-emb": "d", "postprocess-top": "", "preprocess": "", "tied-layers": [],
        "guided-alignment-layer": "last", "aan-activation": "swish", "aan-depth": 2, "dim-aan": 2048,
        "decoder-dim-ffn": 0, "decoder-ffn-depth": 0,
        **dict.fromkeys("aan-nogate no-affine no-bias no-projection pool rnn-projection train-position-embeddings".split(), False)}
    options = {
        "type": "transformer", "dim-emb": width, "dim-vocabs": [pieces, pieces], "enc-depth": encoder_layers,
        "dec-depth": decoder_layers, "dec-cell": "ssru", "tied-embeddings": not shared, "tied-embeddings-all": shared,
        "bert-train-type-embeddings": True, "bert-type-vocab-size": 2, "dec-cell-base-depth": 2, "dec-cell-high-depth": 1,
        "dim-rnn": 1024, "enc-cell": "gru", "enc-cell-depth": 1, "enc-type": "bidirectional", "factors-combine": "sum",
        "factors-dim-emb": 0, "input-types": [], "lemma-dependency": "", "lemma-dim-emb": 0, "ulr-dim-emb": 0,
        "version": "v0.00.00 0000000 2000-01-01 00:00:00 +0000",
        **dict.fromkeys("layer-normalization output-omit-bias right-left skip tied-embeddings-src ulr ulr-trainable-transformation".split(), False),
        **{f"transformer-{key}": value for key, value in transformer.items()}}

    def spell(value):
        if isinstance(value, list):
            return "".join(f"\n  - {item}" for item in value) or " []"
        return " " + (value if value and isinstance(value, str) else json.dumps(value))

    return "\n".join(f"{key}:{spell(value)}" for key, value in sorted(options.items()))


def pack_model(tensors, yaml):
    items = []
    for name, value in sorted(tensors.items()):
        value = np.atleast_2d(np.asarray(value, "<f4"))
        # Marian chooses by name, so `Wemb_QuantMultA` is stored as int8 too.
        if "Wemb" in name or "_W" in name[-3:]:
            multiplier = np.float32(127) / np.abs(value).max()
            rounded = np.rint((value if "Wemb" in name else value.T) * multiplier).astype(np.int8)
            kind, data = INT8_WITH_MULTIPLIER, rounded.tobytes() + struct.pack("<f", multiplier)
        else:
            kind, data = FLOAT32, value.tobytes()
        items.append((name.encode() + b"\0", kind, value.shape, data + bytes(-len(data) % 256)))
    items.append((b"special:model.yml\0", TEXT, (len(yaml) + 1,), yaml.encode() + b"\0"))
    head = struct.pack("<2Q", 1, len(items))
    head += b"".join(struct.pack("<4Q", len(name), kind, len(shape), len(data)) for name, kind, shape, data in items)
    head += b"".join(name for name, *_ in items)
    head += b"".join(struct.pack(f"<{len(shape)}i", *shape) for _, _, shape, _ in items)
    gap = 256 - (len(head) + 8) % 256
    return head + struct.pack("<Q", gap) + bytes(gap) + b"".join(data for *_, data in items)


def pack_shortlist(rows):
    """`rows[i]` holds the target ids that source id `i` allows."""
    offsets = np.cumsum([0, *map(len, rows)]).astype("<u8")
    ids = np.concatenate([np.sort(row) for row in rows]).astype("<u4")
    body = struct.pack("<4Q", FIRST, BEST, len(offsets), len(ids)) + offsets.tobytes() + ids.tobytes()
    checksum = 0
    for word in np.frombuffer(body, "<u8", len(body) // 8).tolist():
        checksum ^= (word + 0x9E3779B9 + (checksum << 6) + (checksum >> 2)) % 2**64
    return struct.pack("<2Q", SHORTLIST_MAGIC, checksum) + body


def save(folder, shape, tensors, vocabularies, shortlist, pair="ende"):
    """`tensors` includes the `*_QuantMultA`; `vocabularies` holds one or two SentencePiece models as bytes."""
    shared = len(vocabularies) == 1
    if shared:
        tensors = {**tensors, "none_QuantMultA": tensors["Wemb_QuantMultA"]}
    folder.mkdir(parents=True, exist_ok=True)
    yaml = configuration(shape, tensors["decoder_ff_logit_out_b"].shape[1], shared)
    (folder / f"model.{pair}.intgemm.alphas.bin").write_bytes(pack_model(tensors, yaml))
    (folder / f"lex.{FIRST}.{BEST}.{pair}.s2t.bin").write_bytes(pack_shortlist(shortlist))
    for stem, data in zip(["vocab"] if shared else ["srcvocab", "trgvocab"], vocabularies):
        (folder / f"{stem}.{pair}.spm").write_bytes(data)


def random_tensors(shape, pieces, shared, rng):
    tensors = {}
    for name, size in tensor_shapes(shape, pieces, shared).items():
        noise = rng.standard_normal(size, np.float32)
        if size[0] == 1:
            tensors[name] = 0.05 * noise + name.endswith("_scale")
            continue
        tensors[name] = noise * (size[1] ** -0.5 if "Wemb" in name else 0.7 * size[0] ** -0.5)
        if name != "encoder_Wemb":
            tensors[f"{name}_QuantMultA"] = np.float32([127 / rng.uniform(4, 6)])
    # Flipped signs keep the tied output layer from echoing the previous piece for ever.
    tensors[f"decoder_l{shape[3]}_ffn_ffn_ln_scale"] *= rng.choice([-1, 1], shape[0])
    return tensors


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("out", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="tiny")
    parser.add_argument("--two-vocabularies", action="store_true")
    parser.add_argument("--pieces", type=int, default=32000, help="a multiple of 8, at least 400")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, letters = np.random.default_rng(args.seed), random.Random(args.seed)
    shape, shared = SHAPES[args.shape], not args.two_vocabularies

    def nonsense():
        for _ in range(args.pieces // 2):
            words = ("".join(letters.choices("abcdefghijklmnopqrstuvwxyz", k=letters.randint(2, 6))) for _ in range(8))
            yield " ".join(words).capitalize() + letters.choice(".,?!")

    vocabularies = [train_vocabulary(nonsense(), args.pieces, "bpe") for _ in range(1 if shared else 2)]
    shortlist = [rng.choice(args.pieces, BEST, replace=False) for _ in range(args.pieces)]
    save(args.out, shape, random_tensors(shape, args.pieces, shared, rng), vocabularies, shortlist)


if __name__ == "__main__":
    main()
