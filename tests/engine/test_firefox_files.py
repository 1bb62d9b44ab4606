"""Firefox's files: as they are downloaded, as translateLocally keeps them, and damaged."""

import gzip
import json
import shutil
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models import firefox_export as export
from tests.support.firefox import PIECES, SMALL, gzipped, random_firefox
from tests.support.models import PRECISIONS, SENTENCES
from tulkki_engine import ModelError, Options, Translator
from tulkki_engine.model_info import model_files, read_info

MODEL, LEX, VOCAB = "model.ende.intgemm.alphas.bin", "lex.50.50.ende.s2t.bin", "vocab.ende.spm"
SHORT = Options(max_length=6)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    random_firefox(folder)
    return folder


@pytest.fixture
def folder(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "model")


def output(folder, options=SHORT, **arguments):
    results = Translator(folder, **arguments).translate(SENTENCES[:2], options)
    return [result.hypotheses[0].ids for result in results]


def refusal(folder):
    with pytest.raises(ModelError) as caught:
        output(folder)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def replace_in(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize("precision", PRECISIONS)
def test_gzipped_files_translate_alike_also_from_the_cache(sound, folder, tmp_path, precision):
    gzipped(folder)
    for _ in range(2):
        found = output(folder, precision=precision, cache_dir=tmp_path / "cache")
        assert found == output(sound, precision=precision)


def test_a_file_beside_its_archive_counts_once(sound, folder):
    shutil.copytree(sound, gzipped(folder), dirs_exist_ok=True)
    assert [path.name for path in model_files(folder)] == [VOCAB, LEX, MODEL]


def test_translate_locallys_folder_opens(sound, folder):
    (folder / MODEL).rename(folder / "model.intgemm.alphas.bin")
    (folder / LEX).rename(folder / "lex.s2t.bin")
    (folder / "config.intgemm8bitalpha.yml").write_text("beam-size: 1\n")
    assert output(folder) == output(sound)


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("metadata.json", {"sourceLanguage": "en", "targetLanguage": "de"}, (("en",), ("de",))),
        (
            "model_info.json",
            {"srcTags": {"bs": "", "hr": ""}, "trgTag": "en"},
            (("bs", "hr"), ("en",)),
        ),
        ("model_info.json", {"src": "German", "trg": "English"}, (("German",), ("English",))),
        ("model_info.json", {"src": 3, "type": "tiny"}, ((), ())),
    ],
)
def test_languages_come_from_a_description_and_never_from_names(folder, name, stated, expected):
    (folder / name).write_text(json.dumps(stated))
    info = read_info(folder)
    assert (info.sources, info.targets) == expected


def test_without_a_lex_file_every_token_is_allowed(sound, folder):
    (folder / LEX).unlink()
    assert output(folder) == output(sound, Options(max_length=6, shortlist="off")) != output(sound)


def test_float32_matrices_are_read_the_right_way_round(sound, folder, monkeypatch):
    class NeverRounded(str):
        __contains__ = __eq__ = lambda *_: False
        __hash__, __getitem__ = str.__hash__, lambda *_: ""

    tensors, _ = random_firefox(folder)
    plain = {NeverRounded(name): tensor for name, tensor in tensors.items()}
    (folder / MODEL).write_bytes(
        export.pack_model(plain, export.configuration(SMALL, PIECES, True))
    )
    assert (folder / MODEL).stat().st_size > (sound / MODEL).stat().st_size
    assert output(folder, precision="float32") == output(sound, precision="float32")


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize("name", [MODEL, LEX, VOCAB])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[: len(data) // 2],
        lambda data: data + b"and more",
        lambda data: b"<!DOCTYPE html><title>Sign in</title>" * 9,
        lambda data: b"version https://git-lfs.github.com/spec/v1\n",
    ],
)
def test_a_damaged_file_is_named(folder, name, damage, is_packed):
    path = gzipped(folder) / f"{name}.gz" if is_packed else folder / name
    path.write_bytes(damage(path.read_bytes()))
    assert path.name in refusal(folder)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b"dec-cell: ssru", b"dec-cell: lstm", "dec-cell in .* is 'lstm'; it must be 'ssru'"),
        (b"autoreg: rnn", b"autoreg: aan", "transformer-decoder-autoreg"),
        (b"activation: relu", b"activation: gelu", "transformer-ffn-activation"),
        (b"postprocess: dan", b"postprocess: da ", "transformer-postprocess"),
        (b'preprocess: ""', b"preprocess: n ", "transformer-preprocess"),
        (b"dec-depth: 2", b"dec-depth: 1", "have no 'decoder_l2"),
        (b"enc-depth: 1", b"enc-depth: 2", "has no encoder_l2"),
        (b"dim-emb: 32", b"dim-emb: 64", r"Wemb is \(400, 32\), not \(400, 64\)"),
        (b"heads: 8", b"heads: 7", "multiple of the number of heads"),
    ],
)
def test_another_kind_of_marian_model_is_refused(folder, old, new, said):
    replace_in(folder / MODEL, old, new)
    with pytest.raises(ModelError, match=said):
        Translator(folder)


def test_missing_doubled_and_foreign_files_are_named(folder):
    (folder / LEX).write_bytes(export.pack_shortlist([np.array([PIECES])]))
    assert f"{LEX} does not belong" in refusal(folder)
    (folder / VOCAB).write_bytes(export.train_vocabulary(SENTENCES, PIECES + 8, "bpe"))
    assert "has 408 pieces, and this model needs 400" in refusal(folder)
    shutil.copy(folder / VOCAB, folder / "vocab.deen.spm")
    assert f"both vocab.deen.spm and {VOCAB}" in refusal(folder)
    (folder / VOCAB).unlink()
    (folder / "vocab.deen.spm").rename(folder / "srcvocab.ende.spm")
    assert "trgvocab.*.spm is missing" in refusal(folder)
    (folder / MODEL).unlink()
    assert "model.*.bin is missing" in refusal(folder)


def test_an_archive_is_not_unpacked_beyond_the_limits(folder):
    data = (folder / MODEL).read_bytes()
    (folder / LEX).write_bytes(gzip.compress(bytes(2**20)) * 4096)
    assert "larger than the limit of 64 MB" in refusal(folder)
    (folder / MODEL).write_bytes(gzip.compress(data[:40] + struct.pack("<Q", 2**40) + data[48:]))
    assert "more than the limit of 512 MB" in refusal(folder)


@pytest.fixture(scope="module")
def scratch(sound, tmp_path_factory):
    return shutil.copytree(sound, tmp_path_factory.mktemp("scratch") / "model")


@pytest.mark.parametrize("name", [MODEL, LEX])
@given(st.lists(st.tuples(st.integers(0, 6000), st.binary(min_size=1, max_size=8)), max_size=3))
def test_changed_bytes_translate_or_give_one_error(sound, scratch, name, changes):
    data = bytearray((sound / name).read_bytes())
    for place, new in changes:
        data[place : place + len(new)] = new
    (scratch / name).write_bytes(data)
    try:
        assert len(output(scratch)) == 2
    except ModelError as error:
        assert name in str(error) and "\n" not in str(error)
    finally:
        shutil.copy(sound / name, scratch)
