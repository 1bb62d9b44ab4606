"""Checks that run.py can set Tulkki up without a compiler, on every system and Python we claim.

python -m tools.check_wheels             all of them
python -m tools.check_wheels macos -v    those whose name has "macos", and what pip chose
"""

import argparse
import io
import os
import re
import sys
import tempfile
import tomllib
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from unittest.mock import patch

from pip._internal.cli.main import main as pip
from pip._internal.index import package_finder
from pip._internal.index.collector import IndexContent
from pip._internal.models.link import Link
from pip._vendor.packaging.markers import Marker

from run import PIP_OPTIONS, ROOT

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
_FAMILIES = {"Windows": ("nt", "win32"), "Darwin": ("posix", "darwin"), "Linux": ("posix", "linux")}


@dataclass(frozen=True)
class System:
    """An operating system on one kind of processor, as wheels and markers name it."""

    name: str
    family: str
    release: str
    machine: str
    platforms: tuple[str, ...]
    pythons: tuple[str, ...] = PYTHONS

    def markers(self, python: str) -> dict[str, str]:
        os_name, sys_platform = _FAMILIES[self.family]
        return {
            "os_name": os_name,
            "sys_platform": sys_platform,
            "platform_system": self.family,
            "platform_release": self.release,
            "platform_machine": self.machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
            "implementation_version": f"{python}.0",
        }


def _manylinux(machine: str, glibc: int) -> tuple[str, ...]:
    """pip adds the older versions of macOS by itself, but not those of glibc."""
    versions = [f"manylinux_2_{minor}" for minor in range(glibc, 16, -1)]
    return tuple(f"{version}_{machine}" for version in (*versions, "manylinux2014"))


# The oldest release of each, since a newer one takes the same wheels.
# docs/installing.md says why some Pythons are left out.
SYSTEMS = (
    System("windows-x64", "Windows", "10", "AMD64", ("win_amd64",)),
    System("windows-arm", "Windows", "11", "ARM64", ("win_arm64",), PYTHONS[1:]),
    System("macos-13-intel", "Darwin", "22.6.0", "x86_64", ("macosx_13_0_x86_64",), PYTHONS[:4]),
    System("macos-13-arm", "Darwin", "22.6.0", "arm64", ("macosx_13_0_arm64",), PYTHONS[:4]),
    System("macos-14-arm", "Darwin", "23.6.0", "arm64", ("macosx_14_0_arm64",), PYTHONS[4:]),
    System("linux-x64", "Linux", "5.14.0", "x86_64", _manylinux("x86_64", 34)),
    System("linux-arm", "Linux", "6.8.0", "aarch64", _manylinux("aarch64", 39)),
)

_parse_links = package_finder.parse_links
_pages: dict[str, list[tuple[str, Link]]] = {}


def _wheels_for(system: System, python: str, page: IndexContent) -> list[Link]:
    """Only for speed: pip would spend nine tenths of its time on files that can't fit."""
    if page.url not in _pages:
        _pages[page.url] = [(link.filename, link) for link in _parse_links(page)]
    wheel = re.compile(
        rf"-(?:cp{python.replace('.', '')}-\w+|[\w.]+-(?:abi3|none))"
        rf"-(?:any|.*{system.platforms[0][:3]}.*)\.whl$"
    )
    return [link for name, link in _pages[page.url] if wheel.search(name)]


def requirements(project: Path) -> list[str]:
    """What `run.py test` installs, which includes what `run.py` does."""
    declared = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))
    return [
        *declared["build-system"]["requires"],
        *declared["project"]["dependencies"],
        *declared["project"]["optional-dependencies"].get("pictures", []),
        *declared["project"]["optional-dependencies"]["test"],
    ]


def download(project: Path, system: System, python: str, folder: str) -> tuple[bool, str]:
    """Whether pip found a wheel of everything, and what it said."""
    arguments = ["download", "--only-binary=:all:", "--dest", folder, "--python-version", python]
    arguments += [f"--platform={each}" for each in system.platforms]
    evaluate, markers, said = Marker.evaluate, system.markers(python), io.StringIO()

    # pip has no option for this: whatever --platform says, it asks the running machine.
    def evaluate_there(marker: Marker, environment: dict[str, str] | None = None) -> bool:
        return evaluate(marker, markers | (environment or {}))

    with (
        patch.object(Marker, "evaluate", evaluate_there),
        patch.object(package_finder, "parse_links", partial(_wheels_for, system, python)),
        chdir(project),
        redirect_stdout(said),
        redirect_stderr(said),
    ):
        status = pip([*arguments, *PIP_OPTIONS, *requirements(project)])
    return status == 0, said.getvalue()


def check(project: Path, system: System) -> list[tuple[str, bool, str]]:
    with tempfile.TemporaryDirectory() as folder:  # most wheels serve every Python
        return [(python, *download(project, system, python, folder)) for python in system.pythons]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", nargs="?", default="", help="part of a system's name")
    parser.add_argument("--project", type=Path, default=ROOT, help="default: this clone")
    parser.add_argument("-v", "--verbose", action="store_true", help="show all that pip says")
    given = parser.parse_args()
    systems = [system for system in SYSTEMS if given.name in system.name]
    if not systems:
        parser.error(f"the systems are {', '.join(system.name for system in SYSTEMS)}")
    status = 0
    with ProcessPoolExecutor(min(len(systems), os.cpu_count() or 1)) as pool:
        outcomes = pool.map(check, repeat(given.project.resolve()), systems)
        for system, results in zip(systems, outcomes, strict=True):
            for python, found, said in results:
                print(f"{system.name}, Python {python}: {'ok' if found else 'FAILED'}", flush=True)
                if given.verbose:
                    print(said)
                elif not found:
                    print(said[max(0, said.find("ERROR")) :])
                if not found:
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
