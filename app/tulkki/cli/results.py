"""Writing translations: as JSON lines, and where `--output` says."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tulkki.translation.events import Translation
from tulkki_engine import Hypothesis, replacing

Write = Callable[[bytes], object]


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")


@contextmanager
def destination(path: Path | None) -> Iterator[Write]:
    """A file is opened first, so that a bad path costs no work, and appears only when whole."""
    if path is None or str(path) == "-" or _is_standard_output(path):
        yield sys.stdout.buffer.write
        return
    is_ordinary = path.is_file() or not path.exists()  # not a pipe or /dev/null
    with replacing(path.resolve()) if is_ordinary else path.open("wb") as file:
        yield file.write


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def json_line(source: str, translation: Translation) -> bytes:
    record = {"source": source, "text": translation.text, "flags": translation.flags}
    hypotheses = [_hypothesis_record(each) for each in translation.hypotheses]
    return utf8(
        json.dumps(
            record | {"hypotheses": hypotheses, "from_memory": translation.is_remembered},
            ensure_ascii=False,
        )
        + "\n"
    )


def _hypothesis_record(hypothesis: Hypothesis) -> dict[str, Any]:
    names = ("text", "score", "tokens", "ids", "token_scores", "member_scores", "reason")
    record = {name: getattr(hypothesis, name) for name in names}
    for name, table in (("attention", hypothesis.attention), ("logits", hypothesis.logits)):
        if table is not None:
            values = table.astype(object)
            values[~np.isfinite(table)] = None  # JSON has no -inf, the logit of an unlisted token
            record[name] = values.tolist()
    return record
