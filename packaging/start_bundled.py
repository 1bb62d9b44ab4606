"""The bundle's entry point."""

import ctypes
import multiprocessing
import os
import sys

from tulkki.__main__ import start


def hide_bundle_from_children() -> None:
    """A program opened from Tulkki must load its own libraries and Qt plugins, not ours.

    Our own are still found: the loader has read its path, and Qt has a built-in qt.conf.
    """
    bundle: str = sys._MEIPASS
    for name in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PATH", "QT_PLUGIN_PATH"):
        if name in os.environ:
            others = [each for each in os.environ[name].split(os.pathsep) if bundle not in each]
            if others:
                os.environ[name] = os.pathsep.join(others)
            else:
                del os.environ[name]
    for name in ("LD_LIBRARY_PATH_ORIG", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    # With these, a second Tulkki would take itself for our worker and skip its own setup.
    for name in [each for each in os.environ if each.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "win32":
        os.add_dll_directory(bundle)  # unlike the directory below, this one is not inherited
        ctypes.windll.kernel32.SetDllDirectoryW(None)


if __name__ == "__main__":
    multiprocessing.freeze_support()  # on macOS, tqdm's lock starts this program as its tracker
    hide_bundle_from_children()
    sys.exit(start())
