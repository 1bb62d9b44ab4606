import json

from tests.support.models import MODELS
from tests.support.stored import memory, recalled
from tulkki.user.memory import StoredList, TextPair

TRANSLATE = ("translate", "--model", MODELS / "en-de")


def tmx(path, *units):
    """Each is a text, its translation, and perhaps its date and the translation's language."""

    def unit(source, target, date="", language="de"):
        return (
            f'<tu changedate="{date}"><tuv xml:lang="en"><seg>{source}</seg></tuv>'
            f'<tuv xml:lang="{language}"><seg>{target}</seg></tuv></tu>\n'
        )

    body = "".join(unit(*each) for each in units)
    path.write_text(f'<tmx><header srclang="en"/><body>\n{body}</body></tmx>', "utf-8")
    return path


def test_json_gives_the_best_match_and_never_uses_it(tulkki, tmp_path):
    car, bus = ("I bought a new car.", "Neuwagen!"), ("I bought an old bus.", "Altbus!")
    memory().remember([TextPair("en", "de", *car), TextPair("en", "de", *bus)])
    (path := tmp_path / "a.txt").write_text(text := f"I bought a new house. {car[0]} Good night.")
    for given in ((text,), ("--input", path)):
        near, same, none = map(json.loads, tulkki(*TRANSLATE, *given, "--json")[1].splitlines())
        assert near["match"] == {"source": car[0], "text": car[1], "similarity": 0.8}
        assert ("Haus" in near["text"], near["from_memory"]) == (True, False)
        assert (same["match"]["similarity"], none["match"]) == (1, None)
    out = tulkki(*TRANSLATE, text, "--json", "--no-memory")[1]
    assert [json.loads(line)["match"] for line in out.splitlines()] == [None] * 3


def test_an_import_says_what_it_skipped_and_can_replace(tulkki, tmp_path):
    memory().remember([TextPair("en", "de", "It's me.", "Ich."), TextPair("en", "de", "Hi", "Na")])
    path = tmx(
        tmp_path / "client.tmx",
        ("It’s me.", "Ich bin es."),
        ("Hi", "Na"),
        ("Bye", "Ade", "20190101T120000Z"),
        ("Bye", "Tschüs", "20200615T120000Z"),
        ("Alone", ""),
        ("Odd", "x", "", "qqq-x"),
        ("Yes", "Oui", "never", "fr"),
    )
    _, out, error = tulkki("memory", "import", path, "--to", "de")
    assert out == "imported 1 sentence\n"
    reasons = "is kept", "there already", "repeat", "other languages", "on line 6", "know: qqq-x"
    for line, reason in zip(error.splitlines(), reasons, strict=True):
        assert "skipped 1 " in line and reason in line
    assert recalled("en", "de", ["It's me.", "Bye"]) == {"It's me.": "Ich.", "Bye": "Tschüs"}
    first, _, last = tulkki("memory", "list", "--long")[1].splitlines()
    assert "Confirmed in Tulkki" in first
    assert "2020-06-1" in last and last.endswith("Imported from client.tmx")
    _, out, error = tulkki("memory", "import", path, "--replace")
    assert (out, "1 replaced" in error) == ("imported 2 sentences\n", True)
    assert recalled("en", "de", ["It's me."]) == {"It's me.": "Ich bin es."}
    assert memory().count(StoredList.MEMORY) == 4


def test_a_unit_of_several_sentences_is_found(tulkki, tmp_path):
    units = (
        ("Good morning. Sit down.", "Moin moin. Setz dich hin."),
        ("Good morning. Come in.", "Servus du. Nur herein."),
        ("It is late. We must go.", "Weil es spät ist, brechen wir auf."),
    )
    tulkki("memory", "import", tmx(tmp_path / "a.tmx", *units))
    sources, targets = ("\n\n".join(side) for side in zip(*units, strict=True))
    out = tulkki(*TRANSLATE, f"{sources} Sit down.\n\nIt is late.")[1]
    assert out == f"{targets} Setz dich hin.\n\nEs ist spät.\n"
    memory().remember([TextPair("en", "de", "We must go.", "Los jetzt.")])
    assert tulkki(*TRANSLATE, units[2][0])[1] == "Es ist spät. Los jetzt.\n"


def test_the_newest_of_two_units_that_differ_in_their_quotes_wins(tulkki, tmp_path):
    old, new = ("It's me.", "Alt.", "20200101T000000Z"), ("It’s me.", "Neu.", "20220101T000000Z")
    path = tmx(tmp_path / "a.tmx", old, new)
    assert "1 repeat" in tulkki("memory", "import", path)[2]
    assert tulkki("memory", "import", path, "--replace")[1] == "imported 0 sentences\n"
    assert recalled("en", "de", [old[0]]) == {old[0]: "Neu."}
