"""Keeping a damaged file, so that what is in it can still be rescued by hand."""

import secrets
from pathlib import Path

from tulkki_engine.atomic import rename


def set_aside(path: Path) -> Path:
    aside = path.with_suffix(f".damaged-{secrets.token_hex(3)}{path.suffix}")
    rename(path, aside)
    return aside
