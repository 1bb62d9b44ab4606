"""The shortlist must hold every token that the target language needs."""

import json
import shutil

import pytest

from tests.support.models import MODELS, needs_kernel, pairs_in, translator
from tulkki_engine import Options, Translator
from tulkki_engine.tokenizers.marian import MarianTokenizer
from tulkki_engine.tokenizers.tokenizer import all_pieces

REAL = ["en-fr", "zh-en", "tc-big-fr-en", "tc-big-en-pt"]


@pytest.fixture
def real(data, tmp_path):
    def load(name, is_swapped):
        folder = shutil.copytree(data / "tokenizers" / name, tmp_path / name)
        if is_swapped:
            for old, new in (("source", "held"), ("target", "source"), ("held", "target")):
                (folder / f"{old}.spm").rename(folder / f"{new}.spm")
        size = json.loads((folder / "config.json").read_text())["vocab_size"]
        return MarianTokenizer(folder, size, size)

    return load


def listed(tokenizer):
    return set(tokenizer.pieces(tokenizer.target_language_ids()))


@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.parametrize("name", REAL)
def test_only_the_sources_own_words_are_left_out(real, name, is_swapped):
    tokenizer = real(name, is_swapped)
    left_out = tokenizer.target_vocabulary.ids.keys() - listed(tokenizer)
    assert left_out.isdisjoint(all_pieces(tokenizer.target_splitter))
    assert min(map(len, left_out)) > 1
    markers = {"<pad>", *(f">>{each}<<" for each in tokenizer.targets)}
    assert left_out - set(all_pieces(tokenizer.source_splitter)) == markers
    assert len(left_out) > 0.3 * len(tokenizer.target_vocabulary.ids)


@pytest.mark.parametrize(
    ("name", "is_swapped", "text"),
    [
        ("zh-en", True, "用筷子吃饺子可以补钙。蜻蜓和蟋蟀在打乒乓球。"),
        ("zh-en", False, "Núñez met Conceição at a café."),
        ("tc-big-fr-en", False, "A naïve café owner keeps it at 20 °C."),
        ("tc-big-fr-en", True, "Il a 2 + 2 œufs."),
        ("tc-big-en-pt", False, "O canal #3 tem x > 2."),
        ("tc-big-en-pt", True, "Conceição lives in São Paulo."),
    ],
)
def test_rare_characters_can_be_written(real, name, is_swapped, text):
    tokenizer = real(name, is_swapped)
    needed = set(tokenizer.pieces(tokenizer.encode_target(text).ids))
    assert needed - set(all_pieces(tokenizer.target_splitter))
    assert needed <= listed(tokenizer)


@pytest.mark.parametrize(
    ("name", "is_swapped", "side"),
    [
        ("en-fr", False, 1),
        ("en-fr", True, 0),
        ("tc-big-fr-en", False, 0),
        ("tc-big-fr-en", True, 1),
    ],
)
def test_human_translations_can_be_written(real, data, name, is_swapped, side):
    tokenizer = real(name, is_swapped)
    texts = [pair[side] for pair in pairs_in(data, "tatoeba.en-fr")]
    needed = {index for text in texts for index in tokenizer.encode_target(text).ids}
    assert needed <= set(tokenizer.target_language_ids())


@needs_kernel
@pytest.mark.parametrize(
    ("name", "target"), [("de-en", None), ("en-mul", "deu"), ("en-mul", "fra")]
)
def test_int8_scores_every_character_and_no_other_language_token(name, target):
    model = translator(name, "int8")
    (result,) = model.translate(["Hi."], Options(return_logits=True), target=target)
    logits = result.hypotheses[0].logits[0]
    ids = json.loads((MODELS / name / "vocab.json").read_text("utf-8"))
    unscored = [piece for piece, index in ids.items() if logits[index] == float("-inf")]
    assert min(map(len, unscored)) > 1
    assert {f">>{each}<<" for each in model.targets if each != target} <= set(unscored)


@needs_kernel
def test_weights_prepared_with_the_first_shortlist_are_replaced(tmp_path, monkeypatch):
    def logits():
        model = Translator(MODELS / "de-en", precision="int8", cache_dir=tmp_path)
        return model.translate(["Hi."], Options(return_logits=True))[0].hypotheses[0].logits[0]

    with monkeypatch.context() as released:
        released.setattr("tulkki_engine.compute.prepared.FORMAT", 1)
        released.setattr("tulkki_engine.compute.prepared._MAGIC", b"TULKKI01")
        released.setattr("tulkki_engine.tokenizers.marian.source_only", set.difference)
        before = logits()
    (old,) = tmp_path.glob("*.v1.int8")
    accent = json.loads((MODELS / "de-en" / "vocab.json").read_text("utf-8"))["ß"]
    assert before[accent] == float("-inf") < logits()[accent]
    assert not old.exists()
