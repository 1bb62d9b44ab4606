"""What the tokenizers share: SentencePiece pieces looked up in a vocabulary."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from tulkki_engine.arrays import Ids
from tulkki_engine.checkpoints.gzipped import read_unpacked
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
    """Pieces and their ids, both ways. `bytes` has the value of each id that is a raw byte."""

    def __init__(
        self,
        ids: Mapping[str, int],
        size: int,
        origin: Path,
        byte_ids: Mapping[int, int] | None = None,
    ) -> None:
        self.ids, self.bytes = ids, byte_ids or {}
        self.pieces = [""] * size
        for piece, index in ids.items():
            if type(index) is not int or not 0 <= index < size:
                raise ModelError(f"{origin} does not fit config.json, which allows {size} tokens")
            self.pieces[index] = piece
        if "<unk>" not in ids or "</s>" not in ids:
            raise ModelError(f"{origin} is damaged: it lacks <unk> or </s>")
        self.unknown = ids["<unk>"]
        self.end = ids["</s>"]
        self.partial = {index for index, byte in self.bytes.items() if byte > 0x7F}
        self.foreign = {self.unknown, *self.partial}
        """What a character becomes if it has no piece."""

    @cached_property
    def nameless(self) -> list[int]:
        """Ids that the model has room for and that spell nothing."""
        return [index for index, piece in enumerate(self.pieces) if not piece]

    def texts(self) -> list[str]:
        return ["" if p in _SILENT_PIECES else p.replace(WORD_START, " ") for p in self.pieces]

    def spelled(self, text: str) -> list[int]:
        """The tokens that read as `text`, inside a word or at its start."""
        return [
            self.ids[piece] for piece in (text, WORD_START + text) if text and piece in self.ids
        ]


def read_sentencepiece(path: Path) -> SentencePieceProcessor:
    # From bytes, because SentencePiece can't open non-ASCII paths on Windows.
    try:
        return SentencePieceProcessor(model_proto=read_unpacked(path))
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
        return Lexicon(self.target_vocabulary.texts())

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
        vocabulary = self.source_vocabulary
        body = _encode(
            text[start:], self.source_splitter, vocabulary, () if raw else vocabulary.foreign
        )
        spans = [(start + first, start + last) for first, last in body.spans]
        return Encoded(
            (*lead, *body.ids, self.source_vocabulary.end),
            (*[(0, 0)] * len(lead), *spans, (len(text), len(text))),
        )

    def encode_target(self, text: str, *, raw: bool = False) -> Encoded:
        """Target-side text, with no end token."""
        vocabulary = self.target_vocabulary
        return _encode(text, self.target_splitter, vocabulary, () if raw else {vocabulary.unknown})

    def unknown_characters(self, text: str) -> set[str]:
        foreign = self.source_vocabulary.foreign
        encoded = self.encode(text)
        pairs = zip(encoded.ids, encoded.spans, strict=True)
        suspects = {
            char for index, span in pairs if index in foreign for char in text[slice(*span)]
        }
        # A span also covers whatever normalisation removed next to the unknown character.
        return {char for char in suspects if foreign.intersection(self.encode(char).ids)}

    def pieces(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.target_vocabulary.pieces[index] for index in ids)

    def decode(self, ids: Iterable[int]) -> str:
        spoken = (piece for piece in self.pieces(ids) if piece not in _SILENT_PIECES)
        return "".join(spoken).replace(WORD_START, " ").strip()


def _encode(
    text: str, splitter: SentencePieceProcessor, vocabulary: Vocabulary, lacking: Collection[int]
) -> Encoded:
    """Where the text has one of the `lacking` ids, its punctuation is made plain."""
    text = _LONE_SURROGATE.sub("\ufffd", text)
    split = splitter.encode_as_offset_mapping(text)
    ids = tuple(vocabulary.ids.get(piece, vocabulary.unknown) for piece in split["pieces"])
    spans = list(split["offsets"])
    if not vocabulary.partial.isdisjoint(ids):  # only a character's last byte is given its span
        for place in reversed(range(len(ids) - 1)):
            if ids[place] in vocabulary.partial and spans[place][0] == spans[place][1]:
                spans[place] = spans[place + 1]
    if set(lacking).isdisjoint(ids):
        return Encoded(ids, tuple(spans))
    characters = list(text)
    for index, (first, last) in zip(ids, spans, strict=True):
        if index in lacking:
            characters[first:last] = text[first:last].translate(PLAIN_FORMS)
    return _encode("".join(characters), splitter, vocabulary, ())
