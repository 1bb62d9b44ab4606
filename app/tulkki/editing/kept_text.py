"""The window's text and its corrections, as they are kept from one start to the next."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from tulkki.editing.corrections import Correction, Key
from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat, read_record, set_aside
from tulkki_engine import replacing

FORMAT = 1


class KeptText(NamedTuple):
    """`html` is empty unless the text is formatted."""

    text: str
    html: str
    corrections: dict[Key, Correction]
    profile: str
    """The key of the one that they were made in."""


def read(path: Path) -> KeptText | None:
    try:
        record = read_record(path, FORMAT)
        texts = [record["text"], record["html"], record.get("profile", "")]
        text, html, profile = _typed(texts, str, str, str)
        return KeptText(text, html, dict(map(_correction, record["corrections"])), profile)
    except FileNotFoundError:
        return None
    except NewerFormat:
        raise
    except (StoreError, KeyError, TypeError):
        raise StoreError(
            tr("it was damaged, and has been set aside as {name}", name=set_aside(path))
        ) from None


def write(path: Path, kept: KeptText | None) -> None:
    """None deletes it."""
    if kept is None:
        path.unlink(missing_ok=True)
        return
    corrections = [
        [key, each.text, each.gap or [], sorted(each.group), each.is_accepted]
        for key, each in kept.corrections.items()
    ]
    record = {"format": FORMAT, **kept._asdict(), "corrections": corrections}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, 0o600) as file:
        file.write(json.dumps(record).encode())


def _correction(row: object) -> tuple[Key, Correction]:
    key, text, gap, group, is_accepted = _typed(row, list, str, list, list, bool)
    changed_gap = tuple(_typed(gap, str, str)) if gap else None
    return _key(key), Correction(text, None, changed_gap, frozenset(map(_key, group)), is_accepted)


def _key(row: object) -> Key:
    return Key(*_typed(row, str, str, str, int))


def _typed(row: Any, *kinds: type) -> Any:
    if not isinstance(row, list) or len(row) != len(kinds) or not all(map(isinstance, row, kinds)):
        raise TypeError
    return row
