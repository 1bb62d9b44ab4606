"""Builds dist/tulkki, a folder that needs no Python, and this system's package of it.

python3 packaging/build.py            with a .deb, a Windows installer or a .dmg
python3 packaging/build.py --folder   the folder alone
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv

from places import DIST, PACKAGING, ROOT, WORK

PYTHON = WORK / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PACKAGERS = {"linux": "make_deb.py", "win32": "make_installer.py", "darwin": "make_dmg.py"}


def run(*arguments: object) -> None:
    if subprocess.call([str(each) for each in (PYTHON, *arguments)], cwd=ROOT):
        sys.exit("The build failed; the message above says why.")


def install() -> None:
    """Into an environment of its own, so that only what a wheel holds can reach the bundle."""
    if not PYTHON.exists():
        venv.create(WORK / "venv", with_pip=True, symlinks=os.name != "nt")
    for stale in (ROOT / "build").glob("lib.*"):  # setuptools would ship what it left there
        shutil.rmtree(stale)
    run(
        "-m",
        "pip",
        "install",
        "-q",
        "--prefer-binary",
        "-c",
        "constraints.txt",
        ".[bundle,pictures]",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", action="store_true", help="make no package of the folder")
    options = parser.parse_args()
    install()
    places = ("--distpath", DIST, "--workpath", WORK / "pyinstaller")
    # -P keeps the checkout, with its own metadata, off the import path.
    bundler = ("-P", "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN")
    run(*bundler, *places, PACKAGING / "tulkki.spec")
    if not options.folder:
        run(PACKAGING / PACKAGERS[sys.platform])


if __name__ == "__main__":
    main()
