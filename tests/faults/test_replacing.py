import subprocess
import sys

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
