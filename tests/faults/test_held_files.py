"""Windows renames and deletes no file that a virus scanner holds, or that is mapped."""

import errno
import shutil
from collections import Counter
from pathlib import Path

import pytest

from tests.faults.tiny import REPO
from tests.support.models import MODELS, needs_kernel, translator
from tulkki.cli.main import main
from tulkki.models import installed
from tulkki.storage.home import find_home
from tulkki_engine import Translator


@pytest.fixture
def scanner(monkeypatch):
    """Every rename is refused at first."""
    tries = Counter()

    def held(move):
        def attempt(old, new):
            tries[old] += 1
            if tries[old] % 2:
                error = PermissionError(errno.EACCES, "Access is denied", str(old))
                error.winerror = 5
                raise error
            return move(old, new)

        return attempt

    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, held(getattr(Path, name)))


def test_installing_repairing_and_removing_wait_for_a_scanner(get_tiny, scanner):
    assert main(["models", "install", REPO]) == 0
    (installed.folder_of(find_home(), REPO) / "vocab.json").write_text("{}")
    assert main(["models", "install", REPO]) == main(["models", "verify"]) == 0
    assert main(["models", "remove", REPO]) == 0
    assert installed.disk_used(find_home()) == 0


@needs_kernel
@pytest.mark.parametrize("maps", [True, False], ids=["elsewhere", "as on Windows"])
def test_a_loaded_model_holds_no_file_on_windows(tmp_path, monkeypatch, maps):
    monkeypatch.setattr("tulkki_engine.compute.prepared._MAPS", maps)
    folder = shutil.copytree(MODELS / "de-en", tmp_path / "model")
    Translator(folder, precision="int8", cache_dir=tmp_path)
    monkeypatch.setattr("tulkki_engine.checkpoints.weights.TorchFile", None)
    model = Translator(folder, precision="int8", cache_dir=tmp_path)
    assert (str(tmp_path) in Path("/proc/self/maps").read_text()) == maps
    monkeypatch.undo()
    assert model.translate(["Danke."]) == translator("de-en", "int8").translate(["Danke."])


def test_weights_that_could_not_be_deleted_go_with_the_next_change(get_tiny):
    orphan, unlisted = (
        installed.prepared_dir(find_home(), each)
        for each in ("someone/removed", installed.UNLISTED)
    )
    for folder in (orphan, unlisted):
        folder.mkdir(parents=True)
        (folder / "a.int8").touch()
    assert main(["models", "install", REPO]) == 0
    assert set(find_home().prepared.iterdir()) - {installed.prepared_dir(find_home(), REPO)} == {
        unlisted
    }
