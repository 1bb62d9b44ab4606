# PyInstaller's recipe. packaging/build.py runs it.
import shutil
import subprocess
import sys
from importlib.metadata import version

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from contents import UNUSED_MODULES, is_wanted
from icons import write_icon
from notices import write_notices
from places import APP_ID, FOLDER, PACKAGING, WORK

from tulkki.formats.table import BY_ENDING
from tulkki_engine import kernel_name

if kernel_name() is None:
    sys.exit("The kernel was not built, or can't run here. `pip install -v .` shows why.")

analysis = Analysis(
    [str(PACKAGING / "start_bundled.py")],
    hiddenimports=[
        *collect_submodules("tulkki"),
        *collect_submodules("yasbd.rules"),
        "tulkki_engine.compute._native",
        "tulkki_resources",
        "simplemma",  # only looked up, to find its word lists
    ],
    datas=[
        *collect_data_files("tulkki_resources"),
        *collect_data_files("rapidocr", includes=["models/PP-OCRv6_*.onnx"]),
        *collect_data_files("simplemma", excludes=["**/enm.plzma", "**/grc.plzma"]),
        *copy_metadata("tulkki", recursive=True),
    ],
    excludes=UNUSED_MODULES,
    # yasbd lists its own folder of rules, and fpdf's LGPL lets the user replace it.
    module_collection_mode={"yasbd": "py", "fpdf": "py"},
)
binaries = [each for each in analysis.binaries if is_wanted(*each[:2])]
datas = [each for each in analysis.datas if is_wanted(*each[:2])]

shipped = [*analysis.pure, *binaries, *(each for each in datas if ".dist-info" not in each[0])]
write_notices([source for _, source, _ in shipped if source], WORK / "licences")
archive = PYZ(analysis.pure)


def program(name, console, icon=None):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(icon),
        upx=False,
    )


if sys.platform == "win32":
    icon = write_icon(WORK / "tulkki.ico", 256)
    programs = [program("tulkki", True, icon), program("tulkki-window", False, icon)]
else:
    programs = [program("tulkki", sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name=FOLDER.name, upx=False)
shutil.copytree(WORK / "licences", FOLDER / "licences")
write_icon(FOLDER / "tulkki.png", 256)

if sys.platform == "linux":
    # Only Python and the kernel carry debugging data, and strip can damage a wheel's libraries.
    patterns = ("libpython*", "lib-dynload/*.so", "tulkki_engine/**/*.so")
    unstripped = [path for each in patterns for path in FOLDER.rglob(each)]
    subprocess.run(["strip", "--strip-unneeded", *unstripped], check=True)

if sys.platform == "darwin":
    documents = {
        "CFBundleTypeName": "Document",
        "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in BY_ENDING],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
    }
    BUNDLE(
        folder,
        Tree(str(WORK / "licences"), prefix="licences"),
        name="Tulkki.app",
        icon=str(write_icon(WORK / "tulkki.icns", 1024)),
        bundle_identifier=APP_ID,
        version=version("tulkki"),
        info_plist={
            "CFBundleDocumentTypes": [documents],
            "LSApplicationCategoryType": "public.app-category.productivity",
        },
    )
