"""Firefox's own engine, the WebAssembly build of Bergamot, as a peer. It needs Node.js and npm."""

import argparse
import os
import subprocess
from pathlib import Path

from benchmarks import material

PACKAGE = "@browsermt/bergamot-translator@0.4.9"


def arguments(description: str) -> argparse.Namespace:
    given = material.arguments(description).parse_args()
    if not (given.work / "npm" / "node_modules").exists():
        subprocess.run(["npm", "install", "--prefix", given.work / "npm", PACKAGE], check=True)
    return given


def run(work: Path, folder: Path, lines: list[str], *settings: str) -> tuple[list[str], float]:
    """The translations, and the processor's seconds for them once the model was loaded and warm."""
    done = subprocess.run(
        ["node", Path(__file__).with_name("bergamot.cjs"), folder, *settings],
        input="\n".join(lines),
        env=os.environ | {"NODE_PATH": str(work / "npm" / "node_modules")},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    *texts, seconds = done.stdout.removesuffix("\n").split("\n")
    return texts, float(seconds)
