"""Firefox models with random weights, and the equations that they must follow."""

import gzip
import hashlib
import json
import shutil
from functools import cache

import numpy as np

from tests.models import firefox_export as export
from tests.support.models import MODELS
from tulkki.models import catalogue

TRAINED = MODELS / "firefox-en-de"
PIECES = 400
SMALL = (32, 48, 1, 2)


def held_out():
    """English, the German that the model was taught from, and what Firefox's engine writes."""
    return [line.split("\t") for line in (TRAINED / "expected.tsv").read_text("utf-8").splitlines()]


@cache
def vocabulary(language="en"):
    name = {"en": "en-de", "de": "de-en"}[language]
    lines = (MODELS / name / "expected.jsonl").read_text("utf-8").splitlines()
    return export.train_vocabulary([json.loads(line)["source"] for line in lines], PIECES, "bpe")


def random_firefox(folder, shape=SMALL, vocabularies=None):
    """Returns the tensors as the file rounds them, and the rows of the shortlist."""
    vocabularies, random = vocabularies or [vocabulary()], np.random.default_rng(0)
    pieces = export.spm.SentencePieceProcessor(model_proto=vocabularies[0]).get_piece_size()
    tensors = export.random_tensors(shape, pieces, len(vocabularies) == 1, random)
    rows = [random.choice(pieces, 5, replace=False) for _ in range(pieces)]
    export.save(folder, shape, tensors, vocabularies, rows)
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and len(tensor) > 1:
            multiplier = np.float32(127) / np.abs(tensor).max()
            tensors[name] = np.rint(tensor * multiplier) / multiplier
    return tensors, rows


def publish(hub, monkeypatch, model_id, folder=TRAINED):
    """Serves a folder's gzip files at a catalogued model's paths, whose size and hash it takes."""
    entry, rows = catalogue.entries()[model_id], []
    for path, *stated in entry.files:
        (file,) = folder.glob(path.rpartition("/")[2].partition(".")[0] + ".*.gz")
        hub.bucket[path] = file.read_bytes()
        plain = gzip.decompress(hub.bucket[path])
        rows.append([path, len(plain), hashlib.sha256(plain).hexdigest()] if stated else [path])
    monkeypatch.setitem(vars(entry), "files", rows)
    return [row[0] for row in rows]


def unpacked(origin, folder):
    folder.mkdir(parents=True)
    for path in origin.glob("*.gz"):
        (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder


def gzipped(folder):
    for path in list(folder.iterdir()):
        with path.open("rb") as plain, gzip.open(f"{path}.gz", "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)
        path.unlink()
    return folder


def reference(w, shape, source, target):
    """With no cache: the logits before each target token, and the last layer's attention."""
    d, _, encoder_layers, decoder_layers = shape

    def linear(name, key, x):
        return x @ w[f"{name}_W{key}"] + w.get(f"{name}_b{key}", 0)

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return x * w[f"{name}_ln_scale"] + w[f"{name}_ln_bias"]

    def attend(name, x, memory):
        q, k, v = (
            linear(name, key, each).reshape(len(each), 8, -1).swapaxes(0, 1)
            for key, each in zip("qkv", (x, memory, memory), strict=True)
        )
        scores = np.exp(q @ k.swapaxes(1, 2) / np.sqrt(d / 8))
        scores /= scores.sum(2, keepdims=True)
        mixed = (scores @ v).swapaxes(0, 1).reshape(len(x), d)
        return norm(f"{name}_Wo", x + linear(name, "o", mixed)), scores

    def feed(name, x):
        return norm(f"{name}_ffn", x + linear(name, "2", linear(name, "1", x).clip(0)))

    def ssru(name, x):
        forget, cells = 1 / (1 + np.exp(-linear(name, "f", x))), [0]
        for f, news in zip(forget, linear(name, "", x), strict=True):
            cells.append(f * cells[-1] + (1 - f) * news)
        return norm(f"{name}_ffn", x + np.array(cells[1:]).clip(0))

    def placed(embedded):
        waves = 10000 ** (-np.arange(d // 2) / (d / 2 - 1))
        angles = np.outer(np.arange(len(embedded)), waves)
        return embedded * np.sqrt(d) + np.hstack([np.sin(angles), np.cos(angles)])

    reading, writing = (w.get("Wemb", w.get(f"{side}_Wemb")) for side in ("encoder", "decoder"))
    x = placed(reading[list(source)])
    for n in range(1, encoder_layers + 1):
        x = feed(f"encoder_l{n}_ffn", attend(f"encoder_l{n}_self", x, x)[0])
    y = placed(np.vstack([np.zeros(d), writing[list(target[:-1])]]))
    for n in range(1, decoder_layers + 1):
        y, attention = attend(f"decoder_l{n}_context", ssru(f"decoder_l{n}_rnn", y), x)
        y = feed(f"decoder_l{n}_ffn", y)
    return y @ writing.T + w["decoder_ff_logit_out_b"], attention
