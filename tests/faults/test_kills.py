"""`kill -9` before each file that a command makes, renames or deletes, one run for each."""

import shutil
import signal
from itertools import count

import pytest

from tests.faults import tiny
from tests.faults.tiny import REPO, WEIGHTS
from tests.support.hub import COMMIT
from tulkki.models import changes, installed
from tulkki.models.installing import add_folder
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken

OTHER = "local/other"


@pytest.fixture
def home():
    return find_home().data


@pytest.fixture
def add(tmp_path):
    def add_as(name):
        folder = tmp_path / name if (tmp_path / name).exists() else tiny.write(tmp_path / name)
        return add_folder(find_home(), folder, None, None, lambda *_: None, CancelToken())

    return add_as


@pytest.fixture
def kills(tulkki, home, add, tmp_path):
    """Yields after each kill. Every run starts from the home as it was at first."""
    add("other")

    def each_kill(*arguments):
        before = shutil.copytree(home, tmp_path / "before")
        for number in count(1):
            status, _, err = tulkki("models", *arguments, kill_at=number)
            if status != -signal.SIGKILL:
                assert (status, number > 5) == (0, True), err
                return
            assert installed.scan(find_home())[1] == {}
            assert is_whole(OTHER)
            yield
            shutil.rmtree(home)
            shutil.copytree(before, home)

    return each_kill


def contents(model_id):
    files = installed.folder_of(find_home(), model_id).iterdir()
    return {path.name: path.read_bytes() for path in files if path.name != installed.MANIFEST}


def is_whole(model_id):
    return installed.find(find_home(), model_id) is not None and contents(model_id) == tiny.files()


def is_absent(model_id):
    return not installed.folder_of(find_home(), model_id).exists()


def leftovers():
    """Everything but the models, their prepared weights, and an empty lock for each name."""
    names = {folder.name for folder in find_home().models.iterdir()}
    return [
        *(path for path in find_home().staging.iterdir() if path.suffix != ".lock"),
        *(path for path in find_home().prepared.glob("*") if path.name not in names),
        *find_home().data.rglob("*.tmp"),
    ]


def test_installing(kills, get_tiny, hub):
    outcomes = set()
    for _ in kills("install", REPO):
        assert is_absent(REPO) or is_whole(REPO)
        had_weights = any(path.stat().st_size for path in find_home().staging.rglob(WEIGHTS))
        outcomes.add((had_weights, is_whole(REPO)))
        hub.requests.clear()
        get_tiny()
        assert (is_whole(REPO), leftovers()) == (True, [])
        assert not (had_weights and hub.gets(WEIGHTS))
    assert outcomes == {(False, False), (True, False), (False, True)}


def test_repairing(kills, get_tiny):
    (get_tiny().folder / WEIGHTS).write_bytes(b"damaged")
    tiny.write(find_home().staging / installed.folder_name(REPO) / COMMIT)  # as if just fetched
    damaged, outcomes = contents(REPO), set()
    for _ in kills("install", REPO):
        assert is_absent(REPO) or is_whole(REPO) or contents(REPO) == damaged
        outcomes.add(is_whole(REPO))
        get_tiny()
        assert (is_whole(REPO), leftovers()) == (True, [])
    assert outcomes == {False, True}


def test_adding(kills, add, tmp_path):
    folder, outcomes = tiny.write(tmp_path / "mine"), set()
    for _ in kills("add", folder):
        assert is_absent("local/mine") or is_whole("local/mine")
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == tiny.files()
        outcomes.add(is_whole("local/mine"))
        add("another")  # what was left goes even if that model is never tried again
        assert leftovers() == []
    assert outcomes == {False, True}


def test_removing(kills, get_tiny):
    get_tiny()
    outcomes = set()
    for _ in kills("remove", REPO):
        assert is_absent(REPO) or is_whole(REPO)
        outcomes.add(is_whole(REPO))
        changes.remove(find_home(), REPO if is_whole(REPO) else OTHER)
        assert (is_absent(REPO), leftovers(), installed.disk_used(find_home(), REPO)) == (
            True,
            [],
            0,
        )
    assert outcomes == {False, True}


def test_installing_a_whole_model_again_never_puts_it_at_risk(tulkki, get_tiny):
    get_tiny()
    for number in count(1):
        status = tulkki("models", "install", REPO, kill_at=number)[0]
        assert is_whole(REPO)
        if status != -signal.SIGKILL:
            break
    assert status == 0
