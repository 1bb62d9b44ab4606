"""The check of wheels must fail where a set-up would. pip sees only wheels that are made here."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = """
build-system.requires = []
project.dependencies = ["outer"]
project.optional-dependencies.test = []
"""


def write_wheel(folder, name, version, tag, requires=""):
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}"
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
        wheel.writestr(f"{name}-{version}.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")


def test_a_pinned_wheel_that_only_another_system_needs_is_missed(tmp_path):
    needed = "Requires-Dist: inner; sys_platform == 'darwin' and python_version >= '3.14'\n"
    write_wheel(tmp_path, "outer", "1", "py3-none-any", needed)
    write_wheel(tmp_path, "inner", "1", "cp311-abi3-macosx_11_0_universal2")
    write_wheel(tmp_path, "inner", "2", "cp311-abi3-macosx_13_0_arm64")
    write_wheel(tmp_path, "inner", "2", "cp311-abi3-macosx_14_0_x86_64")
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "constraints.txt").write_text("inner==2\n")
    done = subprocess.run(
        [sys.executable, "-m", "tools.check_wheels", "macos-13", "--project", tmp_path],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tmp_path.as_uri()},
        capture_output=True,
        text=True,
    )
    failed = [line for line in done.stdout.splitlines() if line.endswith("FAILED")]
    assert failed == ["macos-13-intel, Python 3.14: FAILED"]
    assert (done.returncode, done.stdout.count(": ok")) == (1, 7)
