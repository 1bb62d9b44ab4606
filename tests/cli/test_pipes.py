import json
import os
import queue
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import MODELS
from tulkki.cli.main import main
from tulkki.text.document import ReadOptions
from tulkki.text.pieces import whole_paragraphs
from tulkki.text.plain import PlainText

TRANSLATE = ["translate", "--model", str(MODELS / "en-de")]
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


class Conversation:
    """The command line between two real pipes."""

    def __init__(self, monkeypatch, *flags):
        (heard, self._say), (answers, said) = os.pipe(), os.pipe()
        monkeypatch.setattr(sys, "stdin", os.fdopen(heard))
        monkeypatch.setattr(sys, "stdout", os.fdopen(said, "w"))
        self.lines = queue.Queue()
        self._command = threading.Thread(target=main, args=([*TRANSLATE, *flags],), daemon=True)
        self._command.start()
        reading = lambda: [self.lines.put(line) for line in os.fdopen(answers)]  # noqa: E731
        threading.Thread(target=reading, daemon=True).start()

    def ask(self, text, lines):
        os.write(self._say, text.encode())
        return "".join(self.lines.get(timeout=60) for _ in range(lines))

    def end(self):
        os.close(self._say)
        self._command.join()


def test_a_paragraph_is_answered_before_the_pipe_ends(monkeypatch):
    pipe = Conversation(monkeypatch)
    assert pipe.ask(f"{STATION}\n\n", 2) == f"{BAHNHOF}\n\n"
    german = "Die Kinder spielen heute mit ihren Freunden im Garten.\n\n"
    assert pipe.ask(german, 2) == german
    pipe.end()


def test_raw_answers_line_by_line(monkeypatch):
    pipe = Conversation(monkeypatch, "--raw")
    assert [pipe.ask(f"{STATION}\n", 1) for _ in range(2)] == [f"{BAHNHOF}\n"] * 2
    pipe.end()


def test_json_places_count_from_the_start_of_the_pipe(monkeypatch):
    pipe, pieces = (
        Conversation(monkeypatch, "--json"),
        ["12\n\n😀 Thanks.\r\n\r\n", f"{STATION}\n\n"],
    )
    for record in [json.loads(pipe.ask(piece, 1)) for piece in pieces]:
        assert "".join(pieces)[record["start"] : record["end"]] == record["source"]
        assert record["source_language"] == "en"
    pipe.end()


@pytest.mark.parametrize("flags", [(), ("--raw",)])
def test_json_has_places_in_a_text(tulkki, flags):
    text = f"Thanks.\n{STATION}"
    records = map(json.loads, tulkki(*TRANSLATE, text, "--json", *flags)[1].splitlines())
    assert [text[each["start"] : each["end"]] for each in records] == text.split("\n")


LINES = [
    "",
    "",
    "```",
    "~~~python",
    "$$",
    "x = f(y);",
    "A line of prose that is wrapped and",
    "ends.",
]


@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_text_that_arrives_by_lines_is_read_as_if_it_were_whole(lines):
    def sentences(text):
        return [each.text for each in PlainText(text, ReadOptions("en", "de")).segments]

    arriving = [line + "\n" for line in lines]
    pieces = list(whole_paragraphs(arriving))
    assert "".join(pieces) == "".join(arriving)
    assert [each for piece in pieces for each in sentences(piece)] == sentences("".join(arriving))
