"""Small versioned JSON files, and what becomes of a damaged file."""

import json
import secrets
from pathlib import Path
from typing import Any

from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki_engine import rename, replacing


class NewerFormat(StoreError):
    """Written by a later Tulkki, and so to be left alone."""


def read_record(path: Path, version: int) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes(), parse_int=_whole_number)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or type(record.get("format")) is not int:
        raise StoreError(tr("{path} is damaged", path=path))
    if record["format"] > version:
        raise NewerFormat(
            tr(
                "{path} has format {found}, from a newer Tulkki; this one reads {known}",
                path=path,
                found=record["format"],
                known=version,
            )
        )
    return record


def _whole_number(digits: str) -> int:
    if len(digits) > 20:  # it would overflow wherever it was used
        raise ValueError(digits)
    return int(digits)


def write_record(path: Path, version: int, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    stamp = {"format": version}  # first in the file, and in place of the one that was read
    with replacing(path) as file:
        file.write(json.dumps(stamp | record | stamp, indent=1).encode())


def set_aside(path: Path) -> Path:
    """Keeps a damaged file, so that what is in it can still be rescued by hand."""
    aside = path.with_suffix(f".damaged-{secrets.token_hex(3)}{path.suffix}")
    rename(path, aside)
    return aside
