import json
import os
import stat
import sys

import pikepdf
import pytest

from tests.support.files import SAMPLES, parts_of
from tests.support.models import MODELS
from tests.support.pdf import line, made, words_on

TRANSLATE = ("translate", "--model", MODELS / "en-de")
STATION, BAHNHOF = "Where is the station?\n", "Wo ist der Bahnhof?\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permissions")


@pytest.fixture
def letter(tmp_path):
    (tmp_path / "letter.txt").write_text(STATION)
    return tmp_path / "letter.txt"


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


@posix
@pytest.mark.parametrize("mode", [(), ("--raw",), ("--json",)])
def test_the_input_is_never_the_output(tulkki, letter, mode):
    (link := letter.with_name("link.txt")).symlink_to(letter)
    (twin := letter.with_name("twin.txt")).hardlink_to(letter)
    for output in (letter, link, twin, letter.parent / "home" / ".." / letter.name):
        (letter.parent / "home").mkdir(exist_ok=True)
        status, _, error = tulkki(*TRANSLATE, "--input", letter, "--output", output, *mode)
        assert (status, letter.read_text()) == (2, STATION)
        assert "destroy the original" in error


@pytest.mark.parametrize(
    ("name", "output"),
    [("report.docx", "a.txt"), ("report.docx", "a.pdf"), ("film.srt", "a.vtt"), (None, "a.docx")],
)
def test_an_ending_that_does_not_fit_is_refused(tulkki, tmp_path, name, output):
    given = ("--input", SAMPLES / name) if name else (STATION,)
    status, _, error = tulkki(*TRANSLATE, *given, "--output", tmp_path / output)
    assert (status, (tmp_path / output).exists()) == (2, False)
    assert "save it as" in error


@posix
def test_a_translation_is_as_private_as_its_source_and_a_link_stays_one(tulkki, letter):
    letter.chmod(0o600)
    (real := letter.with_name("real.txt")).write_text("old")
    (link := letter.with_name("link.txt")).symlink_to(real)
    for more in ((), ("--output", link), ("--json", "--output", letter.with_name("a.jsonl"))):
        assert tulkki(*TRANSLATE, "--input", letter, *more)[0] == 0
    assert link.is_symlink() and real.read_text() == BAHNHOF
    for name in ("letter.de.txt", "real.txt", "a.jsonl"):
        assert stat.S_IMODE(letter.with_name(name).stat().st_mode) == 0o600


@pytest.mark.parametrize("length", [80, 83])
def test_a_long_chinese_name_works(tulkki, letter, length):
    long = letter.rename(letter.with_stem("文" * length))
    saved = {tulkki(*TRANSLATE, "--input", long)[1].strip() for _ in range(2)}
    assert [letter.with_name(os.path.basename(n)).read_text() for n in saved] == [BAHNHOF] * 2  # noqa: PTH119


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_names_the_file(tulkki, letter):
    status, _, error = tulkki(*TRANSLATE, "--input", letter, "--output", "/dev/full")
    assert (status, error) == (1, "tulkki: /dev/full: No space left on device\n")


def test_each_input_is_translated_and_a_bad_one_stops_nothing(tulkki, letter):
    (bad := letter.with_name("bad.docx")).write_text("no zip")
    (note := letter.with_name("note.md")).write_text(f"# {STATION}")
    status, out, error = tulkki(*TRANSLATE, "--input", letter, "--input", bad, "--input", note)
    assert (status, out.split()) == (1, [str(p.with_stem(p.stem + ".de")) for p in (letter, note)])
    assert error.count("\n") == 1 and "bad.docx" in error
    records = tulkki(*TRANSLATE, "--input", letter, "--input", note, "--json")[1].splitlines()
    assert [json.loads(line)["file"] for line in records] == [str(letter), str(note)]


def test_a_folder_is_mirrored(tulkki, tmp_path):
    given = {"a.txt": STATION, "b/c.md": STATION, "b/d.docx": "no zip", ".git/e.txt": STATION}
    for name, text in (given | {"f.bin": "?"}).items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    for _ in range(2):  # the second run must not take the first one's output for input
        status, _, error = tulkki(
            *TRANSLATE, "--input", tmp_path / "in", "--output", tmp_path / "in/out"
        )
        assert files_in(tmp_path / "in/out") == {"a.txt": BAHNHOF, "b/c.md": BAHNHOF}
        assert status == 1 and "d.docx" in error and "over 1 file" in error
    status, _, error = tulkki(*TRANSLATE, "--input", tmp_path / "in", "--output", tmp_path / "in")
    assert status == 1 and files_in(tmp_path / "in").items() >= given.items()


def test_a_folders_earlier_translations_are_not_translated(tulkki, letter):
    (folder := letter.parent / "in").mkdir()
    letter.rename(folder / letter.name)
    for _ in range(2):
        assert tulkki(*TRANSLATE, "--input", folder)[0] == 0
    assert sorted(files_in(folder)) == ["letter.de.2.txt", "letter.de.txt", "letter.txt"]


def test_two_inputs_of_one_name_do_not_overwrite_each_other(tulkki, letter, tmp_path):
    (tmp_path / "b").mkdir()
    (other := tmp_path / "b" / letter.name).write_text("Thank you.\n")
    both = "--input", letter, "--input", other
    assert tulkki(*TRANSLATE, *both, "--output", tmp_path / "out")[0] == 1
    assert files_in(tmp_path / "out") == {"letter.txt": BAHNHOF}
    assert tulkki(*TRANSLATE, *both, "--output", tmp_path / "one.txt")[0] == 2


def test_a_text_that_names_a_file_gets_a_hint(tulkki, letter):
    assert "--input" in tulkki(*TRANSLATE, letter)[2]
    assert "--input" not in tulkki(*TRANSLATE, STATION * 30)[2]


def test_a_guessed_encoding_is_told_and_can_be_overruled(tulkki, letter):
    letter.write_bytes("Müller has a café.\n".encode("cp850"))
    assert "--encoding" in tulkki(*TRANSLATE, "--input", letter, "--json")[2]
    _, out, error = tulkki(*TRANSLATE, "--input", letter, "--json", "--encoding", "CP850")
    assert json.loads(out)["source"] == "Müller has a café." and "--encoding" not in error
    assert tulkki(*TRANSLATE, "--input", letter, "--encoding", "nonsense")[0] == 2


def test_columns_can_be_chosen(tulkki, tmp_path):
    table = '"Text, first",Other,Last\n' + ",".join([STATION.strip()] * 3) + "\n"
    (path := tmp_path / "a.csv").write_text(table)
    assert tulkki(*TRANSLATE, "--input", path, "--columns", '"Text, first",3')[0] == 0
    cells = (tmp_path / "a.de.csv").read_text().splitlines()[1].split(",")
    assert cells == [each.strip() for each in (BAHNHOF, STATION, BAHNHOF)]
    assert tulkki(*TRANSLATE, STATION, "--columns", "1")[0] == 2


def test_structured_text_is_refused_unless_it_is_called_plain(tulkki, tmp_path):
    (path := tmp_path / "a.tex").write_text(STATION)
    status, _, error = tulkki(*TRANSLATE, "--input", path)
    assert status == 1
    assert "it is TeX" in error
    output = tmp_path / "b.tex"
    assert tulkki(*TRANSLATE, "--input", path, "--plain-text", "--output", output)[0] == 0
    assert output.read_text() == BAHNHOF


def test_a_pdf_is_saved_as_its_ending_says_and_else_both_ways(tulkki, tmp_path):
    lock = pikepdf.Encryption(user="sesame", owner="other")
    (path := tmp_path / "a.pdf").write_bytes(made(line(50, 500, STATION.strip()), encryption=lock))
    status, _, error = tulkki(*TRANSLATE, "--input", path)
    assert status == 1
    assert "--password" in error
    command = (*TRANSLATE, "--input", path, "--password", "sesame")
    assert tulkki(*command)[:2] == (0, f"{tmp_path / 'a.de.txt'}\n")
    assert (tmp_path / "a.de.txt").read_text() == BAHNHOF
    assert words_on((tmp_path / "a.de.pdf").read_bytes(), password="sesame") == BAHNHOF.strip()
    assert tulkki(*command, "--output", "-")[1] == BAHNHOF
    for name in ("b.pdf", "b.docx", "c.txt", "all/"):
        assert tulkki(*command, "--side-by-side", "--output", f"{tmp_path}/{name}")[0] == 0
    both = words_on((tmp_path / "b.pdf").read_bytes(), password="sesame")
    assert both.split() == (STATION + BAHNHOF).split()
    assert b"Bahnhof" in parts_of((tmp_path / "b.docx").read_bytes())["word/document.xml"]
    assert (tmp_path / "c.txt").read_text() == BAHNHOF
    assert not (tmp_path / "b.txt").exists()
    assert sorted(each.name for each in (tmp_path / "all").iterdir()) == ["a.pdf", "a.txt"]
