import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.faults import tiny
from tests.gui.conftest import start, theme  # noqa: F401
from tulkki.models.installing import install
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken

ROOT = Path(__file__).parent.parent.parent
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


class Run:
    """One run of the command line, in a process of its own. `forker.py` has the conditions."""

    def __init__(self, ask, stem, arguments, conditions):
        self._ask = ask
        self.out, self.err = stem.with_suffix(".out"), stem.with_suffix(".err")
        self.out.touch(), self.err.touch()
        request = {"arguments": list(map(str, arguments)), "environment": dict(os.environ)}
        self.pid = ask(request | conditions | {"out": str(self.out), "err": str(self.err)})
        self.status = None

    def result(self):
        self.status = self._ask({"wait_for": self.pid})
        return self.status, self.out.read_text("utf-8"), self.err.read_text("utf-8")


@pytest.fixture(scope="session")
def _forker(tmp_path_factory):
    environment = os.environ | {
        "HF_HUB_CACHE": str(tmp_path_factory.mktemp("empty-cache")),
        "HF_HUB_DOWNLOAD_TIMEOUT": "120",
        "OPENBLAS_NUM_THREADS": "1",  # only a process with one thread forks safely
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "tests.faults.forker"]
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:

        def ask(request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return int(process.stdout.readline())

        yield ask


@pytest.fixture
def spawn(_forker, tmp_path):
    runs, numbers = [], count()

    def start_run(*arguments, **conditions):
        runs.append(Run(_forker, tmp_path / f"run-{next(numbers)}", arguments, conditions))
        return runs[-1]

    yield start_run
    for run in runs:
        if run.status is None:
            os.kill(run.pid, 9)
            run.result()


@pytest.fixture
def tulkki(spawn):
    """Gives the exit status, standard output and standard error."""
    return lambda *arguments, **conditions: spawn(*arguments, **conditions).result()


@pytest.fixture
def get_tiny(hub):
    hub.repos[tiny.REPO] = dict(tiny.files())
    return lambda: install(find_home(), tiny.REPO, lambda *_: None, CancelToken())


@pytest.fixture
def program(tmp_path):
    """Runs `program.py` in a new interpreter, `under` another command. Gives its report."""

    def run(*arguments, under=(), **environment):
        report = tmp_path / "report.json"
        command = [*under, sys.executable, "-m", "tests.faults.program", report, *arguments]
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | environment, capture_output=True, timeout=300
        )
        assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr
        return json.loads(report.read_text()) | {"out": done.stdout.decode()}

    return run


@pytest.fixture
def document(tmp_path):
    """A document in English, and where its translation will be."""
    (tmp_path / "letter.md").write_text("Where is the **station**?\n")
    return tmp_path / "letter.md", tmp_path / "letter.de.md"
