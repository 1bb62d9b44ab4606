import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tulkki_engine.atomic import replacing

KILLED_WRITER = """
import os, pathlib, sys
from tulkki_engine.atomic import replacing
for _ in range(3):
    if not os.fork():
        with replacing(pathlib.Path(sys.argv[1])) as file:
            file.write(b"half"), file.flush()
            os.kill(os.getpid(), 9)
    os.wait()
"""


def test_killed_writers_leave_one_file_until_the_next_write(tmp_path):
    path, similar = tmp_path / "a [1].txt", tmp_path / ".a [1].txt.my-notes.tmp"
    path.write_text("old"), similar.write_text("mine")
    subprocess.run([sys.executable, "-c", KILLED_WRITER, path], check=True)
    assert sorted(each.read_text() for each in tmp_path.iterdir()) == ["half", "mine", "old"]
    with replacing(path) as file:
        file.write(b"new")
    assert sorted(each.read_text() for each in tmp_path.iterdir()) == ["mine", "new"]


def test_a_living_writer_keeps_its_file(tmp_path):
    with replacing(tmp_path / "a") as slow:
        with replacing(tmp_path / "a") as quick:
            quick.write(b"quick")
        slow.write(b"slow")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["slow"]


def save(path, **options):
    with replacing(path, **options) as file:
        file.write(b"new")


@pytest.mark.parametrize("name", ["译" * 80 + ".txt", "a" + "😀" * 63, "x" * 255])
def test_the_longest_names_can_be_saved(tmp_path, name):
    save(tmp_path / name)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(name, "new")]


@pytest.mark.parametrize("is_dangling", [False, True])
def test_a_link_stays_a_link(tmp_path, is_dangling):
    real, link = tmp_path / "elsewhere" / "real", tmp_path / "link"
    real.parent.mkdir()
    if not is_dangling:
        real.write_text("old")
    link.symlink_to("elsewhere/real")
    save(link)
    assert link.is_symlink() and real.read_text() == "new"


def test_a_link_to_itself_is_an_error_and_stays(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        save(tmp_path / "loop")
    assert (tmp_path / "loop").is_symlink()


def test_a_pipe_behind_a_link_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    save(tmp_path / "link")
    assert os.read(reader, 9) == b"new" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize("step", ["write", "fsync"])
def test_a_full_disk_names_the_file(tmp_path, monkeypatch, step):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught, replacing(path):
        if step == "write":
            full()
    assert str(caught.value).endswith(f"device: '{path}'")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("old", "mode", "expected"),
    [
        (None, None, 0o644),
        (None, 0o600, 0o600),
        (None, 0o400, 0o400),
        (None, 0o666, 0o644),
        (0o664, None, 0o664),
        (0o644, 0o640, 0o640),
        (0o600, 0o644, 0o600),
    ],
)
def test_permissions_hold_from_the_start(tmp_path, request, old, mode, expected):
    umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(umask))
    path = tmp_path / "a"
    if old:
        path.touch(), path.chmod(old)
    with replacing(path, mode=mode) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == expected
    assert stat.S_IMODE(path.stat().st_mode) == expected


@pytest.mark.parametrize(("refusals", "expected"), [(3, "new"), (99, "old")])
def test_saving_waits_for_a_virus_scanner_but_not_for_ever(
    tmp_path, monkeypatch, refusals, expected
):
    path, replace, pauses = tmp_path / "a", Path.replace, []
    path.write_text("old")

    def held(old, new):
        if len(pauses) >= refusals:
            return replace(old, new)
        error = PermissionError(errno.EACCES, "in use", str(old), None, str(new))
        error.winerror = 32
        raise error

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr("time.sleep", pauses.append)
    if expected == "new":
        save(path)
    else:
        with pytest.raises(PermissionError) as caught:
            save(path)
        assert str(caught.value).endswith(f"in use: '{path}'") and 5 < sum(pauses) <= 10
    assert [each.read_text() for each in tmp_path.iterdir()] == [expected]
