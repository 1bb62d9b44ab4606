"""Runs the command line in forks of one process, which spares each run a second of imports.

It reads a JSON request a line, and answers with the fork's id and then its exit status.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

_CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.chmod"}
_CPU_SECONDS = 30
_IMPORTED_LATE = (
    "asyncio",
    "encodings.idna",
    "huggingface_hub.file_download",
    "multiprocessing.synchronize",
    "tulkki.models.installing",
)


def obey_permissions():
    """Root ignores permission bits only by its capabilities, which any process may give up."""
    version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if ctypes.CDLL(None, use_errno=True).capset(version_3, (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "capset failed")


def _kill_before_change(number):
    """SIGKILL, just before the `number`th time that a file is made, renamed or deleted."""
    changes = 0

    def watch(event, arguments):
        nonlocal changes
        if event == "open":
            path, _, flags = arguments
            is_change = flags & os.O_CREAT and not isinstance(path, int) and not Path(path).exists()
        elif event == "os.mkdir":
            is_change = not Path(arguments[0]).is_dir()
        else:
            is_change = event in _CHANGES
        changes += bool(is_change)
        if is_change and changes == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def _limit(spare_megabytes):
    """An allocation beyond the cap fails, touched or not, and an endless loop is killed."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (spare_megabytes << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS,) * 2)


def _announce_locking():
    def watch(event, _):
        if event == "fcntl.flock":
            os.write(1, b"locking\n")

    sys.addaudithook(watch)


def _prepare(request):
    for descriptor, name in enumerate(("out", "err"), 1):
        os.dup2(os.open(request[name], os.O_WRONLY), descriptor)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.environ.clear()
    os.environ.update(request["environment"])
    if request.get("obeys_permissions"):
        obey_permissions()
    if request.get("spare_megabytes"):
        _limit(request["spare_megabytes"])
    if request.get("announces_locking"):
        _announce_locking()
    if request.get("kill_at"):
        _kill_before_change(request["kill_at"])


def _warm_up():
    """Does once what is slow the first time."""
    import httpx2

    from tests.faults import tiny
    from tulkki import languages
    from tulkki.models import catalogue
    from tulkki_engine import Translator

    for module in _IMPORTED_LATE:
        import_module(module)
    catalogue.entries(), languages.find("en"), httpx2.Client().close()
    with tempfile.TemporaryDirectory() as scratch:
        Translator(tiny.write(Path(scratch, "model")), threads=1).translate(["Hi."])
    gc.freeze()  # or each fork's collector would copy every page


def _serve():
    from tulkki.cli.main import main

    _warm_up()
    for line in sys.stdin:
        request = json.loads(line)
        if "wait_for" in request:
            print(os.waitstatus_to_exitcode(os.waitpid(request["wait_for"], 0)[1]), flush=True)
        elif child := os.fork():
            print(child, flush=True)
        else:
            status = 70
            try:
                _prepare(request)
                status = main(request["arguments"])
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stderr.flush()
                os._exit(status)


if __name__ == "__main__":
    _serve()
