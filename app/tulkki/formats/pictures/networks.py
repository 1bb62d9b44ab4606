"""RapidOCR's two networks, loaded when first needed, and kept from reaching out."""

import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tulkki_engine import InputError, usable_threads

Pixels = NDArray[np.uint8]
INSTALL = "pip install 'tulkki[pictures]'"
_loading = threading.Lock()


def find_lines(pixels: Pixels) -> list[NDArray[np.float32]]:
    """Four corners each, clockwise from the top left."""
    boxes = _network("det", None)(pixels).boxes
    return [] if boxes is None else list(boxes.astype(np.float32))


def recognise(line: Pixels, recogniser: Path | None) -> tuple[str, tuple[float, ...]]:
    """Its characters from left to right, and how sure each is. None is the bundled recogniser."""
    network = _network("rec", recogniser)
    from rapidocr.ch_ppocr_rec import TextRecInput

    result = network(TextRecInput([line], True))
    text, confidences = result.txts[0], result.word_results[0].confs
    if len(confidences) != len(text):
        confidences = [result.scores[0]] * len(text)
    return text, tuple(confidences)


def _network(kind: str, path: Path | None) -> Any:
    with _loading:
        return _loaded(kind, path)


@cache
def _loaded(kind: str, path: Path | None) -> Any:
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise InputError(
            f"reading pictures is an extra for Python up to 3.14; install it with {INSTALL}"
        )
    # ONNX Runtime reports to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # Given no path, RapidOCR would download a model that it finds missing or changed.
    path = path or Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{kind}_small.onnx"
    settings = {
        "Global.log_level": "critical",
        f"{kind.capitalize()}.model_path": str(path),
        "Det.limit_side_len": 32,  # the caller chooses the scale
        "Det.max_candidates": 5000,
        "EngineConfig.onnxruntime.intra_op_num_threads": usable_threads(),
    }
    return getattr(rapidocr.RapidOCR(params=settings), f"_load_{kind}_model")()
