"""What Marian's and T5's tokenizers share: SentencePiece pieces looked up in a vocabulary."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from tulkki_engine.arrays import Ids
from tulkki_engine.checkpoints.config import read_small_file
from tulkki_engine.errors import InputError, ModelError, OptionError
from tulkki_engine.lexicon import Lexicon
from tulkki_engine.tokenizers.punctuation import PLAIN_FORMS

WORD_START = "▁"
LANGUAGE_TOKEN = re.compile(r">>([^<>\s]+)<<")
_SILENT_PIECES = ("</s>", "<s>", "<unk>", "<pad>")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")

Span = tuple[int, int]


@dataclass(frozen=True)
class Encoded:
    """Token ids, and the characters each came from. Added tokens have empty spans."""

    ids: Ids
    spans: tuple[Span, ...]


class Vocabulary:
    """Pieces and their ids, both ways."""

    def __init__(self, ids: Mapping[str, int], size: int, origin: Path) -> None:
        self.ids = ids
        self.pieces = [""] * size
        for piece, index in ids.items():
            if type(index) is not int or not 0 <= index < size:
                raise ModelError(f"{origin} does not fit config.json, which allows {size} tokens")
            self.pieces[index] = piece
        if "<unk>" not in ids or "</s>" not in ids:
            raise ModelError(f"{origin} is damaged: it lacks <unk> or </s>")
        self.unknown = ids["<unk>"]
        self.end = ids["</s>"]

    @cached_property
    def nameless(self) -> list[int]:
        """Ids that the model has room for and that spell nothing."""
        return [index for index, piece in enumerate(self.pieces) if not piece]

    def spelled(self, text: str) -> list[int]:
        """The tokens that read as `text`, inside a word or at its start."""
        return [
            self.ids[piece] for piece in (text, WORD_START + text) if text and piece in self.ids
        ]


def read_sentencepiece(path: Path) -> SentencePieceProcessor:
    # From bytes, because SentencePiece can't open non-ASCII paths on Windows.
    try:
        return SentencePieceProcessor(model_proto=read_small_file(path))
    except (RuntimeError, OSError, ValueError):
        raise ModelError(f"{path} is damaged: it is not a SentencePiece model") from None


def all_pieces(splitter: SentencePieceProcessor) -> list[str]:
    return splitter.id_to_piece(list(range(splitter.get_piece_size())))


class Tokenizer(ABC):
    """Text to token ids and back, for both sides of a model."""

    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    source_splitter: SentencePieceProcessor
    targets: dict[str, Ids]
    """For each language the model can be told to write, the ids that start its input."""

    @property
    @abstractmethod
    def target_splitter(self) -> SentencePieceProcessor: ...

    @cached_property
    def lexicon(self) -> Lexicon:
        pieces = self.target_vocabulary.pieces
        return Lexicon(["" if p in _SILENT_PIECES else p.replace(WORD_START, " ") for p in pieces])

    def target_language_ids(self) -> list[int] | None:
        """The ids that a translation may need, where those are only part of the vocabulary."""
        return None

    def lead_for(self, target: str | None, *, raw: bool) -> Ids:
        """The ids that ask for `target`. None is allowed where the model leaves no choice."""
        if target == "" or (target is None and (raw or len(self.targets) < 2)):
            return ()
        name = (target or "").removeprefix(">>").removesuffix("<<")
        if name not in self.targets:
            known = ", ".join(sorted(self.targets)[:12]) + (
                ", ..." if len(self.targets) > 12 else ""
            )
            problem = f"must be one of {known}" if known else "must be left out"
            raise OptionError("target", f"{problem} for this model, not {target!r}")
        return self.targets[name]

    def encode(self, text: str, lead: Ids = (), *, raw: bool = False) -> Encoded:
        """A source sentence. Under `raw` a leading >>xx<< in the text replaces `lead`."""
        start = 0
        if raw and (token := LANGUAGE_TOKEN.match(text)):
            if token[0] not in self.source_vocabulary.ids:
                raise InputError(f"this model has no language token {token[0]:.40}")
            lead, start = (self.source_vocabulary.ids[token[0]],), token.end()
        body = _encode(text[start:], self.source_splitter, self.source_vocabulary, raw=raw)
        spans = [(start + first, start + last) for first, last in body.spans]
        return Encoded(
            (*lead, *body.ids, self.source_vocabulary.end),
            (*[(0, 0)] * len(lead), *spans, (len(text), len(text))),
        )

    def encode_target(self, text: str, *, raw: bool = False) -> Encoded:
        """Target-side text, with no end token."""
        return _encode(text, self.target_splitter, self.target_vocabulary, raw=raw)

    def unknown_characters(self, text: str) -> set[str]:
        unknown = self.source_vocabulary.unknown
        encoded = self.encode(text)
        pairs = zip(encoded.ids, encoded.spans, strict=True)
        suspects = {
            char for index, span in pairs if index == unknown for char in text[slice(*span)]
        }
        # A span also covers whatever normalisation removed next to the unknown character.
        return {char for char in suspects if unknown in self.encode(char).ids}

    def pieces(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.target_vocabulary.pieces[index] for index in ids)

    def decode(self, ids: Iterable[int]) -> str:
        spoken = (piece for piece in self.pieces(ids) if piece not in _SILENT_PIECES)
        return "".join(spoken).replace(WORD_START, " ").strip()


def _encode(
    text: str, splitter: SentencePieceProcessor, vocabulary: Vocabulary, *, raw: bool
) -> Encoded:
    text = _LONE_SURROGATE.sub("\ufffd", text)
    split = splitter.encode_as_offset_mapping(text)
    ids = tuple(vocabulary.ids.get(piece, vocabulary.unknown) for piece in split["pieces"])
    encoded = Encoded(ids, tuple(split["offsets"]))
    if raw or vocabulary.unknown not in ids:
        return encoded
    characters = list(text)
    for index, (first, last) in zip(ids, encoded.spans, strict=True):
        if index == vocabulary.unknown:
            characters[first:last] = text[first:last].translate(PLAIN_FORMS)
    return _encode("".join(characters), splitter, vocabulary, raw=True)
