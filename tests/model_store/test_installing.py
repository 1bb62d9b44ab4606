"""Downloads from a real HTTP server on loopback."""

import errno
import json
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from tests.support.hub import COMMIT, Hub
from tests.support.models import MODELS, copy_of
from tests.support.stored import bytes_in
from tulkki.errors import DownloadError, Refused, StoreError, UsageError
from tulkki.models import changes, installed
from tulkki.models.installing import add_folder, install
from tulkki.models.loaded import LoadedModels, Runtime
from tulkki.models.routes import Leg
from tulkki.storage.home import find_home
from tulkki_engine import Cancelled, CancelToken, ModelError

REPO = "Helsinki-NLP/opus-mt-en-de"
WEIGHTS = "pytorch_model.bin"


def get(repo=REPO, progress=lambda *_: None, cancel=None):
    return install(find_home(), repo, progress, cancel or CancelToken())


@pytest.fixture
def files(hub):
    return hub.publish(REPO, "en-de")


def test_only_the_needed_files_come_from_one_commit_with_progress(hub, files):
    reports = []
    model = get(progress=lambda *report: reports.append(report))
    assert (model.sources, model.targets) == (("en",), {"de": ""})
    assert installed.scan(find_home())[0] == [model]
    expected = files.keys() - {"tf_model.h5", "expected.jsonl"}
    assert {path.name for path in model.folder.iterdir()} == expected | {"tulkki.json"}
    assert all((model.folder / name).read_bytes() == files[name] for name in expected)
    assert all(f"/{COMMIT}/" in path for _, path, _ in hub.requests[1:])
    assert not any("authorization" in map(str.lower, headers) for *_, headers in hub.requests)
    assert len(reports) > 10
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1] > len(files[WEIGHTS])
    hub.requests.clear()
    assert (get(), hub.requests) == (model, [])


def test_an_uncatalogued_repo_states_its_own_languages(hub):
    hub.publish("someone/multi", "en-mul")
    assert get("someone/multi").targets == {"de": "deu", "fr": "fra"}


@pytest.mark.parametrize(
    ("faults", "gets"),
    [(["drop"] * 5, 6), (["drop", "ignore-range"], 2), (["corrupt"], 2), (["nothing"], 2)],
)
def test_it_recovers_from_a_bad_connection(hub, files, faults, gets):
    hub.faults = list(faults)
    assert (get().folder / WEIGHTS).read_bytes() == files[WEIGHTS]
    assert len(hub.gets(WEIGHTS)) == gets


@pytest.mark.parametrize(
    ("fault", "cause"), [("corrupt", "arrived damaged"), ("nothing", "was lost")]
)
def test_a_lasting_fault_installs_nothing(hub, files, fault, cause):
    hub.faults = [fault] * 9
    with pytest.raises(DownloadError, match=cause):
        get()
    assert installed.scan(find_home()) == ([], {})


def cancel_while_stalled(hub):
    hub.faults, token = ["stall"], CancelToken()
    threading.Thread(target=lambda: hub.stalled.wait(10) and token.cancel()).start()
    with pytest.raises(Cancelled):
        get(cancel=token)


def test_a_stalled_download_can_be_cancelled_and_resumes(hub, files):
    cancel_while_stalled(hub)
    assert installed.scan(find_home())[0] == []
    (unfinished,) = find_home().staging.rglob(WEIGHTS)
    kept = unfinished.stat().st_size
    assert (get().folder / WEIGHTS).read_bytes() == files[WEIGHTS]
    assert hub.gets(WEIGHTS)[-1]["Range"] == f"bytes={kept}-"
    assert bytes_in(find_home().staging) == 0


def test_a_new_commit_starts_afresh(hub, files):
    cancel_while_stalled(hub)
    hub.commit = "b" * 40
    get()
    assert "Range" not in hub.gets(WEIGHTS)[-1]


def test_a_redirect_to_another_port_is_followed(hub, files):
    with Hub() as other:
        other.publish(REPO, "en-de")
        hub.redirect_to = other.url
        get()
        assert len(other.gets(WEIGHTS)) == 1


@pytest.mark.parametrize(
    ("status", "kind", "cause"),
    [
        (403, Refused, "refused Helsinki-NLP/opus-mt-en-de"),
        (404, Refused, "does not have"),
        (429, DownloadError, "limiting downloads"),
        (500, DownloadError, "has a problem"),
    ],
)
def test_each_status_has_its_own_message(hub, status, kind, cause):
    hub.statuses[REPO] = status
    with pytest.raises(DownloadError, match=cause) as caught:
        get()
    assert type(caught.value) is kind


def test_no_connection(monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(DownloadError, match="no connection"):
            get()


def test_a_captive_portal(hub):
    hub.is_portal = True
    with pytest.raises(DownloadError, match="sign in"):
        get()


def test_a_disk_that_is_or_becomes_full(hub, files, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(DownloadError, match="the disk is full; free"):
        get(progress=fill_up)
    usage = shutil.disk_usage(".")._replace(free=2_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(DownloadError, match="needs 16 MB and 2 MB are free"):
        get()
    assert not hub.gets(WEIGHTS)


def test_files_that_arrive_whole_but_do_not_fit_are_not_installed(hub, files):
    files[WEIGHTS] = files[WEIGHTS][:2_000_000]
    with pytest.raises(ModelError, match="cut short"):
        get()
    assert installed.disk_used(find_home()) < 1000


def test_two_at_once_download_once(hub, files):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: get(), range(2))
    assert (first, len(hub.gets(WEIGHTS))) == (second, 1)


def test_a_model_in_the_hugging_face_cache_is_not_downloaded_again(hub, files, tmp_path):
    from huggingface_hub import hf_hub_download

    def cache(*names):
        for name in names:
            hf_hub_download(REPO, name, endpoint=hub.url)
        hub.requests.clear()

    cache("config.json")
    get()
    assert hub.gets(WEIGHTS)
    changes.remove(find_home(), REPO)
    cache("vocab.json", "source.spm", "target.spm", WEIGHTS)
    model = get()
    shutil.rmtree(tmp_path / "hf-cache")
    installed.verify(model, CancelToken())
    assert hub.requests == []


def test_a_damaged_model_is_found_and_mended(files):
    model = get()
    (model.folder / "vocab.json").write_text("{}")
    with pytest.raises(ModelError, match=r"vocab\.json has changed"):
        installed.verify(model, CancelToken())
    assert (get().folder / "vocab.json").read_bytes() == files["vocab.json"]


def test_a_manifest_from_a_newer_version_is_refused_and_left_alone(files):
    manifest = get().folder / "tulkki.json"
    manifest.write_text(json.dumps({"format": 2}))
    assert "newer Tulkki" in installed.scan(find_home())[1][REPO]
    with pytest.raises(StoreError, match="format 2"):
        get()
    assert json.loads(manifest.read_text()) == {"format": 2}


def test_a_format_1_manifest_opens():
    folder = Path(shutil.copytree(MODELS / "en-mul", find_home().models / "local--old"))
    (folder / "tulkki.json").write_text(
        '{"format": 1, "id": "local/old", "commit": null, "sources": ["en"],'
        ' "targets": {"fr": "fra"}, "sha256": {}}'
    )
    assert installed.scan(find_home())[0] == [
        installed.InstalledModel("local/old", folder, ("en",), {"fr": "fra"})
    ]


@pytest.mark.parametrize(
    "name", ["../../etc", "a/..", "/etc/passwd", "a/b/c", "a--b/c", "", "a\\b/c"]
)
def test_an_id_is_never_a_path(name):
    for action in (get, partial(changes.remove, find_home())):
        with pytest.raises(UsageError):
            action(name)


def test_a_folder_is_copied_and_never_touched(tmp_path):
    folder = copy_of("de-en", tmp_path)
    (folder / "tokenizer_config.json").unlink()
    rest = lambda *_: None, CancelToken()
    with pytest.raises(UsageError, match="--from and --to"):
        add_folder(find_home(), folder, None, None, *rest)
    assert add_folder(find_home(), folder, "de", "en", *rest).title == "German → English"
    with pytest.raises(StoreError, match="already a model local/de-en"):
        add_folder(find_home(), folder, "de", "en", *rest)
    changes.remove(find_home(), "local/de-en")
    assert installed.disk_used(find_home()) == 0
    assert (folder / WEIGHTS).exists()


def test_loaded_models_keep_to_the_budget_but_a_route_always_fits(add_model):
    legs = [Leg("", "", (add_model(name),)) for name in ("en-de", "de-en", "en-mul")]
    models, exact = LoadedModels(find_home(), budget=40_000_000), Runtime("float32")
    first, _ = models.load(legs[:2], exact, CancelToken())
    assert len(models) == 2
    assert models.load(legs[:1], exact, CancelToken()) == [first]
    models.load(legs[2:], exact, CancelToken())
    assert len(models) == 1
