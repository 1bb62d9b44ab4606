"""OPUS-MT's tokenizer: two SentencePiece models whose pieces get their ids from vocab.json."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from tulkki_engine.checkpoints.config import read_json
from tulkki_engine.errors import ModelError
from tulkki_engine.tokenizers.shortlist import source_only
from tulkki_engine.tokenizers.tokenizer import (
    LANGUAGE_TOKEN,
    Tokenizer,
    Vocabulary,
    all_pieces,
    read_sentencepiece,
)

# Healthy models know over 99% of their pieces; wrongly converted ones know few.
_LEAST_KNOWN_SHARE = 0.5
_SAMPLED_PIECES = 500


def language_tokens(pieces: Iterable[str]) -> list[str]:
    """The xx of each >>xx<< among the pieces."""
    return [piece[2:-2] for piece in pieces if ">>" in piece and LANGUAGE_TOKEN.fullmatch(piece)]


class MarianTokenizer(Tokenizer):
    """The tokenizer of an OPUS-MT folder."""

    def __init__(self, folder: Path, source_size: int, target_size: int) -> None:
        self._folder = folder
        self.source_vocabulary = self.target_vocabulary = self._read("vocab.json", source_size)
        if read_json(folder / "tokenizer_config.json", optional=True).get("separate_vocabs"):
            self.target_vocabulary = self._read("target_vocab.json", target_size)
        elif target_size != source_size:
            self.target_vocabulary = self._read("vocab.json", target_size)
        self.source_splitter = self._splitter("source.spm", self.source_vocabulary)
        ids = self.source_vocabulary.ids
        self.targets = {name: (ids[f">>{name}<<"],) for name in language_tokens(ids)}

    @cached_property
    def target_splitter(self) -> SentencePieceProcessor:
        return self._splitter("target.spm", self.target_vocabulary)

    def target_language_ids(self) -> list[int] | None:
        if self.target_vocabulary is not self.source_vocabulary:
            return None
        source, target = all_pieces(self.source_splitter), all_pieces(self.target_splitter)
        unwritten = source_only(set(source), {"</s>", *target})
        unwritten |= {"<pad>", *(f">>{name}<<" for name in self.targets)}
        ids = self.target_vocabulary.ids
        return sorted({index for piece, index in ids.items() if piece not in unwritten})

    def _read(self, name: str, size: int) -> Vocabulary:
        return Vocabulary(read_json(self._folder / name), size, self._folder / name)

    def _splitter(self, name: str, vocabulary: Vocabulary) -> SentencePieceProcessor:
        splitter = read_sentencepiece(self._folder / name)
        size = splitter.get_piece_size()
        sample = splitter.id_to_piece(list(range(0, size, max(1, size // _SAMPLED_PIECES))))
        if sum(piece in vocabulary.ids for piece in sample) < _LEAST_KNOWN_SHARE * len(sample):
            raise ModelError(f"{self._folder / name} does not belong to this model's vocabulary")
        return splitter
