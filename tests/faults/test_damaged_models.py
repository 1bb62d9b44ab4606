"""A damaged model gets one line from the command line, and one click in the window mends it."""

import json
import pickle
import struct

import numpy as np
import pytest
from safetensors.numpy import load

from tests.faults import tiny, torch_files
from tests.faults.tiny import REPO, WEIGHTS
from tests.support.models import PRECISIONS
from tulkki.models import installed
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken

SHARED = "model.shared.weight"
HUGE = 2**40
HUGE_T5 = {"model_type": "t5", "num_layers": 1, "num_heads": 2**16}
TRANSLATE = ("translate", "Good morning.", "--from=en", "--to=de", "--threads=1")


def safetensors_declaring(values):
    entry = {"dtype": "F32", "shape": [values], "data_offsets": [0, 4 * values]}
    header = json.dumps({SHARED: entry}).encode()
    return struct.pack("<Q", len(header)) + header + torch_files.VALUES


def zip_declaring(member, size):
    data = bytearray(torch_files.zipped(torch_files.index(SHARED, count=size // 4)))
    struct.pack_into("<II", data, data.rindex(f"archive/{member}".encode()) - 26, size, size)
    return bytes(data)


def torch_damages():
    table = {"name": SHARED, "shape": (tiny.TOKENS, tiny.WIDTH)}
    states = {
        "a pickle that calls print": (pickle.dumps(print, 2), "it refers to"),
        "a huge storage": (torch_files.index(**table, strides=(8, 1), count=HUGE), "cut short"),
        "huge strides": (torch_files.index(**table, strides=(HUGE, 1)), "outside its storage"),
        "a huge shape": (torch_files.index(SHARED, (HUGE, HUGE), (0, 0)), "does not fit"),
        "a huge string": (b"\x80\x02X\xff\xff\xff\x7f.", "expected 2147483647 bytes"),
    }
    return {
        f"{kind}, {what}": (WEIGHTS, wrap(state), cause)
        for what, (state, cause) in states.items()
        for kind, wrap in torch_files.CONTAINERS.items()
    }


POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
DAMAGES = {
    "truncated weights": (WEIGHTS, tiny.weights()[:-9], "cannot use"),
    "weights of another size": (WEIGHTS, tiny.weights(width=6), "does not fit config.json"),
    "another model's weights": (WEIGHTS, tiny.weights(seed=1), "has changed since"),
    "a pointer for weights": (WEIGHTS, POINTER, "Git LFS pointer"),
    "a pointer for pieces": ("source.spm", POINTER, "Git LFS pointer"),
    "more layers": ("config.json", tiny.config(encoder_layers=3), "has no model.encoder.layers.2"),
    "fewer layers": ("config.json", tiny.config(encoder_layers=1), "it has more layers"),
    "a huge width": ("config.json", tiny.config(d_model=HUGE), "d_model"),
    "the largest sizes": ("config.json", tiny.config(d_model=2**16, vocab_size=2**21), "not fit"),
    "a huge T5": ("config.json", tiny.config(**HUGE_T5), "num_heads"),
    "a stray config": ("generation_config.json", b'{"num_beams": 1000000}', "num_beams"),
    "too many tokens": ("vocab.json", b'{"</s>": 0, "<unk>": 70000}', "does not fit config.json"),
    "another vocabulary": ("vocab.json", b'{"</s>": 0, "<unk>": 1}', "does not belong"),
    "a huge header": (WEIGHTS, struct.pack("<Q", HUGE) + b"{}", "cannot use"),
    "a huge tensor": (WEIGHTS, safetensors_declaring(HUGE), "cannot use"),
    "zip, a huge index": (WEIGHTS, zip_declaring("data.pkl", 2**32 - 4), "index is too long"),
    "zip, a huge member": (WEIGHTS, zip_declaring("data/0", 2**32 - 4), "cut short"),
} | torch_damages()


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("damage", DAMAGES)
def test_the_command_line_names_the_cause(tulkki, damage, precision):
    """Within a cap on memory and on processor time."""
    (name, content, cause), folder = DAMAGES[damage], installed.folder_of(find_home(), REPO)
    model = installed.describe(REPO, tiny.write(folder), None, None)
    installed.write_manifest(model, None, CancelToken())
    (folder / name).write_bytes(content)
    status, out, err = tulkki(*TRANSLATE, "--precision", precision, spare_megabytes=200)
    assert (status, out, err.count("\n"), err[:8]) == (1, "", 1, "tulkki: "), err
    assert cause in err
    assert str(folder) in err


def test_tensors_that_all_share_one_storage_cannot_fill_the_memory(tulkki, tmp_path):
    width, folder = 256, tiny.write(tmp_path / "model")
    shapes = {name: tensor.shape for name, tensor in load(tiny.weights(width)).items()}
    views = [
        torch_files.view(name, shape, (width, 1)[-len(shape) :], width**2)
        for name, shape in shapes.items()
    ]
    values = np.zeros(width**2, "<f4").tobytes()
    (folder / WEIGHTS).write_bytes(torch_files.legacy(torch_files.state_dict(views), values))
    sizes = dict.fromkeys(("d_model", "encoder_ffn_dim", "decoder_ffn_dim"), width)
    (folder / "config.json").write_bytes(tiny.config(**sizes))
    status, _, err = tulkki(*TRANSLATE, "--model", folder)
    assert (status, "declares more values than it holds" in err) == (1, True)


def test_a_model_that_was_only_touched_is_hashed_once(tulkki, get_tiny):
    folder = get_tiny().folder
    (folder / WEIGHTS).write_bytes(tiny.weights())
    assert tulkki(*TRANSLATE)[0] == 0
    assert (folder / installed.MANIFEST).stat().st_mtime >= (folder / WEIGHTS).stat().st_mtime


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_window_mends_each_by_downloading_again(start, get_tiny, monkeypatch, precision):
    """Each precision takes every other damage; the command line's tests take all in both."""
    if precision == "float32":  # the window uses the kernel wherever there is one
        monkeypatch.setattr("tulkki_engine.translator.kernel_name", lambda: None)
    folder, user = get_tiny().folder, start()
    user.paste("Good morning.")
    expected = user.translation()
    for name, content, cause in list(DAMAGES.values())[precision == "int8" :: 2]:
        (folder / name).unlink(missing_ok=True)  # a changed folder is loaded anew
        (folder / name).write_bytes(content)
        user.window.live.translate()
        banner = user.banner("can't be used")
        assert cause.lower() in banner.detail.text().lower()
        assert banner.button.text() == "Download again"
        user.click(banner.button)
        user.wait(lambda: not user.window.installer.tasks)
        assert (user.translation(), banner.isVisible()) == (expected, False)
        installed.verify(installed.find(find_home(), REPO), CancelToken())


def test_verify_gives_each_problem_a_remedy_that_can_work(tulkki):
    remedies = {
        "a--damaged": ("{", "is damaged; install it again"),
        "a--newer": ('{"format": 2}', "this one reads 1; upgrade Tulkki, or remove it"),
        "a--x (copy)": ("{", "move that folder away"),
        "local--mine": ("{", "remove it and add it again"),
    }
    for name, (manifest, _) in remedies.items():
        (tiny.write(find_home().models / name) / installed.MANIFEST).write_text(manifest)
    status, _, err = tulkki("models", "verify")
    assert status == 1
    for line, (_, ending) in zip(err.splitlines(), remedies.values(), strict=True):
        assert line.endswith(ending)


def open_on_the_unusable_model(start):
    user = start()
    dialog = user.window.open_models()
    assert dialog.table.currentItem().text(4) == "Can't be used"
    assert not dialog.use_button.isVisible()
    return user, dialog


@pytest.mark.parametrize(
    ("manifest", "cause"), [("{", "is damaged"), ('{"format": 2}', "format 2"), (None, "No such")]
)
def test_a_model_with_an_unreadable_manifest_is_removed_in_the_window(start, manifest, cause):
    folder = installed.folder_of(find_home(), "local/mine")
    stranger = tiny.write(find_home().models / "local--mine (copy)")
    folder.mkdir()
    if manifest:
        (folder / installed.MANIFEST).write_text(manifest)
    user, dialog = open_on_the_unusable_model(start)
    dialog.shown.setCurrentText("Installed")
    assert [row.id for row in dialog.rows] == ["local/mine"]
    assert (cause in dialog.details.text(), dialog.download_button.isVisible()) == (True, False)

    user.click(dialog.remove_button)
    user.answer("Remove")
    user.settle()
    assert (dialog.rows, folder.exists(), stranger.exists()) == ([], False, True)


def test_a_damaged_manifest_is_mended_in_the_window(start, get_tiny):
    (get_tiny().folder / installed.MANIFEST).write_text("{")
    user, dialog = open_on_the_unusable_model(start)
    assert [row.id for row in dialog.rows].count(REPO) == 1
    user.click(dialog.download_button)
    user.wait(dialog.use_button.isVisible)
    assert installed.scan(find_home())[1] == {}
