"""More of each kind of plain text in inputs.jsonl, through the command line."""

import json

import pytest

from tests.support.models import MODELS
from tulkki.cli.main import main
from tulkki.text.protection import protected_spans

TIRED = "She was very tired."


@pytest.fixture
def translate(capsys):
    def call(text, *options):
        assert main(["translate", "--model", str(MODELS / "en-de"), *options, "--", text]) == 0
        return capsys.readouterr().out

    return call


@pytest.fixture
def sources(translate):
    return lambda text: [json.loads(e)["source"] for e in translate(text, "--json").splitlines()]


@pytest.mark.parametrize("rule", ["~~~", "~~~~~~", "* * *", "---", "```"])
def test_prose_between_rules_is_translated(sources, rule):
    assert sources(f"Yes.\n\n{rule}\n\n{TIRED}\n\n{rule}\n\nNo.") == ["Yes.", TIRED, "No."]


@pytest.mark.parametrize(
    "text",
    [
        f"~~~\n{TIRED}\n~~~",
        f"One\n~~~\n{TIRED}\n\nTwo\n~~~",
        f"~~~ One ~~~\n{TIRED}\n~~~ Two ~~~",
        f"~~~ Chapter One\n{TIRED}\n~~~",
        f"~~~\n\n{TIRED}\n\n```\nx = 1\n```",
        f"$$ is what it costs\n{TIRED}\n$$",
        f"\\begin{{abstract}}\n{TIRED}\n\\end{{abstract}}",
        f"\\begin{{itemize}}\n\\item {TIRED}\n\\end{{itemize}}",
    ],
)
def test_prose_in_what_looks_like_a_fence_is_translated(sources, text):
    assert TIRED in sources(text)


@pytest.mark.parametrize(
    "block",
    [
        "~~~python\nprint the house\n~~~",
        "~~~\nhouse = open(door)\n~~~",
        "~~~~\nmake install\n~~~~",
        "```\nOpen the door.\n```",
        "````\n```\nOpen the door.\n```\n````",
        "$$\nhouse = door + car\n$$",
        "\\[\nhouse = door \\text{ if the door is open}\n\\]",
        "\\begin{align*}\nhouse &= door \\\\\ncar &= 2\n\\end{align*}",
    ],
)
def test_code_and_displayed_formulas_are_copied(sources, block):
    assert sources(f"Yes.\n\n~~~\n\n{TIRED}\n\n{block}\nNo.") == ["Yes.", TIRED, "No."]


KEPT = [
    *("#погода", "#天気", "#天气#", "#हिन्दी", "#2024vote", "@first.last", "@ann@example.social"),
    *("$x$", "$2x + 1$", "$ a = b $", "$$a + b$$", r"\(a < b\)", r"\[ a^2 \]", r"\LaTeX"),
    *(r"\begin{math}a + b\end{math}", r"\frac{a}{b^{2}}", r"\citep[p. 3]{a,b}", r"\verb|a b|"),
    *("[1, 2]", "[3–5]", "[a]", "[note 3]", "[^1]", "[Lee et al., 2020]", "[4, p. 12]"),
    *("+1 (555) 010-0199", "+49 (0)30 1234567", "+34 612 345 678", "(020) 7946 0958"),
    *("020 7946 0958", "01 23 45 67 89", "01.23.45.67.89", "030/1234567", "555-0199"),
    *("(555) 010-0199", "555.010.0199", "1-800-555-0199", "555 010 0199", "8 (495) 123-45-67"),
    *("DE89 3704 0044 0532 0130 00", "DE89370400440532013000", "4111 1111 1111 1111"),
    *("FR14 2004 1010 0505 0001 3M02 606", "3782 822463 10005", "978-3-16-148410-0"),
    *("0-8044-2957-X", "9783161484100", "3.11.7", "v2.10", "1.0.0-rc.1", "192.168.100.200"),
    *("10.0.0.1:8080", "2001:db8::1", "00:1A:2B:3C:4D:5E"),
    *("<a@example.org>", "(a@example.org)", "[a@example.org]", '"report.pdf"', "“report.pdf”"),
    *("<https://example.org/a>", "(@bob)", "'%s'", "«a.txt»"),
]


@pytest.mark.parametrize("kept", KEPT)
def test_is_protected_whole(kept):
    assert [span.text for span in protected_spans(f"I saw {kept} in the house.")] == [kept]


def test_each_comes_back_as_it_was_in_a_translated_sentence(translate):
    output = translate("\n\n".join(f"I saw {kept} in the house." for kept in KEPT))
    for kept, line in zip(KEPT, output.split("\n\n"), strict=True):
        assert line.count(kept) == 1
        assert "Haus" in line


@pytest.mark.parametrize(
    "prose",
    [
        *("$5 and $10", "$5-$10", "5$ or 10$", "$5, not US$ 6", "$ 5 or $ 6", "$$ or $$$"),
        *("1,250,000.50", "1 250 000", "1.250.000", "1.200.000.000", "+1 000 000", "3.14", "0.5"),
        *("12 000 000 000", "0.0000001", "10000000000", "1990-1995", "500-1000", "2 3 4"),
        *("24.12.2024", "1.2.2024", "24.12.24", "2024-01-02", "01/02/2024", "01-02-2024"),
        *("02.01.2024 10:30", "08:45:10", "09.00-17.00", "+3.1415926", "C# and #1", "5 @ 3"),
        *("[t]he", "[see the house]", "and/or"),
    ],
)
def test_amounts_dates_and_words_are_left_to_the_model(prose):
    assert protected_spans(f"It was {prose} then.") == []


def test_the_prose_inside_a_tex_command_is_translated(translate):
    assert translate(r"The house is \emph{very old}~\cite{a}.") == (
        "Das Haus ist \\emph{sehr alt}~\\cite{a}.\n"
    )
    assert " ~" not in translate(r"I like the house~\ref{a}.")


def test_citation_marks_stay_with_their_word(translate):
    assert translate("The city[a] is old [1, 2].[note 3] It is small.") == (
        "Die Stadt[a] ist alt [1, 2].[note 3] Es ist klein.\n"
    )
