import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from tulkki_engine import Translator
from tulkki_engine.compute.kernel import kernel_name

MODELS = Path(__file__).parent.parent / "models"
SENTENCES = [
    "Good morning.",
    "I think that Tom will come to the party tomorrow.",
    "Where is the station?",
    "She has never seen the sea, but she wants to go there next summer.",
    "Thank you very much for your help.",
]
needs_kernel = pytest.mark.skipif(kernel_name() is None, reason="the kernel is not built")
PRECISIONS = ["float32", pytest.param("int8", marks=needs_kernel)]


@cache
def translator(name, precision="float32"):
    return Translator(MODELS / name, precision=precision)


def copy_of(name, parent):
    return Path(shutil.copytree(MODELS / name, parent / name))


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def pairs_in(data, name):
    lines = (data / "sentences" / f"{name}.tsv").read_text("utf-8").splitlines()
    return [tuple(line.split("\t")) for line in lines]


def layer_shapes(d, hidden):
    """Of a Marian model with two encoder layers and one decoder layer."""
    shapes = {}
    for layer in ("encoder.layers.0", "encoder.layers.1", "decoder.layers.0"):
        parts = {"fc1": (hidden, d), "fc2": (d, hidden), "final_layer_norm": (d,)}
        for kind in ("self_attn", "encoder_attn")[: 1 + layer.startswith("decoder")]:
            parts |= {f"{kind}.{each}_proj": (d, d) for each in ("q", "k", "v", "out")}
            parts[f"{kind}_layer_norm"] = (d,)
        for part, shape in parts.items():
            shapes |= {
                f"model.{layer}.{part}.weight": shape,
                f"model.{layer}.{part}.bias": shape[:1],
            }
    return shapes


def random_marian(folder, embeddings=("model.shared.weight",), **changes):
    """The small vocabulary with random relu weights of awkward sizes. Returns the tensors too."""
    shutil.copytree(MODELS / "en-de", folder, ignore=shutil.ignore_patterns("*.bin"))
    d, hidden, size, random = 36, 50, 5890, np.random.default_rng(0)
    sizes = {"d_model": d, "encoder_ffn_dim": hidden, "decoder_ffn_dim": hidden}
    settings = {"activation_function": "relu", "encoder_layers": 2, "decoder_layers": 1}
    edit_json(folder / "config.json", **sizes | settings | changes)
    shapes = dict.fromkeys(embeddings, (size, d)) | {"final_logits_bias": (1, size)}
    shapes |= layer_shapes(d, hidden)
    tensors = {name: random.normal(0, 0.3, shape).astype("f4") for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    return tensors
