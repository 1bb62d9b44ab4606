import io
import os
import shutil
import sys
from pathlib import Path

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# A window that a test starts would take its languages from the system.
os.environ.update(LC_ALL="C.UTF-8", LANGUAGE="")

# Workers side by side would spin against each other's BLAS threads.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from huggingface_hub import constants
from hypothesis import HealthCheck, settings

from tests.support.hub import BUCKET, Hub
from tests.support.models import MODELS, translator
from tulkki.cli.main import main
from tulkki.models.installed import local_id, prepared_dir
from tulkki.models.installing import add_folder
from tulkki.storage.home import find_home
from tulkki.system_libraries import advice_for, missing_libraries
from tulkki_engine import CancelToken

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)  # before pytest-qt imports Qt
def pytest_configure(config):
    if missing := missing_libraries(real_window="QT_QPA_PLATFORM" not in os.environ):
        raise pytest.UsageError(advice_for(missing))


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    """Windows share one display and would take each other's focus, so one worker has them all."""
    for item in items:
        if {"qapp", "qtbot", "program"} & set(item.fixturenames) or item.path.parent.name == "gui":
            item.add_marker(pytest.mark.xdist_group("windows"))


def pytest_addoption(parser):
    parser.addoption(
        "--published", action="store_true", help="also download published models and test them"
    )


@pytest.fixture(scope="session")
def _server():
    with Hub() as server:
        yield server


@pytest.fixture(autouse=True)
def hub(request, _server, monkeypatch, tmp_path):
    """Every test has an empty home, and no hub but this one unless it uses `published`."""
    _server.reset()
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hf-cache"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf-cache"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)  # for tests that call it
    if "published" not in request.fixturenames:
        monkeypatch.setenv("HF_ENDPOINT", _server.url)
        monkeypatch.setenv("TULKKI_FIREFOX_MIRROR", _server.url + BUCKET)
        monkeypatch.setenv("TULKKI_OCR_MIRROR", _server.url + BUCKET)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield _server
    _server.resume.set()


@pytest.fixture
def published(request):
    if not request.config.getoption("--published"):
        pytest.skip("downloads published models; run with --published")


@pytest.fixture
def data():
    if not (folder := os.environ.get("TULKKI_TEST_DATA")):
        pytest.skip("TULKKI_TEST_DATA does not name a folder with sentences/ and tokenizers/")
    return Path(folder)


@pytest.fixture
def en_de():
    return translator("en-de")


@pytest.fixture
def add_model(tmp_path_factory):
    def add(name):
        """Quantising is most of the work, so each model's result is passed from test to test."""
        home, kept = find_home(), tmp_path_factory.getbasetemp() / "prepared" / name
        prepared = prepared_dir(home, local_id(MODELS / name))
        if kept.exists():
            shutil.copytree(kept, prepared, dirs_exist_ok=True)
        model = add_folder(home, MODELS / name, None, None, lambda *_: None, CancelToken())
        if prepared.exists() and not kept.exists():
            shutil.copytree(prepared, kept, ignore=shutil.ignore_patterns("*.json"))
        return model

    return add


@pytest.fixture
def tulkki(capsys, monkeypatch):
    """Runs the command line, and gives its status, output and messages."""

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as ending:
            status = ending.code
        return status, *capsys.readouterr()

    return call
