"""The models against cache-free versions, written straight from the equations."""

import json
import math

import numpy as np
import pytest
from safetensors.numpy import save_file

from tests.support.models import MODELS, PRECISIONS, edit_json, random_marian
from tulkki_engine import Options, Translator

SOURCE = "She has never seen the sea, but she wants to go there next summer."
TOLERANCE = {"float32": 1e-4, "int8": 0.06}


def attention(q, k, v, heads, bias):
    q, k, v = (each.reshape(len(each), heads, -1).swapaxes(0, 1) for each in (q, k, v))
    scores = np.exp(q @ k.swapaxes(1, 2) + bias)
    return (scores / scores.sum(2, keepdims=True) @ v).swapaxes(0, 1).reshape(q.shape[1], -1)


def future(length):
    return np.triu(np.full((length, length), -np.inf), 1)


def marian_logits(w, tables, source, target):
    def linear(name, x):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * w[f"{name}_layer_norm.weight"] + w[f"{name}_layer_norm.bias"]

    def attend(name, x, memory, bias=0):
        k, v = (linear(f"{name}.{each}_proj", memory) for each in "kv")
        mixed = attention(linear(f"{name}.q_proj", x) / 3, k, v, 4, bias)
        return norm(name, x + linear(f"{name}.out_proj", mixed))

    def feed(name, x):
        return norm(f"{name}.final", x + linear(f"{name}.fc2", linear(f"{name}.fc1", x).clip(0)))

    def embed(table, ids):
        angles = np.outer(np.arange(len(ids)), 10000 ** (-np.arange(18) / 18))
        return w[table][list(ids)] * 6 + np.hstack([np.sin(angles), np.cos(angles)])

    x, y = embed(tables[0], source), embed(tables[1], target)
    for name in ("model.encoder.layers.0", "model.encoder.layers.1"):
        x = feed(name, attend(f"{name}.self_attn", x, x))
    name = "model.decoder.layers.0"
    y = feed(
        name, attend(f"{name}.encoder_attn", attend(f"{name}.self_attn", y, y, future(len(y))), x)
    )
    return y @ w[tables[2]].T + w["final_logits_bias"]


SHARED, ENCODER, DECODER = (
    f"model.{name}.weight" for name in ("shared", "encoder.embed_tokens", "decoder.embed_tokens")
)


def longest_beam(model, **more):
    options = Options(raw=True, min_length=40, max_length=40, return_logits=True, shortlist="off")
    return model.translate(["Hi.", SOURCE], options, **more)[1].hypotheses[0]


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize(
    ("tables", "config"),
    [
        ([SHARED] * 3, {}),
        ([ENCODER] * 3, {}),
        ([SHARED, SHARED, "lm_head.weight"], {"tie_word_embeddings": False}),
        ([ENCODER, DECODER, DECODER], {"share_encoder_decoder_embeddings": False}),
    ],
)
def test_marian(tmp_path, precision, tables, config):
    weights = random_marian(tmp_path / "model", sorted({*tables, "lm_head.weight"}), **config)
    model = Translator(tmp_path / "model", precision=precision)
    found = longest_beam(model)
    expected = marian_logits(weights, tables, model.tokenize(SOURCE).ids, (5889, *found.ids[:-1]))
    assert np.abs(found.logits - expected).max() < TOLERANCE[precision]


def test_separate_vocabularies_spell_the_output_by_the_targets(tmp_path):
    folder = tmp_path / "model"
    random_marian(folder, [ENCODER, DECODER], share_encoder_decoder_embeddings=False)
    vocabulary = json.loads((folder / "vocab.json").read_text())
    target = vocabulary | {"▁Wo": vocabulary["▁Ich"], "▁Ich": vocabulary["▁Wo"]}
    (folder / "target_vocab.json").write_text(json.dumps(target))
    edit_json(folder / "tokenizer_config.json", separate_vocabs=True)
    (scored,) = Translator(folder).score(["I"], ["Ich"])
    assert (scored.ids, scored.text) == ((vocabulary["▁Wo"],), "Ich")


def random_t5(folder):
    folder.mkdir()
    (folder / "spiece.model").write_bytes((MODELS / "en-de" / "source.spm").read_bytes())
    config = {"model_type": "t5", "vocab_size": 4096, "d_model": 24, "d_kv": 8, "num_heads": 2}
    config |= {"d_ff": 40, "num_layers": 2, "pad_token_id": 4095}
    config |= {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 11}
    config["task_specific_params"] = {"translation_en_to_de": {"prefix": "to German: "}}
    (folder / "config.json").write_text(json.dumps(config))
    shapes = {"shared": (4096, 24)}
    for side, kinds in (
        ("encoder", ["SelfAttention"]),
        ("decoder", ["SelfAttention", "EncDecAttention"]),
    ):
        shapes[f"{side}.final_layer_norm"] = (24,)
        shapes[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"] = (8, 2)
        for block in (0, 1):
            for n, kind in enumerate([*kinds, "DenseReluDense"]):
                name = f"{side}.block.{block}.layer.{n}"
                parts = dict.fromkeys("qkv", (16, 24)) | {
                    "o": (24, 16),
                    "wi": (40, 24),
                    "wo": (24, 40),
                }
                shapes |= {f"{name}.{kind}.{part}": shape for part, shape in parts.items()}
                shapes[f"{name}.layer_norm"] = (24,)
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}
    save_file(
        {f"{name}.weight": each for name, each in weights.items()}, folder / "model.safetensors"
    )
    return weights


def t5_logits(w, source, target):
    def norm(name, x):
        return x / np.sqrt((x * x).mean(1, keepdims=True) + 1e-6) * w[f"{name}layer_norm"]

    def attend(name, x, memory, bias=0):
        projected = (x @ w[f"{name}.q"].T, memory @ w[f"{name}.k"].T, memory @ w[f"{name}.v"].T)
        return attention(*projected, 2, bias) @ w[f"{name}.o"].T

    def bucket(distance, side):
        count, away = (4, abs(distance)) if side == "encoder" else (8, max(-distance, 0))
        near = count // 2
        if away >= near:
            away = min(count - 1, near + int(math.log(away / near) / math.log(11 / near) * near))
        return away + count * (side == "encoder" and distance > 0)

    def stack(side, ids, memory=None):
        x, places = w["shared"][list(ids)].astype(float), range(len(ids))
        table = w[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"].T
        bias = table[:, [[bucket(key - query, side) for key in places] for query in places]]
        bias = bias + (0 if memory is None else future(len(ids)))
        for name in (f"{side}.block.{block}.layer" for block in (0, 1)):
            x = x + attend(f"{name}.0.SelfAttention", *[norm(f"{name}.0.", x)] * 2, bias)
            if memory is not None:
                x = x + attend(f"{name}.1.EncDecAttention", norm(f"{name}.1.", x), memory)
            last = f"{name}.{1 if memory is None else 2}."
            hidden = (norm(last, x) @ w[f"{last}DenseReluDense.wi"].T).clip(0)
            x = x + hidden @ w[f"{last}DenseReluDense.wo"].T
        return norm(f"{side}.final_", x)

    return stack("decoder", target, stack("encoder", source)) / math.sqrt(24) @ w["shared"].T


@pytest.mark.parametrize("precision", PRECISIONS)
def test_t5(tmp_path, precision):
    weights = random_t5(tmp_path / "model")
    model = Translator(tmp_path / "model", precision=precision)
    source = model.tokenize(SOURCE, target="de").ids
    assert source == model.tokenize(f"to German: {SOURCE}").ids
    found = longest_beam(model, target="de")
    expected = t5_logits(weights, source, (4095, *found.ids[:-1]))
    assert np.abs(found.logits - expected).max() < TOLERANCE[precision]
