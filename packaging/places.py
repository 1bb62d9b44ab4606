"""The folders and names of a build."""

from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
WORK = ROOT / "build" / "bundle"
DIST = ROOT / "dist"
FOLDER = DIST / "tulkki"
APP_ID = "invalid.tulkki.Tulkki"  # a reserved domain, reversed: the project owns none
