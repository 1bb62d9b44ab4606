"""Packs dist/Tulkki.app as a macOS disk image."""

import platform
import shutil
import subprocess
from importlib.metadata import version

from places import DIST, WORK


def main() -> None:
    stage = WORK / "dmg"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    # ditto keeps the links and attributes that the signature covers.
    subprocess.run(["ditto", DIST / "Tulkki.app", stage / "Tulkki.app"], check=True)
    subprocess.run(["codesign", "--verify", "--deep", stage / "Tulkki.app"], check=True)
    (stage / "Applications").symlink_to("/Applications")
    image = DIST / f"tulkki-{version('tulkki')}-{platform.machine()}.dmg"
    form = ("-volname", "Tulkki", "-fs", "HFS+", "-format", "ULMO")  # ULMO is LZMA
    subprocess.run(["hdiutil", "create", "-ov", *form, "-srcfolder", stage, image], check=True)
    print(f"{image}: {image.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
