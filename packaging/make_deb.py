"""Packs dist/tulkki as a .deb. Needs dpkg-dev, shared-mime-info and the two validators."""

import gzip
import os
import shutil
import subprocess
import sys
import time
from email.utils import formatdate
from importlib.metadata import version
from pathlib import Path
from string import Template

from contents import PYTHONS_LIBRARIES
from icons import DRAWING, write_icon
from places import APP_ID, DIST, FOLDER, PACKAGING, ROOT, WORK

from tulkki.formats.table import BY_ENDING

STAGE = WORK / "deb"
TREE = STAGE / "debian" / "tulkki"  # where dpkg-shlibdeps expects a package's files
PROGRAM = TREE / "usr/lib/tulkki"
SHARE = TREE / "usr/share"
VERSION = version("tulkki")
MAINTAINER = "{} <{}>".format(
    os.environ.get("DEBFULLNAME", "Tulkki contributors"),
    os.environ.get("DEBEMAIL", "contributors@tulkki.invalid"),
)
_ICON_SIZES = (48, 64, 128, 256)


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=STAGE, text=True).strip()


def write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def filled(template: str, **values: object) -> bytes:
    return Template((PACKAGING / "linux" / template).read_text()).substitute(values).encode()


def add_program() -> None:
    shutil.copytree(FOLDER, PROGRAM, symlinks=True)
    for path in (PROGRAM / "_internal").iterdir():
        if PYTHONS_LIBRARIES.match(path.name):  # the system's copies get security updates
            path.unlink()
    (TREE / "usr/bin").mkdir()
    (TREE / "usr/bin/tulkki").symlink_to("../lib/tulkki/tulkki")


def add_documents() -> None:
    others = b"\nThe licences of the bundled libraries are in /usr/lib/tulkki/licences.\n"
    write(SHARE / "doc/tulkki/copyright", (ROOT / "LICENSE").read_bytes() + others)
    changes = filled(
        "changelog", version=VERSION, maintainer=MAINTAINER, date=formatdate(localtime=True)
    )
    write(SHARE / "doc/tulkki/changelog.gz", gzip.compress(changes, mtime=0))


def media_types() -> list[str]:
    """The desktop's names for the formats that Tulkki opens."""
    lines = Path("/usr/share/mime/globs2").read_text().splitlines()
    known: dict[str, str] = {}
    for _weight, name, pattern, *_ in (each.split(":") for each in lines if each[0] != "#"):
        known.setdefault(pattern.removeprefix("*"), name)  # the likeliest comes first
    if unknown := set(BY_ENDING) - known.keys():
        print(f"The desktop has no type for {', '.join(sorted(unknown))}", file=sys.stderr)
    return sorted({known[suffix] for suffix in BY_ENDING if suffix in known})


def add_desktop_files() -> None:
    entry = filled("tulkki.desktop", media_types="".join(f"{each};" for each in media_types()))
    output_of("desktop-file-validate", write(SHARE / "applications/tulkki.desktop", entry))
    icons = SHARE / "icons/hicolor"
    write(icons / "scalable/apps/tulkki.svg", DRAWING)
    for size in _ICON_SIZES:
        write_icon(icons / f"{size}x{size}/apps/tulkki.png", size)
    today = time.strftime("%Y-%m-%d")
    facts = filled("metainfo.xml", app_id=APP_ID, version=VERSION, date=today)
    metainfo = write(SHARE / f"metainfo/{APP_ID}.metainfo.xml", facts)
    subprocess.run(["appstreamcli", "validate", "--no-net", metainfo], check=True)


def regular_files() -> list[Path]:
    return sorted(path for path in TREE.rglob("*") if path.is_file() and not path.is_symlink())


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def dependencies() -> str:
    """From the symbols that the binaries use. A library that is nowhere to be found is an error."""
    write(STAGE / "debian/control", b"Source: tulkki\n\nPackage: tulkki\nArchitecture: any\n")
    binaries = list(filter(is_binary, regular_files()))
    private = sorted({f"-l{path.parent}" for path in binaries})
    found = output_of("dpkg-shlibdeps", "-O", "--warnings=0", *private, *binaries)
    return found.removeprefix("shlibs:Depends=")


def main() -> None:
    shutil.rmtree(STAGE, ignore_errors=True)
    add_program()
    add_documents()
    add_desktop_files()
    files = regular_files()
    (TREE / "DEBIAN").mkdir()
    architecture = output_of("dpkg", "--print-architecture")
    control = filled(
        "control",
        version=VERSION,
        architecture=architecture,
        maintainer=MAINTAINER,
        kibibytes=sum(path.stat().st_size // 1024 + 1 for path in files),
        depends=dependencies(),
    )
    write(TREE / "DEBIAN/control", control)
    sums = subprocess.check_output(["md5sum", *(p.relative_to(TREE) for p in files)], cwd=TREE)
    write(TREE / "DEBIAN/md5sums", sums)
    for path in (TREE, *TREE.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path == PROGRAM / "tulkki" else 0o644)
    package = DIST / f"tulkki_{VERSION}_{architecture}.deb"
    output_of("dpkg-deb", "--root-owner-group", "-Zxz", "-z9", "--build", TREE, package)
    print(f"{package}: {package.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
