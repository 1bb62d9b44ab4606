import subprocess
import sys

import pikepdf
import pytest

from tests.support.files import texts
from tests.support.models import MODELS
from tests.support.pdf import column, made
from tulkki.errors import PasswordNeeded
from tulkki.formats.pdf.bare_text import BarePdf
from tulkki.text.document import ReadOptions
from tulkki_engine import InputError

STATION = column(50, 500, ["Where is the station?"])
WITHOUT = """
import sys
sys.modules[sys.argv[1]] = None
from tulkki.cli.main import main
for output in ([], ["--output=b.txt"], ["--output=-"], ["--output=c.pdf"]):
    print(main(["translate", "--model", sys.argv[2], "--input=a.pdf", *output]), flush=True)
"""


@pytest.mark.parametrize("missing", ["pikepdf", "uharfbuzz"])
def test_a_system_without_a_library_still_gets_the_text(missing, tmp_path):
    (tmp_path / "a.pdf").write_bytes(made(STATION))
    command = [sys.executable, "-c", WITHOUT, missing, MODELS / "en-de"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["a.de.txt", "0", "0", "Wo ist der Bahnhof?", "0", "2"]
    for name in ("a.de.txt", "b.txt"):
        assert (tmp_path / name).read_text() == "Wo ist der Bahnhof?\n"
    assert "save it as .txt" in done.stderr and not (tmp_path / "c.pdf").exists()


def test_a_lock_damage_and_a_page_without_text_are_told():
    data = made(STATION, "", encryption=pikepdf.Encryption(user="sesame", owner="other"))
    document = BarePdf(data, ReadOptions("en", "de", password="sesame"))
    assert texts(document) == ["Where is the station?"] and document.skipped[0].endswith(": 2")
    with pytest.raises(PasswordNeeded):
        BarePdf(data, ReadOptions("en", "de"))
    with pytest.raises(InputError, match="damaged"):
        BarePdf(data[:100], ReadOptions("en", "de"))
