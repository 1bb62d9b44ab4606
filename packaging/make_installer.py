"""Packs dist/tulkki as a Windows installer. Needs NSIS."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from places import DIST, FOLDER, PACKAGING, WORK

from tulkki.formats.table import BY_ENDING


def write_suffix_macro(path: Path) -> Path:
    calls = [f"  !insertmacro ${{ACTION}} {suffix}" for suffix in BY_ENDING]
    path.write_text("\n".join(["!macro EachSuffix ACTION", *calls, "!macroend", ""]))
    return path


def main() -> None:
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    compiler = shutil.which("makensis") or shutil.which("makensis", path=usual_place)
    if not compiler:
        sys.exit("NSIS is missing. `winget install NSIS.NSIS` installs it.")
    installer = DIST / f"tulkki-{version('tulkki')}-setup.exe"
    values = {
        "VERSION": version("tulkki"),
        "FOLDER": FOLDER,
        "ICON": WORK / "tulkki.ico",
        "SUFFIXES": write_suffix_macro(WORK / "suffixes.nsh"),
        "INSTALLER": installer,
    }
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    script = PACKAGING / "windows" / "installer.nsi"
    subprocess.run([compiler, "-V2", "-WX", *definitions, script], check=True)
    print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
