"""Gathers the licence of everything that is in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from contents import is_from_linux_system
from places import PACKAGING

_TEXTS = PACKAGING / "licences"
_LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
# These wheels name a licence but do not hold its text.
_TEXTS_FOR = {
    "pyside6_essentials": ["LGPL-3.0-only.txt", "GPL-3.0-only.txt", "Qt.txt", "ICU.txt"],
    "shiboken6": ["LGPL-3.0-only.txt", "GPL-3.0-only.txt"],
    "fpdf2": ["GPL-3.0-only.txt"],  # which its LGPL builds on
    "flatbuffers": ["Apache-2.0.txt"],
    "sentencepiece": ["Apache-2.0.txt", "libgomp.txt", "GPL-3.0-only.txt"],
}


def write_notices(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the origins of the bundled files. A package with no licence is an error."""
    shutil.rmtree(folder, ignore_errors=True)
    origins = {Path(each).resolve() for each in sources}
    bundled = [each for each in distributions() if origins & set(_files_of(each))]
    bundled.append(distribution("pyinstaller"))  # its loader starts the program
    texts = {each.name: _texts_of(each) for each in bundled}
    texts["Python"] = [_pythons_licence()]
    for library in filter(is_from_linux_system, map(str, origins)):
        package = _debian_package_of(Path(library))
        texts[package] = [Path("/usr/share/doc", package, "copyright")]
    for name, paths in texts.items():
        (folder / name).mkdir(parents=True)
        joined = "\n\n".join(f"==== {p.name}\n\n{p.read_text('utf-8', 'replace')}" for p in paths)
        (folder / name / "LICENSE.txt").write_text(joined, "utf-8")
    lines = sorted({_summary_of(each) for each in bundled}, key=str.lower)
    (folder / "SUMMARY.txt").write_text("\n".join([f"Python {sys.version}", *lines, ""]), "utf-8")


def _files_of(package: Distribution) -> list[Path]:
    return [Path(each.locate()).resolve() for each in package.files or ()]


def _texts_of(package: Distribution) -> list[Path]:
    own = [
        Path(each.locate())
        for each in package.files or ()
        if (each.parts[0].endswith(".dist-info") or len(each.parts) == 2)
        and _LICENCE_FILE.search(str(each))
        and each.suffix != ".py"
    ]
    texts = own + [_TEXTS / name for name in _TEXTS_FOR.get(package.name.lower(), ())]
    if not texts:
        sys.exit(f"{package.name} holds no licence; give it one in packaging/notices.py")
    return texts


def _summary_of(package: Distribution) -> str:
    facts = [package.metadata.get(key) for key in ("License-Expression", "Author", "Author-email")]
    return "; ".join([f"{package.name} {package.version}", *filter(None, facts)])


def _pythons_licence() -> Path:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for path in Path(folder).glob("LICENSE*.txt"):
            return path
    sys.exit("This Python has no LICENSE.txt to ship with it")


def _debian_package_of(library: Path) -> str:
    # dpkg may know the file under /lib or under /usr/lib.
    pattern = f"*/{library.parent.name}/{library.name}"
    return subprocess.check_output(["dpkg-query", "-S", pattern], text=True).partition(":")[0]
