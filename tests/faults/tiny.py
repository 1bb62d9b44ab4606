"""A model of a few kilobytes, for tests that install or load one hundreds of times."""

import io
import json
from functools import cache

import numpy as np
from safetensors.numpy import save
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tests.support.models import SENTENCES, layer_shapes

REPO = "Helsinki-NLP/opus-mt-en-de"
WEIGHTS = "model.safetensors"
WIDTH, TOKENS = 8, 50


def splitter(sentences):
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=model,
        model_type="char",
        normalization_rule_name="identity",
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def weights(width=WIDTH, seed=0):
    shapes = {"model.shared.weight": (TOKENS, width), "final_logits_bias": (1, TOKENS)}
    shapes |= layer_shapes(width, width)
    random = np.random.default_rng(seed)
    return save({name: random.normal(0, 0.3, shape).astype("f4") for name, shape in shapes.items()})


def config(**changes):
    sizes = {"d_model": WIDTH, "vocab_size": TOKENS, "max_position_embeddings": 32}
    for side, layers in (("encoder", 2), ("decoder", 1)):
        sizes |= {f"{side}_layers": layers, f"{side}_attention_heads": 1, f"{side}_ffn_dim": WIDTH}
    kind = {"model_type": "marian", "activation_function": "relu", "pad_token_id": TOKENS - 1}
    return json.dumps(sizes | kind | changes).encode()


@cache
def files():
    spm = splitter(SENTENCES)
    pieces = SentencePieceProcessor(model_proto=spm)
    vocabulary = {pieces.id_to_piece(n): n for n in range(pieces.get_piece_size())}
    return {
        "config.json": config(),
        "tokenizer_config.json": b'{"source_lang": "en", "target_lang": "de"}',
        "vocab.json": json.dumps(vocabulary).encode(),
        "source.spm": spm,
        "target.spm": spm,
        WEIGHTS: weights(),
    }


def write(folder):
    folder.mkdir(parents=True)
    for name, content in files().items():
        (folder / name).write_bytes(content)
    return folder
