import json

import pytest

from tests.support.models import translator
from tulkki_engine import InputError, OptionError
from tulkki_engine.tokenizers.marian import MarianTokenizer


def real(data, name):
    folder = data / "tokenizers" / name
    size = json.loads((folder / "config.json").read_text())["vocab_size"]
    return MarianTokenizer(folder, size, size)


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        ("en-fr", "I am a small frog.", "47 1010 15 933 37452 3 0"),
        ("zh-en", "我叫沃尔夫冈，我住在柏林。", "14208 25605 3244 26051 2 121 9227 18317 9 0"),
        ("tc-big-fr-en", "J'ai adoré l'Angleterre.", "27824 50 3366 2878 28665 50 4366 35 43311"),
        (
            "tc-big-en-pt",
            ">>por<< Tom tried to stab me.",
            "39141 50400 51209 50317 47646 32187 28 44670",
        ),
    ],
)
def test_real_vocabularies_give_the_known_ids(data, name, text, ids):
    assert real(data, name).encode(text, raw=True).ids == tuple(map(int, ids.split()))


def test_curly_quotes_are_made_plain_where_the_vocabulary_lacks_them(data):
    tokenizer = real(data, "en-fr")
    assert tokenizer.encode("“Don’t”") == tokenizer.encode('"Don\'t"')
    assert tokenizer.encode("“Don’t”", raw=True).ids.count(1) == 3


def test_spans_index_the_original_text(en_de):
    text = "🎉 I don’t  ﬁnd it."
    encoded = en_de.tokenize(text)
    assert "".join(text[start:end] for start, end in encoded.spans) == text
    assert en_de.unknown_characters(text) == {"🎉"}


def test_special_tokens_in_text_are_text(en_de):
    ids = en_de.tokenize("a </s> b <pad> \ud800").ids
    assert (ids.count(0), ids.count(5889)) == (1, 0)


def test_a_target_token_is_checked_against_the_vocabulary():
    model = translator("en-mul")
    assert model.targets == ("deu", "fra")
    assert model.tokenize(">>fra<< Hi", raw=True).ids == model.tokenize("Hi", target="fra").ids
    assert (
        model.tokenize(">>fra<< Hi", target="deu").ids[0] == model.tokenize("", target="deu").ids[0]
    )
    for target in ("spa", None):
        with pytest.raises(OptionError, match="must be one of deu, fra"):
            model.translate(["Hi"], target=target)
    with pytest.raises(InputError, match=">>spa<<"):
        model.tokenize(">>spa<< Hi", raw=True)
