"""Characters that have no piece are read and written as their UTF-8 bytes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models import firefox_export as export
from tests.support.firefox import random_firefox, vocabulary
from tulkki_engine import Options, Request, Translator


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    random_firefox(folder)
    return Translator(folder)


def test_ids_are_sentencepieces_own_and_each_byte_has_its_characters_span(model):
    text, splitter = "I 😀 Wałęsa", export.spm.SentencePieceProcessor(model_proto=vocabulary())
    encoded = model.tokenize(text)
    assert list(encoded.ids) == [*splitter.encode(text), 0]
    assert [text[slice(*span)] for span in encoded.spans].count("😀") == 4


@given(st.text("aZ 9ł😀한.", max_size=12))
def test_a_text_comes_back(model, text):
    assert model.score(["Hi."], [text])[0].text == " ".join(text.split())


def test_soft_hyphens_are_ignored_and_quotes_made_plain(model):
    fancy, plain = model.tokenize("to\xadday’s sea"), model.tokenize("today's sea")
    assert fancy.ids == plain.ids
    assert fancy.spans[-2][1] == plain.spans[-2][1] + 1


def test_only_the_letters_of_a_large_script_are_left_to_bytes(model, tmp_path):
    assert model.unknown_characters("a ł 😀 한 <") == {"ł", "😀", "한"}
    hangul = ["".join(map(chr, range(n, n + 10))) for n in range(0xAC00, 0xAD40, 10)]
    random_firefox(tmp_path, vocabularies=[export.train_vocabulary(hangul, 640, "bpe")])
    assert Translator(tmp_path).unknown_characters("한 ł 😀") == {"ł", "😀"}


def test_a_draft_never_shows_a_part_of_a_character(model):
    ids = model.tokenize("ł😀").ids[:-1]
    options = Options(beam_size=1, target_prefix=ids, prefix_bias_beta=0.99, max_length=len(ids))
    texts = [event.text for event in model.stream(["Hi."], options)]
    assert list(dict.fromkeys(texts)) == ["", "ł", "ł😀"]


def test_no_line_break_can_be_written(model):
    line_feed = export.spm.SentencePieceProcessor(model_proto=vocabulary()).piece_to_id("<0x0A>")
    ids = model.tokenize("the").ids[:-1]
    assert model.score(["Hi."], [(*ids, line_feed, *ids)])[0].text == "the the"


@pytest.mark.parametrize("beginning", ["Wał", "a 😀", "한국 "])
def test_a_beginning_may_end_in_bytes(model, beginning):
    (result,) = model.translate([Request("Hi.", beginning=beginning)], Options(max_length=12))
    spelled = model.score(["Hi."], [result.hypotheses[0].ids])[0].text
    assert result.text.startswith(beginning) and result.text == spelled


def test_next_words_are_whole_characters(model):
    *_, words = model.next_words("Hi ł.", count=30)
    assert words
    assert all((word.word + word.preview).encode() for word in words)
