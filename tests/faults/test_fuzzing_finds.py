"""Inputs that once broke the readers that tools/fuzz.py exercises."""

import struct

import pytest

from tests.faults import torch_files
from tests.support.files import opened, rendered, texts
from tulkki_engine.checkpoints.torch_file import TorchFile

CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n"


def test_a_zip_whose_members_would_lie_before_its_start(tmp_path):
    data = bytearray(torch_files.zipped(torch_files.index()))
    (tmp_path / "sound").write_bytes(data)
    assert TorchFile(tmp_path / "sound").read("w").tolist() == [[0, 1, 2], [3, 4, 5]]
    struct.pack_into("<I", data, len(data) - 6, 2**20)  # where the directory is said to be
    (tmp_path / "damaged").write_bytes(data)
    with pytest.raises(ValueError, match="cut short or damaged"):
        TorchFile(tmp_path / "damaged")


@pytest.mark.parametrize("line_break", ["&#13;", "&#10;", "&NewLine;"])
def test_escaped_line_breaks_do_not_end_a_cue(line_break):
    document = opened("a.vtt", CUE.format(f"Yes{line_break * 2}no").encode())
    assert rendered(document, str.upper).decode() == CUE.format("YES NO")


def test_a_character_reference_with_thousands_of_digits():
    assert texts(opened("a.vtt", CUE.format(f"Yes &#{'1' * 5000}; no").encode())) == [
        "Yes \ufffd no"
    ]


@pytest.mark.parametrize("space", ["\x1e", "\xa0", "\u3000"])
def test_a_line_never_consists_of_unusual_spaces(space):
    translation = f"Yes {space * 60} no"
    output = rendered(opened("a.vtt", CUE.format("Well").encode()), lambda _: translation)
    assert output.decode() == CUE.format("Yes\nno")
