"""Standard output: translations as text or JSON, and tables."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tulkki.cli.output import printable, warn
from tulkki.session import Session, TranslatedSegment, saving
from tulkki.translation.checks import REASONS
from tulkki.translation.plan import Plan
from tulkki.user.memory import NearMatch
from tulkki_engine import Hypothesis

Write = Callable[[str], object]
_QUOTED = 50


def is_standard_output(path: Path) -> bool:
    try:
        return str(path) == "-" or os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


@contextmanager
def text_destination(path: Path | None, originals: Sequence[Path]) -> Iterator[Write]:
    """A file is opened first, so that a bad path costs no work, and appears only when whole."""
    if path is None or is_standard_output(path):
        yield lambda text: print(text, end="", flush=True)
        return
    saving.refuse_original(path, originals or [0])
    saving.refuse_unfit_ending(path, None)
    with saving.saving(path, originals) as file:
        yield lambda text: file.write(text.encode("utf-8", "replace"))


def report_flags(segment: TranslatedSegment, about: str = "") -> None:
    """The sentence is quoted only on a terminal, so that it never lands in a log."""
    source = segment.source
    quoted = source if len(source) <= _QUOTED else f"{source[:_QUOTED]}…"
    where = f"{about}sentence {segment.index + 1}" + (f" ({quoted})" if sys.stderr.isatty() else "")
    for flag in segment.flags:
        warn(f"{where}: {REASONS[flag]}")


def json_line(segment: TranslatedSegment, session: Session, plan: Plan, **more: str) -> str:
    record = {name: getattr(segment, name) for name in ("source", "text", "flags")}
    record["hypotheses"] = [_hypothesis_record(each) for each in segment.hypotheses]
    for name in ("from_memory", "start", "end", "source_language"):
        record[name] = getattr(segment, name)
    record["match"] = _match_record(segment, session, plan)
    return json.dumps(record | more, ensure_ascii=False) + "\n"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [min(60, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, map(printable, row), widths)).rstrip())


def _match_record(
    segment: TranslatedSegment, session: Session, plan: Plan
) -> dict[str, Any] | None:
    match: NearMatch | None = NearMatch(segment.source, segment.text, 1.0)
    if not segment.from_memory:
        match = session.near_matches([segment.source], plan).get(segment.source)
    return match and {name: getattr(match, name) for name in ("source", "text", "similarity")}


def _hypothesis_record(hypothesis: Hypothesis) -> dict[str, Any]:
    names = ("text", "score", "tokens", "ids", "token_scores", "member_scores", "reason")
    record = {name: getattr(hypothesis, name) for name in names}
    for name, table in (("attention", hypothesis.attention), ("logits", hypothesis.logits)):
        if table is not None:
            values = table.astype(object)
            values[~np.isfinite(table)] = None  # JSON has no -inf, the logit of an unlisted token
            record[name] = values.tolist()
    return record
