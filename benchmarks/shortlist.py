"""What the int8 shortlist leaves out of real vocabularies, beside a list of `target.spm` alone."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import material
from tulkki_engine.tokenizers.marian import MarianTokenizer
from tulkki_engine.tokenizers.tokenizer import all_pieces


def row(original: Path, is_reversed: bool) -> list[object]:
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(original, Path(scratch, "tokenizer")))
        if is_reversed:
            for old, new in (("source", "held"), ("target", "source"), ("held", "target")):
                (folder / f"{old}.spm").rename(folder / f"{new}.spm")
        size = json.loads((folder / "config.json").read_text())["vocab_size"]
        tokenizer = MarianTokenizer(folder, size, size)
        pieces = tokenizer.target_vocabulary.ids.keys()
        shipped = set(tokenizer.pieces(tokenizer.target_language_ids()))
        narrow = pieces & {"</s>", *all_pieces(tokenizer.target_splitter)}
    characters = {piece for piece in pieces if len(piece) == 1}
    return [
        f"{original.name}, reversed" if is_reversed else original.name,
        *(f"{len(each):,}" for each in (pieces, shipped, characters - shipped)),
        *(f"{len(each):,}" for each in (narrow, characters - narrow)),
    ]


if __name__ == "__main__":
    data = material.arguments(__doc__).parse_args().data
    folders = sorted(path.parent for path in data.glob("tokenizers/*/source.spm"))
    material.print_table(
        ["Vocabulary", "Tokens", "Shortlist", "Characters banned", "`target.spm` alone", "Banned"],
        [row(folder, is_reversed) for folder in folders for is_reversed in (False, True)],
    )
