import pytest

from tulkki.formats.exchange.tmx import read_tmx, tmx_bytes
from tulkki.user.memory import StoredPair, TextPair
from tulkki_engine import CancelToken, InputError

FOREIGN = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN-US"/><body>
<tu><note>x</note>
 <tuv xml:lang="de-DE"><seg>Ein <bpt i="1">&lt;b></bpt>Bär<ept i="1">&lt;/b></ept>.</seg></tuv>
 <tuv lang="EN-US"><seg>A <hi>bear</hi><!-- c -->.</seg></tuv>
 <tuv xml:lang="fi"><seg>Karhu.</seg></tuv></tu>
<tu srclang="*all*"><tuv xml:lang="en"><seg>Yes</seg></tuv>
 <tuv xml:lang="sv"><seg>Ja</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Alone</seg></tuv><tuv xml:lang="de"><seg/></tuv></tu>
</body></tmx>"""


def read(tmp_path, data):
    (path := tmp_path / "a.tmx").write_bytes(data)
    return [entry.unit for entry in read_tmx(path, CancelToken()).entries]


def test_another_tools_file(tmp_path):
    assert read(tmp_path, FOREIGN.encode("utf-16")) == [
        ("en", "de", "A bear.", "Ein Bär."),
        ("en", "fi", "A bear.", "Karhu."),
        ("en", "sv", "Yes", "Ja"),
        ("sv", "en", "Ja", "Yes"),
    ]


def test_a_break_parts_words_and_no_regions_text_is_lost(tmp_path):
    unit = """<tu srclang="en-US">
    <tuv lang="en-US"><seg>Gray.<ph>&lt;br/></ph>Re<ph>&lt;img/></ph>d.</seg></tuv>
    <tuv lang="en-GB"><seg>Grey.<ph type="lb"/>Red.</seg></tuv>
    <tuv lang="de"><seg>Grau.<ph>\\n</ph>Rot.</seg></tuv></tu>"""
    assert read(tmp_path, unit.encode()) == [
        ("en", "de", "Gray. Red.", "Grau. Rot."),
        ("en", "de", "Grey. Red.", "Grau. Rot."),
    ]


def test_an_export_reads_back_the_same(tmp_path):
    units = [
        TextPair("en", "zh-Hant", "a < b & c", "<ph/> 😀\xa0!"),
        TextPair("de", "en", "Ja", "Yes\tsir"),
    ]
    assert read(tmp_path, tmx_bytes(StoredPair(1, unit, 0) for unit in units)) == units


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b", "not sound XML"),
        ("<html/>", "no sentence"),
        ("<a>" * 5000, "not sound XML"),
        (
            '<!DOCTYPE t [<!ENTITY e SYSTEM "a.tmx">]><tu><tuv lang="en"><seg>&e;</seg></tuv></tu>',
            "entity",
        ),
    ],
    ids=range(4),
)
def test_bad_files(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text.encode())
