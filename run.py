"""Sets Tulkki up in .venv on first use, then starts it.

python3 run.py                 the window
python3 run.py translate ...   any other tulkki command
python3 run.py test            the tests
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# An older release with a wheel is better than a newer one that needs a compiler.
PIP_OPTIONS = ["--prefer-binary", "-c", "constraints.txt"]


def set_up(extras: str) -> None:
    """Installs again only when the dependencies or the kernel's source have changed."""
    inputs = [
        ROOT / "pyproject.toml",
        ROOT / "constraints.txt",
        *sorted(ROOT.glob("engine/**/*.[ch]")),
    ]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting up Tulkki. This takes a minute, once.", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")) and subprocess.call(
        [sys.executable, "-m", "venv", VENV]
    ):
        sys.exit("Python's venv module is missing. On Debian: sudo apt-get install python3-venv")
    install = [PYTHON, "-m", "pip", "install", "-q", *PIP_OPTIONS, "-e", f".{extras}"]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_text(digest)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tulkki needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    set_up("[pictures,test]" if testing else "[pictures]")
    command = [str(PYTHON), "-m", "tulkki", *arguments]
    if testing:
        os.chdir(ROOT)
        command[2:4] = ["pytest"]
    if os.name == "nt":
        return subprocess.call(command)
    return os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
