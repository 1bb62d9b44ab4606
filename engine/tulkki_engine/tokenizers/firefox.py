"""Firefox's tokenizer: SentencePiece's own ids, and bytes for the characters that have no piece."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from tulkki_engine.arrays import Ids
from tulkki_engine.checkpoints.firefox_folder import FirefoxFiles
from tulkki_engine.errors import ModelError
from tulkki_engine.lexicon import Lexicon, byte_text, readable
from tulkki_engine.tokenizers.shortlist import script_of
from tulkki_engine.tokenizers.tokenizer import (
    Encoded,
    Tokenizer,
    Vocabulary,
    all_pieces,
    read_sentencepiece,
)

_SOFT_HYPHEN = "\xad"
_SPARE_IDS = 256  # a model's table may be rounded up
_LARGE_SCRIPT = 300  # letters; no alphabet has as many


class FirefoxTokenizer(Tokenizer):
    """Like Firefox, it ignores soft hyphens."""

    def __init__(self, files: FirefoxFiles, source_size: int, target_size: int) -> None:
        source = target = _read(files.source_vocabulary, source_size)
        if (files.target_vocabulary, target_size) != (files.source_vocabulary, source_size):
            target = _read(files.target_vocabulary, target_size)
        self.source_splitter, self.source_vocabulary = source
        self._target_splitter, self.target_vocabulary = target
        self.targets = {}

    @property
    def target_splitter(self) -> SentencePieceProcessor:
        return self._target_splitter

    @cached_property
    def lexicon(self) -> Lexicon:
        texts = self.target_vocabulary.texts()
        for index, byte in self.target_vocabulary.bytes.items():
            texts[index] = byte_text(byte)
        return Lexicon(texts)

    def encode(self, text: str, lead: Ids = (), *, raw: bool = False) -> Encoded:
        if raw or _SOFT_HYPHEN not in text:
            return super().encode(text, lead, raw=raw)
        places = [*(n for n, char in enumerate(text) if char != _SOFT_HYPHEN), len(text)]
        bare = super().encode(text.replace(_SOFT_HYPHEN, ""), lead)
        return Encoded(bare.ids, tuple((places[start], places[end]) for start, end in bare.spans))

    def decode(self, ids: Iterable[int]) -> str:
        return readable(self.lexicon.spell(ids)).strip()

    def unknown_characters(self, text: str) -> set[str]:
        """Bytes are safe only for the rare letters of Chinese or Korean: it has met those."""
        unknown = super().unknown_characters(text)
        if not self.source_vocabulary.bytes:
            return unknown
        return {char for char in unknown if script_of(char) not in self._large_scripts}

    @cached_property
    def _large_scripts(self) -> set[str]:
        letters = (p for p in self.source_vocabulary.pieces if len(p) == 1 and p.isalpha())
        counts = Counter(map(script_of, letters))
        return {script for script, count in counts.items() if count >= _LARGE_SCRIPT}


def _read(path: Path, size: int) -> tuple[SentencePieceProcessor, Vocabulary]:
    splitter = read_sentencepiece(path)
    if not size - _SPARE_IDS < splitter.get_piece_size() <= size:
        raise ModelError(
            f"{path} has {splitter.get_piece_size()} pieces, and this model needs {size}"
        )
    try:
        ids = {piece: index for index, piece in enumerate(all_pieces(splitter))}
    except UnicodeDecodeError:
        raise ModelError(f"{path} is damaged: a piece is not text") from None
    spelled = ((ids.get(f"<0x{byte:02X}>", -1), byte) for byte in range(256))
    byte_ids = {index: byte for index, byte in spelled if index >= 0 and splitter.is_byte(index)}
    return splitter, Vocabulary(ids, size, path, byte_ids)
