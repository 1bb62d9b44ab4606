"""Which of the files that PyInstaller finds belong in the bundle."""

import re
import sys
from pathlib import Path, PurePath

# Our dependencies import these only for features that Tulkki does not use.
UNUSED_MODULES = [
    "PIL._avif",
    "_distutils_hack",
    "cryptography",
    "curses",
    "fsspec",
    "hf_xet",
    "huggingface_hub.cli",
    "huggingface_hub.inference",
    "lxml.objectify",
    "pkg_resources",
    "rapidocr",  # only its networks are taken
    "readline",
    "requests",
    "setuptools",
    "tkinter",
    "urllib3",
]
_QT_LIBRARIES = {"Core", "Gui", "Widgets", "Svg", "Network", "DBus", "XcbQpa", "WaylandClient"}
_QT_PLUGINS = {
    "iconengines": "qsvgicon",
    "imageformats": "qsvg",
    "platforminputcontexts": "(compose|ibus)platforminputcontextplugin",
    "platforms": "q(xcb|wayland|offscreen|windows|cocoa)",
    "platformthemes": "qxdgdesktopportal",
    "styles": ".*",
    "wayland-decoration-client": "adwaita|bradient",
    "wayland-shell-integration": "xdg-shell",
}
# What Python itself links. The desktop's libraries must match its drivers, so they stay out.
PYTHONS_LIBRARIES = re.compile(r"lib(bz2|crypto|ffi|lzma|mpdec|sqlite3|ssl|uuid)\.so")
_CATALOGUES = Path(__file__).parent.parent / "resources" / "tulkki_resources" / "translations"
_SPOKEN = "|".join(path.stem for path in _CATALOGUES.glob("*.qm"))
# ONNX Runtime's library for C, Pillow's AVIF, and the locales that the window does not speak.
_UNUSED_FILES = re.compile(
    rf"libonnxruntime\.so|PIL/_avif|babel/locale-data/(?!(root|{_SPOKEN})\.dat)"
)


def is_wanted(name: str, source: str) -> bool:
    """`name` is the file's place in the bundle. `source` is its origin, or a link's target."""
    if is_from_linux_system(source):
        return bool(PYTHONS_LIBRARIES.match(name))
    if _UNUSED_FILES.search(PurePath(name).as_posix()):
        return False
    if PurePath(name).parts[0].endswith(".dist-info"):
        return PurePath(name).name == "METADATA"  # for versions; the rest names the builder's paths
    return _is_used_by_qt(PurePath(name)) and _is_used_by_qt(PurePath(source))


def is_from_linux_system(source: str) -> bool:
    path = Path(source)
    is_python = path.name.startswith("libpython") or any("python3" in p for p in path.parts[:-1])
    is_system = source.startswith(("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"))
    return sys.platform == "linux" and is_system and not is_python


def _is_used_by_qt(path: PurePath) -> bool:
    if "PySide6" not in path.parts:
        return True
    parts = path.parts[path.parts.index("PySide6") :]
    if path.name == "opengl32sw.dll":
        return False
    if "translations" in parts:
        return bool(re.fullmatch(rf"qtbase_({_SPOKEN})(_CN)?\.qm", path.name))
    if "plugins" in parts:
        wanted = _QT_PLUGINS.get(path.parent.name)
        return bool(wanted and re.fullmatch(wanted, path.stem.removeprefix("lib")))
    library = re.search(r"Qt6?([A-Z]\w*)\.(so|dll|framework)", "/".join(parts))
    return not library or library[1] in _QT_LIBRARIES
