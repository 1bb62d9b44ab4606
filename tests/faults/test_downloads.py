"""Faults in the middle of a download. tests/model_store/test_installing.py has the simpler ones."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

from tests.faults import tiny
from tests.faults.tiny import REPO, WEIGHTS
from tests.support.hub import COMMIT
from tulkki.errors import DownloadError, Refused
from tulkki.models import changes, installed
from tulkki.storage.home import find_home

HALF = len(tiny.weights()) // 2


def partial():
    return find_home().staging / installed.folder_name(REPO) / COMMIT / WEIGHTS


def has_weights(model):
    return (model.folder / WEIGHTS).read_bytes() == tiny.files()[WEIGHTS]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_stall_times_out_by_itself_and_the_download_goes_on(hub, get_tiny, monkeypatch):
    # Short only for the GET that stalls, so that a slow machine times nothing else out.
    short = iter([0.3])
    timeout = property(lambda _: next(short, 60) if partial().exists() else 60)
    monkeypatch.setattr("tulkki.models.hub.Repo._timeout", timeout)
    hub.faults = ["stall"]
    assert has_weights(get_tiny())
    assert hub.stalled.is_set()
    assert len(hub.gets(WEIGHTS)) > 1


def test_a_connection_that_always_stalls_is_given_up(hub, get_tiny, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.1)
    hub.faults = ["silence"] * 9
    with pytest.raises(DownloadError, match="connection to"):
        get_tiny()
    assert installed.scan(find_home()) == ([], {})


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (403, Refused, "refused"),
        (404, Refused, "does not have"),
        (429, DownloadError, "limiting downloads"),
        (500, DownloadError, "has a problem"),
        (511, DownloadError, "sign in"),
        ("portal", DownloadError, "sign in"),
        ("unsized-portal", DownloadError, "sign in"),
        ("portal-redirect", DownloadError, "sign in"),
    ],
)
def test_a_fault_halfway_is_named_and_costs_nothing_that_arrived(hub, get_tiny, fault, kind, cause):
    hub.faults = ["drop", *[fault] * 9]
    with pytest.raises(DownloadError, match=cause) as caught:
        get_tiny()
    assert (type(caught.value), installed.scan(find_home())) == (kind, ([], {}))
    hub.faults, hub.requests = [], []
    assert has_weights(get_tiny())
    assert [headers.get("Range") for headers in hub.gets(WEIGHTS)] == [f"bytes={HALF}-"]


def test_a_failed_repair_leaves_the_model_where_it_was(hub, get_tiny):
    model = get_tiny()
    (model.folder / "target.spm").write_bytes(b"damaged")
    hub.faults = [500] * 9
    with pytest.raises(DownloadError):
        get_tiny()
    assert (installed.scan(find_home())[0], has_weights(model)) == ([model], True)


def test_a_write_that_finds_the_disk_full(tulkki, get_tiny):
    partial().parent.mkdir(parents=True)
    partial().symlink_to("/dev/full")
    status, _, err = tulkki("models", "install", REPO)
    assert (status, installed.scan(find_home())) == (1, ([], {}))
    assert err.endswith("\ntulkki: the disk is full; free some space and try again\n")
    partial().unlink()
    assert has_weights(get_tiny())


FILLING_DISK = """
import os, sys
from tulkki.errors import DownloadError
from tulkki.models import changes
from tulkki.models import installed
from tulkki.models import installing
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken

filler = find_home().models.with_name("filler")

def fill_up(done, total):
    if done > total // 2 and not filler.exists():
        free = os.statvfs(filler.parent)
        filler.write_bytes(bytes(free.f_bavail * free.f_frsize))

try:
    installing.install(find_home(), sys.argv[1], fill_up, CancelToken())
except DownloadError as error:
    print(error, installed.scan(find_home()))
filler.unlink()
model = installing.install(find_home(), sys.argv[1], lambda *_: None, CancelToken())
fill_up(1, 1)
installed.verify(model, CancelToken())
changes.remove(find_home(), model.id)
print(installed.disk_used(find_home()))
"""


def test_a_real_disk_fills_up_then_the_download_resumes_and_can_be_removed(hub):
    """The disk has room for the model's 8 MB, but not for its quantised copy as well."""
    find_home().data.mkdir()
    mount = 'mount -t tmpfs -o size=9m tmpfs "$TULKKI_HOME" && exec "$@"'
    on_small_disk = ["sh", "-c", 'exec unshare -rm sh -c "$0" sh "$@"', mount]
    if subprocess.run([*on_small_disk, "true"], capture_output=True).returncode:
        pytest.skip("a process can't have a disk of its own here")
    hub.publish("someone/multi", "en-mul")
    command = [*on_small_disk, sys.executable, "-c", FILLING_DISK, "someone/multi"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout == "the disk is full; free some space and try again ([], {})\n0\n", run.stderr
    assert "Range" in hub.gets(WEIGHTS)[-1]


@pytest.fixture
def stalled(hub, get_tiny, spawn):
    """A process that has half of the weights, and is waiting for the rest."""
    hub.faults = ["drop", "stall"]
    run = spawn("models", "install", REPO)
    assert hub.stalled.wait(60)
    return run


@pytest.mark.parametrize("first_is_killed", [False, True])
def test_two_processes_fetch_one_model_once(hub, spawn, stalled, first_is_killed):
    second = spawn("models", "install", REPO, announces_locking=True)
    wait_for(lambda: second.out.read_text().count("locking") > 4)
    assert (len(hub.gets(WEIGHTS)), installed.scan(find_home())) == (2, ([], {}))
    os.kill(stalled.pid, signal.SIGKILL) if first_is_killed else hub.resume.set()
    assert (stalled.result()[0], second.result()[0]) == (-9 * first_is_killed, 0)
    assert has_weights(installed.find(find_home(), REPO))
    assert ["Range" in each for each in hub.gets(WEIGHTS)[1:]] == [True] * (1 + first_is_killed)


def test_nothing_takes_a_download_from_under_its_process(hub, tulkki, stalled, tmp_path):
    message = f"tulkki: {REPO} is being installed; cancel that first\n"
    assert tulkki("models", "remove", REPO) == (1, "", message)
    assert tulkki("models", "add", tiny.write(tmp_path / "other"))[0] == 0
    hub.resume.set()
    assert (stalled.result()[0], len(hub.gets(WEIGHTS))) == (0, 2)


def test_a_damaged_file_in_the_hugging_face_cache_is_not_installed(hub, get_tiny):
    cached = {name: hf_hub_download(REPO, name, endpoint=hub.url) for name in tiny.files()}
    Path(cached[WEIGHTS]).write_bytes(tiny.weights(seed=1))
    assert has_weights(get_tiny())


def test_removing_a_linked_model_spares_the_folder_it_leads_to(get_tiny, tmp_path):
    folder = get_tiny().folder
    folder.symlink_to(folder.rename(tmp_path / "on-another-disk"))
    changes.remove(find_home(), REPO)
    assert has_weights(get_tiny())
    assert (tmp_path / "on-another-disk" / WEIGHTS).exists()
