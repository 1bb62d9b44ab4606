"""Damaged and hostile model files get one clear line, and run nothing."""

import io
import pickle
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from tests.support.models import MODELS, copy_of, edit_json, needs_kernel, translator
from tulkki_engine import ModelError, Translator
from tulkki_engine.checkpoints.state_dict import read_pickle
from tulkki_engine.checkpoints.torch_file import LEGACY_START, TorchFile
from tulkki_engine.checkpoints.weights import weight_file


def refusal(folder):
    with pytest.raises(ModelError) as caught:
        Translator(folder, precision="float32")
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("name", ["en-de", "de-en", "en-mul"])
@pytest.mark.parametrize("kept", [0, 20, 5000, 3_000_000])
def test_truncated_weights(tmp_path, name, kept):
    path = weight_file(copy_of(name, tmp_path))
    path.write_bytes(path.read_bytes()[:kept])
    assert path.name in refusal(path.parent)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("model.safetensors", b"<html>Sign in</html>", "neither a safetensors nor"),
        ("model.safetensors", None, "has no weights"),
        ("config.json", b"[" * 100_000, "not valid JSON"),
        ("config.json", b"[]", "JSON object"),
        ("vocab.json", b'{"a": 1}', "lacks <unk>"),
        ("vocab.json", b'{"</s>": 0, "<unk>": 1}', "does not belong"),
        ("vocab.json", b'{"</s>": 0, "<unk>": 70000}', "does not fit config.json"),
        ("source.spm", b"nonsense", "not a SentencePiece model"),
        ("source.spm", None, "source.spm is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damaged_files(tmp_path, name, content, cause):
    path = copy_of("en-mul", tmp_path) / name
    path.write_bytes(content) if content else path.unlink()
    assert cause in refusal(path.parent)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "bert"}, "must be marian or t5"),
        ({"d_model": 256}, "not (5890, 256)"),
        ({"d_model": 10**12}, "d_model"),
        ({"encoder_layers": 4}, "has no model.encoder.layers.3"),
        ({"decoder_attention_heads": 5}, "multiple of the number of heads"),
        ({"activation_function": "gelu"}, "activation_function"),
    ],
)
def test_a_config_that_does_not_fit(tmp_path, change, cause):
    edit_json(copy_of("en-de", tmp_path) / "config.json", **change)
    assert cause in refusal(tmp_path / "en-de")


@pytest.mark.parametrize(
    ("value", "cause"), [(np.float16("nan"), "not numbers"), (np.int8(1), "is I8")]
)
def test_unusable_tensors(tmp_path, value, cause):
    path = copy_of("en-mul", tmp_path) / "model.safetensors"
    save_file(load_file(path) | {"final_logits_bias": np.full((1, 5890), value)}, path)
    assert cause in refusal(path.parent)


class _Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("container", ["zip", "legacy"])
def test_a_pickle_that_names_anything_else_runs_nothing(tmp_path, container):
    path, payload = (
        weight_file(copy_of("en-de", tmp_path)),
        pickle.dumps(_Touches(tmp_path / "ran"), 2),
    )
    if container == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("archive/data.pkl", payload)
    else:
        path.write_bytes(LEGACY_START + b"." + payload)
    assert "it refers to" in refusal(path.parent)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "data",
    [b"}" + b")" + b"\x85" * 400_000 + b"Ns.", b"X\xff\xff\xff\x7f.", b"N" * 600_000 + b"."],
    ids=["deeply nested key", "absurd length", "endless"],
)
def test_pickle_bombs(data):
    with pytest.raises(ValueError, match=r"malformed|expected|too long"):
        read_pickle(io.BytesIO(data))


@pytest.mark.parametrize("name", ["en-de", "de-en"])
def test_a_mutated_index_is_read_or_refused(tmp_path, name):
    path, chance, refused = weight_file(copy_of(name, tmp_path)), random.Random(0), 0
    head = path.read_bytes()[:3000]
    for _ in range(60):
        mutated = bytearray(head)
        mutated[chance.randrange(15, len(head))] = chance.randrange(256)
        with path.open("r+b") as file:
            file.write(mutated)
        refused += 1
        with suppress(ValueError):
            weights = TorchFile(path)
            assert all(
                weights.read(key).shape == weights.shapes[key] for key in list(weights.shapes)[:20]
            )
            refused -= 1
    assert refused > 10


def test_a_path_with_any_characters(tmp_path, en_de):
    model = Translator(copy_of("en-de", tmp_path / "Prüf 試験"), precision="float32")
    assert model.translate(["Thank you."]) == en_de.translate(["Thank you."])


@needs_kernel
class TestPreparedWeights:
    def translate(self, folder, cache):
        return Translator(folder, precision="int8", cache_dir=cache).translate(["Danke schön."])

    def test_they_are_made_once_and_the_checkpoint_is_not_read_again(self, tmp_path, monkeypatch):
        expected = translator("de-en", "int8").translate(["Danke schön."])
        assert self.translate(MODELS / "de-en", tmp_path) == expected
        monkeypatch.setattr("tulkki_engine.checkpoints.weights.TorchFile", None)
        assert self.translate(MODELS / "de-en", tmp_path) == expected

    @pytest.mark.parametrize(
        "damage",
        [
            lambda data: b"",
            lambda data: data[:-1001],
            lambda data: data[:2_000_000] + bytes([data[2_000_000] ^ 1]) + data[2_000_001:],
            lambda data: data[:-20] + b"\1" + data[-19:],
            lambda data: data[:-2] + b"00",
        ],
        ids=["empty", "truncated", "one bit", "footer", "another format"],
    )
    def test_they_are_rebuilt_when_damaged(self, tmp_path, damage):
        expected = self.translate(MODELS / "de-en", tmp_path)
        (path,) = tmp_path.glob("*.int8")
        whole = path.read_bytes()
        path.write_bytes(damage(whole))
        assert self.translate(MODELS / "de-en", tmp_path) == expected
        assert path.read_bytes() == whole

    def test_they_are_replaced_when_the_model_changes(self, tmp_path):
        folder = copy_of("en-mul", tmp_path)
        before = Translator(folder, cache_dir=tmp_path).translate(["Hi."], target="deu")
        weights = load_file(folder / "model.safetensors")
        weights["final_logits_bias"][0, 103] = 100
        save_file(weights, folder / "model.safetensors")
        assert Translator(folder, cache_dir=tmp_path).translate(["Hi."], target="deu") != before
        assert len(list(tmp_path.glob("*.int8"))) == 1

    def test_an_unwritable_cache_only_costs_time(self, tmp_path):
        (tmp_path / "file").touch()
        assert self.translate(MODELS / "de-en", tmp_path / "file" / "cache")[0].text
