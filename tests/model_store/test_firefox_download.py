"""Firefox's gzip files from a mirror on loopback."""

import gzip

import pytest

from tests.support.firefox import TRAINED, gzipped, publish, random_firefox, vocabulary
from tests.support.hub import BUCKET
from tulkki.errors import DownloadError, Refused
from tulkki.models import installed
from tulkki.models.installing import install
from tulkki.storage.home import find_home
from tulkki_engine import Cancelled, CancelToken, ModelError

ID, WEIGHTS = "Mozilla/firefox-en-de", "model.ende.intgemm.alphas.bin"


def get(model_id=ID, progress=lambda *_: None, cancel=None):
    return install(find_home(), model_id, progress, cancel or CancelToken())


def staged_bytes():
    return sum(path.stat().st_size for path in find_home().staging.rglob("*") if path.is_file())


@pytest.fixture
def paths(hub, monkeypatch):
    return publish(hub, monkeypatch, ID)


def test_the_files_arrive_unpacked_with_progress_and_only_once(hub, paths):
    reports = []
    model = get(progress=lambda *report: reports.append(report))
    assert (model.sources, model.targets) == (("en",), {"de": ""})
    expected = {path.stem: gzip.decompress(path.read_bytes()) for path in TRAINED.glob("*.gz")}
    assert {path.name for path in model.folder.iterdir()} == {*expected, "tulkki.json"}
    assert all((model.folder / name).read_bytes() == data for name, data in expected.items())
    assert reports == sorted(reports)
    assert reports[-1] == (sum(map(len, hub.bucket.values())),) * 2
    assert {path for _, path, _ in hub.requests} == {f"{BUCKET}/{path}" for path in paths}
    hub.requests.clear()
    assert (get(), hub.requests, staged_bytes()) == (model, [], 0)


def test_a_model_with_two_vocabularies(hub, monkeypatch, tmp_path):
    random_firefox(tmp_path / "two", vocabularies=[vocabulary("en"), vocabulary("de")])
    publish(hub, monkeypatch, "Mozilla/firefox-en-ja", gzipped(tmp_path / "two"))
    model = get("Mozilla/firefox-en-ja")
    assert (model.targets, len(list(model.folder.glob("*vocab.*.spm")))) == ({"ja": ""}, 2)


@pytest.mark.parametrize("habit", ["chunked", "unsized", "empty-head", "gzip", "no-ranges"])
def test_a_dropped_download_completes_whatever_the_servers_habit(hub, paths, habit):
    hub.habits, hub.faults = {habit}, ["drop"]
    installed.verify(get(), CancelToken())


def test_files_that_were_unpacked_on_the_way_are_taken(hub, paths):
    hub.bucket, hub.habits = {key: gzip.decompress(v) for key, v in hub.bucket.items()}, {"gzip"}
    assert (get().folder / WEIGHTS).read_bytes() == hub.bucket[paths[-1]]


def test_a_cancelled_download_resumes(hub, paths):
    cancel, small = CancelToken(), sum(len(hub.bucket[path]) for path in paths[:-1])
    hub.faults = ["stall"]
    with pytest.raises(Cancelled):
        get(progress=lambda done, _: done > small and cancel.cancel(), cancel=cancel)
    hub.requests.clear()
    get()
    (headers,) = hub.gets(".gz")
    assert headers["Range"] != "bytes=0-"


@pytest.mark.parametrize("fault", ["corrupt", "ignore-range", 503])
def test_a_passing_fault_is_overcome(hub, paths, fault):
    hub.faults = ["drop", fault]
    installed.verify(get(), CancelToken())


@pytest.mark.parametrize(
    ("which", "change"),
    [
        (-1, lambda data: gzip.compress(gzip.decompress(data)[:-1] + b"x", 1)),
        (-1, lambda data: data[:-100]),
        (0, lambda data: data[:-8] + bytes(4) + data[-4:]),
        (1, lambda data: gzip.compress(b"")),
    ],
)
def test_a_file_with_the_wrong_hash_or_crc_is_not_installed(hub, paths, which, change):
    hub.bucket[paths[which]] = change(hub.bucket[paths[which]])
    with pytest.raises(DownloadError, match=f"{paths[which].rpartition('/')[2]} arrived damaged"):
        get()
    assert installed.scan(find_home()) == ([], {})


def test_unpacking_stops_at_the_stated_size(hub, paths):
    hub.bucket[paths[-1]] = gzip.compress(bytes(2**20)) * 1000
    with pytest.raises(DownloadError, match="arrived damaged"):
        get()
    assert staged_bytes() < 5e6


def test_an_endless_answer_is_cut_off(hub, paths):
    hub.habits, hub.faults = {"unsized"}, ["endless"]
    with pytest.raises(DownloadError, match="larger than"):
        get()
    assert staged_bytes() == 0


def test_files_that_do_not_fit_each_other_are_not_installed(hub, paths):
    hub.bucket[paths[1]] = gzip.compress(vocabulary())
    with pytest.raises(ModelError, match="400 pieces"):
        get()
    assert (installed.scan(find_home()), staged_bytes()) == (([], {}), 0)


def test_a_sign_in_page_a_missing_file_and_a_bad_variable_are_explained(hub, paths, monkeypatch):
    hub.is_portal = True
    with pytest.raises(DownloadError, match="sign in"):
        get()
    hub.is_portal = False
    del hub.bucket[paths[0]]
    with pytest.raises(Refused, match=f"does not have {ID}"):
        get()
    monkeypatch.setenv("TULKKI_FIREFOX_MIRROR", "nowhere")
    with pytest.raises(DownloadError, match="TULKKI_FIREFOX_MIRROR"):
        get()


def test_a_damaged_installed_model_is_fetched_again(paths):
    weights = get().folder / WEIGHTS
    sound = weights.read_bytes()
    weights.write_bytes(sound[:-1])
    assert (get().folder / WEIGHTS).read_bytes() == sound
