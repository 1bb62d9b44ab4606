"""Keeping a damaged file, so that what is in it can still be rescued by hand."""

import secrets
from pathlib import Path


def set_aside(path: Path) -> Path:
    return path.rename(path.with_suffix(f".damaged-{secrets.token_hex(3)}{path.suffix}"))
