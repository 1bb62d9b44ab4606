"""T5's tokenizer: one SentencePiece model, and a task prefix in words for each target."""

from collections.abc import Mapping
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from tulkki_engine.tokenizers.tokenizer import Tokenizer, Vocabulary, all_pieces, read_sentencepiece


class T5Tokenizer(Tokenizer):
    """The tokenizer of a T5 folder, which also writes the task's prefix."""

    def __init__(self, folder: Path, size: int, task_prefixes: Mapping[str, str]) -> None:
        path = folder / "spiece.model"
        self.source_splitter = read_sentencepiece(path)
        ids = {piece: index for index, piece in enumerate(all_pieces(self.source_splitter))}
        self.source_vocabulary = self.target_vocabulary = Vocabulary(ids, size, path)
        self.targets = {
            target: self.encode_target(prefix).ids for target, prefix in task_prefixes.items()
        }

    @property
    def target_splitter(self) -> SentencePieceProcessor:
        return self.source_splitter
