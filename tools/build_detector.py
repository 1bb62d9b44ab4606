"""Repacks py3langid's model as the table that `tulkki.languages.detector` reads.

Four fifths of its weights are a language's floor, and its automaton only finds byte n-grams. So
the n-grams and the weights above the floor say the same in a tenth of the memory.
"""

import io
import lzma
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE

from tulkki.languages.detector import WEIGHT_STEP

RESOURCES = Path(__file__).parents[1] / "resources" / "tulkki_resources"


def ngrams(model) -> np.ndarray:
    """Each feature's bytes as a number: the shortest path to a state that reports it."""
    moves, rows = model["nextmove"].reshape(-1, 256), model["nextmove_row"]
    features = model["out_feat"]
    found = np.zeros(len(model["ptc"]), np.int64)
    paths, states = {0: 0}, [0]
    for state in states:
        if features[state] >= 0 and not found[features[state]]:
            found[features[state]] = paths[state]
        for byte, following in enumerate(moves[rows[state]].tolist()):
            if following not in paths:
                paths[following] = paths[state] << 8 | byte
                states.append(following)
    return found


def main() -> None:
    model = np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
    keys = ngrams(model)
    order = keys.argsort()
    table = model["ptc"][order].astype(np.float32)
    floors = table.min(axis=0)
    steps = np.rint((table - floors) / WEIGHT_STEP).astype(np.uint8)
    np.savez_compressed(
        RESOURCES / "detector.npz",
        labels=model["classes"],
        priors=model["pc"],
        floors=floors,
        ngrams=keys[order],
        present=np.packbits(steps > 0, axis=1),
        weights=steps[steps > 0],
        counts=(steps > 0).sum(axis=1).astype(np.uint8),
    )
    licence = next(each for each in distribution("py3langid").files if each.name == "LICENSE")
    (RESOURCES / "detector.LICENSE.txt").write_text(licence.read_text("utf-8"), "utf-8")


if __name__ == "__main__":
    main()
